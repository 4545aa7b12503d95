// The builders that cut stones to a plan, and a box into pieces.
#include <stdio.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "common/math/random.h"
#include "server/scene/convert.h"
#include "tests/server/game/load.h"

extern const EmbeddedFiles masonry_fixtures;

#define MASONRY(keys) "{'builders': [{'build': 'masonry', " keys "}]}"
#define SHATTER(keys) "{'builders': [{'build': 'shatter', " keys "}]}"
#define WALL(opening) MASONRY("'length': 6, 'height': 3, 'openings': [{" opening "}]")

static double total_volume(const Scene *scene) {
    double volume = 0;
    for (size_t i = 0; i < scene->bodies.count; i++)
        volume += (double)tp_shape_get_details(scene->bodies.items[i].def.shape).volume;
    return volume;
}

/// m: how far inside a box or a hull the point is, or less than 0 outside it.
static float depth_in(const tp_body_def *def, Vec3 point) {
    point = quat_unrotate(quat_from_physics(def->orientation),
                          vec3_sub(point, vec3_from_physics(def->position)));
    if (def->shape.kind == TP_BOX) {
        Vec3 room = vec3_sub(vec3_scale(vec3_from_physics(def->shape.size), 0.5f), vec3_abs(point));
        return float_min(room.x, float_min(room.y, room.z));
    }
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(def->shape, &count);
    const tp_triangle *faces = tp_shape_triangles(def->shape, &count);
    float depth = INFINITY;
    for (size_t i = 0; i < count && depth > -1; i++) {
        Vec3 a = vec3_from_physics(vertices[faces[i].vertex[0]]);
        Vec3 normal = vec3_cross(vec3_sub(vec3_from_physics(vertices[faces[i].vertex[1]]), a),
                                 vec3_sub(vec3_from_physics(vertices[faces[i].vertex[2]]), a));
        depth = float_min(depth, vec3_dot(vec3_sub(a, point), normal) / vec3_length(normal));
    }
    return depth;
}

/// The one body that has the point over 1 mm deep, or -1.
static int body_at(const Scene *scene, Vec3 point) {
    int found = -1;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        if (!(depth_in(&scene->bodies.items[i].def, point) > 1e-3f)) continue;
        assert_int_equal(found, -1);
        found = (int)i;
    }
    return found;
}

/// Of a box that stands on the origin, by sampling. It fails if two bodies overlap there.
static double share_filled(const Scene *scene, Vec3 size) {
    enum { SAMPLES = 1000 };
    Random random = {1};
    int filled = 0;
    for (int i = 0; i < SAMPLES; i++) {
        Vec3 point;
        point.x = random_between(&random, -0.5f, 0.5f);
        point.y = random_between(&random, 0, 1);
        point.z = random_between(&random, -0.5f, 0.5f);
        filled += body_at(scene, vec3_mul(point, size)) >= 0;
    }
    return (double)filled / SAMPLES;
}

static void the_stored_scene_keeps_its_meaning(void **state) {
    (void)state;
    Scene scene = load_scene(masonry_fixtures.files[0].text);
    assert_near(scene.bodies.items[0].def.mass, 625, 1e-3);
    assert_near(scene.bodies.items[1].def.mass, 200, 1e-3);
    assert_near(scene.bodies.items[2].def.mass, 7850 + 300, 1e-2);
    assert_int_equal(scene.builder_starts.count, 3);
    assert_int_equal(scene.bodies.count, 66);
    // As it was stored: a seed gives the same piece in every release and on every machine.
    assert_int_equal(tp_shape_get_details(scene.bodies.items[65].def.shape).hash,
                     0x19176c0d250407a8U);
    scene_free(&scene);
}

static void a_wall_is_squared_off_with_half_stones(void **state) {
    (void)state;
    Scene scene = load_scene(MASONRY("'length': 4, 'height': 1, 'gap': 0, 'body': {'mass': 8}"));
    static const float masses[] = {8, 8, 8, 8, 4, 8, 8, 8, 4};
    assert_int_equal(scene.bodies.count, COUNT_OF(masses));
    for (size_t i = 0; i < COUNT_OF(masses); i++)
        assert_near(scene.bodies.items[i].def.mass, masses[i], 1e-5);
    assert_near(share_filled(&scene, vec3(4, 1, 0.5f)), 1, 0.02);
    scene_free(&scene);
}

static void an_opening_is_clear_and_one_stone_spans_it(void **state) {
    (void)state;
    Scene scene = load_scene(MASONRY("'length': 6, 'height': 3, 'gap': 0, 'openings': "
                                     "[{'at': 1.25, 'width': 1.5, 'sill': 0.5, 'height': 1}]"));
    assert_near(total_volume(&scene), (6 * 3 - 1.5) * 0.5, 1e-4);
    assert_int_equal(body_at(&scene, vec3(0.55f, 0.55f, 0)), -1);
    assert_int_equal(body_at(&scene, vec3(1.95f, 1.45f, 0)), -1);
    int lintel = body_at(&scene, vec3(0.05f, 1.75f, 0));
    assert_true(lintel >= 0 && lintel == body_at(&scene, vec3(2.45f, 1.75f, 0)));
    scene_free(&scene);
}

static void four_walls_take_turns_at_their_corners_and_have_true_gables(void **state) {
    (void)state;
    Scene scene = load_scene(MASONRY("'length': 5.3, 'width': 4.1, 'height': 2, 'gable': 1.7, "
                                     "'stone': [0.7, 0.5, 0.3], 'gap': 0, 'openings': "
                                     "[{'side': 'right', 'at': 0.7, 'width': 0.7, 'height': 1}]"));
    double volume = (5.3 * 4.1 - 4.7 * 3.5) * 2 + 4.1 * 1.7 * 0.3 - 0.7 * 0.3;
    assert_near(total_volume(&scene), volume, 1e-3);
    assert_near(share_filled(&scene, vec3(5.3f, 3.7f, 4.1f)), volume / (5.3 * 3.7 * 4.1), 0.03);
    assert_int_equal(body_at(&scene, vec3(2.5f, 0.2f, -0.6f)), -1);
    assert_int_equal(body_at(&scene, vec3(2.5f, 0.2f, 1.9f)),
                     body_at(&scene, vec3(2.2f, 0.2f, 1.9f)));
    assert_int_equal(body_at(&scene, vec3(2.5f, 0.7f, 1.9f)),
                     body_at(&scene, vec3(2.5f, 0.7f, 1.6f)));
    assert_true(body_at(&scene, vec3(-2.5f, 3.65f, 0)) >= 0);
    scene_free(&scene);
}

static void a_round_tower_is_a_hollow_cone_with_one_hull_for_each_course(void **state) {
    (void)state;
    Scene scene = load_scene(MASONRY("'radius': 3, 'top_radius': 2, 'height': 4, 'gap': 0"));
    enum { SIDES = 19 };  // of about 1 m
    assert_int_equal(scene.bodies.count, 8 * SIDES);
    assert_int_equal(scene.geometries.count, 8);
    double volume = SIDES * sin(2 * M_PI / SIDES) * 2.25 * 0.5 * 4;
    assert_near(total_volume(&scene), volume, 1e-2);
    assert_near(share_filled(&scene, vec3(6, 4, 6)), volume / (6 * 4 * 6), 0.03);
    scene_free(&scene);
}

static void a_door_may_lie_across_the_start_of_a_ring(void **state) {
    (void)state;
    Scene scene = load_scene(MASONRY("'radius': 2, 'height': 2, 'battlements': true, 'openings': ["
                                     "{'width': 1, 'height': 1}, "
                                     "{'degrees': -90, 'width': 1, 'height': 0.5}]"));
    assert_int_equal(body_at(&scene, vec3(-0.3f, 0.2f, 1.7f)), -1);
    assert_int_equal(body_at(&scene, vec3(0.3f, 0.7f, 1.7f)), -1);
    assert_int_equal(body_at(&scene, vec3(-1.7f, 0.2f, 0)), -1);
    int lintel = body_at(&scene, vec3(-0.6f, 1.2f, 1.6f));
    assert_true(lintel >= 0 && lintel == body_at(&scene, vec3(0.6f, 1.2f, 1.6f)));
    assert_true(share_filled(&scene, vec3(4, 2.5f, 4)) > 0.2);
    scene_free(&scene);
}

static void stonework_stands_even_without_mortar(void **state) {
    (void)state;
    Game game = load_game("{'builders': [{'build': 'masonry', 'radius': 1.5, 'height': 2, "
                          "'battlements': true, 'openings': [{'width': 1, 'height': 1}]},"
                          " {'build': 'masonry', 'length': 4, 'height': 1.5, 'gable': 1, "
                          "'position': [6, 0, 0], 'openings': [{'width': 1, 'height': 1}]}]}");
    assert_stands(&game);
    game_destroy(&game);
}

static void the_pieces_fill_their_box_and_none_is_a_sliver(void **state) {
    (void)state;
    static const struct {
        Vec3 size;
        size_t pieces;
    } boxes[] = {{{2, 1.5f, 0.01f}, 60},
                 {{0.4f, 0.4f, 0.01f}, 99},
                 {{0.2f, 0.2f, 0.2f}, 124},
                 {{0.01f, 1, 0.01f}, 24},
                 {{1, 1, 1}, 1},
                 {{1, 1, 1}, 2},
                 {{200, 3, 90}, 50}};
    for (size_t i = 0; i < 4 * COUNT_OF(boxes); i++) {
        Vec3 size = boxes[i / 4].size;
        char json[256];
        snprintf(json, sizeof json,
                 SHATTER("'size': [%g, %g, %g], 'pieces': %zu, 'seed': %zu, 'body': {'mass': 9}"),
                 (double)size.x, (double)size.y, (double)size.z, boxes[i / 4].pieces, i);
        Scene scene = load_scene(json);
        assert_int_equal(scene.bodies.count, boxes[i / 4].pieces);
        double mass = 0;
        for (size_t id = 0; id < scene.bodies.count; id++) {
            const SceneBody *body = &scene.bodies.items[id];
            assert_true(body->finish.is_seamless && body->def.mortar == 1e6f);
            assert_true(body->def.mass > 0.1f * 9 / (float)scene.bodies.count);
            mass += (double)body->def.mass;
        }
        assert_near(mass, 9, 0.02);
        if (i % 4 == 0) assert_true(share_filled(&scene, size) > 0.4);  // less 1 mm at each face
        scene_free(&scene);
    }
}

static void the_pieces_of_a_spinning_box_move_as_one(void **state) {
    (void)state;
    Scene scene = load_scene(SHATTER("'size': [1, 2, 3], 'position': [5, 0, 0], 'body': "
                                     "{'velocity': [1, 0, 0], 'angular_velocity': [0, 0, 2]}"));
    for (size_t i = 0; i < scene.bodies.count; i++) {
        const tp_body_def *def = &scene.bodies.items[i].def;
        Vec3 at = vec3_add(vec3_from_physics(def->position), shape_centre(def->shape));
        assert_vec3_near(vec3_from_physics(def->velocity),
                         vec3(1 - 2 * (at.y - 1), 2 * (at.x - 5), 0), 1e-5);
    }
    scene_free(&scene);
}

static void mistakes_are_refused_with_their_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {MASONRY("'height': 1"), "builders[0].length: is missing; add it, or a \"radius\""},
        {MASONRY("'height': 1, 'length': 2, 'radius': 2"), "has both \"radius\" and \"length\""},
        {MASONRY("'height': 1, 'length': 2, 'width': 1"), "builders[0].width: must be from 1.1 to"},
        {MASONRY("'height': 1, 'radius': 2, 'top_radius': 3"), ".top_radius: must be from 0.625"},
        {MASONRY("'height': 1, 'radius': 0.7, 'stone': [0.1, 1, 0.5]"), ".stone: would taper to"},
        {MASONRY("'height': 1, 'length': 2, 'gap': 0.04"), ".gap: must be from 0 to 0.025 m"},
        {MASONRY("'height': 4000, 'length': 4000"), ".stone: would make more than the limit"},
        {WALL("'width': 1, 'height': 1, 'at': 2.5"),
         "builders[0].openings[0]: leaves its lintel nothing to bear on; keep its edges within "
         "2.5"},
        {WALL("'width': 1, 'height': 1, 'at': -1e38"), "leaves its lintel nothing"},
        {WALL("'width': 1, 'height': 2, 'sill': 2"),
         ".openings[0].height: must be from 0.01 to 1 m"},
        {WALL("'width': 1, 'height': 1, 'side': 'left'"), "it is for four walls"},
        {SHATTER("'size': [0.2, 0.2, 0.01], 'pieces': 99"),
         "builders[0].pieces: would be too small"},
        {SHATTER("'size': [1, 1, 0.004]"), "builders[0].size[2]: must be from 0.01 to 200 m"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_scene_refused(cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_scene_keeps_its_meaning),
        cmocka_unit_test(a_wall_is_squared_off_with_half_stones),
        cmocka_unit_test(an_opening_is_clear_and_one_stone_spans_it),
        cmocka_unit_test(four_walls_take_turns_at_their_corners_and_have_true_gables),
        cmocka_unit_test(a_round_tower_is_a_hollow_cone_with_one_hull_for_each_course),
        cmocka_unit_test(a_door_may_lie_across_the_start_of_a_ring),
        cmocka_unit_test(stonework_stands_even_without_mortar),
        cmocka_unit_test(the_pieces_fill_their_box_and_none_is_a_sliver),
        cmocka_unit_test(the_pieces_of_a_spinning_box_move_as_one),
        cmocka_unit_test(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
