#include "server/host/worlds/file_watch.h"

#include <string.h>
#include <sys/stat.h>

static bool is_same(FileStamp a, FileStamp b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

bool file_watch_look(FileWatch *watch, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    FileStamp now = {(int64_t)file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
    if (!watch->has_looked) *watch = (FileWatch){true, now, now};
    bool has_settled = is_same(now, watch->latest);
    watch->latest = now;
    if (!has_settled || is_same(now, watch->known)) return false;
    watch->known = now;
    return true;
}
