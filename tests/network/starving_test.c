// What has the least priority must still arrive, though more urgent errors never run out.
#include "common/base/memory.h"
#include "common/protocol/messages.h"
#include "tests/network/lab_rig.h"
#include "tests/network/view_error.h"

enum { SIDE = 30, BALLS = SIDE * SIDE, THIN_KBIT_S = 64 };

/// In rows of 50 on the ground, from `distance` m behind the start view.
static Scene balls_and_cubes(uint32_t cubes, float distance) {
    Scene scene = bouncing_scene(SIDE);
    for (uint32_t i = 0; i < cubes; i++) {
        uint32_t row = i / 50;
        add_cube(&scene, vec3(3 * (float)(i % 50) - 75, 0.5f, distance + 3 * (float)row));
    }
    return scene;
}

static void shove_the_cubes(Rig *rig) {
    for (EntityId id = BALLS; id < rig->game.body_count; id++) {
        Vec3 centre = game_entity_state(&rig->game, id).pose.position;
        tp_body_apply_impulse(rig->game.world, rig->game.entities.items[id].body,
                              (tp_vec3){3, 0, 1}, (tp_vec3){centre.x, 0.3f, centre.z + 0.2f});
    }
}

static void run_until_the_cubes_sleep(Rig *rig) {
    for (EntityId id = BALLS; id < rig->game.body_count; id++) {
        for (int ticks = 0; game_entity_state(&rig->game, id).awake; ticks++) {
            assert_at_most(ticks, SECONDS(10));
            rig_run(rig, 1);
        }
    }
}

static const ViewBody *find_drawn(const View *view, uint32_t id) {
    for (size_t i = 0; i < view->body_count; i++)
        if (view->bodies[i].id == id) return &view->bodies[i];
    return NULL;
}

static void assert_cubes_are_drawn_exactly(const Rig *rig, const RigClient *client) {
    const View *view = rig_view(rig, client);
    assert_int_equal(view->body_count, rig->game.body_count);
    for (EntityId id = BALLS; id < rig->game.body_count; id++)
        assert_vec3_near(view->bodies[id].pose.position,
                         game_entity_state(&rig->game, id).pose.position, 0.003);
}

static void assert_link_is_full(const RigClient *client, uint32_t kbit_s) {
    uint32_t bytes = 0;
    for (size_t i = 0; i < TICKS_PER_SECOND; i++) bytes += client->down_meter.recent[i];
    assert_at_least(bytes * 0.008, 0.7 * kbit_s);
}

/// Runs until cubes that were shoved behind the camera have gone to sleep.
static Rig *shove_cubes_behind(uint32_t cubes, uint32_t kbit_s, LinkFaults faults) {
    Rig *rig = rig_from(balls_and_cubes(cubes, 100), (SessionsConfig){.kbit_s = kbit_s}, 1);
    join_and_wait(rig, faults);
    rig_run(rig, SECONDS(10));
    shove_the_cubes(rig);
    run_until_the_cubes_sleep(rig);
    return rig;
}

static void bodies_behind_the_camera_are_exact_four_seconds_after_they_stop(void **state) {
    (void)state;
    Rig *rig = shove_cubes_behind(1000, DEFAULT_BANDWIDTH_KBIT_S, BAD_LINK);
    rig_run(rig, SECONDS(4));
    assert_link_is_full(&rig->clients[0], DEFAULT_BANDWIDTH_KBIT_S);
    assert_cubes_are_drawn_exactly(rig, &rig->clients[0]);
    rig_destroy(rig);
}

static bool count_cubes_entries(void *context, Datagram *datagram, bool is_from_server) {
    Message message;
    if (!is_from_server || !message_read(&message, datagram->bytes, datagram->size)
        || message.kind != MESSAGE_UPDATE)
        return true;
    for (uint32_t i = 0; i < message.update.entry_count; i++)
        *(size_t *)context += message.update.entries[i].slot >= FIRST_BODY_SLOT + BALLS;
    return true;
}

static void a_body_that_has_long_rested_is_put_right_by_one_entry(void **state) {
    (void)state;
    enum { CUBES = 500 };
    Rig *rig = rig_from(balls_and_cubes(CUBES, 400), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    client_session_set_camera(client->session, (Pose){{0, 3, 12}, {0, 1, 0, 0}});
    rig_run(rig, SECONDS(6));
    rig_set_faults(client, DEAD_LINK);
    shove_the_cubes(rig);
    run_until_the_cubes_sleep(rig);
    rig_run(rig, SECONDS(2));

    size_t entries = 0;
    rig->tap = count_cubes_entries;
    rig->tap_context = &entries;
    rig_set_faults(client, GOOD_LINK);
    rig_run(rig, SECONDS(4));
    assert_int_equal(entries, CUBES);
    assert_cubes_are_drawn_exactly(rig, client);
    rig_destroy(rig);
}

static float error_for_a_second(Rig *rig, const RigClient *client) {
    ViewError error = {.camera = rig->game.start_view};
    for (int tick = 0; tick < SECONDS(1); tick++) {
        rig_run(rig, 1);
        view_error_sample(&error, rig);
        view_error_update(&error, rig, client);
    }
    float pixels = view_error_percentile(&error, 0.9);
    view_error_free(&error);
    return pixels;
}

static void many_bodies_that_stop_together_leave_room_for_what_moves(void **state) {
    (void)state;
    Rig *rig = shove_cubes_behind(3000, DEFAULT_BANDWIDTH_KBIT_S, GOOD_LINK);
    for (int second = 0; second < 4; second++)
        assert_at_most(error_for_a_second(rig, &rig->clients[0]), 2);
    assert_cubes_are_drawn_exactly(rig, &rig->clients[0]);
    rig_destroy(rig);
}

static void resting_bodies_take_no_room_from_errors_that_can_be_seen(void **state) {
    (void)state;
    Rig *with = shove_cubes_behind(1000, THIN_KBIT_S, GOOD_LINK);
    Rig *without = shove_cubes_behind(0, THIN_KBIT_S, GOOD_LINK);
    rig_run(with, SECONDS(1));
    rig_run(without, (int)(with->ticks - without->ticks));
    float usual = error_for_a_second(without, &without->clients[0]);
    assert_at_least(usual, 2);
    assert_at_most(error_for_a_second(with, &with->clients[0]), 1.15f * usual);
    rig_destroy(with);
    rig_destroy(without);
}

static void a_far_body_appears_whether_it_moves_or_not_and_leaves_no_ghost(void **state) {
    (void)state;
    Scene scene = balls_and_cubes(1, 3900);
    tp_body_def *runaway = add_cube(&scene, vec3(0, 50, 3910));
    runaway->velocity.z = 10;
    runaway->feels_gravity = false;
    Rig *rig = rig_from(scene, (SessionsConfig){.kbit_s = THIN_KBIT_S}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(6));
    assert_non_null(find_drawn(rig_view(rig, client), BALLS));
    assert_non_null(find_drawn(rig_view(rig, client), BALLS + 1));

    rig_run(rig, SECONDS(6));  // it leaves the world at 4,000 m
    assert_false(rig->game.entities.items[BALLS + 1].is_alive);
    assert_null(find_drawn(rig_view(rig, client), BALLS + 1));
    assert_link_is_full(client, THIN_KBIT_S);
    rig_destroy(rig);
}

static void a_shot_that_ends_behind_the_camera_leaves_no_ghost(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(bouncing_scene(SIDE), (SessionsConfig){.kbit_s = THIN_KBIT_S}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    lab_rig_run(&lab, SECONDS(4));
    client_session_set_camera(client->session, (Pose){{0, 3, 12}, {0, 1, 0, 0}});
    assert_true(client_session_fire(client->session, SHOT_LASER, lab.rig->now));
    lab_rig_run(&lab, SECONDS(1));
    client_session_set_camera(client->session, lab.rig->game.start_view);
    assert_int_equal(rig_view(lab.rig, client)->shot_count, 1);

    lab_rig_run(&lab, SHOT_LIFETIME_TICKS);
    assert_int_equal(rig_view(lab.rig, client)->shot_count, 0);
    assert_link_is_full(client, THIN_KBIT_S);
    lab_rig_destroy(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_behind_the_camera_are_exact_four_seconds_after_they_stop),
        cmocka_unit_test(a_body_that_has_long_rested_is_put_right_by_one_entry),
        cmocka_unit_test(many_bodies_that_stop_together_leave_room_for_what_moves),
        cmocka_unit_test(resting_bodies_take_no_room_from_errors_that_can_be_seen),
        cmocka_unit_test(a_far_body_appears_whether_it_moves_or_not_and_leaves_no_ghost),
        cmocka_unit_test(a_shot_that_ends_behind_the_camera_leaves_no_ghost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
