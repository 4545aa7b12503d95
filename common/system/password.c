#include "common/system/password.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/// More than the longest password takes with its mark and line breaks.
enum { MAX_SOURCE_BYTES = 2 * MAX_PASSWORD_BYTES };

static bool take(Password *password, const char *text, size_t size, const char *source,
                 Error *error) {
    bool is_endless = size >= MAX_SOURCE_BYTES;
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0) {
        text += mark;
        size -= mark;
    }
    while (size > 0 && (text[size - 1] == '\n' || text[size - 1] == '\r')) size--;

    if (size == 0)
        return error_fail(error, "%s: the password is empty; give one, or leave this out for none",
                          source);
    if (is_endless || size > MAX_PASSWORD_BYTES)
        return error_fail(error, "%s: the password is too long; use at most %d bytes", source,
                          MAX_PASSWORD_BYTES);
    if (memchr(text, '\0', size))
        return error_fail(error, "%s: the password holds a zero byte; save it as UTF-8 text",
                          source);
    if (memchr(text, '\n', size) || memchr(text, '\r', size))
        return error_fail(error, "%s: there are several lines; keep only the password", source);
    memcpy(password->text, text, size);
    return true;
}

static bool cannot_read(const char *path, Error *error) {
    return error_fail(error, "%s: cannot read the password: %s", path, strerror(errno));
}

static bool read_file(Password *password, const char *path, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file) return cannot_read(path, error);
    char text[MAX_SOURCE_BYTES];
    size_t size = fread(text, 1, sizeof text, file);
    bool is_read =
        ferror(file) ? cannot_read(path, error) : take(password, text, size, path, error);
    fclose(file);
    return is_read;
}

bool password_read(Password *password, const char *path, const char *variable, Error *error) {
    *password = (Password){0};
    if (path) return read_file(password, path, error);
    const char *text = getenv(variable);
    return !text || take(password, text, strlen(text), variable, error);
}
