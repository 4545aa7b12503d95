#include "client/settings/small_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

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

// The functions below leave the cause of a failure in errno.

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

/// Unlike realpath, this follows a link to a file that does not exist yet.
static bool follow_links(char path[PATH_MAX]) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char target[PATH_MAX] = "";
        ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0) return errno == EINVAL || errno == ENOENT;
        size_t kept = target[0] == '/' ? 0 : (size_t)(strrchr(path, '/') + 1 - path);
        if (kept + (size_t)length >= PATH_MAX) return fail_with(ENAMETOOLONG);
        memcpy(path + kept, target, (size_t)length + 1);
    }
    return fail_with(ELOOP);
}

static bool make_folders_above(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        bool exists = mkdir(path, 0700) == 0 || errno == EEXIST;
        *slash = '/';
        if (!exists) return false;
    }
    return true;
}

static bool write_all(int descriptor, const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        ssize_t written = write(descriptor, text, left);
        if (written < 0) return false;
        text += written;
        left -= (size_t)written;
    }
    return fsync(descriptor) == 0;
}

static bool replace(const char *path, const char *text) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    // A rename would get round the protection.
    if (exists && !(old.st_mode & S_IWUSR)) return fail_with(EACCES);

    char draft[PATH_MAX + 8];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0) return false;
    if (exists) fchmod(descriptor, old.st_mode & 0777);
    bool is_replaced = write_all(descriptor, text) && rename(draft, path) == 0;
    int cause = errno;
    close(descriptor);
    if (!is_replaced) unlink(draft);
    return is_replaced || fail_with(cause);
}

bool small_file_replace(const char *path, const char *text, Error *error) {
    char target[PATH_MAX];
    snprintf(target, sizeof target, "%s", path);
    return (follow_links(target) && make_folders_above(target) && replace(target, text))
           || error_fail(error, "cannot be written: %s", strerror(errno));
}
