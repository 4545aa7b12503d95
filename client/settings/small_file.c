#include "client/settings/small_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "common/system/atomic_file.h"
#include "common/system/folder.h"

bool small_file_read(const char *path, char *bytes, size_t capacity, size_t *size, Error *error) {
    *size = 0;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_fail(error, "is not an ordinary file; move it away");
    FILE *file = fopen(path, "re");
    if (!file) return errno == ENOENT || error_fail(error, "cannot be read: %s", strerror(errno));
    *size = fread(bytes, 1, capacity, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return error_fail(error, "cannot be read: %s", strerror(cause));
    return *size < capacity || error_fail(error, "must be smaller than %zu KiB", capacity >> 10);
}

static bool put_text(FILE *stream, const void *text) {
    fputs(text, stream);
    return true;
}

bool small_file_replace(const char *path, const char *text, Error *error) {
    struct stat old;
    char target[PATH_MAX];
    snprintf(target, sizeof target, "%s", path);
    if (stat(path, &old) == 0 && !(old.st_mode & S_IWUSR))
        errno = EACCES;  // a rename would get round the protection
    else if (atomic_file_follow_links(target) && folder_make_above(target, 0700)
             && atomic_file_write(target, ATOMIC_FILE_REPLACE, put_text, text))
        return true;
    return error_fail(error, "cannot be written: %s", strerror(errno));
}
