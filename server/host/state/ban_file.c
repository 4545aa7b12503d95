#include "server/host/state/ban_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "common/net/ip.h"
#include "common/system/atomic_file.h"
#include "server/host/console/typed_line.h"

static bool add_address(TypedLine *line, size_t limit, Ips *ips, Error *error) {
    char *rest, *word = strtok_r(line->text, " ", &rest);
    uint32_t ip;
    if (!word && !line->fault) return true;
    if (line->fault || !ip_parse(word, &ip) || strtok_r(NULL, " ", &rest))
        return error_fail(error, "each line must be one IPv4 address, such as 192.0.2.7");
    if (ips->count == limit) return error_fail(error, "at most %zu addresses can be banned", limit);
    array_push(ips, ip);
    return true;
}

static bool read_lines(FILE *file, const char *path, size_t limit, Ips *ips, Error *error) {
    TypedLine line = {0};
    for (size_t number = 1; !feof(file) && !ferror(file);) {
        int byte = getc(file);
        if (!typed_line_add(&line, (char)(byte == EOF ? '\n' : byte))) continue;
        if (!add_address(&line, limit, ips, error)) {
            error_prefix(error, "%s: line %zu: ", path, number);
            return false;
        }
        number++;
    }
    return !ferror(file)
           || error_fail(error, "%s: cannot read the bans: %s", path, strerror(errno));
}

bool ban_file_read(const char *path, size_t limit, Ips *ips, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_fail(error, "%s: bans need an ordinary file; name another", path);
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT
               || error_fail(error, "%s: cannot read the bans: %s", path, strerror(errno));
    bool is_read = read_lines(file, path, limit, ips, error);
    fclose(file);
    return is_read;
}

typedef struct {
    const uint32_t *ips;
    size_t count;
} BanList;

static bool put_list(FILE *stream, const void *context) {
    const BanList *list = context;
    for (size_t i = 0; i < list->count; i++) fprintf(stream, "%s\n", ip_text(list->ips[i]).text);
    return true;
}

bool ban_file_write(const char *path, const uint32_t *ips, size_t count, Error *error) {
    return atomic_file_write(path, ATOMIC_FILE_REPLACE, put_list, &(BanList){ips, count})
           || error_fail(error, "%s: cannot save the bans: %s", path, strerror(errno));
}
