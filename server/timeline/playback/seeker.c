#include "server/timeline/playback/seeker.h"

#include <inttypes.h>
#include <stdio.h>

/// Further than this, the keyframe player looks for a full keyframe instead of playing on.
enum { MAX_KEYFRAME_WALK = 10 * TICKS_PER_SECOND };

bool seeker_open(Seeker *seeker, RecordingSource source, GameOptions options, size_t budget,
                 Error *error) {
    options.max_bodies = MAX_BODIES;  // a world may hold more than it says
    *seeker = (Seeker){.must_jump = true, .options = options, .checkpoints.budget = budget};
    seeker->game = &seeker->last_game;
    seeker->replayer = replayer_start(&seeker->reader, options);
    if (!recording_open(&seeker->reader, source, error)) return false;
    seeker->cannot_resimulate = seeker->reader.simulation != SIMULATION_VERSION;
    return recording_index_read(&seeker->index, &seeker->reader, error);
}

void seeker_close(Seeker *seeker) {
    game_destroy(&seeker->last_game);
    posed_game_destroy(&seeker->posed);
    keyframe_player_free(&seeker->player);
    checkpoints_free(&seeker->checkpoints);
    replayer_free(&seeker->replayer);
    recording_close(&seeker->reader);
    recording_index_free(&seeker->index);
}

static const RecordingSegment *segment_at(const Seeker *seeker, uint64_t tick) {
    return recording_index_segment_at(&seeker->index, tick);
}

bool seeker_is_at(const Seeker *seeker, uint64_t tick) {
    if (seeker->must_jump || seeker->tick != tick) return false;
    const RecordingSegment *segment = segment_at(seeker, tick);
    uint64_t undone = seeker->uses_keyframes ? seeker->player.undone : seeker->reader.world.undone;
    return segment->world == seeker->world && segment->undone == undone
           && (seeker->uses_keyframes || !seeker->replayer.is_rewinding);
}

// A replayer that resumes from a checkpoint knows nothing from before it, so no later rewind may
// lead there.
static void take_checkpoint(Seeker *seeker) {
    const Game *game = seeker->game;
    if (!seeker->uses_keyframes && seeker->tick == seeker->reader.span.end
        && seeker_is_at(seeker, seeker->tick)
        && game->tick - game->first_tick <= segment_at(seeker, seeker->tick)->earliest_rewind)
        checkpoints_add(&seeker->checkpoints, game, seeker->tick, seeker->reader.next_offset);
}

// ---- Jumping ----

static void return_to_world(Seeker *seeker, size_t world) {
    const RecordingSegment *start = &seeker->index.segments.items[world];
    recording_return_to_world(&seeker->reader, start->offset, start->tick, start->worlds_before);
}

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

static bool jump_by_replayer(Seeker *seeker, const RecordingSegment *segment, uint64_t goal,
                             Error *error) {
    Replayer *replayer = &seeker->replayer;
    uint64_t start = seeker->index.segments.items[segment->world].tick;
    const Checkpoint *checkpoint = checkpoints_find(&seeker->checkpoints, start, goal);
    if (!checkpoint || seeker->must_jump || segment->world != seeker->world) {
        set_game_aside(seeker);
        posed_game_destroy(&seeker->posed);
        replayer_free(replayer);
        *replayer = replayer_start(&seeker->reader, seeker->options);
        replayer->tick = start;
        return_to_world(seeker, segment->world);
        if (!expect(replayer_next(replayer, error), REPLAY_NEW_WORLD, error)
            || !take_game(seeker, &replayer->game, segment->world, error))
            return false;
    }
    if (checkpoint) {
        recording_return_to_span(&seeker->reader, checkpoint->offset, checkpoint->tick,
                                 segment_at(seeker, checkpoint->tick)->undone);
        replayer_resume(replayer, &checkpoint->game, checkpoint->tick);
    }
    seeker->tick = replayer->tick;
    return true;
}

static bool jump_by_keyframes(Seeker *seeker, const RecordingSegment *segment, uint64_t goal,
                              Error *error) {
    RecordingReader *reader = &seeker->reader;
    seeker->jumped_for = goal;
    keyframe_player_free(&seeker->player);
    seeker->player = keyframe_player_start(reader);
    return_to_world(seeker, segment->world);
    if (!recording_seek_keyframe(reader, goal, error)
        || !expect(keyframe_player_next(&seeker->player, error), REPLAY_NEW_WORLD, error))
        return false;

    if (seeker->game == &seeker->posed.game && segment->world == seeker->world) {
        posed_game_reset(&seeker->posed);
    } else {
        set_game_aside(seeker);
        replayer_free(&seeker->replayer);
        posed_game_destroy(&seeker->posed);
        if (!posed_game_create(&seeker->posed, &reader->world, seeker->options, error))
            return recording_locate_error(reader, error);
        if (!take_game(seeker, &seeker->posed.game, segment->world, error)) return false;
    }
    seeker->tick = seeker->player.tick;
    return true;
}

static SeekerResult jump(Seeker *seeker, const RecordingSegment *segment, uint64_t goal,
                         Error *error) {
    seeker->uses_keyframes =
        seeker->cannot_resimulate || (seeker->reader.begins_mid_world && segment->world == 0);
    if (!(seeker->uses_keyframes ? jump_by_keyframes : jump_by_replayer)(seeker, segment, goal,
                                                                         error))
        return SEEKER_FAILED;
    seeker->must_jump = false;
    seeker->change = TICK_JUMPED;
    return SEEKER_OK;
}

static bool should_jump(const Seeker *seeker, const RecordingSegment *segment, uint64_t goal) {
    if (seeker->must_jump || segment->world != seeker->world || goal < seeker->tick) return true;
    if (seeker->uses_keyframes)
        return goal - seeker->tick > MAX_KEYFRAME_WALK && seeker->jumped_for != goal;
    return checkpoints_find(&seeker->checkpoints, seeker->tick + 2, goal);
}

// ---- Playing on ----

static SeekerResult turn_to_keyframes(Seeker *seeker) {
    seeker->cannot_resimulate = seeker->uses_keyframes = seeker->must_jump = true;
    checkpoints_free(&seeker->checkpoints);
    return SEEKER_DIFFERS;
}

static SeekerResult play_on(Seeker *seeker, Error *error) {
    ReplayResult result = seeker->uses_keyframes ? keyframe_player_next(&seeker->player, error)
                                                 : replayer_next(&seeker->replayer, error);
    if (result == REPLAY_REWINDING) return SEEKER_OK;
    if (result == REPLAY_DIFFERS) return turn_to_keyframes(seeker);
    if (result == REPLAY_REWOUND) {
        seeker->change = TICK_JUMPED;
        if (seeker->uses_keyframes) posed_game_reset(&seeker->posed);
        return SEEKER_OK;
    }
    if (!expect(result, REPLAY_TICK, error)) return SEEKER_FAILED;
    seeker->tick++;
    seeker->change = seeker->change == TICK_STILL ? TICK_STEPPED : TICK_JUMPED;

    // The replayer checks a hash as it moves on, which it will not from the last.
    const RecordedSpan *span = &seeker->reader.span;
    if (seeker->uses_keyframes || seeker->tick != seeker->index.last_tick || !span->has_hash
        || span->hash == game_hash(seeker->game))
        return SEEKER_OK;
    error_set(error, "the hash differs at tick %" PRIu64, seeker->tick);
    return turn_to_keyframes(seeker);
}

SeekerResult seeker_advance(Seeker *seeker, uint64_t goal, Error *error) {
    const RecordingSegment *segment = segment_at(seeker, goal);
    SeekerResult result = should_jump(seeker, segment, goal) ? jump(seeker, segment, goal, error)
                                                             : play_on(seeker, error);
    if (result == SEEKER_FAILED) seeker->must_jump = true;
    take_checkpoint(seeker);
    return result;
}

TickChange seeker_take_change(Seeker *seeker) {
    TickChange change = seeker->change;
    seeker->change = TICK_STILL;
    if (change == TICK_STILL || !seeker->uses_keyframes) return change;
    if (seeker->must_jump) return TICK_JUMPED;
    bool is_continued = seeker->reader.world.is_continued;
    posed_game_follow(&seeker->posed, &seeker->player,
                      is_continued ? recording_index_world_settings_at(&seeker->index, seeker->tick)
                                   : NULL);
    return change;
}
