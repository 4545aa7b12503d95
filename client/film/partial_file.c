#include "client/film/partial_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/entropy.h"

static bool cannot_write(const char *path, int cause, Error *error) {
    return error_fail(error, "%s: cannot be written: %s", path, strerror(cause));
}

static bool check_path(const char *path, bool may_replace, Error *error) {
    struct stat status;
    if (lstat(path, &status) != 0) return errno == ENOENT || cannot_write(path, errno, error);
    if (!S_ISREG(status.st_mode))
        return error_fail(error, "%s: exists, and is not an ordinary file; name another", path);
    return may_replace
           || error_fail(error, "%s: exists; name another file, or replace it with --force", path);
}

bool partial_file_begin(PartialFile *partial, const char *path, bool may_replace, Error *error) {
    *partial = (PartialFile){path, may_replace, .file = -1};
    if (!check_path(path, may_replace, error)) return false;
    const char *slash = strrchr(path, '/');
    uint32_t number;
    entropy_fill(&number, sizeof number);
    if (snprintf(partial->hidden, sizeof partial->hidden, "%.*s.topple-%08" PRIx32 ".part",
                 slash ? (int)(slash + 1 - path) : 0, path, number)
        >= PATH_MAX)
        return cannot_write(path, ENAMETOOLONG, error);
    partial->file = open(partial->hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return partial->file >= 0 || cannot_write(path, errno, error);
}

// Some file systems cannot rename without replacing, but can link.
static bool take_name(const PartialFile *partial) {
    if (partial->may_replace) return rename(partial->hidden, partial->path) == 0;
    if (renameat2(AT_FDCWD, partial->hidden, AT_FDCWD, partial->path, RENAME_NOREPLACE) == 0)
        return true;
    if (errno == EEXIST || link(partial->hidden, partial->path) != 0) return false;
    unlink(partial->hidden);
    return true;
}

bool partial_file_publish(PartialFile *partial, Error *error) {
    if (close(partial->file) != 0) {
        cannot_write(partial->path, errno, error);
        unlink(partial->hidden);
        return false;
    }
    return take_name(partial)
           || error_fail(error, "%s: cannot take this name: %s; the finished file is %s",
                         partial->path, strerror(errno), partial->hidden);
}

void partial_file_discard(PartialFile *partial) {
    close(partial->file);
    unlink(partial->hidden);
}
