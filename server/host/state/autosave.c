#include "server/host/state/autosave.h"

#include "common/base/memory.h"
#include "common/system/clock.h"
#include "server/game/saved_scene.h"

/// A lesson cannot be resumed, and a game that nobody has touched is not worth a played one.
static bool is_game_due(const Autosave *autosave, LiveGame live) {
    return autosave->has_changed && live.game->lesson.count == 0
           && (autosave->is_played || !store_holds_earlier_play(autosave->store));
}

static void take_game(const Autosave *autosave, LiveGame live, StoreChanges *changes) {
    const Referee *referee = live.referee;
    changes->game = (StoredGame){
        .head = {referee->scene, referee->round.mode, (int64_t)clock_unix_seconds(),
                 autosave->is_played},
        .origin = autosave->origin,
        .bots = live.bots,
        .progress = progress_take(referee, live.game),
        .scene = scene_text_copy(live.scene->name, live.scene->text, live.scene->size)};
    changes->world = scene_of_game(live.game, live.game->start_view);
    // Its last props would make a full world too large to host again.
    if (changes->world.bodies.count > MAX_BODIES) changes->world.bodies.count = MAX_BODIES;
    changes->is_resumed = autosave->is_resumed;
}

static void begin_write(Autosave *autosave, LiveGame live) {
    const Records *records = &live.referee->records;
    bool has_game = is_game_due(autosave, live);
    bool has_records = autosave->is_failing || records->changes != autosave->records_saved;
    if (!has_game && !has_records) return;
    StoreChanges *changes = memory_allocate(1, sizeof *changes);
    changes->has_game = has_game;
    changes->has_records = has_records;
    changes->records = *records;
    if (has_game) take_game(autosave, live, changes);
    autosave->has_changed &= !has_game;
    autosave->records_saved = records->changes;
    store_begin_write(autosave->store, changes);
}

static bool end_write(Autosave *autosave, Nanoseconds patience, Error *error) {
    if (!store_is_writing(autosave->store)) return true;
    bool is_written = store_end_write(autosave->store, patience, error);
    if (!store_is_writing(autosave->store)) autosave->is_failing = !is_written;
    autosave->has_changed |= !is_written;
    return is_written;
}

bool autosave_attend(Autosave *autosave, LiveGame live, Nanoseconds now, bool is_urgent,
                     Error *error) {
    if (!autosave->store) return true;
    bool was_failing = autosave->is_failing, is_written = end_write(autosave, 0, error);
    if (autosave->due_at == 0) autosave->due_at = now + AUTOSAVE_PERIOD;
    is_urgent |= live.referee->records.changes != autosave->records_saved;
    if ((is_urgent || now >= autosave->due_at) && !store_is_writing(autosave->store)) {
        autosave->due_at = now + AUTOSAVE_PERIOD;
        begin_write(autosave, live);
    }
    return is_written || was_failing;
}

bool autosave_finish(Autosave *autosave, LiveGame live, Nanoseconds patience, Error *error) {
    Store *store = autosave->store;
    if (!store) return true;
    Nanoseconds end = clock_now() + patience;
    end_write(autosave, patience, error);  // if it has failed, the next tries again
    if (!store_is_writing(store)) begin_write(autosave, live);
    bool is_written = end_write(autosave, end - clock_now(), error);
    if (store_is_writing(store))
        return error_fail(error, "%s: the disk is too slow, so the latest state is not saved",
                          store_folder(store));
    store_close(store);
    autosave->store = NULL;
    return is_written;
}
