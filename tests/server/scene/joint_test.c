// Joints, names and paths, as a scene gives them.

#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/protocol/limits.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

#define BALL "'shape': 'sphere', 'radius': 1"
#define HINGE "'type': 'hinge', 'anchor': [1, 2, 3], 'axis': [0, 0, 1], "
#define WELD "'type': 'weld', 'anchor': [0, 0, 0], "
#define ENDS "'b': 0, 'anchor_a': [0, 3, 0], 'anchor_b': [4, 0, 0]"
#define LIFT "{'bodies': [{" BALL ", 'kinematic': true, "
#define POINTS "'points': [[0, 0, 0], [3, 0, 0], [3, 4, 0]], 'speed': 2"

/// The joint comes before the bodies that it names: "Door" is 1, the row 2 to 4, and the doll 5 on.
static const char *with_joint(const char *keys) {
    static char json[1024];
    snprintf(json, sizeof json,
             "{'joints': [{%s}], 'builders': [{'build': 'row', 'name': 'row', 'count': 3,"
             " 'body': {" BALL "}}, {'build': 'ragdoll', 'name': 'mr. doll'}],"
             " 'bodies': [{" BALL "}, {" BALL ", 'name': 'Door'}]}",
             keys);
    return json;
}

static SceneJoint read_joint(const char *keys) {
    Scene scene = load_scene(with_joint(keys));
    SceneJoint joint = scene.joints.items[0];
    scene_free(&scene);
    return joint;
}

static void a_joint_has_what_was_typed_and_is_otherwise_free_and_unbreakable(void **state) {
    (void)state;
    SceneJoint plain = read_joint(HINGE "'b': 1");
    assert_true(plain.a == SCENE_WORLD && plain.b == 1 && plain.def.kind == TP_JOINT_HINGE);
    assert_vec3_near(vec3_from_physics(plain.def.anchor_b), vec3(1, 2, 3), 0);
    assert_true(isinf(plain.def.low) && isinf(plain.def.high) && isinf(plain.def.break_force));
    assert_true(plain.def.motor.limit == 0 && !plain.def.collide);

    tp_joint_def def = read_joint(HINGE "'b': 1, 'limits': [null, 2], 'target': 1, 'friction': 3,"
                                        " 'servo': {'speed': 4, 'limit': 5}, 'stiffness': 6,"
                                        " 'damping': 7, 'break_torque': 8, 'turns': -9")
                           .def;
    assert_true(isinf(def.low) && def.high == 2 && def.target == 1 && def.friction == 3);
    assert_true(def.motor.is_servo && def.motor.speed == 4 && def.motor.limit == 5);
    assert_true(def.stiffness == 6 && def.damping == 7 && def.break_torque == 8 && def.turns == -9);
    assert_near(read_joint("'type': 'rod', " ENDS).def.length, 5, 0);
    assert_near(read_joint("'type': 'rope', 'length': 6, " ENDS).def.length, 6, 0);
}

static void a_name_stands_for_an_id(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        uint32_t id;
    } cases[] = {
        {WELD "'b': 'Door'", 1},
        {WELD "'b': ' door '", 1},
        {WELD "'b': '3'", 3},
        {WELD "'b': 'row[0]'", 2},
        {WELD "'b': 'row[-1]'", 4},
        {WELD "'b': 'mr. doll.head'", 7},
        {WELD "'b': 'mr. doll[10]'", 15},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(read_joint(cases[i].keys).b, cases[i].id);
    assert_int_equal(read_joint(WELD "'a': 'world', 'b': 0").a, SCENE_WORLD);
}

static void a_bad_joint_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'type': 'hing'", "joints[0].type: \"hing\" is not a joint; did you mean \"hinge\"?"},
        {WELD "'a': 0", "joints[0].b: is missing"},
        {WELD "'b': 16", "joints[0].b: there is no body 16; the scene has 16"},
        {WELD "'a': -1, 'b': 0", "joints[0].a: must be a whole number"},
        {WELD "'b': [0]", "joints[0].b: must be a body's id or its name"},
        {WELD "'a': 1, 'b': 'door'", "joints[0]: joins body 1 to itself"},
        {WELD "'b': 'world'", "joints[0].b: must be a body"},
        {WELD "'a': 'dor', 'b': 0",
         "joints[0].a: nothing is named \"dor\"; did you mean \"Door\"?"},
        {WELD "'a': 'Ground', 'b': 0",
         "nothing is named \"Ground\"; for a fixed point, write \"world\""},
        {WELD "'b': 'mr. doll'", "is a ragdoll; choose a part, as in \"mr. doll.hips\""},
        {WELD "'b': ''", "joints[0].b: nothing is named \"\""},
        {WELD "'b': 'row'", "\"row\" has 3 bodies; choose one, from \"row[0]\" to \"row[2]\""},
        {WELD "'b': 'row[3]'", "\"row\" has 3 bodies"},
        {WELD "'b': 'row[-4]'", "\"row\" has 3 bodies"},
        {WELD "'b': 'row[]'", "\"row\" has 3 bodies"},
        {WELD "'b': 'door.knob'", "\"door\" is one body; leave out \".knob\""},
        {WELD "'b': 'mr. doll.haed'", "is not a part of a ragdoll; did you mean \"head\"?"},
        {WELD "'b': 0, 'axis': [0, 1, 0]", "it is for a ball, a hinge or a slider"},
        {WELD "'b': 0, 'break_force': 0", "joints[0].break_force: must be more than 0"},
        {WELD ENDS, "joints[0]: has \"anchor\" beside"},
        {"'type': 'weld', 'b': 0, 'anchor': [9000, 0, 0]", "joints[0].anchor: must be within"},
        {"'type': 'slider', 'b': 0, 'anchor': [0, 0, 0]", "joints[0].axis: is missing"},
        {"'type': 'slider', 'b': 0, 'anchor': [0, 0, 0], 'axis': [0, 0, 0]",
         "joints[0].axis: must be a direction, and not zero"},
        {HINGE "'b': 0, 'limits': [1, -2]",
         "joints[0].limits: are reversed; the lower comes first, as in [-2, 1]"},
        {HINGE "'b': 0, 'limits': 1", "joints[0].limits: must be [low, high]"},
        {HINGE "'b': 0, 'motor': {'speed': 1}", "joints[0].motor.limit: is missing"},
        {HINGE "'b': 0, 'servo': {'speed': 1, 'limit': -1}", "joints[0].servo.limit: must not be"},
        {HINGE "'b': 0, 'servo': {}, 'motor': {}", "has both \"motor\" and \"servo\""},
        {HINGE "'b': 0, 'target': 1", "joints[0].target: nothing drives the joint there"},
        {HINGE "'b': 0, 'turns': 0.5", "joints[0].turns: must be a whole number"},
        {"'type': 'spring', " ENDS, "joints[0].stiffness: is missing"},
        {"'type': 'rope', 'length': -1, " ENDS, "joints[0].length: must be from 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_scene_refused(with_joint(cases[i][0]), cases[i][1]);
}

static void a_bad_name_or_path_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'bodies': [{" BALL ", 'name': 'a'}], 'builders': [{'build': 'ragdoll', 'name': 'A'}]}",
         "builders[0].name: \"A\" is the name of bodies[0] too"},
        {"{'bodies': [{" BALL ", 'name': '12'}]}",
         "bodies[0].name: \"12\" would be taken for an id"},
        {"{'bodies': [{" BALL ", 'name': 'World'}]}", "would be taken for the world itself"},
        {"{'bodies': [{" BALL ", 'name': ' '}]}", "bodies[0].name: must not be empty"},
        {"{'bodies': [{" BALL ", 'name': 3}]}", "bodies[0].name: must be text"},
        {"{'bodies': [{" BALL ", 'locked_axes': ['w']}]}",
         "bodies[0].locked_axes[0]: \"w\" is not"},
        {"{'bodies': [{" BALL ", 'path': {" POINTS "}}]}",
         "bodies[0].path: is for a kinematic body"},
        {LIFT "'static': true}]}", "bodies[0]: is both \"static\" and \"kinematic\""},
        {LIFT "'path': {" POINTS "}, 'velocity': [1, 0, 0]}]}",
         "has both \"path\" and \"velocity\""},
        {LIFT "'path': {" POINTS "}, 'position': [1, 0, 0]}]}",
         ".position: is not where its path begins"},
        {LIFT "'path': {" POINTS ", 'wait': -1}}]}", "bodies[0].path.wait: must be from 0"},
        {LIFT "'path': {'points': [[0, 0, 0]], 'speed': 1}}]}",
         ".path.points: must be a list of 2 to"},
        {LIFT "'path': {'points': [[0, 0, 0], [0, 0, 0]], 'speed': 1}}]}", ".points[1]: repeats"},
        {LIFT "'path': {'points': [[0, 0, 0], [0, 1, 0]], 'speed': 0}}]}",
         ".path.speed: must be from"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_scene_refused(cases[i][0], cases[i][1]);
}

static void too_many_joints_are_refused_before_any_is_built(void **state) {
    (void)state;
#define BRIDGE(planks)                                                                             \
    "{\"builders\": [{\"build\": \"rope_bridge\", \"from\": [-3000, 0, 0], \"to\": [3000, 0, 0], " \
    "\"planks\": " #planks "}]}"
    assert_scene_refused(BRIDGE(250000), "builders[0]: brings the scene to 500002 joints");
    Scene scene;
    Error error;
    assert_false(
        scene_parse_within(&scene, "s", BRIDGE(32768), strlen(BRIDGE(32768)), MAX_BODIES, &error));
    assert_non_null(strstr(error.message, "65538 joints; the limit is 65536 to host or show"));
    assert_true(
        scene_parse_within(&scene, "s", BRIDGE(32767), strlen(BRIDGE(32767)), MAX_BODIES, &error));
    scene_free(&scene);
}

/// `stops` has where the body is after each second.
static void assert_follows(const char *json, const Vec3 *stops, size_t count) {
    Game game = load_game(json);
    for (size_t i = 0; i < count; i++) {
        assert_vec3_near(game_entity_state(&game, 0).pose.position, stops[i], 1e-5);
        run_ticks(&game, TICKS_PER_SECOND);
    }
    game_destroy(&game);
}

static void a_path_goes_to_and_fro_or_round_and_waits_at_its_points(void **state) {
    (void)state;
    assert_follows(LIFT "'path': {" POINTS "}}]}",
                   (const Vec3[]){{0, 0, 0},
                                  {2, 0, 0},
                                  {3, 1, 0},
                                  {3, 3, 0},
                                  {3, 3, 0},
                                  {3, 1, 0},
                                  {2, 0, 0},
                                  {0, 0, 0},
                                  {2, 0, 0}},
                   9);
    assert_follows(LIFT "'path': {" POINTS ", 'loop': true, 'wait': 1, 'phase': 2}}]}",
                   (const Vec3[]){{3, 0, 0},
                                  {3, 1, 0},
                                  {3, 3, 0},
                                  {3, 4, 0},
                                  {2.4f, 3.2f, 0},
                                  {1.2f, 1.6f, 0},
                                  {0, 0, 0},
                                  {0, 0, 0},
                                  {2, 0, 0}},
                   9);
    assert_follows(LIFT
                   "'path': {'points': [[0, 0, 0], [32, 0, 0]], 'speed': 8, 'smooth': true}}]}",
                   (const Vec3[]){{0, 0, 0}, {5, 0, 0}, {16, 0, 0}, {27, 0, 0}, {32, 0, 0}}, 5);
}

static void a_crate_sleeps_on_a_waiting_lift_and_rides_on_with_it(void **state) {
    (void)state;
    Game game = load_game(
        "{'bodies': [{'shape': 'box', 'size': [3, 1, 3], 'kinematic': true,"
        " 'path': {'points': [[0, 1, 0], [0, 3, 0]], 'speed': 1, 'wait': 3, 'smooth': true}},"
        " {'shape': 'box', 'size': [1, 1, 1], 'position': [0, 2, 0]}]}");
    run_ticks(&game, 290);
    assert_vec3_near(game_entity_state(&game, 1).pose.position, vec3(0, 4, 0), 0.005);
    assert_false(game_entity_state(&game, 1).awake);
    run_ticks(&game, 70);
    assert_vec3_near(game_entity_state(&game, 1).pose.position, vec3(0, 3, 0), 0.005);
    game_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_has_what_was_typed_and_is_otherwise_free_and_unbreakable),
        cmocka_unit_test(a_name_stands_for_an_id),
        cmocka_unit_test(a_bad_joint_is_refused_with_its_place),
        cmocka_unit_test(a_bad_name_or_path_is_refused_with_its_place),
        cmocka_unit_test(too_many_joints_are_refused_before_any_is_built),
        cmocka_unit_test(a_path_goes_to_and_fro_or_round_and_waits_at_its_points),
        cmocka_unit_test(a_crate_sleeps_on_a_waiting_lift_and_rides_on_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
