#include "server/timeline/playback/seeker.h"

#include <inttypes.h>
#include <stdio.h>

/// Further than this, the keyframe player looks for a full keyframe instead of playing on.
enum { LONG_WAY = 10 * TICKS_PER_SECOND };

bool seeker_open(Seeker *seeker, RecordingSource source, GameOptions options, size_t snapshot_bytes,
                 Error *error) {
    options.max_bodies = MAX_BODIES;  // a world may hold more than it says
    *seeker = (Seeker){.is_lost = true, .options = options, .bookmarks.budget = snapshot_bytes};
    seeker->game = &seeker->last_game;
    seeker->replayer = replayer_start(&seeker->reader, options);
    if (!recording_open(&seeker->reader, source, error)) return false;
    seeker->has_other_bits = seeker->reader.simulation != SIMULATION_VERSION;
    return timeline_read(&seeker->timeline, &seeker->reader, error);
}

void seeker_close(Seeker *seeker) {
    game_destroy(&seeker->last_game);
    posed_game_destroy(&seeker->posed);
    keyframe_player_free(&seeker->player);
    bookmarks_free(&seeker->bookmarks);
    replayer_free(&seeker->replayer);
    recording_close(&seeker->reader);
    timeline_free(&seeker->timeline);
}

static uint64_t world_start(const Seeker *seeker, size_t world) {
    return seeker->timeline.segments.items[world].tick;
}

bool seeker_is_at(const Seeker *seeker, uint64_t tick) {
    if (seeker->is_lost || seeker->tick != tick) return false;
    const Segment *segment = timeline_segment_at(&seeker->timeline, tick);
    uint64_t undone = seeker->uses_keyframes ? seeker->player.undone : seeker->reader.world.undone;
    return segment->world == seeker->world && segment->undone == undone
           && (seeker->uses_keyframes || !seeker->replayer.is_rewinding);
}

// A bookmark's replayer knows nothing from before it, so no later rewind may lead there.
static void bookmark(Seeker *seeker) {
    const Game *game = seeker->game;
    if (!seeker->uses_keyframes && seeker->tick == seeker->reader.span.end
        && seeker_is_at(seeker, seeker->tick)
        && game->tick - game->first_tick
               <= timeline_segment_at(&seeker->timeline, seeker->tick)->reach)
        bookmarks_add(&seeker->bookmarks, &seeker->replayer);
}

// ---- Jumping ----

static void set_game_aside(Seeker *seeker) {
    if (seeker->game == &seeker->last_game) return;
    seeker->last_game = *seeker->game;
    *seeker->game = (Game){0};
    seeker->game = &seeker->last_game;
}

static bool take_game(Seeker *seeker, Game *game, size_t world, Error *error) {
    const RecordedWorld *recorded = &seeker->reader.world;
    if (game->body_count != recorded->body_count)
        return error_fail(
            error, "its scene %s now makes %" PRIu32 " bodies, and had %" PRIu32 "; use Topple %s",
            recorded->scene.name, game->body_count, recorded->body_count, seeker->reader.release);
    game_destroy(&seeker->last_game);
    seeker->game = game;
    seeker->world = world;
    snprintf(seeker->scene_name, sizeof seeker->scene_name, "%s", recorded->scene.name);
    return true;
}

static bool expect(ReplayResult result, ReplayResult expected, Error *error) {
    if (result == expected) return true;
    if (result != REPLAY_BAD_FILE) error_set(error, "it has changed since it was opened");
    return false;
}

static bool jump_by_replayer(Seeker *seeker, const Segment *segment, uint64_t goal, Error *error) {
    Replayer *replayer = &seeker->replayer;
    uint64_t start = world_start(seeker, segment->world);
    const Bookmark *mark = bookmarks_find(&seeker->bookmarks, start, goal);
    if (!mark || seeker->is_lost || segment->world != seeker->world) {
        set_game_aside(seeker);
        posed_game_destroy(&seeker->posed);
        replayer_free(replayer);
        *replayer = replayer_start(&seeker->reader, seeker->options);
        replayer->tick = start;
        timeline_find_world(&seeker->timeline, segment, &seeker->reader);
        if (!expect(replayer_next(replayer, error), REPLAY_NEW_WORLD, error)
            || !take_game(seeker, &replayer->game, segment->world, error))
            return false;
    }
    if (mark) bookmark_resume(mark, replayer);
    seeker->tick = replayer->tick;
    return true;
}

static bool jump_by_keyframes(Seeker *seeker, const Segment *segment, uint64_t goal, Error *error) {
    RecordingReader *reader = &seeker->reader;
    seeker->jumped_for = goal;
    keyframe_player_free(&seeker->player);
    seeker->player = keyframe_player_start(reader);
    timeline_find_world(&seeker->timeline, segment, reader);
    if (!recording_seek(reader, goal, error)
        || !expect(keyframe_player_next(&seeker->player, error), REPLAY_NEW_WORLD, error))
        return false;

    if (seeker->game == &seeker->posed.game && segment->world == seeker->world) {
        posed_game_reset(&seeker->posed);
    } else {
        set_game_aside(seeker);
        replayer_free(&seeker->replayer);
        posed_game_destroy(&seeker->posed);
        if (!posed_game_create(&seeker->posed, &reader->world, seeker->options, error))
            return recording_blame(reader, error);
        if (!take_game(seeker, &seeker->posed.game, segment->world, error)) return false;
    }
    seeker->tick = seeker->player.tick;
    return true;
}

static bool jump(Seeker *seeker, const Segment *segment, uint64_t goal, Error *error) {
    seeker->uses_keyframes =
        seeker->has_other_bits || (seeker->reader.begins_mid_world && segment->world == 0);
    return (seeker->uses_keyframes ? jump_by_keyframes : jump_by_replayer)(seeker, segment, goal,
                                                                           error);
}

static bool should_jump(const Seeker *seeker, const Segment *segment, uint64_t goal) {
    if (seeker->is_lost || segment->world != seeker->world || goal < seeker->tick) return true;
    if (seeker->uses_keyframes) return goal - seeker->tick > LONG_WAY && seeker->jumped_for != goal;
    return bookmarks_find(&seeker->bookmarks, seeker->tick + 2, goal);
}

// ---- Playing on ----

static SeekerResult turn_to_keyframes(Seeker *seeker) {
    seeker->has_other_bits = seeker->uses_keyframes = seeker->is_lost = true;
    bookmarks_free(&seeker->bookmarks);
    return SEEKER_DIFFERS;
}

static SeekerResult play_on(Seeker *seeker, Error *error) {
    ReplayResult result = seeker->uses_keyframes ? keyframe_player_next(&seeker->player, error)
                                                 : replayer_next(&seeker->replayer, error);
    if (result == REPLAY_REWINDING) return SEEKER_OK;
    if (result == REPLAY_DIFFERS) return turn_to_keyframes(seeker);
    if (result == REPLAY_REWOUND) {
        seeker->news = TICK_JUMPED;
        if (seeker->uses_keyframes) posed_game_reset(&seeker->posed);
        return SEEKER_OK;
    }
    if (!expect(result, REPLAY_TICK, error)) return SEEKER_FAILED;
    seeker->tick++;
    seeker->news = seeker->news == TICK_STILL ? TICK_STEPPED : TICK_JUMPED;

    // The replayer checks a hash as it moves on, which it will not from the last.
    const RecordedSpan *span = &seeker->reader.span;
    if (seeker->uses_keyframes || seeker->tick != seeker->timeline.last_tick || !span->has_hash
        || span->hash == game_hash(seeker->game))
        return SEEKER_OK;
    error_set(error, "the hash differs at tick %" PRIu64, seeker->tick);
    return turn_to_keyframes(seeker);
}

SeekerResult seeker_advance(Seeker *seeker, uint64_t goal, Error *error) {
    const Segment *segment = timeline_segment_at(&seeker->timeline, goal);
    SeekerResult result = SEEKER_OK;
    if (!should_jump(seeker, segment, goal)) {
        result = play_on(seeker, error);
    } else if (jump(seeker, segment, goal, error)) {
        seeker->is_lost = false;
        seeker->news = TICK_JUMPED;
    } else {
        result = SEEKER_FAILED;
    }
    if (result == SEEKER_FAILED) seeker->is_lost = true;
    bookmark(seeker);
    return result;
}

TickChange seeker_show(Seeker *seeker) {
    TickChange news = seeker->news;
    seeker->news = TICK_STILL;
    if (news == TICK_STILL || !seeker->uses_keyframes) return news;
    if (seeker->is_lost) return TICK_JUMPED;
    bool is_continued = seeker->reader.world.is_continued;
    posed_game_follow(&seeker->posed, &seeker->player,
                      is_continued ? timeline_world_settings_at(&seeker->timeline, seeker->tick)
                                   : NULL);
    return news;
}
