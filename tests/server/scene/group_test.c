// Groups that a scene defines once and places many times.
#include <stdio.h>
#include <string.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

extern const EmbeddedFiles group_fixtures;

#define BALL "'shape': 'sphere', 'radius': 0.1"
#define DOOR(degrees) "{'width': 3, 'height': 0.5, 'degrees': " #degrees "},"
#define PAIR "'pair': {'bodies': [{" BALL ", 'name': 'a'}, {" BALL ", 'name': 'b'}]}"
#define LIFT                                                                                       \
    "'lift': {'bodies': [{" BALL                                                                   \
    ", 'kinematic': true, 'path': {'points': [[1, 0, 0], [5, 0, 0]], 'speed': 1}}]}"

static void assert_at(tp_vec3 v, float x, float y, float z) {
    assert_vec3_near(vec3_from_physics(v), vec3(x, y, z), 1e-5);
}

/// A quarter turn about Y takes X to -Z, and Z to X.
static void all_that_has_a_place_or_a_direction_moves_with_the_copy(void **state) {
    (void)state;
    Scene scene = load_scene(
        "{'bodies': [{" BALL "}], 'builders': [{'build': 'group', 'group': 'g', 'position': [10, "
        "20, 30], 'orientation': {'axis': [0, 1, 0], 'degrees': 90}}],"
        " 'groups': {" LIFT
        ", 'g': {'builders': [{'build': 'group', 'group': 'lift', 'position': [0, 0, 2]}],"
        " 'bodies': [{" BALL
        ", 'position': [1, 2, 3], 'orientation': {'axis': [1, 0, 0], 'degrees': 90},"
        " 'velocity': [1, 0, 0], 'angular_velocity': [2, 0, 0], 'force': [3, 0, 0], 'torque': [0, "
        "0, 4],"
        " 'locked_axes': ['z', 'turn_x', 'turn_y']}],"
        " 'joints': [{'type': 'hinge', 'b': 0, 'anchor': [1, 0, 0], 'axis': [0, 0, 1], 'turned': "
        "[0, 0, 0.6, 0.8]}]}}}");
    const tp_body_def *def = &scene.bodies.items[1].def;
    assert_at(def->position, 13, 22, 29);
    assert_vec3_near(quat_rotate(quat_from_physics(def->orientation), vec3(0, 1, 0)), vec3(1, 0, 0),
                     1e-6);
    assert_at(def->velocity, 0, 0, -1);
    assert_at(def->angular_velocity, 0, 0, -2);
    assert_at(def->force, 0, 0, -3);
    assert_at(def->torque, 4, 0, 0);
    assert_int_equal(def->locked_axes, TP_LOCK_X | TP_LOCK_TURN_Y | TP_LOCK_TURN_Z);
    const SceneJoint *joint = scene.joints.items;
    assert_true(joint->a == SCENE_WORLD && joint->b == 1);
    assert_at(joint->def.anchor_a, 10, 20, 29);
    assert_at(joint->def.anchor_b, 10, 20, 29);
    assert_at(joint->def.axis, 1, 0, 0);
    assert_near(joint->def.turned.x, 0.6, 1e-6);
    assert_int_equal(scene.paths.items[0].body, 2);
    assert_at(scene.bodies.items[2].def.position, 12, 20, 29);
    assert_vec3_near(scene.paths.items[0].points[1], vec3(12, 20, 25), 1e-5);
    scene_free(&scene);
}

static uint64_t hash_after_ticks(const char *json, int ticks) {
    Game game = load_game(json);
    run_ticks(&game, ticks);
    uint64_t hash = game_hash(&game);
    game_destroy(&game);
    return hash;
}

#define MACHINE                                                                                    \
    "'bodies': [{" BALL ", 'name': 'bob', 'position': [2, 3, 0]}], 'builders': ["                  \
    "{'build': 'masonry', 'length': 2, 'height': 1, 'body': {'mortar': 1e5}},"                     \
    "{'build': 'chain', 'from': [0, 3, 0], 'to': [1.9, 3, 0], 'links': 3, 'to_body': 'bob'}]"

static void a_copy_at_the_origin_runs_as_the_same_things_written_out(void **state) {
    (void)state;
    assert_int_equal(hash_after_ticks("{'groups': {'g': {" MACHINE
                                      "}}, 'builders': [{'build': 'group', 'group': ' G '}]}",
                                      30),
                     hash_after_ticks("{" MACHINE "}", 30));
}

static void each_copy_is_tied_to_its_own_bodies(void **state) {
    (void)state;
    Scene scene = load_scene("{'groups': {'g': {" MACHINE
                             "}}, 'builders': [{'build': 'group', 'group': 'g', 'around': 2}]}");
    assert_int_equal(scene.joints.count, 8);
    assert_int_equal(scene.joints.items[3].a, 0);
    assert_int_equal(scene.joints.items[4].a, SCENE_WORLD);
    assert_int_equal(scene.joints.items[7].a, scene.bodies.count / 2);
    scene_free(&scene);
}

/// Body 0 is listed. "one" has 1 and 2, and the copies of "ring" have 18 each from 3: a ball, two
/// pairs, a row of two and a ragdoll.
static void name_a_body(char text[1024], const char *name) {
    snprintf(text, 1024,
             "{'groups': {" PAIR ", 'set': {'bodies': [{" BALL ", 'name': 'v1.2'}], 'builders': ["
             "{'build': 'group', 'group': 'pair', 'name': 'p', 'around': 2},"
             "{'build': 'row', 'count': 2, 'name': 'row', 'body': {" BALL "}},"
             "{'build': 'ragdoll', 'name': 'bob'}]}}, 'bodies': [{" BALL ", 'name': 'a'}],"
             " 'builders': [{'build': 'group', 'group': 'pair', 'name': 'one'}, {'build': 'group', "
             "'group': 'set', 'name': 'ring', 'around': 3}], 'joints': [{'type': 'weld', 'anchor': "
             "[0, 0, 0], 'b': '%s'}]}",
             name);
}

static void a_joint_reaches_into_a_copy_by_name(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t id;
    } cases[] = {{"a", 0},
                 {"One.B", 2},
                 {"ring[1].v1.2", 21},
                 {"ring[0].p[1].a", 6},
                 {"ring[-1].row[-1]", 45},
                 {"ring[1].bob.head", 30}};
    static const char *const mistakes[][2] = {
        {"b", "joints[0].b: nothing is named \"b\""},
        {"onee.a", "did you mean \"one\"?"},
        {"ring[0].rwo[1]", "did you mean \"row\"?"},
        {"one.c", "nothing in the group is named \"c\""},
        {"one", "\"one\" is a group; choose a body by its \"name\", as in \"one.a\""},
        {"ring.bob.head", "\"ring\" has 3 copies; choose one, from \"ring[0]\" to \"ring[2]\""},
        {"ring[3].v1.2", "has 3 copies"},
        {"one.a.b", "\"a\" is one body; leave out \".b\""},
    };
    char text[1024];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        name_a_body(text, cases[i].name);
        Scene scene = load_scene(text);
        assert_int_equal(scene.joints.items[0].b, cases[i].id);
        scene_free(&scene);
    }
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        name_a_body(text, mistakes[i][0]);
        assert_scene_refused(text, mistakes[i][1]);
    }
}

static void a_mistake_in_a_group_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'groups': {'g': {'bodies': [\n{'shape': 'cube'}]}}}",
         "line 2: groups.g.bodies[0].shape: "},
        {"{'groups': {" PAIR "}, 'builders': [{'build': 'group', 'group': 'pari'}]}",
         "builders[0].group: \"pari\" is not a group; did you mean \"pair\"?"},
        {"{'builders': [{'build': 'group', 'group': 'g'}]}",
         "\"g\" is not a group; define it in \"groups\""},
        {"{'groups': {'g': {'builders': [{'build': 'group', 'group': 'g'}]}}}",
         "groups.g.builders[0].group: \"g\" cannot hold a copy of itself"},
        {"{'groups': {'g': {'builders': [{'build': 'group', 'group': 'h'}]}, 'h': {'builders': "
         "[{'build': 'group', 'group': 'g'}]}}}",
         "groups.g.builders[0].group: \"h\" is not defined until later"},
        {"{'groups': {" PAIR ", " PAIR "}}", "groups.pair: is given twice"},
        {"{'groups': {" PAIR "}, 'builders': [{'build': 'pair'}]}",
         "write {\"build\": \"group\", \"group\": \"pair\"}"},
        {"{'groups': {'g': {'builders': [{'build': 'masonry', 'radius': 3, 'height': 0.5, "
         "'openings': [" DOOR(0) DOOR(45) DOOR(90) DOOR(135) DOOR(180) DOOR(225) DOOR(270)
             DOOR(315) "]}]}}}",
         "groups.g.builders[0]: makes no body"},
        {"{'groups': {'g': {'bodies': []}}}", "groups.g: is empty"},
        {"{'bodies': [{" BALL "}, {" BALL "}], 'groups': {'g': {'bodies': [{" BALL
         "}], 'joints': [{'type': 'weld', 'anchor': [0, 0, 0], 'b': 1}]}}}",
         "groups.g.joints[0].b: there is no body 1; the group has 1"},
        {"{'groups': {" PAIR
         "}, 'builders': [{'build': 'group', 'group': 'pair', 'position': [1e99, 0, 0]}]}",
         "builders[0]: makes a body out of range"},
        {"{'groups': {" LIFT
         "}, 'builders': [{'build': 'group', 'group': 'lift', 'position': [3996, 0, 0]}]}",
         "builders[0]: makes a path out of range"},
        {"{'groups': {" LIFT
         "}, 'builders': [{'build': 'group', 'group': 'lift', 'around': 4097}]}",
         "builders[0]: a scene may have at most 4096 paths"},
        {"{'groups': {'g': {'bodies': [{" BALL
         ", 'locked_axes': ['x']}]}}, 'builders': [{'build': 'group', 'group': 'g', 'orientation': "
         "{'axis': [0, 1, 0], 'degrees': 45}}]}",
         "builders[0]: turns a body's \"locked_axes\" off"},
        {"{'groups': {'g': {'builders': [{'build': 'rope_bridge', 'from': [0, 1, 0], 'to': [2, 1, "
         "0], 'planks': 1}]}}, 'builders': [{'build': 'group', 'group': 'g', 'around': 125001}]}",
         "builders[0]: brings the scene to 500004 joints"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_scene_refused(cases[i][0], cases[i][1]);
}

/// Each group has `copies` of the one before, and the first is a ball.
static const char *nested(int levels, int copies) {
    static char text[4096];
    char *end = stpcpy(text, "{'groups': {'g1': {'bodies': [{" BALL "}]}");
    for (int i = 2; i <= levels; i++)
        end += sprintf(end,
                       ", 'g%d': {'builders': [{'build': 'group', 'group': 'g%d', 'around': %d}]}",
                       i, i - 1, copies);
    sprintf(end, "}, 'builders': [{'build': 'group', 'group': 'g%d'}]}", levels);
    return text;
}

static void groups_within_groups_are_limited_before_any_is_made(void **state) {
    (void)state;
    Scene scene = load_scene(nested(16, 1));
    assert_int_equal(scene.bodies.count, 1);
    scene_free(&scene);
    assert_scene_refused(nested(17, 1), "groups.g17.builders[0].group: nests groups deeper");
    assert_scene_refused(nested(16, 500000),
                         "groups.g3.builders[0]: brings the group to 250000000000 bodies");
    const char *text = "{\"groups\": {\"g\": {\"builders\": [{\"build\": \"ragdoll\"}]}}, "
                       "\"builders\": [{\"build\": \"group\", \"group\": \"g\"}]}";
    Error error;
    assert_false(scene_parse_within(&scene, "s", text, strlen(text), 10, &error));
    assert_non_null(strstr(error.message, "11 bodies, which are too many to host"));
}

static void a_group_may_be_longer_than_one_item(void **state) {
    (void)state;
    char text[SCENE_MAX_ITEM_BYTES + 2000], *end = stpcpy(text, "{'groups': {'g': {'bodies': [");
    for (int i = 0; i < 250; i++) end = stpcpy(end, "{" BALL "}, ");
    assert_true(stpcpy(end, "]}}, 'builders': [{'build': 'group', 'group': 'g'}]}") - text
                > SCENE_MAX_ITEM_BYTES);
    Scene scene = load_scene(text);
    assert_int_equal(scene.bodies.count, 250);
    scene_free(&scene);
}

/// Every bit of every pose, before any step. Recordings hold scenes, and rely on these.
static void the_stored_scene_keeps_its_meaning(void **state) {
    (void)state;
    assert_int_equal(hash_after_ticks(group_fixtures.files[0].text, 0), 0xea981de83eb93ad0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_that_has_a_place_or_a_direction_moves_with_the_copy),
        cmocka_unit_test(a_copy_at_the_origin_runs_as_the_same_things_written_out),
        cmocka_unit_test(each_copy_is_tied_to_its_own_bodies),
        cmocka_unit_test(a_joint_reaches_into_a_copy_by_name),
        cmocka_unit_test(a_mistake_in_a_group_is_refused_with_its_place),
        cmocka_unit_test(groups_within_groups_are_limited_before_any_is_made),
        cmocka_unit_test(a_group_may_be_longer_than_one_item),
        cmocka_unit_test(the_stored_scene_keeps_its_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
