#include "tests/server/timeline/recording/sample.h"

#include <string.h>

#include "server/timeline/recording/replayer.h"

static char name[] = "sample";
static char text[] =
    "{\"bodies\": ["
    "{\"shape\": \"box\", \"size\": [1, 4, 1], \"position\": [9, 2, 0], \"static\": true},"
    "{\"shape\": \"sphere\", \"radius\": 0.5, \"position\": [-9, 20, 0]},"
    "{\"shape\": \"capsule\", \"radius\": 0.2, \"length\": 1, \"position\": [3900, 50, 0],"
    " \"velocity\": [90, 0, 0], \"angular_velocity\": [0, 0, 3]}],"
    "\"builders\": [{\"build\": \"grid\", \"count\": [2, 2, 1],"
    " \"body\": {\"shape\": \"box\", \"size\": [1, 1, 1]}}],"
    "\"shots\": [{\"tick\": 0, \"type\": \"fireball\", \"position\": [20, 5, 0]}]}";

const SceneText SAMPLE_SCENE = {name, text, sizeof text - 1};

Game sample_game(GameOptions options) {
    Game game;
    Error error;
    if (!game_create_from_text(&game, &SAMPLE_SCENE, options, &error))
        exit((int)error_report(&error, EXIT_STATUS_FAILED));
    return game;
}

void sample_step(Game *game, RecordingWriter *writer) {
    // The first wakes the boxes, two share a tick, and the last takes the id of the scene's own.
    static const struct {
        uint64_t tick;
        Firing firing;
    } shots[] = {
        {59, {SHOT_PISTOL, 0, 0, {{0.4f, 1.6f, 10}, {0, 0, 0, 1}}}},
        {62, {SHOT_LASER, 1, 65535, {{-0.6f, 0.7f, 30}, {0, 0, 0, 1}}}},
        {62, {SHOT_ARTILLERY, 71, 7, {{30, 2, 0}, {0, 0.6f, 0, 0.8f}}}},
        {301, {SHOT_PISTOL, 0, 1, {{-30, 9, 0}, {0, 0, 0, 1}}}},
    };
    GameCommands commands = {0};
    for (size_t i = 0; i < sizeof shots / sizeof *shots; i++)
        if (shots[i].tick == game->tick - game->first_tick)
            array_push(&commands, (GameCommand){GAME_COMMAND_FIRE, .fire = shots[i].firing});
    game_step(game, &commands);
    if (writer) recording_add_tick(writer, game, &commands);
    array_free(&commands);
}

uint64_t sample_add_world(RecordingWriter *writer, GameOptions options, int ticks) {
    Game game = sample_game(options);
    recording_begin_world(writer, &SAMPLE_SCENE, &game);
    for (int i = 0; i < ticks; i++) sample_step(&game, writer);
    recording_end_span(writer, &game);
    uint64_t hash = game_hash(&game);
    game_destroy(&game);
    return hash;
}

Bytes sample_finish(RecordingWriter *writer) {
    recording_end(writer);
    Bytes file = writer->out;
    writer->out = (Bytes){0};
    recording_writer_free(writer);
    return file;
}

Bytes sample_continue(RecordingWriter *writer, Game *game) {
    recording_end_span(writer, game);
    recording_end(writer);
    Bytes ended = writer->out;
    writer->out = (Bytes){0};
    RecordingOpening opening = recording_continue(writer, game, 0);
    bytes_put(&opening.head, ended.items + opening.scene_offset, opening.scene_size);
    bytes_put(&opening.head, writer->out.items, writer->out.count);
    array_free(&writer->out);
    writer->out = opening.head;
    return ended;
}

Bytes sample_continued_recording(int ticks_before, int ticks, int new_ticks) {
    RecordingWriter writer = recording_begin(0);
    Game game = sample_game((GameOptions){0});
    recording_begin_world(&writer, &SAMPLE_SCENE, &game);
    for (int i = 0; i < ticks_before; i++) sample_step(&game, &writer);
    Bytes ended = sample_continue(&writer, &game);
    array_free(&ended);
    for (int i = 0; i < ticks; i++) sample_step(&game, &writer);
    recording_end_span(&writer, &game);
    game_destroy(&game);
    sample_add_world(&writer, (GameOptions){0}, new_ticks);
    return sample_finish(&writer);
}

Bytes sample_recording(int ticks) {
    RecordingWriter writer = recording_begin(0);
    sample_add_world(&writer, (GameOptions){0}, ticks);
    return sample_finish(&writer);
}

Bytes sample_jointed_recording(int ticks) {
    // The first ball falls 0.52 m, in 19.5 ticks, before its rope is taut.
    static char json[] =
        "{\"builders\": [{\"build\": \"row\", \"position\": [0, 4.5, 0], \"count\": 3, "
        "\"spacing\": 3, \"body\": {\"shape\": \"sphere\", \"radius\": 0.5}}],"
        " \"joints\": [{\"type\": \"rope\", \"b\": 0, \"anchor_a\": [-3, 7, 0], \"anchor_b\": [-3, "
        "5, 0], \"length\": 2.52, \"break_force\": 50},"
        " {\"type\": \"weld\", \"b\": 1, \"anchor\": [0, 5, 0]},"
        " {\"type\": \"rod\", \"b\": 2, \"anchor_a\": [6, 5, 0], \"anchor_b\": [3, 5, 0]}]}";
    const SceneText scene = {name, json, sizeof json - 1};
    Game game;
    Error error;
    if (!game_create_from_text(&game, &scene, (GameOptions){0}, &error))
        exit((int)error_report(&error, EXIT_STATUS_FAILED));
    RecordingWriter writer = recording_begin(0);
    recording_begin_world(&writer, &scene, &game);
    for (int tick = 0; tick < ticks; tick++) {
        GameCommands commands = {&(GameCommand){GAME_COMMAND_DELETE, .deleted = 1}, tick == 30, 1};
        game_step(&game, &commands);
        recording_add_tick(&writer, &game, &commands);
    }
    recording_end_span(&writer, &game);
    game_destroy(&game);
    return sample_finish(&writer);
}

/// Reads the head at `offset`, whatever its checks, if the file has it and its whole body.
static bool has_chunk(const Bytes *file, size_t offset, ChunkHead *head) {
    if (offset + CHUNK_HEAD_BYTES > file->count) return false;
    chunk_read_head(file->items + offset, head);
    return head->size <= file->count - offset - CHUNK_HEAD_BYTES;
}

size_t sample_find_chunk(const Bytes *file, uint32_t type, int index) {
    ChunkHead head;
    for (size_t at = SIGNATURE_BYTES; has_chunk(file, at, &head);
         at += CHUNK_HEAD_BYTES + head.size)
        if (head.type == type && index-- == 0) return at;
    return 0;
}

void sample_repair_checks(Bytes *file) {
    Bytes chunk = {0};
    ChunkHead head;
    for (size_t at = SIGNATURE_BYTES; has_chunk(file, at, &head); at += chunk.count) {
        array_clear(&chunk);
        chunk_put(&chunk, head.type, head.tick, file->items + at + CHUNK_HEAD_BYTES, head.size);
        memcpy(file->items + at, chunk.items, CHUNK_HEAD_BYTES);
    }
    array_free(&chunk);
}

static size_t read_bytes(void *context, uint64_t offset, uint8_t *out, size_t size) {
    const Bytes *bytes = context;
    if (offset >= bytes->count) return 0;
    if (size > bytes->count - offset) size = bytes->count - offset;
    memcpy(out, bytes->items + offset, size);
    return size;
}

RecordingSource recording_source_of(const Bytes *bytes) {
    return (RecordingSource){read_bytes, (void *)bytes};
}

bool replay_goes_on(ReplayResult result) {
    return result != REPLAY_ENDED && result != REPLAY_DIFFERS && result != REPLAY_BAD_FILE;
}

ReplayOutcome sample_replay(const Bytes *file, GameOptions options, bool ignores_hashes) {
    ReplayOutcome outcome = {.result = REPLAY_BAD_FILE};
    RecordingReader reader;
    if (recording_open(&reader, recording_source_of(file), &outcome.error)) {
        Replayer replayer = replayer_start(&reader, options);
        do {
            outcome.result = replayer_next(&replayer, &outcome.error);
            outcome.rewinds += outcome.result == REPLAY_REWOUND;
        } while (replay_goes_on(outcome.result)
                 || (ignores_hashes && outcome.result == REPLAY_DIFFERS));
        outcome.ticks = replayer.tick;
        outcome.game_tick = replayer.game.tick;
        outcome.hash = replayer.game.world ? game_hash(&replayer.game) : 0;
        outcome.worlds = reader.world_count;
        outcome.is_complete = reader.is_complete;
        replayer_free(&replayer);
    }
    recording_close(&reader);
    return outcome;
}
