// A body whose origin is far from its centre of mass, against the same solid as a plain box.
#include "common/base/embedded.h"
#include "server/game/modes/falls.h"
#include "server/timeline/playback/posed_game.h"
#include "tests/server/lab/measurement/fixture.h"
#include "tests/server/timeline/recording/sample.h"

/// Both are 1 by 2 by 0.5 m, unturned about (0, 5, 0). The second is askew in its own axes.
#define PLAIN "'shape': 'box', 'size': [1, 2, 0.5], 'position': [0, 5, 0], 'mass': 8"
#define REMOTE_SHAPE                                                                               \
    "'shape': 'compound', 'parts': [{'shape': 'box', 'size': [1, 2, 0.5], 'position': [0, 0, 40]," \
    " 'orientation': [0.1, 0.7, 0.1, 0.7]}], 'mass': 8, 'orientation': [-0.1, -0.7, -0.1, 0.7]"
#define REMOTE REMOTE_SHAPE ", 'position': [38.4, -6.2, 0]"
#define SPACE "'gravity': [0, 0, 0], 'ground': false, "

extern const EmbeddedFiles centre_recordings;

static const Vec3 HOME = {0, 5, 0}, CENTRE = {0, 0, 40};

static Vec3 point_of(Pose pose, Vec3 own) {
    return vec3_add(pose.position, quat_rotate(pose.orientation, own));
}

static Vec3 remote_centre(const Game *game) {
    return point_of(game_entity_state(game, 0).pose, CENTRE);
}

static void it_is_dragged_as_the_box_is(void **state) {
    (void)state;
    Game plain = load_game("{'bodies': [{" PLAIN "}]}"),
         remote = load_game("{'bodies': [{" REMOTE "}]}");
    assert_vec3_near(remote_centre(&remote), HOME, 1e-4);
    Vec3 corner = {0.5f, 1, 0.25f}, target = {2, 8, -1};
    Pose pose = game_entity_state(&remote, 0).pose;
    Vec3 same = quat_unrotate(pose.orientation, vec3_sub(vec3_add(HOME, corner), pose.position));
    for (int tick = 0; tick < 20; tick++) {
        game_apply(&plain, &(GameCommand){GAME_COMMAND_GRIP, .grip = {0, corner, target}});
        game_apply(&remote, &(GameCommand){GAME_COMMAND_GRIP, .grip = {0, same, target}});
        run_ticks(&plain, 1);
        run_ticks(&remote, 1);
    }
    assert_vec3_near(remote_centre(&remote), game_entity_state(&plain, 0).pose.position, 0.005);
    assert_vec3_near(game_entity_state(&remote, 0).angular_velocity,
                     game_entity_state(&plain, 0).angular_velocity, 0.05);
    assert_near(remote.lab_energy, plain.lab_energy, 0.01 * fabs(plain.lab_energy));
    game_destroy(&plain);
    game_destroy(&remote);
}

static void its_origin_follows_a_path_while_it_spins(void **state) {
    (void)state;
    Game game =
        load_game("{'bodies': [{" REMOTE_SHAPE ", 'kinematic': true, 'angular_velocity': [0, 1, 0],"
                  " 'path': {'points': [[0, 9, 0], [1, 9, 0]], 'speed': 1, 'wait': 1}}]}");
    for (int tick = 1; tick <= 120; tick++) {
        run_ticks(&game, 1);
        assert_vec3_near(game_entity_state(&game, 0).pose.position,
                         vec3(float_min((float)tick / 60, 1), 9, 0), 0.002);
    }
    game_destroy(&game);
}

/// After a pistol shot along -Z, at that height on a block that stands on the ground.
static uint32_t falls_of(const char *json, float height) {
    static const ScorerId scorers[MAX_PLAYERS] = {0};
    Game game = load_game(json);
    Falls falls;
    falls_create(&falls, &game);
    for (int tick = 0; tick < 240; tick++) {
        Pose camera = {{0, height, 2}, quat_identity()};
        if (tick == 30)
            game_apply(&game,
                       &(GameCommand){GAME_COMMAND_FIRE, .fire = {SHOT_PISTOL, .camera = camera}});
        game_step(&game, NULL);
        falls_observe(&falls, &game, scorers);
    }
    uint32_t count = falls.count;
    falls_destroy(&falls);
    game_destroy(&game);
    return count;
}

#define STANDING(mass)                                                                             \
    "{'bodies': [{'shape': 'compound', 'position': [0, 1, -90], 'mass': " #mass ", 'parts':"       \
    " [{'shape': 'box', 'size': [1, 2, 0.5], 'position': [0, 0, 90]}]}]}"

static void it_has_not_fallen_when_it_only_rocks(void **state) {
    (void)state;
    assert_int_equal(falls_of(STANDING(70), 1.8f), 0);
    assert_int_equal(falls_of(STANDING(10), 1.8f), 1);
}

static void a_drum_that_rolls_a_little_has_not_fallen(void **state) {
    (void)state;
    assert_int_equal(
        falls_of("{'bodies': [{'shape': 'cylinder', 'radius': 0.3, 'length': 4, 'mass': 40,"
                 " 'position': [0, 0.3, 0], 'orientation': {'axis': [0, 0, 1], 'degrees': 90}}]}",
                 0.3f),
        0);
}

static void the_lab_reads_it_at_its_centre_and_finds_no_energy_from_nothing(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture,
                 "{" SPACE "'blast': {'radius': 5, 'impulse': 20}, 'bodies': [{" REMOTE
                 ", 'angular_velocity': [0, 3, 0]}], 'shots': [{'type': 'fireball', 'position': "
                 "[0, 5.8, 3]}]}",
                 (Interest){.shows = SHOW_LEDGER});
    fixture_stop_at(&fixture, 60);
    assert_no_energy_from_nothing(&fixture);
    assert_vec3_near(fixture_inspect(&fixture, 0)->pose.position, remote_centre(&fixture.game),
                     0.01);
    fixture_close(&fixture);
}

static void assert_spins_in_its_place(const Bytes *file) {
    RecordingReader reader;
    Error error;
    assert_true(recording_open(&reader, recording_source_of(file), &error));
    KeyframePlayer player = keyframe_player_start(&reader);
    assert_int_equal(keyframe_player_next(&player, &error), REPLAY_NEW_WORLD);
    PosedGame posed;
    assert_true(posed_game_create(&posed, &reader.world, (GameOptions){0}, &error));
    while (keyframe_player_next(&player, &error) == REPLAY_TICK) {
        posed_game_follow(&posed, &player, NULL);
        EntityState shown = game_entity_state(&posed.game, 0);
        assert_vec3_near(remote_centre(&posed.game), HOME, 0.002);
        assert_at_most(vec3_length(shown.velocity), 0.05);
        assert_vec3_near(shown.angular_velocity, vec3(0, 6, 0), 0.05);
    }
    assert_int_equal(player.tick, 60);
    posed_game_destroy(&posed);
    keyframe_player_free(&player);
    recording_close(&reader);
}

static void keyframes_show_it_spinning_in_its_place(void **state) {
    (void)state;
    static char name[] = "remote",
                json[] = "{" SPACE "'bodies': [{" REMOTE ", 'angular_velocity': [0, 6, 0]}]}";
    for (char *c = json; *c; c++)
        if (*c == '\'') *c = '"';
    Game game = load_game(json);
    RecordingWriter writer = recording_begin(0);
    recording_begin_world(&writer, &(SceneText){name, json, sizeof json - 1}, &game);
    for (int tick = 0; tick < 60; tick++) {
        game_step(&game, NULL);
        recording_add_tick(&writer, &game, NULL);
    }
    game_destroy(&game);
    Bytes file = sample_finish(&writer);
    assert_int_equal(sample_replay(&file, (GameOptions){0}, false).result, REPLAY_ENDED);

    assert_spins_in_its_place(&file);
    array_free(&file);
}

/// centres.topple is of that game, and is never made again.
static void the_stored_recording_with_centres_still_plays(void **state) {
    (void)state;
    Bytes file = {0};
    bytes_put(&file, centre_recordings.files[0].text, centre_recordings.files[0].size);
    assert_spins_in_its_place(&file);
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_dragged_as_the_box_is),
        cmocka_unit_test(its_origin_follows_a_path_while_it_spins),
        cmocka_unit_test(it_has_not_fallen_when_it_only_rocks),
        cmocka_unit_test(a_drum_that_rolls_a_little_has_not_fallen),
        cmocka_unit_test(the_lab_reads_it_at_its_centre_and_finds_no_energy_from_nothing),
        cmocka_unit_test(keyframes_show_it_spinning_in_its_place),
        cmocka_unit_test(the_stored_recording_with_centres_still_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
