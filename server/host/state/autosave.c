#include "server/host/state/autosave.h"

#include <errno.h>
#include <string.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/system/clock.h"
#include "server/game/saved_scene.h"

/// Another server may take the folder between the choice and the lock.
static Store *open_default(uint16_t port, Error *error) {
    char name[16], folder[PATH_MAX];
    snprintf(name, sizeof name, "port-%u", port);
    while (state_folder_choose(name, folder, error)) {
        Store *store = store_open(folder, error);
        if (store || errno != EAGAIN) return store;
    }
    return NULL;
}

/// Where nothing can be saved, a game that was saved before can still be resumed.
static Store *open_unwritable(const char *folder) {
    log_error("this game will not be saved: cannot write in %s: %s", folder, strerror(errno));
    return state_folder_peek(folder, &(SavedGame){0}) ? store_open_read_only(folder) : NULL;
}

ExitStatus autosave_open(Autosave *autosave, const HostFlags *flags, Records *records,
                         Error *error) {
    autosave->store =
        flags->state ? store_open(flags->state, error) : open_default(flags->asked_port, error);
    if (!autosave->store && flags->state) {
        if (errno == EAGAIN) return EXIT_STATUS_FAILED;
        if (!flags->is_embedded) return EXIT_STATUS_BAD_INPUT;
        autosave->store = open_unwritable(flags->state);
    } else if (!autosave->store) {
        log_line(flags->is_embedded ? LOG_LEVEL_ERROR : LOG_LEVEL_WARNING,
                 "%s (the game goes on, and is lost when it stops)", error->message);
    }
    if (!autosave->store) return EXIT_STATUS_OK;
    text_copy_trimmed(autosave->origin.scene, sizeof autosave->origin.scene, flags->launch.scene);
    autosave->origin.mode = flags->mode;
    if (!store_read_records(autosave->store, records, error)) return EXIT_STATUS_BAD_INPUT;
    autosave->records_saved = records->changes;
    return EXIT_STATUS_OK;
}

void autosave_begin_world(Autosave *autosave) {
    autosave->has_changed = true;
    if (!autosave->store || autosave->id) return;
    autosave->id = store_new_id(autosave->store);
    autosave->is_played = false;
    autosave->due_at = 0;
}

void autosave_note_resumed(Autosave *autosave, GameId id, const StoredGame *saved,
                           const HostFlags *flags) {
    if (!flags->names_scene)
        memcpy(autosave->origin.scene, saved->origin.scene, sizeof saved->origin.scene);
    if (!flags->names_mode) autosave->origin.mode = saved->origin.mode;
    autosave->id = id;
    autosave->is_played = saved->head.is_played;
}

void autosave_note_tick(Autosave *autosave, const TickResult *result, bool had_commands,
                        const Round *round) {
    if (result->change == TICK_STILL || result->game->lesson.count > 0) return;
    bool was_played = result->change == TICK_JUMPED || had_commands;
    autosave->is_played |= was_played;
    autosave->has_changed |= was_played || round->phase_ends_at > 0
                             || tp_world_moved_bodies(result->game->world, NULL, 0) > 0;
}

/// A lesson cannot be resumed.
static void put_game(Autosave *autosave, AutosaveSource source) {
    if (!autosave->id || !autosave->has_changed || source.game->lesson.count > 0) return;
    const Referee *referee = source.referee;
    GameSnapshot *snapshot = memory_allocate(1, sizeof *snapshot);
    snapshot->id = autosave->id;
    snapshot->game = (StoredGame){
        .head = {referee->scene, referee->round.mode, (int64_t)clock_unix_seconds(),
                 .is_played = autosave->is_played},
        .origin = autosave->origin,
        .bots = source.bots,
        .progress = progress_take(referee, source.game),
        .scene = scene_text_copy(source.scene->name, source.scene->text, source.scene->size)};
    snapshot->world = scene_of_game(source.game, source.game->start_view);
    // Its last props would make a full world too large to host again.
    if (snapshot->world.bodies.count > MAX_BODIES) snapshot->world.bodies.count = MAX_BODIES;
    store_put_game(autosave->store, snapshot);
    autosave->has_changed = false;
}

static void put_changes(Autosave *autosave, AutosaveSource source) {
    const Records *records = &source.referee->records;
    if (records->changes != autosave->records_saved) store_put_records(autosave->store, records);
    autosave->records_saved = records->changes;
    put_game(autosave, source);
}

void autosave_end_game(Autosave *autosave, AutosaveSource source) {
    if (autosave->id && autosave->is_played) {
        put_game(autosave, source);
        autosave->is_urgent = true;
    }
    autosave->id = 0;
}

/// A hosting client reads these two lines, to offer Continue.
static void log_offer(Autosave *autosave) {
    GameEntry saved = store_game(autosave->store);
    GameId offered =
        saved.is_readable && saved.is_played && saved.id != autosave->id ? saved.id : 0;
    if (offered == autosave->offered) return;
    autosave->offered = offered;
    if (offered)
        log_info(RESUME_OFFERED "%s", saved.head.scene.text);
    else
        log_info(RESUME_WITHDRAWN);
}

bool autosave_update(Autosave *autosave, AutosaveSource source, Nanoseconds now, Error *error) {
    Store *store = autosave->store;
    if (!store) return true;
    if (autosave->due_at == 0) autosave->due_at = now + AUTOSAVE_PERIOD;
    bool was_failing = autosave->is_failing, was_writing = store_is_writing(store);
    bool is_written = store_end_write(store, 0, error);
    if (store_is_writing(store)) return true;
    if (was_writing) autosave->is_failing = !is_written;
    log_offer(autosave);

    bool is_due =
        now >= autosave->due_at || source.referee->records.changes != autosave->records_saved;
    if (is_due) {
        autosave->due_at = now + AUTOSAVE_PERIOD;
        put_changes(autosave, source);
    }
    if (is_due || autosave->is_urgent) store_begin_write(store);
    autosave->is_urgent = false;
    return is_written || was_failing;
}

bool autosave_is_busy(const Autosave *autosave) {
    return autosave->store && (autosave->is_urgent || store_is_writing(autosave->store));
}

bool autosave_finish(Autosave *autosave, AutosaveSource source, Nanoseconds timeout, Error *error) {
    Store *store = autosave->store;
    if (!store) return true;
    Nanoseconds end = clock_now() + timeout;
    put_changes(autosave, source);
    store_end_write(store, timeout, error);  // if it has failed, the next tries again
    if (!store_is_writing(store)) store_begin_write(store);
    bool is_written = store_end_write(store, end - clock_now(), error);
    if (store_is_writing(store))
        return error_fail(error, "%s: the disk is too slow, so the latest state is not saved",
                          store_folder(store));
    store_close(store);
    autosave->store = NULL;
    return is_written;
}
