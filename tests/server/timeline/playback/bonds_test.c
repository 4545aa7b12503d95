// Bonds in recordings.

#include "server/timeline/playback/posed_game.h"
#include "tests/server/timeline/recording/sample.h"
#include "tests/support/test.h"

enum { TICKS = 60, BODIES = 7 };

/// A ball breaks off a post, which has a crack at its foot.
static Bytes record(Game *game) {
    static char name[] = "post";
    static char json[] =
        "{\"builders\": [{\"build\": \"grid\", \"count\": [2, 3, 1], \"body\": {\"shape\": \"box\","
        " \"size\": [0.5, 1, 0.3], \"mass\": 9, \"mortar\": 2e4}}], \"cracks\": [[1, \"ground\"]],"
        " \"bodies\": [{\"shape\": \"sphere\", \"radius\": 0.2, \"position\": [0, 2.9, 2],"
        " \"mass\": 9, \"velocity\": [0, 0, -9]}]}";
    const SceneText scene = {name, json, sizeof json - 1};
    assert_true(game_create_from_text(game, &scene, (GameOptions){0}, &(Error){0}));
    RecordingWriter writer = recording_begin(0);
    recording_begin_world(&writer, &scene, game);
    for (int tick = 0; tick < TICKS; tick++) {
        game_step(game, NULL);
        recording_add_tick(&writer, game, &(GameCommands){0});
    }
    recording_end_span(&writer, game);
    assert_at_least(game_broken_bonds(game), 1);
    return sample_finish(&writer);
}

static void a_recording_with_bonds_is_stepped_again_to_the_same_bits(void **state) {
    (void)state;
    Game game;
    Bytes file = record(&game);
    assert_int_equal(sample_replay(&file, (GameOptions){.threads = 2}, false).result, REPLAY_ENDED);
    array_free(&file);
    game_destroy(&game);
}

static void keyframes_move_bonded_bodies_in_a_world_with_no_bonds(void **state) {
    (void)state;
    Game game;
    Bytes file = record(&game);
    RecordingReader reader;
    Error error;
    assert_true(recording_open(&reader, recording_source_of(&file), &error));
    KeyframePlayer player = keyframe_player_start(&reader);
    assert_int_equal(keyframe_player_next(&player, &error), REPLAY_NEW_WORLD);
    PosedGame posed;
    assert_true(posed_game_create(&posed, &reader.world, (GameOptions){0}, &error));
    assert_int_equal(tp_world_bond_count(posed.game.world), 0);
    while (keyframe_player_next(&player, &error) == REPLAY_TICK)
        posed_game_follow(&posed, &player, NULL);
    assert_at_most(game_entity_state(&game, BODIES - 1).pose.position.z, -0.5);
    for (EntityId id = 0; id < BODIES; id++)
        assert_vec3_near(game_entity_state(&posed.game, id).pose.position,
                         game_entity_state(&game, id).pose.position, 0.01);
    posed_game_destroy(&posed);
    keyframe_player_free(&player);
    recording_close(&reader);
    array_free(&file);
    game_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_with_bonds_is_stepped_again_to_the_same_bits),
        cmocka_unit_test(keyframes_move_bonded_bodies_in_a_world_with_no_bonds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
