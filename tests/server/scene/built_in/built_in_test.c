#include <string.h>

#include "server/scene/built_in.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

static Scene load_built_in(const char *name) {
    const EmbeddedFile *file = built_in_scene_find(name);
    assert_non_null(file);
    return load_scene(file->text);
}

/// A lesson moves by itself, and sets no challenge. lessons_test.c is about those.
static bool is_lesson(size_t index) {
    return strncmp(built_in_scenes.files[index].name, "lesson-", 7) == 0;
}

static void every_scene_stands_until_it_is_hit(void **state) {
    (void)state;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        if (is_lesson(i) || &built_in_scenes.files[i] == built_in_scene_find("rockslide")) continue;
        Game game = load_game(built_in_scenes.files[i].text);
        assert_stands(&game);
        game_destroy(&game);
    }
}

static void fireballs_burst_in_every_scene_but_the_books_and_the_lessons(void **state) {
    (void)state;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        const EmbeddedFile *file = &built_in_scenes.files[i];
        Scene scene = load_scene(file->text);
        if ((scene.blast.radius == 0) != (is_lesson(i) || file == built_in_scene_find("classic")))
            fail_msg("%s has a blast of %g m", file->name, (double)scene.blast.radius);
        scene_free(&scene);
    }
}

static void the_rocks_come_to_rest_behind_their_gate_and_the_village_stands(void **state) {
    (void)state;
    Scene scene = load_built_in("rockslide");
    Game game = load_game(built_in_scene_find("rockslide")->text);
    run_ticks(&game, 900);
    for (EntityId id = 0; id < game.body_count; id++) {
        const tp_body_def *def = &scene.bodies.items[id].def;
        EntityState now = game_entity_state(&game, id);
        assert_false(now.awake);
        if (physics_vec3_is_zero(def->velocity))
            assert_vec3_near(now.pose.position, vec3_from_physics(def->position), 0.005);
        else
            assert_at_least(now.pose.position.y, scene.bodies.items[0].def.position.y);  // the gate
    }
    game_destroy(&game);
    scene_free(&scene);
}

static bool has_terrain(const Game *game) {
    for (EntityId id = 0; id < game->body_count; id++)
        if (game->entities.items[id].shape.kind == TP_MESH) return true;
    return false;
}

static void no_two_bodies_start_inside_each_other(void **state) {
    (void)state;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        Game game = load_game(built_in_scenes.files[i].text);
        bool has_sunken_scenery = has_terrain(&game);
        for (EntityId id = 0; id < game.body_count; id++) {
            tp_shape inner = game.entities.items[id].shape;  // less 1 mm all round
            // A hull cannot be shrunk, and is left to the test of `topple-server check`.
            if (inner.geometry || (has_sunken_scenery && game.entities.items[id].is_static))
                continue;
            if (inner.kind == TP_CYLINDER) inner.length -= 2e-3f;
            inner.size =
                (tp_vec3){inner.size.x - 2e-3f, inner.size.y - 2e-3f, inner.size.z - 2e-3f};
            inner.radius -= 1e-3f;
            Pose pose = game_entity_state(&game, id).pose;
            tp_body found;
            assert_int_equal(tp_world_overlap(game.world, inner, vec3_to_physics(pose.position),
                                              quat_to_physics(pose.orientation), &found, 1),
                             1);
        }
        game_destroy(&game);
    }
}

static void the_first_pistol_shot_from_the_start_view_moves_something(void **state) {
    (void)state;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        if (is_lesson(i)) continue;
        Scene scene = load_scene(built_in_scenes.files[i].text);
        array_push(&scene.shots, (SceneShot){0, 0, SHOT_PISTOL, scene.start_view});
        Game game = start_game(&scene);
        EntityStates moved = {0};
        float fastest = 0;
        while (fastest < 1 && game.tick < 120) {
            game_step(&game, NULL);
            game_list_moved(&game, &moved);
            for (size_t k = 0; k < moved.count; k++)
                if (!game_shot(&game, moved.items[k].id))
                    fastest = float_max(fastest, vec3_length(moved.items[k].velocity));
        }
        assert_at_least(fastest, 1);
        array_free(&moved);
        game_destroy(&game);
    }
}

static void the_default_is_a_castle_of_about_two_thousand_stones(void **state) {
    (void)state;
    Scene scene = load_built_in(DEFAULT_SCENE);
    assert_between(scene.bodies.count, 1500, 2500);
    scene_free(&scene);
    assert_null(built_in_scene_find("cast"));
}

static void siege_has_ten_thousand_bricks(void **state) {
    (void)state;
    Scene scene = load_built_in("siege");
    assert_int_equal(scene.bodies.count, 10000);
    for (size_t i = 0; i < scene.bodies.count; i++)
        assert_false(scene.bodies.items[i].def.is_static);
    scene_free(&scene);
}

static void every_scene_has_a_description_a_par_and_its_own_colours(void **state) {
    (void)state;
    for (size_t i = 0; i < built_in_scenes.count; i++) {
        Scene scene = load_scene(built_in_scenes.files[i].text);
        assert_true(scene.challenge.description[0] && (scene.challenge.par > 0 || is_lesson(i)));
        assert_int_equal(scene.lesson.count > 0, is_lesson(i));
        for (size_t id = 0; id < scene.bodies.count; id++)
            assert_int_not_equal(scene.bodies.items[id].colour, NO_COLOUR);
        scene_free(&scene);
    }
}

static void classic_is_the_shooting_range_of_the_book(void **state) {
    (void)state;
    Scene scene = load_built_in("classic");
    assert_vec3_near(vec3_from_physics(scene.world.gravity), vec3(0, -10, 0), 0);
    assert_true(scene.world.ground_friction == 0.9f && scene.world.ground_restitution == 0.1f);
    assert_int_equal(scene.bodies.count, 2);
    for (size_t i = 0; i < 2; i++) {
        const tp_body_def *cube = &scene.bodies.items[i].def;
        Vec3 offset = vec3_sub(vec3_from_physics(cube->position), scene.start_view.position);
        assert_near(-quat_unrotate(scene.start_view.orientation, offset).z, i ? 110 : 20, 1e-4);
        assert_vec3_near(vec3_from_physics(cube->shape.size), vec3(2, 2, 2), 0);
        assert_true(cube->mass == 8 && cube->friction == 0.9f && cube->restitution == 0.1f);
        assert_true(cube->linear_damping == 0.95f && cube->angular_damping == 0.8f);
    }
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_stands_until_it_is_hit),
        cmocka_unit_test(fireballs_burst_in_every_scene_but_the_books_and_the_lessons),
        cmocka_unit_test(the_rocks_come_to_rest_behind_their_gate_and_the_village_stands),
        cmocka_unit_test(no_two_bodies_start_inside_each_other),
        cmocka_unit_test(the_first_pistol_shot_from_the_start_view_moves_something),
        cmocka_unit_test(the_default_is_a_castle_of_about_two_thousand_stones),
        cmocka_unit_test(siege_has_ten_thousand_bricks),
        cmocka_unit_test(every_scene_has_a_description_a_par_and_its_own_colours),
        cmocka_unit_test(classic_is_the_shooting_range_of_the_book),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
