#include "common/system/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/system/entropy.h"

enum { MAX_LINKS = 40 };

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

/// Puts `name` in the folder of `path`, unless it is absolute.
static bool path_beside(const char *path, const char *name, char result[PATH_MAX]) {
    const char *slash = name[0] == '/' ? NULL : strrchr(path, '/');
    size_t kept = slash ? (size_t)(slash + 1 - path) : 0, size = strlen(name) + 1;
    if (kept + size > PATH_MAX) return fail_with(ENAMETOOLONG);
    memmove(result, path, kept);
    memcpy(result + kept, name, size);
    return true;
}

bool atomic_file_follow_links(char path[PATH_MAX]) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char target[PATH_MAX] = "";
        if (readlink(path, target, sizeof target - 1) < 0)
            return errno == EINVAL || errno == ENOENT;
        if (!path_beside(path, target, path)) return false;
    }
    return fail_with(ELOOP);
}

static int open_folder(const char *path, int flags, mode_t permissions) {
    char folder[PATH_MAX];
    return path_beside(path, ".", folder) ? open(folder, flags | O_CLOEXEC, permissions) : -1;
}

static bool choose_hidden_name(const char *path, char hidden[PATH_MAX]) {
    uint64_t number;
    entropy_fill(&number, sizeof number);
    char name[32];
    snprintf(name, sizeof name, ".topple-%016" PRIx64 ".part", number);
    return path_beside(path, name, hidden);
}

// NFS and FAT have no O_TMPFILE, and without /proc such a file could never be given a name.
static int open_draft(AtomicFile *file, mode_t permissions) {
    int descriptor = open_folder(file->path, O_TMPFILE | O_WRONLY, permissions);
    if (descriptor >= 0) {
        snprintf(file->draft, sizeof file->draft, "/proc/%d/fd/%d", getpid(), descriptor);
        struct stat ours, found;
        if (fstat(descriptor, &ours) == 0 && stat(file->draft, &found) == 0
            && ours.st_dev == found.st_dev && ours.st_ino == found.st_ino)
            return descriptor;
        close(descriptor);
    }
    if (!choose_hidden_name(file->path, file->draft)) return -1;
    descriptor = open(file->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
    file->has_name = descriptor >= 0;
    return descriptor;
}

bool atomic_file_open(AtomicFile *file, const char *path, AtomicFileMode mode) {
    *file = (AtomicFile){.mode = mode};
    if (snprintf(file->path, PATH_MAX, "%s", path) >= PATH_MAX) return fail_with(ENAMETOOLONG);
    if (mode == ATOMIC_FILE_REPLACE && !atomic_file_follow_links(file->path)) return false;
    struct stat old;
    bool exists = lstat(file->path, &old) == 0;
    if (!exists && errno != ENOENT) return false;
    if (exists && mode == ATOMIC_FILE_NEW) return fail_with(EEXIST);
    if (exists && !S_ISREG(old.st_mode)) return fail_with(S_ISDIR(old.st_mode) ? EISDIR : EINVAL);

    int descriptor = open_draft(file, exists ? 0600 : 0666);  // the old file may be private
    if (descriptor < 0) return false;
    file->stream = fdopen(descriptor, "w");
    if (file->stream) return true;
    close(descriptor);
    atomic_file_close(file);
    return fail_with(ENOMEM);
}

// Only root may give a file away, and FAT has no permissions, so neither failure is ours.
static void keep_permissions(int descriptor, const char *path) {
    struct stat old;
    if (stat(path, &old) != 0) return;
    if (fchown(descriptor, old.st_uid, old.st_gid) != 0) errno = 0;
    fchmod(descriptor, old.st_mode & 0777);
}

static bool link_draft(const AtomicFile *file, const char *path) {
    return linkat(AT_FDCWD, file->draft, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool take_name(AtomicFile *file) {
    if (link_draft(file, file->path)) return true;
    if (file->mode == ATOMIC_FILE_NEW && (errno == EEXIST || !file->has_name)) return false;

    // Only a rename can replace a file, and FAT has no links at all.
    if (!file->has_name) {
        char hidden[PATH_MAX];
        if (!choose_hidden_name(file->path, hidden) || !link_draft(file, hidden)) return false;
        memcpy(file->draft, hidden, sizeof hidden);
        file->has_name = true;
    }
    unsigned flags = file->mode == ATOMIC_FILE_NEW ? RENAME_NOREPLACE : 0;
    if (renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->path, flags) != 0) return false;
    file->has_name = false;
    return true;
}

bool atomic_file_commit(AtomicFile *file) {
    int descriptor = fileno(file->stream);
    if (fflush(file->stream) != 0) return false;
    if (ferror(file->stream)) return fail_with(errno ? errno : EIO);
    if (file->mode == ATOMIC_FILE_REPLACE) keep_permissions(descriptor, file->path);
    if ((fsync(descriptor) != 0 && errno != EINVAL) || !take_name(file)) return false;
    atomic_file_sync_name(file->path);
    return true;
}

void atomic_file_close(AtomicFile *file) {
    int cause = errno;
    if (file->stream) fclose(file->stream);
    if (file->has_name) unlink(file->draft);
    errno = cause;
}

bool atomic_file_write(const char *path, AtomicFileMode mode, AtomicFileFill *fill,
                       const void *context) {
    AtomicFile file;
    if (!atomic_file_open(&file, path, mode)) return false;
    errno = 0;
    bool is_written = fill(file.stream, context) && atomic_file_commit(&file);
    atomic_file_close(&file);
    return is_written;
}

void atomic_file_sync_name(const char *path) {
    int folder = open_folder(path, O_RDONLY | O_DIRECTORY, 0);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}
