#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

#define CHAIN "{'builders': [{'build': 'chain', 'from': [0, 9, 0], 'to': [0, 5, 0], 'links': 8"
#define BRIDGE                                                                                     \
    "{'builders': [{'build': 'rope_bridge', 'from': [3, 5, 0], 'to': [-3, 6, 8], 'planks': 9"

static Vec3 centre(const Game *game, EntityId id) {
    return game_entity_state(game, id).pose.position;
}

static float worst_error(const Game *game) {
    float worst = 0;
    for (JointId id = 0; id < game->joints.count; id++) {
        tp_joint_state joint;
        assert_true(tp_joint_get_state(game->world, game->joints.items[id].handle, &joint));
        worst = float_max(worst, float_max(joint.error, joint.angle_error));
    }
    return worst;
}

static void a_chain_is_tied_at_its_start_and_to_what_is_named(void **state) {
    (void)state;
    Scene scene = load_scene(CHAIN "}]}");
    assert_true(scene.bodies.count == 8 && scene.joints.count == 8);
    assert_int_equal(scene.joints.items[0].a, SCENE_WORLD);
    scene_free(&scene);

    Game game =
        load_game(CHAIN ", 'to_body': 'ball', 'body': {'mass': 2}}], 'bodies': [{'name': 'ball',"
                        " 'shape': 'sphere', 'radius': 1, 'position': [0, 4, 0], 'mass': 84}]}");
    assert_vec3_near(centre(&game, 1), vec3(0, 8.75f, 0), 1e-5);
    assert_stands(&game);
    assert_near(game_joint_force(&game, 0), 981, 10);
    game_destroy(&game);
}

static void what_is_tied_at_both_ends_begins_at_rest(void **state) {
    (void)state;
    Game game = load_game(BRIDGE ", 'sag': 1.5}]}");
    assert_int_equal(game.joints.count, 20);
    assert_vec3_near(centre(&game, 4), vec3(0, 4, 4), 1e-5);
    assert_stands(&game);
    game_destroy(&game);

    game = load_game("{'builders': [{'build': 'chain', 'from': [0, 9, 0], 'to': [5, 7, 1],"
                     " 'links': 12, 'sag': 2, 'to_body': 'world'}]}");
    assert_stands(&game);
    game_destroy(&game);
}

static void a_ragdoll_has_its_height_and_mass_and_begins_within_its_limits(void **state) {
    (void)state;
    Game game =
        load_game("{'builders': [{'build': 'ragdoll', 'height': 3.6, 'arms': 0,"
                  " 'position': [5, 1, 0], 'orientation': {'axis': [0, 1, 0], 'degrees': 90}}]}");
    float mass = 0;
    for (EntityId id = 0; id < game.body_count; id++) mass += game.entities.items[id].mass;
    assert_near(mass, 70, 1e-4);
    assert_near(centre(&game, 2).y + game.entities.items[2].shape.radius, 4.6, 1e-5);
    // It faces +X, so its left forearm is held out towards -Z.
    assert_vec3_near(centre(&game, 4), vec3(5, 3.92f, -1.48f), 1e-5);
    assert_vec3_near(centre(&game, 8), vec3(5, 3.92f, 1.48f), 1e-5);
    assert_at_most(worst_error(&game), 1e-5);
    game_destroy(&game);
}

static void a_dropped_ragdoll_stays_whole_and_comes_to_rest(void **state) {
    (void)state;
    Game game = load_game("{'builders': [{'build': 'ragdoll', 'position': [0, 2, 0], 'arms': 90,"
                          " 'orientation': {'axis': [1, 0, 1], 'degrees': 20}}]}");
    assert_at_most(worst_error(&game), 1e-5);
    run_ticks(&game, 900);
    assert_at_most(worst_error(&game), 0.01);
    for (EntityId id = 0; id < game.body_count; id++) {
        assert_at_most(centre(&game, id).y, 0.8);
        assert_false(game_entity_state(&game, id).awake);
    }
    game_destroy(&game);
}

static void a_bad_one_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {CHAIN ", 'to_body': 'ball'}]}", "builders[0].to_body: nothing is named \"ball\""},
        {CHAIN ", 'to_body': 7}]}", "builders[0]: ties body 7 to itself"},
        {CHAIN ", 'from_body': true}]}", "builders[0].from_body: must be a body's id or its name"},
        {CHAIN ", 'radius': 0.3}]}", "builders[0].radius: must be from 0.005 m to 0.25 m"},
        {CHAIN ", 'width': 1}]}", "it is for a rope bridge"},
        {CHAIN "00}]}", "builders[0].to: is too near to \"from\"; each of the 800 links"},
        {CHAIN ", 'break_force': -1}]}", "makes a joint out of range: its break_force must be"},
        {CHAIN ", 'body': {'shape': 'box'}}]}", "this one shapes its own bodies"},
        {BRIDGE ", 'sag': -1}]}", "builders[0].sag: must be from 0"},
        {BRIDGE ", 'width': 0}]}", "builders[0].width: must be at least"},
        {"{'builders': [{'build': 'ragdoll', 'height': 0}]}", "builders[0].height: must be from"},
        {"{'builders': [{'build': 'ragdoll', 'arms': 91}]}", "builders[0].arms: must be from"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_scene_refused(cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_is_tied_at_its_start_and_to_what_is_named),
        cmocka_unit_test(what_is_tied_at_both_ends_begins_at_rest),
        cmocka_unit_test(a_ragdoll_has_its_height_and_mass_and_begins_within_its_limits),
        cmocka_unit_test(a_dropped_ragdoll_stays_whole_and_comes_to_rest),
        cmocka_unit_test(a_bad_one_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
