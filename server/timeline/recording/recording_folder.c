#include "server/timeline/recording/recording_folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/log.h"
#include "common/system/atomic_file.h"
#include "common/system/clock.h"

/// Each 0 stands for any digit. It has no colon, which some file systems refuse.
#define NAME_PATTERN "topple-00000000T000000.000Z.topple"

enum { MAX_NAME_TRIES = 1000 };

typedef struct {
    char name[sizeof NAME_PATTERN];
    uint64_t size;
} StoredRecording;

typedef ARRAY(StoredRecording) StoredRecordings;

bool recording_folder_is_meant(const char *path) {
    struct stat status;
    const char *slash = strrchr(path, '/');
    return (slash && !slash[1]) || (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

// A bare number is refused: taken as bytes, a 500 that was meant as 500M would empty the folder.
bool recording_folder_parse_limit(const char *text, uint64_t *bytes, Error *error) {
    static const char units[] = "KMGT";
    char *end;
    double size = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit && (!end[1] || strcasecmp(end + 1, "B") == 0 || strcasecmp(end + 1, "iB") == 0)) {
        size = ldexp(size, 10 * (int)(unit - units + 1));
        if (size >= 1 && size < 1e18) {
            *bytes = (uint64_t)size;
            return true;
        }
    }
    return error_fail(
        error, "\"%.80s\" is not a size; give a number and K, M, G or T, such as 500M", text);
}

static bool name_newest(RecordingFolder *folder) {
    time_t seconds = folder->newest_time / 1000;
    struct tm utc;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%S", gmtime_r(&seconds, &utc));
    const char *slash = folder->path[strlen(folder->path) - 1] == '/' ? "" : "/";
    errno = ENAMETOOLONG;
    return snprintf(folder->newest, PATH_MAX, "%s%stopple-%s.%03dZ.topple", folder->path, slash,
                    stamp, (int)(folder->newest_time % 1000))
           < PATH_MAX;
}

int recording_folder_add_file(RecordingFolder *folder) {
    int64_t now = (int64_t)(clock_unix_seconds() * 1000);
    int file = -1;
    for (int tries = 1; file < 0; tries++) {
        folder->newest_time = now > folder->newest_time ? now : folder->newest_time + 1;
        if (!name_newest(folder)) return -1;
        file = open(folder->newest, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file < 0 && (errno != EEXIST || tries == MAX_NAME_TRIES)) return -1;
    }
    fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK});  // for other servers to see
    atomic_file_sync_name(folder->newest);
    folder->room = 0;
    return file;
}

static bool is_our_name(const char *name) {
    for (const char *wanted = NAME_PATTERN; *wanted; wanted++, name++)
        if (*wanted == '0' ? !isdigit((unsigned char)*name) : *name != *wanted) return false;
    return *name == '\0';
}

static int by_name(const void *first, const void *second) {
    return strcmp(((const StoredRecording *)first)->name, ((const StoredRecording *)second)->name);
}

/// Oldest first. An empty file is left out, since its writer may be about to lock it.
static StoredRecordings list_recordings(DIR *listing) {
    StoredRecordings entries = {0};
    for (const struct dirent *each; (each = readdir(listing));) {
        struct stat status;
        if (!is_our_name(each->d_name)
            || fstatat(dirfd(listing), each->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0
            || !S_ISREG(status.st_mode) || status.st_size == 0)
            continue;
        StoredRecording entry = {.size = (uint64_t)status.st_size};
        memcpy(entry.name, each->d_name, sizeof entry.name);
        array_push(&entries, entry);
    }
    if (entries.count > 0) qsort(entries.items, entries.count, sizeof(StoredRecording), by_name);
    return entries;
}

static bool is_being_written(const RecordingFolder *folder, DIR *listing, const char *name) {
    if (strcmp(name, strrchr(folder->newest, '/') + 1) == 0) return true;
    int file = openat(dirfd(listing), name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    struct flock lock = {.l_type = F_RDLCK};
    bool is_locked = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(file);
    return is_locked;
}

static void warn_once(RecordingFolder *folder) {
    if (!folder->has_warned)
        log_warning("%s: cannot delete old recordings, so it may outgrow its limit: %s",
                    folder->path, strerror(errno));
    folder->has_warned = true;
}

void recording_folder_make_room(RecordingFolder *folder, size_t size) {
    if (folder->limit == 0) return;
    if (size <= folder->room) {
        folder->room -= size;
        return;
    }
    DIR *listing = opendir(folder->path);
    if (!listing) {
        warn_once(folder);
        return;
    }
    StoredRecordings entries = list_recordings(listing);
    uint64_t total = size;
    for (size_t i = 0; i < entries.count; i++) total += entries.items[i].size;
    for (size_t i = 0; i < entries.count && total > folder->limit; i++) {
        const StoredRecording *entry = &entries.items[i];
        if (is_being_written(folder, listing, entry->name)) continue;
        // One that will not go is counted as gone, or newer ones would be deleted in its place.
        if (unlinkat(dirfd(listing), entry->name, 0) != 0 && errno != ENOENT) warn_once(folder);
        total -= entry->size;
    }
    folder->room = total < folder->limit ? folder->limit - total : 0;
    array_free(&entries);
    closedir(listing);
}
