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

ExitStatus autosave_open(Autosave *autosave, const HostFlags *flags, Records *records,
                         Error *error) {
    autosave->store =
        flags->state ? store_open(flags->state, error) : open_default(flags->asked_port, error);
    if (!autosave->store && flags->state)
        return errno == EAGAIN ? EXIT_STATUS_FAILED : EXIT_STATUS_BAD_INPUT;
    if (!autosave->store) {
        log_warning("%s (the game goes on, and is lost when it stops)", error->message);
        return EXIT_STATUS_OK;
    }
    text_copy_trimmed(autosave->origin.scene, sizeof autosave->origin.scene, flags->launch.scene);
    autosave->origin.mode = flags->mode;
    if (!store_read_records(autosave->store, records, error)) return EXIT_STATUS_BAD_INPUT;
    autosave->records_saved = records->changes;
    return EXIT_STATUS_OK;
}

void autosave_note_resumed(Autosave *autosave, const StoredGame *saved, const HostFlags *flags) {
    if (!flags->names_scene)
        memcpy(autosave->origin.scene, saved->origin.scene, sizeof saved->origin.scene);
    if (!flags->names_mode) autosave->origin.mode = saved->origin.mode;
    autosave->is_resumed = true;
    autosave->is_played |= saved->head.is_played;
}

void autosave_note_tick(Autosave *autosave, const TickResult *result, bool had_commands,
                        const Round *round) {
    if (result->change == TICK_STILL || result->game->lesson.count > 0) return;
    bool was_played = result->change == TICK_JUMPED || had_commands;
    autosave->is_played |= was_played;
    autosave->has_changed |= was_played || round->phase_ends_at > 0
                             || tp_world_moved_bodies(result->game->world, NULL, 0) > 0;
}

/// A lesson cannot be resumed, and a game that nobody has touched is not worth a played one.
static bool is_game_due(const Autosave *autosave, AutosaveSource source) {
    return autosave->has_changed && source.game->lesson.count == 0
           && (autosave->is_played || !store_holds_earlier_play(autosave->store));
}

static void take_game(const Autosave *autosave, AutosaveSource source, StoreChanges *changes) {
    const Referee *referee = source.referee;
    changes->game = (StoredGame){
        .head = {referee->scene, referee->round.mode, (int64_t)clock_unix_seconds(),
                 autosave->is_played},
        .origin = autosave->origin,
        .bots = source.bots,
        .progress = progress_take(referee, source.game),
        .scene = scene_text_copy(source.scene->name, source.scene->text, source.scene->size)};
    changes->world = scene_of_game(source.game, source.game->start_view);
    // Its last props would make a full world too large to host again.
    if (changes->world.bodies.count > MAX_BODIES) changes->world.bodies.count = MAX_BODIES;
    changes->is_resumed = autosave->is_resumed;
}

static void begin_write(Autosave *autosave, AutosaveSource source) {
    const Records *records = &source.referee->records;
    bool has_game = is_game_due(autosave, source);
    bool has_records = autosave->is_failing || records->changes != autosave->records_saved;
    if (!has_game && !has_records) return;
    StoreChanges *changes = memory_allocate(1, sizeof *changes);
    changes->has_game = has_game;
    changes->has_records = has_records;
    changes->records = *records;
    if (has_game) take_game(autosave, source, changes);
    autosave->has_changed &= !has_game;
    autosave->records_saved = records->changes;
    store_begin_write(autosave->store, changes);
}

static bool end_write(Autosave *autosave, Nanoseconds timeout, Error *error) {
    if (!store_is_writing(autosave->store)) return true;
    bool is_written = store_end_write(autosave->store, timeout, error);
    if (!store_is_writing(autosave->store)) autosave->is_failing = !is_written;
    autosave->has_changed |= !is_written;
    return is_written;
}

bool autosave_update(Autosave *autosave, AutosaveSource source, Nanoseconds now, bool is_urgent,
                     Error *error) {
    if (!autosave->store) return true;
    bool was_failing = autosave->is_failing, is_written = end_write(autosave, 0, error);
    if (autosave->due_at == 0) autosave->due_at = now + AUTOSAVE_PERIOD;
    is_urgent |= source.referee->records.changes != autosave->records_saved;
    if ((is_urgent || now >= autosave->due_at) && !store_is_writing(autosave->store)) {
        autosave->due_at = now + AUTOSAVE_PERIOD;
        begin_write(autosave, source);
    }
    return is_written || was_failing;
}

bool autosave_finish(Autosave *autosave, AutosaveSource source, Nanoseconds timeout, Error *error) {
    Store *store = autosave->store;
    if (!store) return true;
    Nanoseconds end = clock_now() + timeout;
    end_write(autosave, timeout, error);  // if it has failed, the next tries again
    if (!store_is_writing(store)) begin_write(autosave, source);
    bool is_written = end_write(autosave, end - clock_now(), error);
    if (store_is_writing(store))
        return error_fail(error, "%s: the disk is too slow, so the latest state is not saved",
                          store_folder(store));
    store_close(store);
    autosave->store = NULL;
    return is_written;
}
