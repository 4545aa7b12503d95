#include "server/host/state/store.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/system/atomic_file.h"
#include "server/host/job.h"
#include "server/host/state/records_file.h"

#define RECORDS_FILE "records.json"
#define PREVIOUS_GAME_FILE "previous-game"

struct Store {
    char folder[PATH_MAX];
    int lock;
    FILE *earlier_game;  // which stays readable when it is replaced
    atomic_bool holds_earlier_play;

    StoreChanges *changes;  // while they are being written
    BackgroundJob job;
};

const char *store_folder(const Store *store) {
    return store->folder;
}

StorePath store_path(const Store *store, const char *file) {
    StorePath path;
    snprintf(path.text, sizeof path.text, "%s/%s", store->folder, file);
    return path;
}

Store *store_open(const char *folder, Error *error) {
    int lock = state_folder_hold(folder, error);
    if (lock < 0) return NULL;
    Store *store = memory_allocate(1, sizeof *store);
    snprintf(store->folder, sizeof store->folder, "%s", folder);
    store->lock = lock;
    FILE *game = store->earlier_game = fopen(store_path(store, STATE_GAME_FILE).text, "re");
    SavedGame head;
    // One that cannot be read may be of a later release.
    store->holds_earlier_play =
        game && (!saved_game_read_head(game, &head, &(Error){0}) || head.is_played);
    return store;
}

void store_close(Store *store) {
    if (!store || store->changes) return;
    if (store->earlier_game) fclose(store->earlier_game);
    close(store->lock);
    free(store);
}

// ---- Reading ----

bool store_read_records(const Store *store, Records *records, Error *error) {
    return records_file_read(store_path(store, RECORDS_FILE).text, records, error);
}

bool store_has_earlier_game(const Store *store) {
    return store->earlier_game != NULL;
}

bool store_read_earlier_game(Store *store, StoredGame *game, SceneText *world, Error *error) {
    if (game_file_read(store->earlier_game, game, world, error)) return true;
    error_prefix(error, "%s: ", store_path(store, STATE_GAME_FILE).text);
    return false;
}

bool store_holds_earlier_play(const Store *store) {
    return store->holds_earlier_play;
}

// ---- Writing ----

static bool fill_records(FILE *file, const void *context) {
    return records_file_write(file, &((const StoreChanges *)context)->records);
}

static bool fill_game(FILE *file, const void *context) {
    const StoreChanges *changes = context;
    return game_file_write(file, &changes->game, &changes->world);
}

static bool write_game(Store *store) {
    StorePath path = store_path(store, STATE_GAME_FILE);
    if (store->holds_earlier_play && !store->changes->is_resumed
        && rename(path.text, store_path(store, PREVIOUS_GAME_FILE).text) != 0 && errno != ENOENT)
        return false;
    store->holds_earlier_play = false;
    return atomic_file_write(path.text, ATOMIC_FILE_REPLACE, fill_game, store->changes);
}

/// The error is the cause alone.
static bool write_changes(void *data, Error *error) {
    Store *store = data;
    StoreChanges *changes = store->changes;
    int failure = 0;
    if (changes->has_records
        && !atomic_file_write(store_path(store, RECORDS_FILE).text, ATOMIC_FILE_REPLACE,
                              fill_records, changes))
        failure = errno;
    if (changes->has_game && !write_game(store)) failure = errno;
    return failure == 0 || error_fail(error, "%s", strerror(failure));
}

void store_begin_write(Store *store, StoreChanges *changes) {
    store->changes = changes;
    job_start(&store->job, write_changes, store);
}

bool store_is_writing(const Store *store) {
    return store->changes != NULL;
}

bool store_end_write(Store *store, Nanoseconds timeout, Error *error) {
    if (!store->changes || !job_wait(&store->job, timeout)) return true;
    stored_game_free(&store->changes->game);
    scene_free(&store->changes->world);
    free(store->changes);
    store->changes = NULL;
    return store->job.has_succeeded
           || error_fail(error, "%s: cannot save the state: %s", store->folder,
                         store->job.error.message);
}
