// Recordings of a lab. rewound.topple is of `experiment`, was written by simulation version 2, and
// is never made again.
#include <string.h>

#include "common/base/embedded.h"
#include "common/math/random.h"
#include "server/timeline/recording/keyframe_player.h"
#include "tests/server/lab/rig.h"
#include "tests/server/timeline/recording/sample.h"

extern const EmbeddedFiles fixtures;

/// It runs 100 new steps, goes back to tick 40, and runs 70 more.
enum { RECORDED_TICKS = 170, LAST_TICK = 110, UNDONE = 60 };

static void experiment(Rig *rig) {
    rig_spawn(rig, vec3(9, 3, 0));
    rig_fire(rig, 0.3f);
    rig_run(rig, 79);
    rig_seek(rig, 10);
    rig_play(rig, 90);
    rig_seek(rig, 40);
    rig_ask(rig,
            (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = {{0, -2, 0}, 0.3f, 0.1f, 4}});
    rig_ask(rig, (LabRequest){LAB_SPAWN, .desc = {SHAPE_BOX, .size = {1, 2, 3}, .is_static = true},
                              .point = {-9, 4, 0}});
    assert_true(rig_try(rig, (LabRequest){LAB_DELETE, .slot = FIRST_BODY_SLOT}, 0));
    assert_true(rig_try(rig, (LabRequest){LAB_GRAB, .slot = FIRST_BODY_SLOT}, WALL_BODIES));
    rig_play(rig, 5);
    rig_ask(rig, (LabRequest){.kind = LAB_RELEASE});
    rig_run(rig, 64);
}

static Bytes finish(Rig *rig) {
    recording_end_span(&rig->writer, &rig->game);
    return sample_finish(&rig->writer);
}

/// Of the experiment, from that tick of the recording on.
static void assert_keyframes(const Bytes *file, uint64_t from) {
    RecordingReader reader;
    Error error;
    assert_true(recording_open(&reader, recording_source_of(file), &error));
    if (from > 0) assert_true(recording_seek_keyframe(&reader, from, &error));
    KeyframePlayer player = keyframe_player_start(&reader);
    bool has_gone_back = from >= 100;
    EntityState shown;
    for (ReplayResult result; (result = keyframe_player_next(&player, &error)) != REPLAY_ENDED;) {
        if (result == REPLAY_BAD_FILE) fail_msg("%s", error.message);
        has_gone_back |= result == REPLAY_REWOUND;
        assert_int_equal(keyframe_player_game_tick(&player),
                         1000 + player.tick - (has_gone_back ? UNDONE : 0));
        if (result != REPLAY_REWOUND) continue;
        assert_true(keyframe_player_entity_state(&player, WALL_BODIES, &shown));
        assert_vec3_near(shown.pose.position, vec3(9, 3 - 9.81f / 2 * 4 / 9, 0), 0.01);
    }
    assert_int_equal(keyframe_player_game_tick(&player), 1000 + LAST_TICK);
    assert_false(keyframe_player_entity_state(&player, 0, &shown));

    const KeyframeEntity *capsule = &player.entities.items[WALL_BODIES], *box = capsule + 2;
    assert_true(capsule->is_prop && !capsule[1].is_prop && box->is_prop && box->prop.is_static);
    assert_int_equal(capsule->prop.colour, 0xabcdef);
    assert_near(capsule->prop.shape.radius, 0.25, 0);
    assert_near(box->prop.shape.size.z, 3, 0);
    assert_true(keyframe_player_entity_state(&player, WALL_BODIES + 2, &shown));
    assert_vec3_near(shown.pose.position, vec3(-9, 4, 0), 0);
    keyframe_player_free(&player);
    recording_close(&reader);
}

static void a_rewind_is_replayed_and_no_step_is_recorded_twice(void **state) {
    Rig *rig = *state;
    experiment(rig);
    Bytes file = finish(rig);
    ReplayOutcome outcome = sample_replay(&file, (GameOptions){0}, false);
    if (outcome.result != REPLAY_ENDED) fail_msg("%s", outcome.error.message);
    assert_int_equal(outcome.ticks, RECORDED_TICKS);
    assert_int_equal(outcome.rewinds, 1);
    assert_int_equal(outcome.hash, game_hash(&rig->game));
    for (uint64_t from = 0; from < RECORDED_TICKS; from += 50) assert_keyframes(&file, from);
    array_free(&file);
}

static char powder_store[] =
    "{\"tuning\": {\"pistol\": {\"mass\": 9}, \"artillery\": {\"mass\": 9}}, \"builders\": [{"
    "\"build\": \"wall\", \"columns\": 3, \"courses\": 2, \"body\": {\"shape\": \"box\", "
    "\"size\": [1, 1, 1], \"mass\": 50, \"explosive\": {\"radius\": 4, \"impulse\": 90, \"delay\": "
    "60}}}]}";

static void a_rewind_to_burning_fuses_is_played_and_replayed_alike(void **state) {
    Rig *rig = *state;
    rig_fire(rig, 0.3f);
    rig_run(rig, 150);
    assert_int_equal(rig->game.entities.live_shots.count, 1);
    assert_int_equal(tp_world_body_count(rig->game.world), 1);
    uint64_t end = rig_status(rig).time.tick, hash = game_hash(&rig->game);
    rig_seek(rig, 45);
    assert_int_equal(rig->game.explosives.lit.count, rig->game.body_count - 1);
    rig_seek(rig, end);
    assert_int_equal(game_hash(&rig->game), hash);

    Bytes file = finish(rig);
    ReplayOutcome outcome = sample_replay(&file, (GameOptions){0}, false);
    if (outcome.result != REPLAY_ENDED) fail_msg("%s", outcome.error.message);
    assert_int_equal(outcome.hash, hash);
    array_free(&file);
}

static void the_fixture_still_replays_and_shows_its_keyframes(void **state) {
    (void)state;
    Bytes file = {0};
    bytes_put(&file, fixtures.files[0].text, fixtures.files[0].size);
    // Version 3 gives the bits of version 2 for this scene.
    ReplayOutcome outcome = sample_replay(&file, (GameOptions){0}, SIMULATION_VERSION > 3);
    if (outcome.result != REPLAY_ENDED) fail_msg("%s", outcome.error.message);
    assert_int_equal(outcome.game_tick, 1000 + LAST_TICK);
    assert_keyframes(&file, 0);
    array_free(&file);
}

static void ask_at_random(Rig *rig, Random *random) {
    Vec3 point = vec3_scale(random_direction(random), 3);
    LabRequest request = {
        .kind = random_below(random, LAB_RESTART),
        .ticks = (int32_t)random_below(random, 60) - 40,
        .tick = random_below(random, (uint32_t)rig->tick_result.time.last + 9),
        .slowness = 1 + random_below(random, 2),
        .world_settings = {{point.x, -9, 0}, point.y / 3, -1, 1 + random_below(random, 9)},
        .desc = {SHAPE_SPHERE, .radius = 0.3f},
        .slot = FIRST_BODY_SLOT,
        .point = point};
    if (request.kind == LAB_SEEK && random_below(random, 8) > 0) request.kind = LAB_PLAY;
    rig_try(rig, request, WALL_BODIES / 2 + random_below(random, 20));
}

static void whatever_is_asked_in_any_order_replays_to_the_same_bits(void **state) {
    Rig *rig = *state;
    Random random = {7};
    for (int tick = 0; tick < 12000; tick++) {
        while (random_below(&random, 12) == 0) ask_at_random(rig, &random);
        if (random_below(&random, 90) == 0) rig_fire(rig, random_between(&random, -1, 1));
        rig->audience.wants_history = tick % 3000 > 200;
        rig_run(rig, 1);
    }
    for (rig_play(rig, 1); !rig->is_new_step;) rig_run(rig, 1);
    Bytes file = finish(rig);
    ReplayOutcome outcome = sample_replay(&file, (GameOptions){0}, false);
    if (outcome.result != REPLAY_ENDED) fail_msg("%s", outcome.error.message);
    assert_at_least(outcome.rewinds, 50);
    assert_int_equal(outcome.hash, game_hash(&rig->game));
    array_free(&file);
}

/// `undone` is at most 127.
static ReplayOutcome replay_going_back(const Bytes *good, uint8_t undone) {
    Bytes file = {0};
    bytes_put(&file, good->items, good->count);
    file.items[sample_find_chunk(&file, CHUNK_BACK, 0) + CHUNK_HEAD_BYTES] = undone;
    sample_repair_checks(&file);
    ReplayOutcome outcome = sample_replay(&file, (GameOptions){0}, false);
    array_free(&file);
    return outcome;
}

static void going_back_to_the_wrong_tick_or_to_none_is_caught(void **state) {
    Rig *rig = *state;
    experiment(rig);
    Bytes file = finish(rig);
    assert_int_equal(replay_going_back(&file, UNDONE).result, REPLAY_ENDED);
    assert_int_equal(replay_going_back(&file, UNDONE + 1).result, REPLAY_DIFFERS);
    assert_int_equal(replay_going_back(&file, 0).result, REPLAY_BAD_FILE);
    assert_int_equal(replay_going_back(&file, 101).result, REPLAY_BAD_FILE);
    array_free(&file);
}

static void going_back_further_than_the_window_is_refused(void **state) {
    Rig *rig = *state;
    rig_run(rig, REWIND_TICKS + 60);
    recording_go_back(&rig->writer, &rig->game, REWIND_TICKS + 1);
    Bytes file = finish(rig);
    ReplayOutcome outcome = sample_replay(&file, (GameOptions){0}, false);
    assert_int_equal(outcome.result, REPLAY_BAD_FILE);
    assert_non_null(strstr(outcome.error.message, "further than a rewind can"));
    array_free(&file);
}

static ReplayResult play_keyframes(const Bytes *file, uint64_t from) {
    RecordingReader reader;
    Error error;
    ReplayResult result = REPLAY_BAD_FILE;
    if (recording_open(&reader, recording_source_of(file), &error)
        && recording_seek_keyframe(&reader, from, &error)) {
        KeyframePlayer player = keyframe_player_start(&reader);
        while (replay_goes_on(result = keyframe_player_next(&player, &error))) continue;
        keyframe_player_free(&player);
    }
    recording_close(&reader);
    return result;
}

static void damage_with_sound_checks_is_played_or_refused(void **state) {
    Rig *rig = *state;
    experiment(rig);
    Bytes good = finish(rig), file = {0};
    size_t start = sample_find_chunk(&good, CHUNK_BACK, 0);
    Random random = {1};
    int refusals = 0;
    for (int i = 0; i < 300; i++) {
        array_clear(&file);
        bytes_put(&file, good.items, good.count);
        file.items[start + random_below(&random, (uint32_t)(good.count - start))] ^=
            (uint8_t)(1 << random_below(&random, 8));
        sample_repair_checks(&file);
        refusals += sample_replay(&file, (GameOptions){0}, true).result == REPLAY_BAD_FILE;
        refusals += play_keyframes(&file, i % 2 ? 0 : 120) == REPLAY_BAD_FILE;
    }
    assert_at_least(refusals, 30);
    array_free(&good);
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate_setup_teardown(
            a_rewind_to_burning_fuses_is_played_and_replayed_alike, rig_set, rig_clear,
            powder_store),
        ON_RIG(a_rewind_is_replayed_and_no_step_is_recorded_twice),
        cmocka_unit_test(the_fixture_still_replays_and_shows_its_keyframes),
        ON_RIG(whatever_is_asked_in_any_order_replays_to_the_same_bits),
        ON_RIG(going_back_to_the_wrong_tick_or_to_none_is_caught),
        ON_RIG(going_back_further_than_the_window_is_refused),
        ON_RIG(damage_with_sound_checks_is_played_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
