#include "server/timeline/recording/keyframe_player.h"

#include <string.h>

#include "tests/server/timeline/recording/sample.h"
#include "tests/support/test.h"

static void open_reader(RecordingReader *reader, const Bytes *file) {
    Error error;
    if (!recording_open(reader, recording_source_of(file), &error)) fail_msg("%s", error.message);
}

static void assert_next(KeyframePlayer *player, ReplayResult expected) {
    Error error;
    ReplayResult result = keyframe_player_next(player, &error);
    if (result == REPLAY_BAD_FILE) fail_msg("%s", error.message);
    assert_int_equal(result, expected);
}

static void assert_shows(const KeyframePlayer *player, const Game *game) {
    assert_int_equal(keyframe_player_game_tick(player), game->tick);
    for (EntityId id = 0; id < game->entities.count; id++) {
        EntityState shown;
        bool is_shown = keyframe_player_entity_state(player, id, &shown);
        assert_int_equal(is_shown, game->entities.items[id].is_alive);
        if (!is_shown) continue;
        Pose pose = game_entity_state(game, id).pose;
        assert_vec3_near(shown.pose.position, pose.position, 0.0009);
        assert_vec3_near(quat_rotate(shown.pose.orientation, vec3(0.6f, 0.8f, 0)),
                         quat_rotate(pose.orientation, vec3(0.6f, 0.8f, 0)), 0.001);
        const Shot *shot = game_shot(game, id);
        if (!shot) continue;
        const KeyframeEntity *viewed = &player->entities.items[id];
        assert_int_equal(viewed->number, shot->number);
        assert_int_equal(viewed->type, shot->firing.type);
        assert_int_equal(viewed->owner, shot->firing.owner);
    }
}

static void every_keyframe_shows_the_game_in_each_of_two_worlds(void **state) {
    (void)state;
    const GameOptions worlds[] = {{0}, {.iterations = 2, .first_tick = 1000}};
    RecordingWriter writer = recording_begin(0);
    for (int i = 0; i < 2; i++) sample_add_world(&writer, worlds[i], 703);
    Bytes file = sample_finish(&writer);
    RecordingReader reader;
    open_reader(&reader, &file);
    KeyframePlayer player = keyframe_player_start(&reader);
    for (int i = 0; i < 2; i++) {
        Game game = sample_game(worlds[i]);
        assert_next(&player, REPLAY_NEW_WORLD);
        assert_shows(&player, &game);
        for (int tick = 1; tick <= 703; tick++) {
            sample_step(&game, NULL);
            assert_next(&player, REPLAY_TICK);
            if (tick % KEYFRAME_INTERVAL == 0 || tick == 703) assert_shows(&player, &game);
        }
        game_destroy(&game);
    }
    assert_next(&player, REPLAY_ENDED);
    keyframe_player_free(&player);
    recording_close(&reader);
    array_free(&file);
}

static void between_keyframes_things_fly_on_and_a_shot_leaves_its_muzzle(void **state) {
    (void)state;
    enum { LASER = SAMPLE_BODIES + 2 };
    Bytes file = sample_recording(70);
    RecordingReader reader;
    open_reader(&reader, &file);
    KeyframePlayer player = keyframe_player_start(&reader);
    assert_next(&player, REPLAY_NEW_WORLD);
    for (int tick = 1; tick <= 65; tick++) {
        assert_next(&player, REPLAY_TICK);
        float seconds = (float)tick / 60;
        EntityState shown;
        assert_true(keyframe_player_entity_state(&player, SAMPLE_RUNAWAY, &shown));
        // A chord of 0.1 s is at most g t^2 / 8 from the parabola.
        assert_vec3_near(shown.pose.position,
                         vec3(3900 + 90 * seconds, 50 - 4.905f * seconds * seconds, 0), 0.03);
        assert_near(shown.velocity.x, 90, 0.02);
        assert_near(shown.angular_velocity.z, 3, 0.02);
        assert_int_equal(keyframe_player_entity_state(&player, LASER, &shown), tick >= 62);
        if (tick >= 62) assert_near(shown.pose.position.z, 30 - (tick - 62) * 100 / 60.0, 0.01);
    }
    keyframe_player_free(&player);
    recording_close(&reader);
    array_free(&file);
}

static void a_world_at_rest_costs_34_bytes_a_second(void **state) {
    (void)state;
    static char text[] = "{\"builders\": [{\"build\": \"row\", \"count\": 50,"
                         "\"body\": {\"shape\": \"box\", \"size\": [1, 1, 1]}}]}";
    const SceneText scene = {text, text, sizeof text - 1};
    Game game;
    assert_true(game_create_from_text(&game, &scene, (GameOptions){0}, &(Error){{0}}));
    RecordingWriter writer = recording_begin(0);
    recording_begin_world(&writer, &scene, &game);
    while (game.tick < 120 + 3600) {
        if (game.tick == 120) array_clear(&writer.out);
        game_step(&game, NULL);
        recording_add_tick(&writer, &game, NULL);
    }
    assert_int_equal(writer.out.count, 60 * 34);
    recording_writer_free(&writer);
    game_destroy(&game);
}

typedef struct {
    RecordingSource inner;
    size_t bytes_read;
} Meter;

static size_t read_metered(void *context, uint64_t offset, uint8_t *out, size_t size) {
    Meter *meter = context;
    meter->bytes_read += size;
    return meter->inner.read(meter->inner.context, offset, out, size);
}

static void seeking_begins_at_a_later_full_keyframe_and_shows_the_same(void **state) {
    (void)state;
    RecordingWriter writer = recording_begin(0);
    sample_add_world(&writer, (GameOptions){0}, 100);
    sample_add_world(&writer, (GameOptions){.first_tick = 7}, 700);
    Bytes file = sample_finish(&writer);
    static const uint64_t cases[][3] = {{96, 0, 1}, {694, 100, 2}, {760, 700, 2}};
    for (size_t i = 0; i < 3; i++) {
        uint64_t wanted = cases[i][0], world = cases[i][2];
        Meter meter = {recording_source_of(&file), 0};
        RecordingReader reader;
        Error error;
        assert_true(recording_open(&reader, (RecordingSource){read_metered, &meter}, &error));
        assert_true(recording_seek_keyframe(&reader, wanted, &error));
        assert_at_most(meter.bytes_read, (double)file.count / 2);
        KeyframePlayer player = keyframe_player_start(&reader);
        assert_next(&player, REPLAY_NEW_WORLD);
        assert_int_equal(player.tick, cases[i][1]);
        assert_int_equal(reader.world_count, world);
        while (player.tick < wanted) assert_next(&player, REPLAY_TICK);

        Game game = sample_game((GameOptions){.first_tick = world == 2 ? 7 : 0});
        for (uint64_t tick = world == 2 ? 100 : 0; tick < wanted; tick++) sample_step(&game, NULL);
        assert_shows(&player, &game);
        game_destroy(&game);
        keyframe_player_free(&player);
        recording_close(&reader);
    }
    array_free(&file);
}

static void a_malformed_keyframe_is_named(void **state) {
    (void)state;
    Bytes file = sample_recording(6);
    file.items[sample_find_chunk(&file, CHUNK_MOVES, 0) + CHUNK_HEAD_BYTES + 2] = 0xff;
    sample_repair_checks(&file);
    RecordingReader reader;
    open_reader(&reader, &file);
    KeyframePlayer player = keyframe_player_start(&reader);
    assert_next(&player, REPLAY_NEW_WORLD);
    Error error;
    assert_int_equal(keyframe_player_next(&player, &error), REPLAY_BAD_FILE);
    assert_non_null(strstr(error.message, "after tick 0: a keyframe is malformed"));
    keyframe_player_free(&player);
    recording_close(&reader);
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_keyframe_shows_the_game_in_each_of_two_worlds),
        cmocka_unit_test(between_keyframes_things_fly_on_and_a_shot_leaves_its_muzzle),
        cmocka_unit_test(a_world_at_rest_costs_34_bytes_a_second),
        cmocka_unit_test(seeking_begins_at_a_later_full_keyframe_and_shows_the_same),
        cmocka_unit_test(a_malformed_keyframe_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
