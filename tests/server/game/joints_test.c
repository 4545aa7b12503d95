// A scene's joints in the game: their ends, copies and saved worlds.

#include <string.h>

#include "common/base/embedded.h"
#include "server/game/saved_scene.h"
#include "server/scene/scene_write.h"
#include "tests/server/game/load.h"

extern const EmbeddedFiles fixtures;

/// The rod cannot bear its 98 N. The others hold bodies 1 and 2.
static const char HANGING[] =
    "{'bodies': [{'shape': 'sphere', 'radius': 0.5, 'position': [0, 5, 0], 'mass': 10},"
    " {'shape': 'sphere', 'radius': 0.5, 'position': [3, 5, 0], 'orientation': {'axis': [0, 0, 1], "
    "'degrees': 90}},"
    " {'shape': 'sphere', 'radius': 0.5, 'position': [3, 3, 0]}],"
    " 'joints': [{'type': 'rod', 'b': 0, 'anchor_a': [0, 7, 0], 'anchor_b': [0, 5, 0], "
    "'break_force': 90},"
    " {'type': 'hinge', 'b': 1, 'anchor': [3, 6, 0], 'axis': [5, 0, 0]},"
    " {'type': 'rope', 'a': 1, 'b': 2, 'anchor_a': [3, 5, 0], 'anchor_b': [3, 3, 0]}]}";

static Game save_and_load(const Game *game) {
    Scene scene = scene_of_game(game, game->start_view);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    scene_write(&scene, out);
    assert_int_equal(fclose(out), 0);
    scene_free(&scene);
    Game loaded = load_game(text);
    free(text);
    return loaded;
}

static void delete_body(Game *game, EntityId id) {
    game_apply(game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = id});
}

static void anchors_and_axes_are_given_in_their_bodies_own_axes(void **state) {
    (void)state;
    Game game = load_game(HANGING);
    const Joint *hinge = &game.joints.items[1];
    assert_true(hinge->a.body == NO_ENTITY && hinge->b.body == 1);
    assert_vec3_near(hinge->a.anchor, vec3(3, 6, 0), 0);
    assert_vec3_near(hinge->a.axis, vec3(1, 0, 0), 0);
    assert_vec3_near(hinge->b.anchor, vec3(1, 0, 0), 1e-6);
    assert_vec3_near(hinge->b.axis, vec3(0, -1, 0), 1e-6);
    assert_near(game.joints.items[2].length, 2, 0);
    game_destroy(&game);
}

static void a_break_is_listed_once_and_undone_by_an_earlier_copy(void **state) {
    (void)state;
    Game game = load_game(HANGING), before = {0};
    game_copy(&before, &game);
    for (int take = 0; take < 2; take++) {
        assert_int_equal(game.joints.items[0].status, JOINT_WHOLE);
        run_ticks(&game, 1);
        assert_true(game.joints.ended.count == 1 && game.joints.items[0].status == JOINT_BROKEN);
        assert_vec3_near(game.joints.ended.items[0].point, vec3(0, 6, 0), 0.01);
        assert_near(game.joints.ended.items[0].force, 98.1, 3);
        assert_near(game_joint_force(&game, 0), 98.1, 3);
        run_ticks(&game, 10);
        assert_true(game.joints.ended.count == 0 && game_joint_force(&game, 0) == 0);
        assert_near(game_joint_force(&game, 1), 2 * 9.81, 0.2);
        game_copy(&game, &before);
    }
    game_destroy(&game);
    game_destroy(&before);
}

static void a_body_takes_its_joints_with_it(void **state) {
    (void)state;
    Game game = load_game(HANGING);
    run_ticks(&game, 120);
    delete_body(&game, 1);
    run_ticks(&game, 1);
    assert_int_equal(game.joints.ended.count, 2);
    assert_true(game.joints.items[1].status == JOINT_REMOVED
                && game.joints.items[2].status == JOINT_REMOVED);
    assert_at_most(game_entity_state(&game, 2).velocity.y, -0.1);
    game_destroy(&game);

    game = load_game(
        "{'bodies': [{'shape': 'sphere', 'radius': 1, 'position': [3999, 5, 0], 'velocity': [90, "
        "0, 0]}],"
        " 'joints': [{'type': 'slider', 'b': 0, 'anchor': [3999, 5, 0], 'axis': [1, 0, 0]}]}");
    run_ticks(&game, 1);
    assert_true(game.joints.ended.count == 1 && game.joints.items[0].status == JOINT_REMOVED);
    game_destroy(&game);
}

static void a_saved_world_drops_what_has_ended_and_renumbers_the_rest(void **state) {
    (void)state;
    Game game = load_game(HANGING);
    run_ticks(&game, 1);
    delete_body(&game, 0);
    Game loaded = save_and_load(&game);
    assert_int_equal(loaded.joints.count, 2);
    assert_true(loaded.joints.items[1].a.body == 0 && loaded.joints.items[1].b.body == 1);
    game_destroy(&game);
    game_destroy(&loaded);
}

static tp_joint_state joint_state(const Game *game, JointId id) {
    tp_joint_state state;
    assert_true(tp_joint_get_state(game->world, game->joints.items[id].handle, &state));
    return state;
}

static void machines_that_are_saved_in_mid_motion_go_on_as_they_would_have(void **state) {
    (void)state;
    Game game = load_game(fixtures.files[0].text);
    run_ticks(&game, 170);
    Game loaded = save_and_load(&game);
    assert_int_equal(loaded.joints.count, game.joints.count);
    assert_at_least(joint_state(&loaded, 0).position, 18);  // of which two turns were in the scene
    for (JointId id = 0; id < game.joints.count; id++)
        assert_near(joint_state(&loaded, id).position, joint_state(&game, id).position, 1e-3);
    run_ticks(&game, 70);
    run_ticks(&loaded, 70);
    assert_near(joint_state(&loaded, 0).position, 20, 0.01);  // its limit
    for (EntityId id = 0; id < 6; id++) {
        if (id == 3) continue;  // the weight on the chain, which is chaotic
        EntityState was = game_entity_state(&game, id), is = game_entity_state(&loaded, id);
        assert_vec3_near(is.pose.position, was.pose.position, 0.01);
        assert_vec3_near(is.angular_velocity, was.angular_velocity, 0.05);
    }
    game_destroy(&game);
    game_destroy(&loaded);
}

static void a_motor_of_the_greatest_strength_is_saved(void **state) {
    (void)state;
    Game game = load_game(
        "{'bodies': [{'shape': 'sphere', 'radius': 1}], 'ground': false, 'joints': [{'type': "
        "'hinge', 'b': 0,"
        " 'anchor': [0, 0, 0], 'axis': [0, 1, 0], 'motor': {'speed': 3, 'limit': 1e39}}]}");
    Game loaded = save_and_load(&game);
    run_ticks(&loaded, 1);
    assert_near(game_entity_state(&loaded, 0).angular_velocity.y, 3, 0.01);
    game_destroy(&game);
    game_destroy(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(anchors_and_axes_are_given_in_their_bodies_own_axes),
        cmocka_unit_test(a_break_is_listed_once_and_undone_by_an_earlier_copy),
        cmocka_unit_test(a_body_takes_its_joints_with_it),
        cmocka_unit_test(a_saved_world_drops_what_has_ended_and_renumbers_the_rest),
        cmocka_unit_test(machines_that_are_saved_in_mid_motion_go_on_as_they_would_have),
        cmocka_unit_test(a_motor_of_the_greatest_strength_is_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
