// Scenes and recordings.
#include "server/scene/built_in.h"
#include "server/scene/terrain.h"
#include "server/timeline/recording/keyframe_player.h"
#include "server/timeline/recording/replayer.h"
#include "tests/fuzz/targets.h"
#include "tests/server/timeline/recording/sample.h"

/// Larger worlds are parsed but not stepped, since that would only slow the search.
enum { MAX_STEPPED_BODIES = 40, MAX_STEPPED_ITERATIONS = 16, MAX_PLAYED_TICKS = 130 };

extern const EmbeddedFiles scene_seeds;

// A few bytes can ask for millions of triangles, or for as many rocks as there may be bodies.
enum { MAX_TERRAIN_CELLS = 12, MAX_PARSED_BODIES = 10000 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
tp_problem __real_terrain_create(const Terrain *terrain, tp_shape *mesh);
tp_problem __wrap_terrain_create(const Terrain *terrain, tp_shape *mesh);

tp_problem __wrap_terrain_create(const Terrain *terrain, tp_shape *mesh) {
    Terrain coarse = *terrain;
    coarse.cell =
        float_max(coarse.cell, float_max(coarse.size.x, coarse.size.z) / MAX_TERRAIN_CELLS);
    return __real_terrain_create(&coarse, mesh);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static void require_sound_world(const Game *game) {
    for (EntityId id = 0; id < game->entities.count; id++)
        if (game->entities.items[id].is_alive)
            fuzz_require_sound_pose(game_entity_state(game, id).pose);
}

static bool run_scene(const uint8_t *data, size_t size) {
    Scene scene;
    Error error;
    if (!scene_parse_within(&scene, "fuzz", (const char *)data, size, MAX_PARSED_BODIES, &error)) {
        fuzz_require_safe_text(error.message);
        return false;
    }
    fuzz_require_sound_pose(scene.start_view);
    if (scene.bodies.count <= MAX_STEPPED_BODIES) {
        Game game;
        fuzz_require(game_create(&game, &scene, (GameOptions){0}, &error));
        for (int tick = 0; tick < 3; tick++) game_step(&game, NULL);
        require_sound_world(&game);
        game_destroy(&game);
    }
    scene_free(&scene);
    return true;
}

static void make_scene_seeds(Seeds *seeds) {
    seeds_add(seeds, SAMPLE_SCENE.text, SAMPLE_SCENE.size);
    for (size_t i = 0; i < scene_seeds.count; i++)
        seeds_add(seeds, scene_seeds.files[i].text, scene_seeds.files[i].size);
    static const char marked[] = "\xef\xbb\xbf{\r\n\"par\": 1, // a\r\"goal\": 1\xc2\xa0}";
    static const uint16_t wide[] = u"\ufeff{\"description\": \"\U0001f3f0\", /* a */}";
    seeds_add(seeds, marked, sizeof marked - 1);
    seeds_add(seeds, wide, sizeof wide - sizeof *wide);
    for (size_t i = 0; i < built_in_scenes.count; i++)
        seeds_add(seeds, built_in_scenes.files[i].text, built_in_scenes.files[i].size);
}

const FuzzTarget fuzz_scene = {"scene", run_scene, make_scene_seeds};

static bool is_quick_to_step(const RecordedWorld *world) {
    Scene scene;
    Error error;
    if (!scene_parse(&scene, "", world->scene.text, world->scene.size, &error)) return true;
    bool is_small = scene.bodies.count <= MAX_STEPPED_BODIES;
    scene_free(&scene);
    return is_small && world->iterations <= MAX_STEPPED_ITERATIONS;
}

static bool has_only_quick_worlds(const Bytes *file) {
    RecordingReader reader;
    Error error;
    bool is_quick = true, is_open = recording_open(&reader, recording_source_of(file), &error);
    while (is_open && is_quick && recording_next(&reader, &error) && reader.head.type != CHUNK_DONE)
        if (reader.head.type == CHUNK_WORLD) is_quick = is_quick_to_step(&reader.world);
    recording_close(&reader);
    return is_quick;
}

/// It goes on past a hash that differs, which nearly every mutation causes.
static bool replay(RecordingReader *reader) {
    Error error = {""};
    if (reader->begins_mid_world && !recording_seek_world(reader, UINT64_MAX, &error)) return false;
    Replayer replayer = replayer_start(reader, (GameOptions){0});
    ReplayResult result =
        reader->begins_mid_world ? replayer_begin_world(&replayer, &error) : REPLAY_TICK;
    while (result != REPLAY_ENDED && result != REPLAY_BAD_FILE && replayer.tick < MAX_PLAYED_TICKS)
        result = replayer_next(&replayer, &error);
    fuzz_require_safe_text(error.message);
    require_sound_world(&replayer.game);
    replayer_free(&replayer);
    return result == REPLAY_ENDED && !error.message[0];
}

static bool view(RecordingReader *reader) {
    KeyframePlayer player = keyframe_player_start(reader);
    Error error = {""};
    ReplayResult result = keyframe_player_next(&player, &error);
    for (int i = 0; i < MAX_PLAYED_TICKS; i++, result = keyframe_player_next(&player, &error)) {
        if (result == REPLAY_ENDED || result == REPLAY_BAD_FILE) break;
        EntityState state;
        for (EntityId id = 0; id < player.entities.count && id < MAX_STEPPED_BODIES; id++) {
            if (!keyframe_player_entity_state(&player, id, &state)) continue;
            fuzz_require_sound_pose(state.pose);
            fuzz_require(vec3_is_finite(state.velocity) && vec3_is_finite(state.angular_velocity));
        }
    }
    fuzz_require_safe_text(error.message);
    keyframe_player_free(&player);
    return result == REPLAY_ENDED;
}

static bool seek_and_view(RecordingReader *reader) {
    Error error;
    return recording_seek_keyframe(reader, 64, &error) && view(reader);
}

static bool play(const Bytes *file, bool (*player)(RecordingReader *)) {
    RecordingReader reader;
    Error error;
    bool is_played = recording_open(&reader, recording_source_of(file), &error) && player(&reader);
    recording_close(&reader);
    return is_played;
}

static bool run_recording(const uint8_t *data, size_t size) {
    Bytes file = {0};
    bytes_put(&file, data, size);
    play(&file, seek_and_view);
    sample_repair_checks(&file);  // or no mutation would reach a parser
    bool is_viewed = play(&file, view), is_sought = play(&file, seek_and_view);
    bool is_replayed = has_only_quick_worlds(&file) && play(&file, replay);
    array_free(&file);
    return is_viewed && is_sought && is_replayed;
}

static void make_recording_seeds(Seeds *seeds) {
    array_push(seeds, sample_recording(7));
    array_push(seeds, sample_recording(70));
    array_push(seeds, sample_jointed_recording(40));
    array_push(seeds, sample_continued_recording(63, 7, 1));
    RecordingWriter writer = recording_begin(0);
    sample_add_world(&writer, (GameOptions){0}, 1);
    chunk_put(&writer.out, CHUNK_TYPE('n', 'o', 't', 'e'), 1, NULL, 0);
    sample_add_world(&writer, (GameOptions){.iterations = 1, .first_tick = UINT32_MAX}, 61);
    chunk_put(&writer.out, CHUNK_FULL, 62, (const uint8_t *)"\0\1\2", 3);
    array_push(seeds, sample_finish(&writer));
}

const FuzzTarget fuzz_recording = {"recording", run_recording, make_recording_seeds};
