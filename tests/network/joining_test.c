#include <string.h>

#include "tests/network/worlds.h"

static void assert_ended_with(const RigClient *client, const char *words) {
    assert_int_equal(client_session_state(client->session), CLIENT_ENDED);
    assert_non_null(strstr(client_session_ending(client->session), words));
}

static void a_client_learns_the_world_and_how_each_body_looks(void **state) {
    (void)state;
    Scene scene = empty_scene();
    tp_body_def *slab = add_cube(&scene, vec3(3000, -50, 0));
    slab->shape = tp_box(1000, 2, 0.01f);
    slab->is_static = true;
    add_cube(&scene, vec3(5, 0.3f, 0))->shape = tp_sphere(0.3f);
    add_cube(&scene, vec3(9, 1.25f, 0))->shape = tp_capsule(0.25f, 2);
    scene.bodies.items[1].colour = 0x102030;
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(1));

    const WorldInfo *world = client_session_world(client->session);
    assert_true(world->has_ground);
    assert_vec3_near(world->start_view.position, vec3(0, 3, 12), 0);
    const View *view = rig_view(rig, client);
    assert_int_equal(view->body_count, 3);
    const ShapeDesc *box = &view->bodies[0].desc, *ball = &view->bodies[1].desc,
                    *capsule = &view->bodies[2].desc;
    assert_true(box->shape == SHAPE_BOX && box->is_static && !box->has_colour);
    assert_vec3_near(box->size, vec3(1000, 2, 0.01f), 0);
    assert_true(ball->shape == SHAPE_SPHERE && ball->radius == 0.3f && !ball->is_static);
    assert_true(ball->has_colour && ball->colour == 0x102030);
    assert_true(capsule->shape == SHAPE_CAPSULE && capsule->radius == 0.25f
                && capsule->length == 2);
    rig_destroy(rig);
}

static void one_player_too_many_is_told_so_and_gets_in_when_another_leaves(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){.max_players = 2}, 1);
    RigClient *first = join_and_wait(rig, GOOD_LINK), *second = join_and_wait(rig, GOOD_LINK);
    RigClient *third = rig_join(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    assert_ended_with(third, "the server is full");
    assert_null(client_session_world(third->session));

    rig_leave(rig, first);
    RigClient *fourth = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(3));
    assert_sees_the_world(rig, second);
    assert_sees_the_world(rig, fourth);
    assert_int_equal(sessions_stats(rig->sessions).players, 2);
    assert_int_equal(sessions_stats(rig->sessions).players_joined, 3);
    rig_destroy(rig);
}

static void a_server_that_does_not_answer_is_given_five_seconds(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = rig_join(rig, DEAD_LINK);
    rig_run(rig, SECONDS(4.9));
    assert_int_equal(client_session_state(client->session), CLIENT_JOINING);
    assert_int_equal(rig_view(rig, client)->body_count, 0);
    assert_false(client_session_fire(client->session, SHOT_PISTOL, rig->now));
    rig_run(rig, SECONDS(0.2));
    assert_ended_with(client, "did not answer within 5 s");
    rig_destroy(rig);
}

static void a_client_that_asks_to_join_and_never_plays_loses_its_place(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){.max_players = 1}, 1);
    RigClient *idler = rig_join(rig, GOOD_LINK);
    idler->down.faults = DEAD_LINK;
    rig_run(rig, SECONDS(10.1));
    join_and_wait(rig, GOOD_LINK);
    rig_destroy(rig);
}

static void
after_fifteen_silent_seconds_the_server_drops_a_player_and_a_client_gives_up(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *mute = join_and_wait(rig, GOOD_LINK), *deaf = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    mute->up.faults = deaf->down.faults = DEAD_LINK;
    rig_run(rig, SECONDS(14.5));
    assert_int_equal(sessions_stats(rig->sessions).players, 2);
    assert_int_equal(client_session_state(deaf->session), CLIENT_PLAYING);
    rig_run(rig, SECONDS(1));
    assert_ended_with(mute, "heard nothing");
    assert_ended_with(deaf, "was lost");
    rig_destroy(rig);
}

static void ten_thousand_bodies_arrive_nearest_first_within_five_seconds(void **state) {
    (void)state;
    Rig *rig = rig_from(cloud_scene(10000), (SessionsConfig){0}, 1);
    RigClient *client = rig_join(rig, (LinkFaults){.lag = 100});
    rig_run(rig, SECONDS(1));

    // With a body to the square metre, the nearest n lie within sqrt(n / pi).
    const View *view = rig_view(rig, client);
    assert_between(view->body_count, 1000, 4000);
    for (size_t i = 0; i < view->body_count; i++)
        assert_vec3_near(view->bodies[i].pose.position, rig->game.start_view.position,
                         1.3f * sqrtf((float)view->body_count / PI));

    rig_run(rig, SECONDS(3.4));
    assert_sees_the_world(rig, client);
    rig_destroy(rig);
}

static void players_see_each_other_move_and_leave_but_not_themselves(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *watcher = join_and_wait(rig, BAD_LINK), *mover = join_and_wait(rig, BAD_LINK);
    Pose camera = {.orientation = quat_from_axis_angle(vec3(0, 1, 0), 2)};
    for (int tick = 1; tick <= SECONDS(2); tick++) {
        camera.position = vec3(0.1f * (float)tick, 3, 0);
        client_session_set_camera(mover->session, camera);
        rig_run(rig, 1);
    }
    const View *view = rig_view(rig, watcher);
    assert_int_equal(view->player_count, 1);
    assert_vec3_near(view->players[0].camera.position, camera.position, 3);  // half a second's way

    rig_run(rig, SECONDS(2));
    view = rig_view(rig, watcher);
    assert_vec3_near(view->players[0].camera.position, camera.position, 0.005);
    assert_at_least(fabsf(quat_dot(view->players[0].camera.orientation, camera.orientation)),
                    0.9999);

    rig_leave(rig, mover);
    rig_run(rig, SECONDS(1));
    assert_int_equal(rig_view(rig, watcher)->player_count, 0);
    join_and_wait(rig, BAD_LINK);
    rig_run(rig, SECONDS(1));
    assert_vec3_near(rig_view(rig, watcher)->players[0].camera.position, vec3(0, 3, 12), 0.005);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_learns_the_world_and_how_each_body_looks),
        cmocka_unit_test(one_player_too_many_is_told_so_and_gets_in_when_another_leaves),
        cmocka_unit_test(a_server_that_does_not_answer_is_given_five_seconds),
        cmocka_unit_test(a_client_that_asks_to_join_and_never_plays_loses_its_place),
        cmocka_unit_test(
            after_fifteen_silent_seconds_the_server_drops_a_player_and_a_client_gives_up),
        cmocka_unit_test(ten_thousand_bodies_arrive_nearest_first_within_five_seconds),
        cmocka_unit_test(players_see_each_other_move_and_leave_but_not_themselves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
