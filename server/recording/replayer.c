#include "server/recording/replayer.h"

#include <inttypes.h>
#include <stdio.h>

#include "server/recording/journal.h"

Replayer replayer_start(RecordingReader *reader, GameOptions options) {
    return (Replayer){.reader = reader, .options = options};
}

static Playback bad_file(const Replayer *replayer, Error *error) {
    recording_blame(replayer->reader, error);
    return PLAYBACK_BAD_FILE;
}

static Playback begin_world(Replayer *replayer, Error *error) {
    const RecordedWorld *world = &replayer->reader->world;
    GameOptions options = replayer->options;
    options.iterations = world->iterations;
    options.first_tick = world->first_tick;
    game_destroy(&replayer->game);
    if (!game_create_from_text(&replayer->game, &world->scene, options, error))
        return bad_file(replayer, error);
    replayer->has_unchecked_span = true;
    return PLAYBACK_NEW_WORLD;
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

static Playback step(Replayer *replayer, Error *error) {
    if (!take_commands(replayer, error)) return bad_file(replayer, error);
    uint64_t (*clock)(void) = replayer->options.clock;
    uint64_t start = clock ? clock() : 0;
    game_step(&replayer->game, &replayer->commands);
    replayer->step_time = clock ? clock() - start : 0;
    replayer->tick++;
    replayer->has_unchecked_span = true;
    return PLAYBACK_TICK;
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
    if (span->end > span->start)
        snprintf(last_match, sizeof last_match, "it matched at tick %" PRIu64,
                 replayer->checked_tick);
    error_set(error,
              "the hash differs at tick %" PRIu64 " (world %" PRIu64 ", its tick %" PRIu64
              "): %016" PRIx64 " was recorded, and this run has %016" PRIx64 "; %s",
              replayer->tick, replayer->reader->world_count, replayer->game.tick, span->hash, hash,
              last_match);
    return false;
}

Playback replayer_next(Replayer *replayer, Error *error) {
    RecordingReader *reader = replayer->reader;
    while (replayer->tick == reader->span.end) {
        if (replayer->has_unchecked_span && !check_hash(replayer, error)) return PLAYBACK_DIFFERS;
        if (!recording_next(reader, error)) return PLAYBACK_BAD_FILE;
        if (reader->head.type == CHUNK_DONE) return PLAYBACK_ENDED;
        if (reader->head.type == CHUNK_WORLD) return begin_world(replayer, error);
    }
    return step(replayer, error);
}

void replayer_free(Replayer *replayer) {
    game_destroy(&replayer->game);
    array_free(&replayer->commands);
}
