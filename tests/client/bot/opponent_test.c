#include "client/bot/opponent.h"

#include "tests/network/worlds.h"

typedef struct {
    int shots, shells, to_the_left;
} Count;

static Count play(Rig *rig, RigClient *client, Opponent *opponent, Round round, int ticks) {
    Count count = {0};
    sessions_set_round(rig->sessions, &round);
    for (int tick = 0; tick < ticks; tick++) {
        opponent_play(opponent, client->session, rig->now);
        rig_run(rig, 1);
        if (rig->commands.count == 0) continue;
        Pose camera = rig->commands.items[0].fire.camera;
        Vec3 ahead = quat_rotate(camera.orientation, vec3(0, 0, -1));
        count.shots++;
        count.shells += rig->commands.items[0].fire.type == SHOT_ARTILLERY;
        count.to_the_left += vec3_dot(ahead, vec3_sub(vec3(-30, 0, 0), camera.position))
                             > vec3_dot(ahead, vec3_sub(vec3(30, 0, 0), camera.position));
    }
    return count;
}

static void it_fires_at_a_human_pace_at_what_still_stands_and_never_in_par(void **state) {
    (void)state;
    Scene scene = empty_scene();
    add_cube(&scene, vec3(-30, 0.5f, 0))->mass = 1e6f;
    for (int i = 0; i < 9; i++) add_cube(&scene, vec3(2 * (float)i, 40, 0));  // nearer, and fall
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    sessions_set_round(rig->sessions, &(Round){.mode = MODE_PAR});
    RigClient *client = rig_join(rig, GOOD_LINK);
    Opponent opponent = opponent_create(1);

    assert_int_equal(play(rig, client, &opponent, (Round){.mode = MODE_PAR}, SECONDS(10)).shots, 0);
    Count count = play(rig, client, &opponent, (Round){.mode = MODE_VERSUS}, SECONDS(30));
    assert_between(count.shots, 11, 25);
    assert_int_equal(count.to_the_left, count.shots);
    assert_int_equal(count.shells, 0);
    assert_true(play(rig, client, &opponent, (Round){.mode = MODE_VERSUS}, SECONDS(60)).shells > 0);
    assert_int_equal(client_session_stats(client->session).shots_refused, 0);
    opponent_destroy(&opponent);
    rig_destroy(rig);
}

static void sixteen_have_different_names(void **state) {
    (void)state;
    for (uint64_t i = 0; i < 16; i++)
        for (uint64_t j = 0; j < i; j++)
            assert_string_not_equal(opponent_name(i).text, opponent_name(j).text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_fires_at_a_human_pace_at_what_still_stands_and_never_in_par),
        cmocka_unit_test(sixteen_have_different_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
