#include <stdio.h>

#include "common/protocol/messages.h"
#include "server/scene/convert.h"
#include "tests/network/lab_rig.h"
#include "tests/support/angles.h"

/// One of each kind, in the order of JointKind, on bodies that are turned and at rest.
static const char EVERY_KIND[] =
    "{\"gravity\": [0, 0, 0], \"builders\": [{\"build\": \"row\", \"count\": 7, \"spacing\": 2,"
    " \"position\": [0, 3, 0], \"orientation\": {\"axis\": [1, 2, 3], \"degrees\": 20},"
    " \"body\": {\"shape\": \"box\", \"size\": [1, 1, 1]}}], \"joints\": ["
    "{\"type\": \"ball\", \"b\": 0, \"anchor\": [-7, 1, 0]},"
    "{\"type\": \"hinge\", \"a\": 0, \"b\": 1, \"anchor\": [-5, 2, 0], \"axis\": [0, 3, 4]},"
    "{\"type\": \"slider\", \"a\": 2, \"b\": 1, \"anchor\": [-3, 2, 0], \"axis\": [1, 0, 0]},"
    "{\"type\": \"weld\", \"b\": 3, \"anchor\": [0, 3, 0]},"
    "{\"type\": \"rod\", \"a\": 3, \"b\": 4, \"anchor_a\": [0, 4, 0], \"anchor_b\": [2, 4, 0]},"
    "{\"type\": \"rope\", \"a\": 4, \"b\": 5, \"anchor_a\": [2, 4, 0], \"anchor_b\": [4, 4, 0],"
    " \"length\": 3},"
    "{\"type\": \"spring\", \"b\": 6, \"anchor_a\": [6, 9, 0], \"anchor_b\": [6, 5, 0],"
    " \"stiffness\": 9}]}";

/// A crate falls 4.9 m, which takes a second, and snaps its rope. Another hangs on.
static const char SNAPPING[] =
    "{\"bodies\": [{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, 8, 0]},"
    " {\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [5, 8, 0]}], \"joints\": ["
    "{\"type\": \"rope\", \"b\": 0, \"anchor_a\": [0, 9, 0], \"anchor_b\": [0, 8, 0],"
    " \"length\": 5.905, \"break_force\": 50},"
    "{\"type\": \"rope\", \"b\": 1, \"anchor_a\": [5, 9, 0], \"anchor_b\": [5, 8, 0]}]}";

static Vec3 anchor_in(const View *view, const ViewJoint *joint, int side) {
    const JointAnchor *anchor = &joint->desc.sides[side];
    if (anchor->body == JOINT_WORLD) return anchor->anchor;
    const ViewBody *body = &view->bodies[joint->places[side]];
    assert_int_equal(body->id, anchor->body);
    return vec3_add(body->pose.position, quat_rotate(body->pose.orientation, anchor->anchor));
}

static Quat orientation_in(const Scene *scene, BodyRef body) {
    return body == SCENE_WORLD ? quat_identity()
                               : quat_from_physics(scene->bodies.items[body].def.orientation);
}

static void a_late_joiner_is_told_each_joint_as_the_scene_has_it(void **state) {
    (void)state;
    Scene scene = scene_of(EVERY_KIND);
    Rig *rig = rig_create(&scene, (SessionsConfig){.kbit_s = MIN_BANDWIDTH_KBIT_S}, 1);
    rig_run(rig, SECONDS(2));
    RigClient *client = rig_join(rig, AWFUL_LINK);
    rig_run(rig, SECONDS(8));
    assert_sees_the_world(rig, client);
    const View *view = rig_view(rig, client);
    assert_int_equal(view->joint_count, JOINT_KIND_COUNT);
    for (uint32_t kind = 0; kind < JOINT_KIND_COUNT; kind++) {
        const ViewJoint *joint = &view->joints[kind];
        const SceneJoint *typed = &scene.joints.items[kind];
        Quat a = orientation_in(&scene, typed->a), b = orientation_in(&scene, typed->b);
        assert_int_equal(joint->desc.kind, kind);
        assert_vec3_near(anchor_in(view, joint, 0), vec3_from_physics(typed->def.anchor_a), 0.005);
        assert_vec3_near(anchor_in(view, joint, 1), vec3_from_physics(typed->def.anchor_b), 0.005);
        if (joint_has_length(kind)) assert_near(joint->desc.length, typed->def.length, 0.001);
        if (joint_has_turn(kind))
            assert_at_most(angle_between(quat_mul(a, joint->desc.turn), b), 0.001);
        if (kind == JOINT_HINGE)
            assert_vec3_near(quat_rotate(a, joint->desc.axis), vec3(0, 0.6f, 0.8f), 0.001);
    }
    scene_free(&scene);
    rig_destroy(rig);
}

static void a_break_is_shown_and_heard_at_its_own_tick(void **state) {
    (void)state;
    Rig *rig = rig_from(scene_of(SNAPPING), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    while (rig->game.joints.items[0].status == JOINT_WHOLE) rig_run(rig, 1);
    double broke_at = (double)rig->game.tick;
    assert_near(broke_at, SECONDS(1), 2);
    int heard = 0;
    for (int tick = 0; tick < SECONDS(2); tick++) {
        rig_run(rig, 1);
        const View *view = rig_view(rig, client);
        double age = view->tick - broke_at;
        assert_int_equal(view->joint_count, age < BREAK_SHOWN_TICKS ? 2 : 1);
        assert_int_equal(view->joints[0].is_broken, age >= 0 && age < BREAK_SHOWN_TICKS);
        if (view->joints[0].is_broken) assert_near(view->joints[0].broken_for, age / 60, 1e-4);
        for (Impact impact; client_session_take_impact(client->session, view->tick, &impact);)
            heard += impact.kind == IMPACT_BREAK && (double)impact.tick == broke_at;
    }
    assert_int_equal(heard, 1);
    rig_destroy(rig);
}

static void breaks_removals_rewinds_and_resets_all_arrive_over_an_awful_link(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        LabRig lab = lab_rig_from(scene_of(SNAPPING), (SessionsConfig){0}, seed);
        Rig *rig = lab.rig;
        RigClient *early = rig_join(rig, AWFUL_LINK);
        lab_rig_save(&lab);
        lab_rig_run(&lab, SECONDS(2));
        RigClient *late = rig_join(rig, AWFUL_LINK);
        lab_rig_request(&lab, LAB_PAUSE);
        for (int step = 0; step < 4; step++) {
            if (step == 1) lab_rig_rewind(&lab);
            if (step == 2) lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_DELETE, .deleted = 1});
            if (step == 3) change_world(rig, scene_of(EVERY_KIND));
            lab_rig_run(&lab, SECONDS(6));
            assert_sees_the_world(rig, early);
            assert_sees_the_world(rig, late);
            assert_int_equal(rig_view(rig, late)->joint_count, ((size_t[]){1, 2, 1, 7})[step]);
        }
        lab_rig_destroy(&lab);
    }
}

static void news_that_is_overtaken_does_not_undo_the_later(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        LabRig lab = lab_rig_from(scene_of(SNAPPING), (SessionsConfig){0}, seed);
        RigClient *client = rig_join(lab.rig, (LinkFaults){.lag = 200, .jitter = 90});
        lab_rig_save(&lab);
        lab_rig_request(&lab, LAB_PAUSE);
        lab_rig_run(&lab, SECONDS(2));
        for (uint64_t flip = 0; flip < 10 + seed % 2; flip++) {
            if (flip % 2) lab_rig_rewind(&lab);
            if (flip % 2 == 0)
                lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_DELETE, .deleted = 1});
            lab_rig_run(&lab, 2);
        }
        lab_rig_run(&lab, SECONDS(4));
        assert_sees_the_world(lab.rig, client);
        lab_rig_destroy(&lab);
    }
}

/// Balls on a square grid, joined to their neighbours and along one edge to the world.
static Scene net_scene(uint32_t side) {
    Scene scene = empty_scene();
    scene.world.gravity.y = 0;
    for (uint32_t n = 0; n < side * side; n++) {
        uint32_t row = n / side, column = n % side;
        tp_vec3 at = {(float)row, 70, -(float)column};
        add_cube(&scene, vec3_from_physics(at))->shape = tp_sphere(0.2f);
        tp_joint_def def = tp_ball((tp_body){0}, (tp_body){0}, (tp_vec3){at.x, 70, at.z + 0.5f});
        array_push(&scene.joints, (SceneJoint){def, column > 0 ? n - 1 : SCENE_WORLD, n});
        def.anchor_a = def.anchor_b = (tp_vec3){at.x - 0.5f, 70, at.z};
        if (row > 0) array_push(&scene.joints, (SceneJoint){def, n - side, n});
    }
    return scene;
}

static void a_net_of_8128_joints_arrives_with_its_bodies_and_within_the_cap(void **state) {
    (void)state;
    Rig *rig = rig_from(net_scene(64), (SessionsConfig){0}, 1);
    RigClient *client = rig_join(rig, BAD_LINK);
    while (rig_view(rig, client)->body_count < 4096) rig_run(rig, 6);
    rig_run(rig, SECONDS(1.5));
    assert_int_equal(rig_view(rig, client)->joint_count, 8128);
    assert_sees_the_world(rig, client);
    assert_at_most(client->down_meter.fullest_second * 0.008, DEFAULT_BANDWIDTH_KBIT_S);

    uint64_t before = client->down_meter.total;
    rig_run(rig, SECONDS(2));
    assert_at_most(client->down_meter.total - before, 2 * 500);  // heartbeats alone
    rig_destroy(rig);
}

static void ragdolls_and_a_chain_are_drawn_in_one_piece_on_a_saturated_link(void **state) {
    (void)state;
    char text[2000];
    int length = sprintf(text, "{\"builders\": [{\"build\": \"chain\", \"from\": [0, 25, 0],"
                               " \"to\": [7, 25, 0], \"links\": 14}");
    for (int i = 0; i < 10; i++)
        length += sprintf(text + length,
                          ", {\"build\": \"ragdoll\", \"position\": [0, %d, 0],"
                          " \"orientation\": {\"axis\": [1, 0, %d], \"degrees\": 50}}",
                          3 * i + 1, i);
    sprintf(text + length, "]}");
    Rig *rig = rig_from(scene_of(text), (SessionsConfig){.kbit_s = 64}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    size_t measured = 0;
    for (int tick = 0; tick < SECONDS(6); tick++) {
        rig_run(rig, 1);
        const View *view = rig_view(rig, client);
        for (const ViewJoint *joint = view->joints; joint < view->joints + view->joint_count;
             joint++, measured++)
            assert_at_most(vec3_distance(anchor_in(view, joint, 0), anchor_in(view, joint, 1)),
                           0.02);
    }
    assert_at_least(measured, 114 * SECONDS(4));
    assert_at_least(client->down_meter.fullest_second * 0.008, 50);
    rig_destroy(rig);
}

static void a_joint_that_is_truly_apart_at_rest_is_drawn_so(void **state) {
    (void)state;
    static const char text[] =
        "{\"bodies\": [{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, 0.5, 0]}],"
        " \"joints\": [{\"type\": \"ball\", \"b\": 0, \"anchor\": [0, 1, 0]}]}";
    LabRig lab = lab_rig_from(scene_of(text), (SessionsConfig){0}, 1);
    Game *game = &lab.rig->game;
    lab_rig_request(&lab, LAB_PAUSE);
    tp_body_set_pose(game->world, game->entities.items[0].body, (tp_vec3){1, 0.5f, 0},
                     (tp_quat){0, 0, 0, 1});
    lab.has_jumped = true;
    RigClient *client = rig_join(lab.rig, BAD_LINK);
    lab_rig_run(&lab, SECONDS(3));
    assert_sees_the_world(lab.rig, client);
    lab_rig_destroy(&lab);
}

static bool count_entries(void *context, Datagram *datagram, bool is_from_server) {
    Message message;
    if (is_from_server && message_read(&message, datagram->bytes, datagram->size)
        && message.kind == MESSAGE_UPDATE)
        *(uint32_t *)context += message.update.entry_count;
    return true;
}

static void a_lift_a_paddle_and_a_flywheel_need_hardly_any_updates(void **state) {
    (void)state;
    static const char text[] =
        "{\"bodies\": [{\"shape\": \"box\", \"size\": [2, 0.2, 2], \"position\": [-9, 1, 0],"
        " \"kinematic\": true, \"velocity\": [0, 3, 0]},"
        " {\"shape\": \"box\", \"size\": [2, 0.2, 2], \"position\": [0, 4, 0],"
        " \"kinematic\": true, \"angular_velocity\": [0, 0, 1]},"
        " {\"shape\": \"box\", \"size\": [2, 2, 0.2], \"position\": [9, 4, 0],"
        " \"angular_velocity\": [0, 0, 1]}],"
        " \"joints\": [{\"type\": \"hinge\", \"b\": 2, \"anchor\": [9, 4, 0], \"axis\": [0, 0, "
        "1]}]}";
    Rig *rig = rig_from(scene_of(text), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(1));
    uint32_t entries = 0;
    rig->tap = count_entries;
    rig->tap_context = &entries;
    rig_run(rig, SECONDS(10));
    assert_between(entries, 1, 3 * 10 * 2);  // of each body's 30 turns a second
    const View *view = rig_view(rig, client);
    assert_near(view->bodies[0].pose.position.y, 1 + 3 * view->tick / 60, 0.01);
    rig_destroy(rig);
}

static bool misname_a_body(void *context, Datagram *datagram, bool is_from_server) {
    Message message;
    if (!is_from_server || !message_read(&message, datagram->bytes, datagram->size)
        || message.kind != MESSAGE_JOINT_UPDATE)
        return true;
    JointEntry *last = &message.update.joints[message.update.joint_count - 1];
    bool is_second = ++*(int *)context % 2;
    last->body = is_second ? 2 : 1;
    last->form.span = is_second ? 1 : -1;
    return message_write(&message, datagram, MAX_MESSAGE_BYTES);
}

static void an_update_that_joins_a_body_outside_the_scene_is_refused_whole(void **state) {
    (void)state;
    Rig *rig = rig_from(scene_of(SNAPPING), (SessionsConfig){0}, 1);
    int spoilt = 0;
    rig->tap = misname_a_body;
    rig->tap_context = &spoilt;
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(0.8));
    assert_at_least(spoilt, 2);
    assert_int_equal(rig_view(rig, client)->joint_count, 0);
    rig->tap = NULL;
    rig_run(rig, SECONDS(6));
    assert_sees_the_world(rig, client);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_joiner_is_told_each_joint_as_the_scene_has_it),
        cmocka_unit_test(a_break_is_shown_and_heard_at_its_own_tick),
        cmocka_unit_test(breaks_removals_rewinds_and_resets_all_arrive_over_an_awful_link),
        cmocka_unit_test(news_that_is_overtaken_does_not_undo_the_later),
        cmocka_unit_test(a_net_of_8128_joints_arrives_with_its_bodies_and_within_the_cap),
        cmocka_unit_test(ragdolls_and_a_chain_are_drawn_in_one_piece_on_a_saturated_link),
        cmocka_unit_test(a_joint_that_is_truly_apart_at_rest_is_drawn_so),
        cmocka_unit_test(a_lift_a_paddle_and_a_flywheel_need_hardly_any_updates),
        cmocka_unit_test(an_update_that_joins_a_body_outside_the_scene_is_refused_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
