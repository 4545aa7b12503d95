#include "tests/network/worlds.h"

#include <string.h>

#include "server/scene/convert.h"
#include "tests/support/angles.h"
#include "tests/truth/truth.h"

Scene empty_scene(void) {
    return (Scene){.world = tp_world_def_default(), .start_view = {{0, 3, 12}, quat_identity()}};
}

tp_body_def *add_cube(Scene *scene, Vec3 position) {
    array_push(&scene->bodies, (SceneBody){tp_body_def_default(), .colour = NO_COLOUR});
    tp_body_def *def = &scene->bodies.items[scene->bodies.count - 1].def;
    def->position = vec3_to_physics(position);
    return def;
}

Scene wall_scene(void) {
    Scene scene = empty_scene();
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 12; column++) {
            tp_body_def *cube =
                add_cube(&scene, vec3(1.05f * (float)column - 6, (float)row + 0.5f, 0));
            cube->mass = 40;
            cube->linear_damping = cube->angular_damping = 0.3f;
        }
    }
    return scene;
}

Scene cloud_scene(uint32_t count) {
    Scene scene = empty_scene();
    scene.world.gravity = (tp_vec3){0, 0, 0};
    Random random = {7};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / 100, rows = count / 100;
        Vec3 position = {(float)(i % 100) - 50, random_between(&random, 1, 5),
                         12 + (float)row - (float)rows / 2};
        tp_body_def *cube = add_cube(&scene, position);
        cube->shape = tp_box(0.5f, 0.5f, 0.5f);
        cube->orientation = quat_to_physics(random_orientation(&random));
    }
    return scene;
}

Scene bouncing_scene(uint32_t side) {
    Scene scene = empty_scene();
    scene.world.gravity.y = -40;
    Random random = {7};
    for (uint32_t x = 0; x < side; x++) {
        for (uint32_t z = 0; z < side; z++) {
            Vec3 position = {2 * (float)x - (float)side, random_between(&random, 0.6f, 1),
                             -2 * (float)z};
            tp_body_def *ball = add_cube(&scene, position);
            ball->shape = tp_sphere(0.5f);
            ball->restitution = 1;
        }
    }
    return scene;
}

Scene scene_of(const char *text) {
    Scene scene;
    Error error;
    if (!scene_parse(&scene, "test", text, strlen(text), &error)) fail_msg("%s", error.message);
    return scene;
}

Rig *rig_from(Scene scene, SessionsConfig config, uint64_t seed) {
    Rig *rig = rig_create(&scene, config, seed);
    scene_free(&scene);
    return rig;
}

void change_world(Rig *rig, Scene scene) {
    Error error;
    game_destroy(&rig->game);
    assert_true(game_create(&rig->game, &scene, (GameOptions){.threads = 1}, &error));
    scene_free(&scene);
    sessions_change_world(rig->sessions, &rig->game, rig->now);
}

RigClient *join_and_wait(Rig *rig, LinkFaults faults) {
    RigClient *client = rig_join(rig, faults);
    while (client_session_state(client->session) == CLIENT_JOINING) rig_run(rig, 1);
    assert_int_equal(client_session_state(client->session), CLIENT_PLAYING);
    client_session_set_camera(client->session, rig->game.start_view);
    return client;
}

void assert_sees_the_world(const Rig *rig, const RigClient *client) {
    assert_int_equal(client_session_state(client->session), CLIENT_PLAYING);
    const View *view = rig_view(rig, client);
    size_t seen = 0;
    for (EntityId id = 0; id < rig->game.body_count; id++) {
        if (!rig->game.entities.items[id].is_alive) continue;
        assert_true(seen < view->body_count);
        const ViewBody *body = &view->bodies[seen++];
        Pose truth = true_pose(&rig->game, id);
        assert_int_equal(body->id, id);
        assert_vec3_near(body->pose.position, truth.position, 0.003);
        assert_at_most(0.5f * angle_between(body->pose.orientation, truth.orientation), 0.003);
        const char *fault =
            shape_fault(view->shapes, &body->desc, rig->game.entities.items[id].shape);
        if (fault) fail_msg("the client draws body %u %s", id, fault);
    }
    assert_int_equal(view->body_count, seen);
    assert_int_equal(view->shot_count, rig->game.entities.live_shots.count);
    seen = 0;
    for (JointId id = 0; id < rig->game.joints.count; id++) {
        if (rig->game.joints.items[id].status != JOINT_WHOLE) continue;
        assert_true(seen < view->joint_count && !view->joints[seen].is_broken);
        assert_int_equal(view->joints[seen++].id, id);
    }
    assert_int_equal(view->joint_count, seen);
}
