#include "common/system/state_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include <jansson.h>

#include "common/system/folder.h"
#include "common/system/user_folders.h"

enum { MOST_NAMESAKES = 1000 };

static int open_lock(const char *folder, int flags) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/lock", folder) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    // The folders are private, since a saved game holds its players' tokens.
    if (flags & O_CREAT && !folder_make_above(path, 0700)) return -1;
    return open(path, flags | O_CLOEXEC, 0600);
}

/// It asks without taking the lock, which would turn a starting server away.
static bool is_held(const char *folder) {
    int file = open_lock(folder, O_RDONLY);
    if (file < 0) return false;
    struct flock lock = {.l_type = F_WRLCK};
    bool held = fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(file);
    return held;
}

bool state_folder_choose(const char *name, char path[PATH_MAX], Error *error) {
    for (int number = 1; number <= MOST_NAMESAKES; number++) {
        char below[64];
        snprintf(below, sizeof below, number == 1 ? "topple/%s" : "topple/%s-%d", name, number);
        if (!user_state_path(below, path))
            return error_fail(error, "there is no home folder; set XDG_STATE_HOME");
        if (!is_held(path)) return true;
    }
    return error_fail(error, "%d servers are running; give this one a --state", MOST_NAMESAKES);
}

int state_folder_hold(const char *folder, Error *error) {
    int file = open_lock(folder, O_RDWR | O_CREAT);
    if (file >= 0 && fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0
        && access(folder, W_OK) == 0)
        return file;
    int cause = errno;
    if (cause == EAGAIN)
        error_set(error, "%s: a running server keeps its state there; choose another --state",
                  folder);
    else
        error_set(error, "%s: cannot keep the state there: %s; choose another --state", folder,
                  strerror(cause));
    if (file >= 0) close(file);
    errno = cause;
    return -1;
}

bool state_folder_peek(const char *folder, SavedGame *saved) {
    char path[PATH_MAX];
    bool fits = snprintf(path, sizeof path, "%s/" STATE_GAME_FILE, folder) < PATH_MAX;
    FILE *file = fits ? fopen(path, "re") : NULL;
    if (!file) return false;
    bool is_read = saved_game_read_head(file, saved, &(Error){0});
    fclose(file);
    return is_read && saved->is_played;
}

static bool unpack_head(json_t *head, SavedGame *saved) {
    const char *scene, *mode;
    json_int_t saved_at;
    int is_played;
    if (json_unpack(head, "{s:s, s:s, s:I, s:b}", "scene", &scene, "mode", &mode, "saved_at",
                    &saved_at, "played", &is_played))
        return false;
    *saved = (SavedGame){name_from(scene), MODE_SANDBOX, saved_at, is_played, false};
    while (saved->mode < MODE_COUNT && strcmp(mode, mode_name(saved->mode)) != 0) saved->mode++;
    return saved->mode < MODE_COUNT;
}

bool saved_game_read_head(FILE *file, SavedGame *saved, Error *error) {
    json_t *head = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    json_int_t format = json_integer_value(json_object_get(head, "format"));
    bool is_read = format == STATE_FORMAT && unpack_head(head, saved) && getc(file) == '\n';
    json_decref(head);
    saved->is_too_new = format > STATE_FORMAT;
    if (saved->is_too_new)
        return error_fail(error, "a later release of Topple saved this game; use that release");
    return is_read || error_fail(error, "this is no saved game; move it away");
}

bool saved_game_write_head(FILE *file, const SavedGame *saved) {
    json_t *head = json_pack("{s:i, s:s, s:s, s:I, s:b}", "format", STATE_FORMAT, "scene",
                             saved->scene.text, "mode", mode_name(saved->mode), "saved_at",
                             (json_int_t)saved->saved_at, "played", saved->is_played);
    bool is_written = json_dumpf(head, file, 0) == 0 && putc('\n', file) != EOF;
    json_decref(head);
    return is_written;
}
