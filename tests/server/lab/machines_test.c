// The lab's tools on jointed and kinematic bodies.
#include <string.h>

#include "server/lab/measurement/audit.h"
#include "tests/server/lab/rig.h"

enum { BOB, DOOR, LIFT, CRATE, LAMP };

static char text[] =
    "{\"gravity\": [0, -10, 0], \"bodies\": ["
    "{\"shape\": \"sphere\", \"radius\": 0.3, \"position\": [0, 2, 0], \"mass\": 5},"
    "{\"shape\": \"box\", \"size\": [1, 2, 0.1], \"position\": [-4.5, 2, 0], \"mass\": 20},"
    "{\"shape\": \"box\", \"size\": [3, 0.2, 3], \"kinematic\": true,"
    " \"path\": {\"points\": [[8, 0.5, 0], [12, 0.5, 0]], \"speed\": 1}},"
    "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [8, 1.1, 0]},"
    "{\"shape\": \"sphere\", \"radius\": 0.3, \"position\": [0, 2, -8], \"mass\": 1}],"
    "\"joints\": [{\"type\": \"rod\", \"b\": 0, \"anchor_a\": [0, 5, 0], \"anchor_b\": [0, 2, 0]},"
    "{\"type\": \"hinge\", \"b\": 1, \"anchor\": [-5, 2, 0], \"axis\": [0, 1, 0]},"
    "{\"type\": \"rope\", \"b\": 4, \"anchor_a\": [0, 5, -8], \"anchor_b\": [0, 2, -8],"
    " \"break_force\": 15}]}";

#define ON_MACHINES(test) cmocka_unit_test_prestate_setup_teardown(test, rig_set, rig_clear, text)

static const LabRequest GRAB = {LAB_GRAB, .slot = FIRST_BODY_SLOT};

static Vec3 position_of(const Rig *rig, EntityId id) {
    return game_entity_state(&rig->game, id).pose.position;
}

static void run_audited(Rig *rig, int ticks) {
    Audit audit = {0};
    audit_start(&audit, &rig->game);
    for (int tick = 0; tick < ticks; tick++) {
        rig_run(rig, 1);
        audit_step(&audit, &rig->game);
        assert_at_most(audit.gain, audit.allowance);
    }
    audit_free(&audit);
}

/// The rig's camera begins at (0, 2, 10).
static void drag(Rig *rig, EntityId id, Vec3 by) {
    assert_true(rig_try(rig, GRAB, id));
    grabs_move(&rig->lab.grabs, 0, (Pose){vec3_add(vec3(0, 2, 10), by), quat_identity()});
    run_audited(rig, 240);
}

static void a_dragged_body_settles_as_near_to_the_hand_as_its_joint_allows(void **state) {
    Rig *rig = *state;
    drag(rig, BOB, vec3(6, 3, 0));
    assert_vec3_near(position_of(rig, BOB), vec3(3, 5, 0), 0.03);
    drag(rig, DOOR, vec3(-0.5f, 0, 2));
    assert_vec3_near(position_of(rig, DOOR), vec3(-5, 2, 0.5f), 0.03);
}

static void a_kinematic_body_cannot_be_dragged_but_can_be_deleted(void **state) {
    Rig *rig = *state;
    assert_false(rig_try(rig, GRAB, LIFT));
    assert_non_null(strstr(rig->refusal.message, "kinematic"));
    rig_run(rig, 30);
    assert_true(rig_try(rig, (LabRequest){LAB_DELETE, .slot = FIRST_BODY_SLOT}, LIFT));
    run_audited(rig, 60);
    assert_near(position_of(rig, CRATE).y, 0.5, 0.005);
}

static void new_settings_load_sleeping_joints_and_leave_a_lift_on_its_path(void **state) {
    Rig *rig = *state;
    rig_run(rig, 120);
    assert_false(game_entity_state(&rig->game, BOB).awake);
    Vec3 crate = position_of(rig, CRATE);
    LabRequest request = {LAB_SET_WORLD_SETTINGS, .world_settings = {{0, -20, 0}, 0, -1, 8}};
    assert_true(rig_try(rig, request, NO_ENTITY));
    run_audited(rig, 150);
    assert_near(game_joint_force(&rig->game, 0), 5 * 20, 0.5);
    assert_int_equal(rig->game.joints.items[2].status, JOINT_BROKEN);
    assert_vec3_near(position_of(rig, LIFT), vec3(11.5f, 0.5f, 0), 1e-3);
    // Without friction, the crate goes on when the lift turns back.
    assert_near(position_of(rig, CRATE).x, crate.x + 2.5f, 0.02);
}

static void a_rewind_mends_a_joint_and_single_steps_break_it_the_same(void **state) {
    Rig *rig = *state;
    rig_run(rig, 20);
    assert_true(rig_try(rig, GRAB, LAMP));
    grabs_move(&rig->lab.grabs, 0, (Pose){vec3(0, 1, 10), quat_identity()});
    rig_run(rig, 20);
    assert_int_equal(rig->game.joints.items[2].status, JOINT_BROKEN);
    uint64_t hash = game_hash(&rig->game);
    rig_seek(rig, 10);
    assert_int_equal(rig->game.joints.items[2].status, JOINT_WHOLE);
    for (int tick = 10; tick < 40; tick++) rig_ask(rig, (LabRequest){LAB_STEP, .ticks = 1});
    assert_int_equal(rig->game.joints.items[2].status, JOINT_BROKEN);
    assert_int_equal(game_hash(&rig->game), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_MACHINES(a_dragged_body_settles_as_near_to_the_hand_as_its_joint_allows),
        ON_MACHINES(a_kinematic_body_cannot_be_dragged_but_can_be_deleted),
        ON_MACHINES(new_settings_load_sleeping_joints_and_leave_a_lift_on_its_path),
        ON_MACHINES(a_rewind_mends_a_joint_and_single_steps_break_it_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
