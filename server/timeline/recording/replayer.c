#include "server/timeline/recording/replayer.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/timeline/recording/journal.h"

/// Coarse, since most recordings never go back.
enum { CHECKPOINT_SPACING = REWIND_TICKS / 3 };

Replayer replayer_start(RecordingReader *reader, GameOptions options) {
    return (Replayer){.reader = reader, .options = options};
}

static ReplayResult bad_file(const Replayer *replayer, Error *error) {
    recording_locate_error(replayer->reader, error);
    return REPLAY_BAD_FILE;
}

static void restart_history(Replayer *replayer) {
    history_free(&replayer->history);
    history_start(&replayer->history, &replayer->game, CHECKPOINT_SPACING);
    replayer->is_rewinding = false;
}

void replayer_resume(Replayer *replayer, const Game *game, uint64_t tick) {
    game_copy(&replayer->game, game);
    replayer->tick = replayer->checked_tick = tick;
    replayer->has_unchecked_span = false;
    restart_history(replayer);
}

ReplayResult replayer_begin_world(Replayer *replayer, Error *error) {
    const RecordedWorld *world = &replayer->reader->world;
    if (world->is_continued) {
        error_set(error, "it begins in the middle of this world; play it with --keyframes");
        return bad_file(replayer, error);
    }
    replayer->tick = world->start;
    GameOptions options = replayer->options;
    options.iterations = world->iterations;
    options.first_tick = world->first_tick;
    game_destroy(&replayer->game);
    if (!game_create_from_text(&replayer->game, &world->scene, options, error))
        return bad_file(replayer, error);
    restart_history(replayer);
    replayer->has_unchecked_span = true;
    return REPLAY_NEW_WORLD;
}

static ReplayResult go_back(Replayer *replayer, Error *error) {
    History *history = &replayer->history;
    uint64_t goal = recorded_game_tick(&replayer->reader->world, replayer->tick);
    if (goal < history->first || goal > history->last) {
        error_set(error, "it goes back further than a rewind can; play it with --keyframes");
        return bad_file(replayer, error);
    }
    replayer->is_rewinding = !history_seek(history, &replayer->game, goal);
    if (replayer->is_rewinding) return REPLAY_REWINDING;
    history_cut(history, goal);
    replayer->has_unchecked_span = true;
    return REPLAY_REWOUND;
}

/// Takes the span's commands for the coming step.
static bool take_commands(Replayer *replayer, Error *error) {
    const RecordedSpan *span = &replayer->reader->span;
    Cursor *in = &replayer->reader->rest;
    uint64_t now = replayer->tick - span->start;
    array_clear(&replayer->commands);
    while (in->left > 0) {
        Cursor next = *in;
        uint64_t due = cursor_varint(&next, span->end - span->start - 1);
        if (next.has_failed || due < now) return error_fail(error, "a command is out of order");
        if (due > now) break;
        GameCommand command;
        if (!journal_take(&next, &command, error)) return false;
        array_push(&replayer->commands, command);
        *in = next;
    }
    return true;
}

static ReplayResult step(Replayer *replayer, Error *error) {
    if (!take_commands(replayer, error)) return bad_file(replayer, error);
    uint64_t (*clock)(void) = replayer->options.clock;
    uint64_t start = clock ? clock() : 0;
    game_step(&replayer->game, &replayer->commands);
    replayer->step_time = clock ? clock() - start : 0;
    history_add_step(&replayer->history, &replayer->game, &replayer->commands);
    replayer->tick++;
    replayer->has_unchecked_span = true;
    return REPLAY_TICK;
}

static bool check_hash(Replayer *replayer, Error *error) {
    const RecordedSpan *span = &replayer->reader->span;
    replayer->has_unchecked_span = false;
    if (!span->has_hash) return true;
    uint64_t hash = game_hash(&replayer->game);
    if (hash == span->hash) {
        replayer->checked_tick = replayer->tick;
        return true;
    }
    char last_match[64] = "it is the world's first";
    if (replayer->tick > replayer->reader->world.start)
        snprintf(last_match, sizeof last_match, "it matched at tick %" PRIu64,
                 replayer->checked_tick);
    error_set(error,
              "the hash differs at tick %" PRIu64 " (world %" PRIu64 ", its tick %" PRIu64
              "): %016" PRIx64 " was recorded, and this run has %016" PRIx64 "; %s",
              replayer->tick, replayer->reader->world_count, replayer->game.tick, span->hash, hash,
              last_match);
    return false;
}

ReplayResult replayer_next(Replayer *replayer, Error *error) {
    RecordingReader *reader = replayer->reader;
    if (replayer->is_rewinding) return go_back(replayer, error);
    while (replayer->tick == reader->span.end) {
        if (replayer->has_unchecked_span && !check_hash(replayer, error)) return REPLAY_DIFFERS;
        if (!recording_next(reader, error)) return REPLAY_BAD_FILE;
        if (reader->head.type == CHUNK_DONE) return REPLAY_ENDED;
        if (reader->head.type == CHUNK_WORLD) return replayer_begin_world(replayer, error);
        if (reader->head.type == CHUNK_BACK) return go_back(replayer, error);
    }
    return step(replayer, error);
}

void replayer_free(Replayer *replayer) {
    game_destroy(&replayer->game);
    history_free(&replayer->history);
    array_free(&replayer->commands);
}
