// Joints in recordings.

#include "common/base/embedded.h"
#include "server/timeline/playback/posed_game.h"
#include "tests/server/timeline/recording/sample.h"
#include "tests/support/test.h"

extern const EmbeddedFiles jointed_recordings;

static void assert_keyframes_show_the_joints(const Bytes *file) {
    RecordingReader reader;
    Error error;
    assert_true(recording_open(&reader, recording_source_of(file), &error));
    KeyframePlayer player = keyframe_player_start(&reader);
    assert_int_equal(keyframe_player_next(&player, &error), REPLAY_NEW_WORLD);
    PosedGame posed;
    assert_true(posed_game_create(&posed, &reader.world, (GameOptions){0}, &error));
    const Joints *joints = &posed.game.joints;
    size_t ends = 0;
    while (keyframe_player_next(&player, &error) == REPLAY_TICK) {
        posed_game_follow(&posed, &player, NULL);
        ends += joints->ended.count;
        assert_int_equal(joints->items[0].status,
                         player.tick < SAMPLE_BREAK_TICK ? JOINT_WHOLE : JOINT_BROKEN);
        if (player.tick != SAMPLE_BREAK_TICK) continue;
        assert_int_equal(joints->ended.count, 1);
        assert_at_least(joints->ended.items[0].force, 50);
        assert_vec3_near(joints->ended.items[0].point, vec3(-3, 5.75f, 0), 0.1);
    }
    assert_true(player.tick == 120 && ends == 2);
    assert_true(joints->items[1].status == JOINT_REMOVED && joints->items[2].status == JOINT_WHOLE);
    assert_int_equal(keyframe_player_joint(&player, 1, &(float){0}), JOINT_REMOVED);
    posed_game_destroy(&posed);
    keyframe_player_free(&player);
    recording_close(&reader);
}

static void a_recording_with_joints_is_stepped_again_and_shown_from_keyframes(void **state) {
    (void)state;
    Bytes file = sample_jointed_recording(120);
    assert_int_equal(sample_replay(&file, (GameOptions){.threads = 2}, false).result, REPLAY_ENDED);
    assert_keyframes_show_the_joints(&file);
    array_free(&file);
}

static void the_stored_recording_with_joints_still_plays(void **state) {
    (void)state;
    Bytes file = {0};
    bytes_put(&file, jointed_recordings.files[0].text, jointed_recordings.files[0].size);
    assert_keyframes_show_the_joints(&file);
    array_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_with_joints_is_stepped_again_and_shown_from_keyframes),
        cmocka_unit_test(the_stored_recording_with_joints_still_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
