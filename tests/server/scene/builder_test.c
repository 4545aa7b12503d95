#include <stdio.h>

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

#define BRICK "'body': {'shape': 'box', 'size': [0.98, 0.5, 0.5], 'mass': 2, 'colour': '#804020'}"

static const struct {
    const char *keys;
    size_t bodies;
} structures[] = {
    {"'build': 'wall', 'columns': 4, 'courses': 5", 4 + 5 + 4 + 5 + 4},
    {"'build': 'wall', 'columns': 1, 'courses': 2, 'battlements': true", 1 + 2 + 2},
    {"'build': 'tower', 'columns': 1, 'courses': 6", 24},
    {"'build': 'tower', 'columns': 3, 'courses': 3, 'battlements': true", 36 + 12},
    {"'build': 'tower', 'columns': 6, 'courses': 5, 'round': true, 'battlements': true", 30 + 6},
    {"'build': 'tower', 'columns': 11, 'courses': 4, 'round': true", 44},
    {"'build': 'pyramid', 'columns': 4", 4 + 3 + 2 + 1},
    {"'build': 'pyramid', 'columns': 2, 'rows': 3", 6 + 2 + 1},
    {"'build': 'row', 'count': 3", 3},
    {"'build': 'grid', 'count': [2, 3, 4], 'spacing': [1.5, 0.5, 1]", 24},
    {"'build': 'grid', 'count': [1, 4, 2], 'crossed': true", 8},
    {"'build': 'row', 'count': 12, 'spacing': 1.5, 'radius': 3", 12},
    {"'build': 'triangle', 'rows': 4, 'spacing': 1", 10},
    {"'build': 'pyramid', 'columns': 2, 'position': [0, 0, 5], 'around': 3", 9},
};

static Scene build(const char *keys) {
    char json[512];
    snprintf(json, sizeof json, "{'builders': [{%s, " BRICK "}]}", keys);
    return load_scene(json);
}

static Vec3 centre(const Scene *scene, size_t id) {
    return vec3_from_physics(scene->bodies.items[id].def.position);
}

static void each_structure_has_the_bodies_that_were_counted_beforehand(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(structures); i++) {
        Scene scene = build(structures[i].keys);
        assert_int_equal(scene.bodies.count, structures[i].bodies);
        scene_free(&scene);

        char json[512], total[64];
        snprintf(json, sizeof json,
                 "{'builders': [{'build': 'row', 'count': 500000, " BRICK "}, {%s, " BRICK "}]}",
                 structures[i].keys);
        Error error;
        assert_false(try_scene(&scene, json, &error));
        int length = snprintf(total, sizeof total, "s: builders[1]: brings the scene to %zu bodies",
                              500000 + structures[i].bodies);
        assert_memory_equal(error.message, total, (size_t)length);
    }
}

static void each_structure_stands(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(structures); i++) {
        Scene scene = build(structures[i].keys);
        Game game = start_game(&scene);
        assert_stands(&game);
        game_destroy(&game);
    }
}

static void a_wall_is_bonded_with_half_bricks_at_its_ends(void **state) {
    (void)state;
    Scene scene = build("'build': 'wall', 'columns': 2, 'courses': 2");
    const Vec3 centres[] = {
        {-0.5f, 0.25f, 0}, {0.5f, 0.25f, 0}, {-0.75f, 0.75f, 0}, {0, 0.75f, 0}, {0.75f, 0.75f, 0}};
    for (size_t i = 0; i < COUNT_OF(centres); i++)
        assert_vec3_near(centre(&scene, i), centres[i], 1e-6);
    assert_near(scene.bodies.items[2].def.shape.size.x, 0.48, 1e-6);
    assert_near(scene.bodies.items[2].def.mass, 2 * 0.48 / 0.98, 1e-6);
    scene_free(&scene);
}

static void a_structure_is_turned_about_its_base_and_then_placed(void **state) {
    (void)state;
    Scene scene = build("'build': 'row', 'count': 2, 'spacing': 4, 'position': [10, 1, 0],"
                        "'orientation': [0, 0.7071, 0, 0.7071]");
    assert_vec3_near(centre(&scene, 0), vec3(10, 1.25f, 2), 1e-5);
    assert_vec3_near(centre(&scene, 1), vec3(10, 1.25f, -2), 1e-5);
    assert_near(scene.bodies.items[0].def.orientation.y, sqrt(0.5), 1e-6);
    scene_free(&scene);
}

static void colours_vary_in_brightness_as_far_as_asked(void **state) {
    (void)state;
    Scene scene = build("'build': 'row', 'count': 200, 'colour_variation': 0.25");
    uint32_t darkest = 255, brightest = 0;
    for (size_t i = 0; i < scene.bodies.count; i++) {
        uint32_t colour = scene.bodies.items[i].colour, red = colour >> 16;
        assert_int_equal(colour >> 8 & 0xff, red / 2);
        if (red < darkest) darkest = red;
        if (red > brightest) brightest = red;
    }
    assert_between(darkest, 96, 100);
    assert_between(brightest, 156, 160);
    scene_free(&scene);
}

static void a_row_bends_round_its_position(void **state) {
    (void)state;
    Scene scene = build("'build': 'row', 'count': 3, 'spacing': 3.14159265, 'radius': 2");
    const Vec3 centres[] = {{-2, 0.25f, 0}, {0, 0.25f, 2}, {2, 0.25f, 0}};
    for (size_t i = 0; i < 3; i++) assert_vec3_near(centre(&scene, i), centres[i], 1e-5);
    assert_near(scene.bodies.items[2].def.orientation.y, sqrt(0.5), 1e-5);
    scene_free(&scene);
}

static void copies_go_round_the_worlds_axis_and_turn_with_it(void **state) {
    (void)state;
    Scene scene =
        build("'build': 'row', 'count': 2, 'spacing': 2, 'position': [0, 0, 5], 'around': 4");
    assert_vec3_near(centre(&scene, 2), vec3(5, 0.25f, 1), 1e-5);
    assert_vec3_near(centre(&scene, 5), vec3(-1, 0.25f, -5), 1e-5);
    scene_free(&scene);
}

static void a_gradient_runs_up_the_courses_or_along_a_row(void **state) {
    (void)state;
    const uint32_t colours[] = {0x000000, 0x402010, 0x804020, 0x402080, 0x0000e0};
    Scene row = build("'build': 'row', 'count': 5, 'gradient': ['#000000', '#804020', '#0000e0']");
    Scene grid =
        build("'build': 'grid', 'count': [2, 5, 1], 'gradient': ['#000000', '#804020', '#0000e0']");
    for (size_t i = 0; i < 10; i++) {
        assert_int_equal(row.bodies.items[i / 2].colour, colours[i / 2]);
        assert_int_equal(grid.bodies.items[i].colour, colours[i / 2]);
    }
    scene_free(&row);
    scene_free(&grid);
}

static void a_palette_is_drawn_from_evenly(void **state) {
    (void)state;
    Scene scene =
        build("'build': 'row', 'count': 300, 'palette': ['#000000', '#000001', '#000002']");
    int counts[3] = {0};
    for (size_t i = 0; i < scene.bodies.count; i++) {
        assert_between(scene.bodies.items[i].colour, 0, 2);
        counts[scene.bodies.items[i].colour]++;
    }
    for (size_t i = 0; i < 3; i++) assert_between(counts[i], 70, 130);
    scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_structure_has_the_bodies_that_were_counted_beforehand),
        cmocka_unit_test(each_structure_stands),
        cmocka_unit_test(a_wall_is_bonded_with_half_bricks_at_its_ends),
        cmocka_unit_test(a_structure_is_turned_about_its_base_and_then_placed),
        cmocka_unit_test(colours_vary_in_brightness_as_far_as_asked),
        cmocka_unit_test(a_row_bends_round_its_position),
        cmocka_unit_test(copies_go_round_the_worlds_axis_and_turn_with_it),
        cmocka_unit_test(a_gradient_runs_up_the_courses_or_along_a_row),
        cmocka_unit_test(a_palette_is_drawn_from_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
