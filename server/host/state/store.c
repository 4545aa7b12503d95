#include "server/host/state/store.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <jansson.h>

#include "common/base/memory.h"
#include "common/system/atomic_file.h"
#include "server/host/job.h"

#define RECORDS_FILE "records.json"
#define PREVIOUS_GAME_FILE "previous-game"
#define NEXT_GAME_FILE "next-game"

enum { KEPT_GAMES = 2 };  // the game and the previous one

typedef struct {
    GameSnapshot *games[KEPT_GAMES];  // the oldest first
    size_t game_count;
    bool has_records;
    Records records;
} Changes;

struct Store {
    char folder[PATH_MAX];
    int lock;  // -1 if it is read-only
    _Atomic GameId last_id;
    Changes waiting;
    bool is_writing;
    BackgroundJob job;

    // The job's, while it runs.
    Changes writing;  // what it has yet to store
    GameEntry game;
    struct stat game_status;
};

const char *store_folder(const Store *store) {
    return store->folder;
}

StorePath store_path(const Store *store, const char *file) {
    StorePath path;
    snprintf(path.text, sizeof path.text, "%s/%s", store->folder, file);
    return path;
}

Store *store_open_read_only(const char *folder) {
    Store *store = memory_allocate(1, sizeof *store);
    snprintf(store->folder, sizeof store->folder, "%s", folder);
    store->lock = -1;
    store_find_game(store);
    return store;
}

Store *store_open(const char *folder, Error *error) {
    int lock = state_folder_hold(folder, error);
    if (lock < 0) return NULL;
    Store *store = store_open_read_only(folder);
    store->lock = lock;
    return store;
}

static void free_snapshot(GameSnapshot *snapshot) {
    stored_game_free(&snapshot->game);
    scene_free(&snapshot->world);
    free(snapshot);
}

static GameSnapshot *take_oldest(Changes *changes) {
    GameSnapshot *oldest = changes->games[0];
    changes->game_count--;
    for (size_t i = 0; i < changes->game_count; i++) changes->games[i] = changes->games[i + 1];
    return oldest;
}

void store_close(Store *store) {
    if (!store || store->is_writing) return;
    while (store->waiting.game_count > 0) free_snapshot(take_oldest(&store->waiting));
    if (store->lock >= 0) close(store->lock);
    free(store);
}

// ---- Reading ----

static bool unpack_records(json_t *root, Records *records, json_error_t *fault) {
    json_t *list;
    if (json_unpack_ex(root, fault, 0, "{s:o}", "records", &list)) return false;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *scene, *layout;
        int shots;
        if (json_unpack_ex(json_array_get(list, i), fault, 0, "{s:s, s:s, s:i}", "scene", &scene,
                           "layout", &layout, "shots", &shots))
            return false;
        if (shots > 0 && shots <= MAX_ROUND_COUNT)
            records_set(records,
                        &(Record){name_from(scene), strtoull(layout, NULL, 16), (uint32_t)shots});
    }
    return true;
}

bool store_read_records(const Store *store, Records *records, Error *error) {
    StorePath path = store_path(store, RECORDS_FILE);
    json_error_t fault;
    errno = 0;
    json_t *root = json_load_file(path.text, 0, &fault);
    if (!root && errno == ENOENT) return true;
    bool is_later = json_integer_value(json_object_get(root, "format")) > STATE_FORMAT;
    bool is_read = root && !is_later && unpack_records(root, records, &fault);
    json_decref(root);
    if (is_later)
        return error_fail(error, "%s: a later release of Topple wrote it; use that release",
                          path.text);
    return is_read
           || error_fail(error, "%s: cannot read the records: %s; mend the file, or move it away",
                         path.text, fault.text);
}

GameId store_new_id(Store *store) {
    return ++store->last_id;
}

static bool read_head(const char *path, SavedGame *head) {
    FILE *file = fopen(path, "re");
    bool is_read = file && saved_game_read_head(file, head, &(Error){0});
    if (file) fclose(file);
    return is_read;
}

static bool is_same_version(const struct stat *a, const struct stat *b) {
    return a->st_ino == b->st_ino && a->st_mtim.tv_sec == b->st_mtim.tv_sec
           && a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

GameEntry store_game(const Store *store) {
    return store->game;
}

GameEntry store_find_game(Store *store) {
    StorePath path = store_path(store, STATE_GAME_FILE);
    GameEntry *game = &store->game;
    struct stat status = {0};
    if (stat(path.text, &status) != 0 || !S_ISREG(status.st_mode)) {
        *game = (GameEntry){0};
    } else if (!is_same_version(&status, &store->game_status)) {
        *game = (GameEntry){.id = store_new_id(store)};
        game->is_readable = read_head(path.text, &game->head);
        game->is_played = !game->is_readable || game->head.is_played;
    }
    store->game_status = status;
    return *game;
}

bool store_read_game(const Store *store, StoredGame *game, SceneText *world, Error *error) {
    StorePath path = store_path(store, STATE_GAME_FILE);
    FILE *file = fopen(path.text, "re");
    if (!file) return error_fail(error, "%s: cannot read the game: %s", path.text, strerror(errno));
    bool is_read = game_file_read(file, game, world, error);
    fclose(file);
    if (!is_read) error_prefix(error, "%s: ", path.text);
    return is_read;
}

bool store_set_aside(Store *store, StorePath *new_path, Error *error) {
    StorePath path = store_path(store, STATE_GAME_FILE);
    int number = 1;
    do {
        char name[32];
        snprintf(name, sizeof name, "damaged-game-%d", number++);
        *new_path = store_path(store, name);
    } while (access(new_path->text, F_OK) == 0);
    if (rename(path.text, new_path->text) != 0)
        return error_fail(error, "%s: cannot move this damaged game away: %s", path.text,
                          strerror(errno));
    StorePath previous = store_path(store, PREVIOUS_GAME_FILE);
    SavedGame head = {0};
    read_head(previous.text, &head);
    if (!head.is_too_new) rename(previous.text, path.text);
    return true;
}

// ---- Writing ----

static bool fill_records(FILE *file, const void *context) {
    const Records *records = context;
    json_t *list = json_array();
    for (const Record *each = records->items; each < records->items + records->count; each++)
        json_array_append_new(list, json_pack("{s:s, s:o, s:i}", "scene", each->scene.text,
                                              "layout", json_sprintf("%016" PRIx64, each->layout),
                                              "shots", (int)each->shots));
    json_t *root = json_pack("{s:i, s:o}", "format", STATE_FORMAT, "records", list);
    bool is_written = json_dumpf(root, file, JSON_INDENT(2)) == 0 && putc('\n', file) != EOF;
    json_decref(root);
    return is_written;
}

static bool fill_game(FILE *file, const void *context) {
    const GameSnapshot *snapshot = context;
    return game_file_write(file, &snapshot->game, &snapshot->world);
}

/// The new game is on the disk before the old one moves, so that a full disk costs neither.
static bool displace_game(const Store *store, const GameSnapshot *snapshot) {
    StorePath path = store_path(store, STATE_GAME_FILE), next = store_path(store, NEXT_GAME_FILE);
    if (!atomic_file_write(next.text, ATOMIC_FILE_REPLACE, fill_game, snapshot)
        || rename(path.text, store_path(store, PREVIOUS_GAME_FILE).text) != 0
        || rename(next.text, path.text) != 0)
        return false;
    atomic_file_sync_name(path.text);
    return true;
}

static bool write_game(Store *store, const GameSnapshot *snapshot) {
    StorePath path = store_path(store, STATE_GAME_FILE);
    const SavedGame *head = &snapshot->game.head;
    GameEntry old = store_find_game(store);
    if (old.is_played && !head->is_played) return true;
    bool is_written = old.is_played && old.id != snapshot->id
                          ? displace_game(store, snapshot)
                          : atomic_file_write(path.text, ATOMIC_FILE_REPLACE, fill_game, snapshot);
    if (!is_written) return false;
    store->game = (GameEntry){snapshot->id, head->is_played, true, *head};
    return stat(path.text, &store->game_status) == 0;
}

/// The error is the cause alone.
static bool write_changes(void *data, Error *error) {
    Store *store = data;
    Changes *changes = &store->writing;
    int failure = 0;
    if (changes->has_records
        && !atomic_file_write(store_path(store, RECORDS_FILE).text, ATOMIC_FILE_REPLACE,
                              fill_records, &changes->records))
        failure = errno;
    changes->has_records = failure != 0;
    while (changes->game_count > 0 && write_game(store, changes->games[0]))
        free_snapshot(take_oldest(changes));
    if (changes->game_count > 0) failure = errno;
    return failure == 0 || error_fail(error, "%s", strerror(failure));
}

/// Keeps only what would be left in the folder once all were written in turn.
static void add_game(Changes *changes, GameSnapshot *snapshot) {
    if (changes->game_count > 0) {
        GameSnapshot *last = changes->games[changes->game_count - 1];
        if (last->game.head.is_played && !snapshot->game.head.is_played) {
            free_snapshot(snapshot);
            return;
        }
        if (last->id == snapshot->id || !last->game.head.is_played)
            free_snapshot(changes->games[--changes->game_count]);
    }
    if (changes->game_count == KEPT_GAMES) free_snapshot(take_oldest(changes));
    changes->games[changes->game_count++] = snapshot;
}

void store_put_game(Store *store, GameSnapshot *snapshot) {
    add_game(&store->waiting, snapshot);
}

void store_put_records(Store *store, const Records *records) {
    store->waiting.has_records = true;
    store->waiting.records = *records;
}

void store_begin_write(Store *store) {
    Changes *waiting = &store->waiting;
    if (store->lock < 0 || (waiting->game_count == 0 && !waiting->has_records)) return;
    store->writing = *waiting;
    waiting->game_count = 0;
    waiting->has_records = false;
    store->is_writing = true;
    job_start(&store->job, write_changes, store);
}

bool store_is_writing(const Store *store) {
    return store->is_writing;
}

bool store_end_write(Store *store, Nanoseconds timeout, Error *error) {
    if (!store->is_writing || !job_wait(&store->job, timeout)) return true;
    store->is_writing = false;
    if (store->job.has_succeeded) return true;
    Changes *unwritten = &store->writing, *waiting = &store->waiting;
    while (waiting->game_count > 0) add_game(unwritten, take_oldest(waiting));
    while (unwritten->game_count > 0) add_game(waiting, take_oldest(unwritten));
    waiting->has_records |= unwritten->has_records;  // `waiting` still has the latest
    return error_fail(error, "%s: cannot save the state: %s", store->folder,
                      store->job.error.message);
}
