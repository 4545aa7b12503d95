#include "tests/network/worlds.h"

static void a_ghost_is_where_its_body_was_at_its_age(void **state) {
    (void)state;
    Scene scene = empty_scene();
    scene.world.gravity.y = 0;
    add_cube(&scene, vec3(0, 5, 0))->velocity.x = 2;
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    assert_true(client_session_fire(client->session, SHOT_PISTOL, rig->now));
    rig_run(rig, SECONDS(1));
    float oldest = 0;
    for (int tick = 0; tick < SECONDS(3); tick++) {
        rig_run(rig, 1);
        double view_tick = client_session_view_tick(client->session, rig->now);
        const Ghosts *ghosts = client_session_ghosts(client->session, view_tick);
        assert_int_equal(ghosts->count, 2);
        assert_near(ghosts->items[0].desc.radius, 0.2, 1e-6);
        const Ghost *cube = &ghosts->items[1];
        assert_int_equal(cube->slot, FIRST_BODY_SLOT);
        assert_near(cube->pose.position.x, 2 * (view_tick / TICKS_PER_SECOND - (double)cube->age),
                    0.003);
        oldest = float_max(oldest, cube->age);
    }
    assert_at_least(oldest, 0.3);  // what flies straight is seldom sent
    rig_run(rig, SECONDS(2));
    double view_tick = client_session_view_tick(client->session, rig->now);
    assert_int_equal(client_session_ghosts(client->session, view_tick)->count, 1);
    rig_destroy(rig);
}

static void the_links_history_agrees_with_the_link(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(20), (SessionsConfig){.kbit_s = 128}, 1);
    RigClient *client = join_and_wait(rig, (LinkFaults){.lag = 100, .loss = 10});
    rig_run(rig, SECONDS(5));
    uint64_t down = client->down_meter.total, up = client->up_meter.total;
    rig_run(rig, SECONDS(10));
    double down_kbit_s = (double)(client->down_meter.total - down) * 0.008 / 10;
    double up_kbit_s = (double)(client->up_meter.total - up) * 0.008 / 10;

    const LinkHistory *history = client_session_link_history(client->session);
    assert_int_equal(history->count, LINK_SAMPLES);
    assert_int_equal(history->cap_kbit_s, 128);
    LinkSample sum = {0};
    for (size_t i = 0; i < LINK_SAMPLES; i++) {
        sum.down_kbit_s += history->samples[i].down_kbit_s;
        sum.up_kbit_s += history->samples[i].up_kbit_s;
        sum.loss += history->samples[i].loss;
        assert_near(history->samples[i].round_trip, 0.1, 0.04);
        assert_between(history->samples[i].view_delay, 0.08, 0.24);
    }
    assert_near(sum.down_kbit_s / LINK_SAMPLES, 0.9 * down_kbit_s, 0.05 * down_kbit_s);
    assert_near(sum.up_kbit_s / LINK_SAMPLES, up_kbit_s, 0.03 * up_kbit_s);
    assert_near(sum.loss / LINK_SAMPLES, 0.1, 0.05);

    rig_set_faults(client, DEAD_LINK);
    rig_run(rig, SECONDS(1));
    assert_near(history->samples[LINK_SAMPLES - 1].down_kbit_s, 0, 0);
    assert_at_least(history->samples[0].down_kbit_s, 50);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ghost_is_where_its_body_was_at_its_age),
        cmocka_unit_test(the_links_history_agrees_with_the_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
