#include "server/host/ban_file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/ip.h"
#include "server/console/typed_line.h"
#include "server/files/disk.h"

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

/// Closes `descriptor`.
static bool write_list(int descriptor, const uint32_t *ips, size_t count) {
    FILE *file = fdopen(descriptor, "w");
    if (!file) {
        close(descriptor);
        return false;
    }
    for (size_t i = 0; i < count; i++) fprintf(file, "%s\n", ip_text(ips[i]).text);
    bool is_written = fflush(file) == 0 && !ferror(file) && disk_sync(descriptor) == 0;
    return fclose(file) == 0 && is_written;
}

bool ban_file_write(const char *path, const uint32_t *ips, size_t count, Error *error) {
    char resolved[PATH_MAX], draft[PATH_MAX + 8];
    const char *target = realpath(path, resolved) ? resolved : path;  // a link stays a link
    snprintf(draft, sizeof draft, "%s.XXXXXX", target);
    int descriptor = mkstemp(draft);
    struct stat old;
    if (descriptor >= 0 && stat(target, &old) == 0) fchmod(descriptor, old.st_mode & 0777);
    if (descriptor >= 0 && write_list(descriptor, ips, count) && rename(draft, target) == 0) {
        disk_sync_name(target);
        return true;
    }
    error_set(error, "%s: cannot save the bans: %s", path, strerror(errno));
    if (descriptor >= 0) unlink(draft);
    return false;
}
