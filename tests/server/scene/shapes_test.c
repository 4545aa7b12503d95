// Cylinders, hulls, compounds and meshes in a scene, and the builders that make them.
#include <string.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "server/game/saved_scene.h"
#include "server/scene/convert.h"
#include "server/scene/scene_write.h"
#include "tests/server/game/load.h"

extern const EmbeddedFiles shape_fixtures;

#define SPIKE "'shape': 'hull', 'points': [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 2, 0]]"
#define BALL "'shape': 'sphere', 'radius': 1"
#define MESH "'shape': 'mesh', 'static': true, 'vertices': [[0, 0, 0], [0, 0, 1], [1, 0, 0]]"
#define BODY(keys) "{'bodies': [{" keys "}]}"
#define PART(keys) BODY("'shape': 'compound', 'parts': [{" BALL "}, {" keys "}]")
#define BUILDER(keys) "{'builders': [{" keys "}]}"

static tp_shape shape_of(const Scene *scene, size_t id) {
    return scene->bodies.items[id].def.shape;
}

static float volume_of(const Scene *scene, size_t id) {
    return tp_shape_get_details(shape_of(scene, id)).volume;
}

/// m: how far the body reaches along a direction of the world.
static float reach_of(const Scene *scene, size_t id, Vec3 way) {
    const tp_body_def *def = &scene->bodies.items[id].def;
    return vec3_dot(vec3_from_physics(def->position), way)
           + shape_reach(def->shape, quat_unrotate(quat_from_physics(def->orientation), way));
}

static void assert_refusals(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) assert_scene_refused(cases[i][0], cases[i][1]);
}

static void the_stored_scene_keeps_its_meaning(void **state) {
    (void)state;
    Scene scene = load_scene(shape_fixtures.files[0].text);
    assert_int_equal(scene.bodies.count, 6 + 2 + 4 + (10 + 7) + 1);
    assert_near(volume_of(&scene, 0), PI / 2, 1e-6);
    assert_near(volume_of(&scene, 1), 8.0 / 3, 1e-5);
    assert_vec3_near(shape_centre(shape_of(&scene, 1)), vec3(0, 0.5f, 0), 1e-6);
    assert_vec3_near(shape_centre(shape_of(&scene, 2)), vec3(0, 0.25f, 0), 1e-6);
    size_t count;
    const tp_part *parts = tp_shape_parts(shape_of(&scene, 2), &count);
    assert_true(count == 2 && parts[0].friction == 0.25f && parts[0].restitution == 0.5f);
    assert_true(parts[1].friction < 0 && parts[1].restitution < 0);
    assert_true(part_colour(&parts[0]) == NO_COLOUR && part_colour(&parts[1]) == 0);
    assert_near(parts[1].orientation.y, sqrt(0.5), 1e-6);
    assert_int_equal(tp_shape_triangles(shape_of(&scene, 3), &count)[1].vertex[2], 3);
    assert_vec3_near(shape_extent(shape_of(&scene, 3)), vec3(2, 1, 2), 0);
    assert_ptr_equal(tp_shape_parts(shape_of(&scene, 5), &count)[0].shape.geometry,
                     shape_of(&scene, 4).geometry);
    scene_free(&scene);
}

static void equal_shapes_share_one_geometry_and_others_do_not(void **state) {
    (void)state;
    Scene scene = load_scene("{'bodies': [{" SPIKE "}, {'shape': ' SPIKE'}, {" SPIKE ", 'mass': 2},"
                             " {'shape': 'hull', 'points': [[0,0,0], [1,0,0], [0,0,1], [0,3,0]]},"
                             " {'shape': 'compound', 'parts': [{" SPIKE "}]},"
                             " {'shape': 'compound', 'parts': [{'shape': 'spike'}]},"
                             " {'shape': 'compound', 'parts': [{" SPIKE ", 'colour': '#ff0000'}]}],"
                             " 'shapes': {'spike': {" SPIKE "}}}");
    static const size_t same_as[] = {0, 0, 0, 3, 4, 4, 6};
    for (size_t a = 0; a < COUNT_OF(same_as); a++)
        for (size_t b = 0; b < a; b++)
            assert_int_equal(shape_of(&scene, a).geometry == shape_of(&scene, b).geometry,
                             same_as[a] == same_as[b]);
    assert_int_equal(scene.geometries.count, 4);
    scene_free(&scene);
}

static void a_bad_shape_is_refused_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {BODY("'shape': 'cylinder', 'radius': 1, 'length': 0"), "bodies[0].length: must be"},
        {BODY("'shape': 'hull'"), "bodies[0].points: is missing"},
        {BODY("'shape': 'hull', 'points': 4"), "bodies[0].points: must be a list"},
        {BODY("'shape': 'hull', 'points': [[0, 0, 0], [1, 0]]"), "bodies[0].points[1]: must be 3"},
        {BODY("'shape': 'hull', 'points': [[0,0,0], [1,0,0], [0,0,1], [1,0,1]]"),
         "bodies[0].points: must enclose a solid"},
        {BODY("'shape': 'hull', 'vertices': []"), "it is for a mesh, and a hull has \"points\""},
        {PART("'shape': 'hull', 'points': []"), "bodies[0].parts[1].points: must number"},
        {PART("'shape': 'box', 'size': [1, 0, 1]"), "bodies[0].parts[1].size: must"},
        {PART(BALL ", 'friction': -1"), "bodies[0].parts[1].friction: must"},
        {PART(BALL ", 'density': 0"), "bodies[0].parts[1].density: must"},
        {PART(BALL ", 'mass': 2"),
         "parts[1]: \"mass\" is not a key here; it is for the whole body"},
        {PART("'shape': 'compound', 'parts': []"), "bodies[0].parts[1].shape: a part is convex"},
        {BODY("'shape': 'compound', 'parts': []"), "bodies[0].parts: must number"},
        {BODY(MESH ", 'triangles': [[0, 1, 2], [0, 3, 1]]"),
         "bodies[0].triangles[1][1]: there is no vertex 3; the mesh has 3"},
        {BODY(MESH ", 'triangles': [0, 1, 2]"), "bodies[0].triangles[0]: must be three indices"},
        {BODY(MESH ", 'triangles': [[0, 1, 1.5]]"), "triangles[0][2]: must be a whole number"},
        {BODY("'shape': 'mesh', 'vertices': [[0,0,0], [0,0,1], [1,0,0]], 'triangles': [[0,1,2]]"),
         "bodies[0]: is a mesh, which cannot be pushed; add \"static\": true"},
        {BODY(MESH ", 'faces': [[0, 1, 2]]"), "a mesh has \"triangles\""},
        {BODY(SPIKE ", 'scale': 2"), "the points at their full size"},
        {PART(BALL ", 'scale': 2"), "the points at their full size"},
        {BODY(MESH ", 'triangles': [[0, 0, 0], [0, 1, 1]]"),
         "bodies[0].triangles: none has an area"},
        {BODY("'shape': 'mesh', 'static': true, 'triangles': [[0, 1, 2]],"
              " 'vertices': [[0, 0, 0], [0.1, 0.2, 0.3], [0.3, 0.6, 0.9]]"),
         "none has an area"},
        {"{'shapes': {'a': {'shape': 'compound', 'parts': [{'shape': 'Bb'}]}, 'bB': {" BALL "}}}",
         "shapes.a.parts[0].shape: \"Bb\" is not defined until later in \"shapes\""},
        {"{'shapes': {'a': {'shape': 'radius'}, 'b': {" BALL "}}}", "\"radius\" is not a shape"},
        {"{'shapes': []}", "shapes: must be an object"},
        {"{'shapes': {'a': {'shape': 'sphere', 'radius': 0}}}", "shapes.a.radius: must"},
        {"{'shapes': {'a': {" BALL "}, 'A': {" BALL "}}}", "shapes.A: is given twice"},
        {"{'shapes': {}, 'shapes': {}}", "\"shapes\" is given twice"},
        {"{'shapes': {'Hull': {" BALL "}}}", "shapes.Hull: is a kind of shape"},
        {"{'shapes': {'a': {" BALL ", 'mass': 1}}}", "shapes.a: \"mass\" is not a key here"},
        {"{'shapes': {'barrel': {" BALL "}}, 'bodies': [{'shape': 'barel'}]}",
         "bodies[0].shape: \"barel\" is not a shape; did you mean \"barrel\"?"},
        {"{'shapes': {'a': {" BALL "}}, 'bodies': [{'shape': 'a', 'radius': 2}]}",
         "this one comes from \"shapes\""},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

static void a_fault_in_a_long_list_has_its_own_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {BODY("'shape': 'hull', 'points': [\n[0, 0, 0], // ]\n[1, 0]]"),
         "s: line 3: bodies[0].points[1]"},
        {BODY("'shape': 'hull', 'points': [\n[0, 0, 0],\n[1, NaN, 0]]"),
         "s: bodies[0].points[1]: line 3, column 5: NaN is not a number"},
        {BODY("'shape': 'hull', 'points': [[0, 0, 0]\n[1, 0, 0]]"),
         "s: bodies[0].points: line 2, column 1: expected ',' or ']'"},
        {BODY("'points': [[0, 0, 0,\n[1, 0, 0]], 'mass': 1"),
         "line 2, column 19: expected ',' or ']'"},
        {BODY("'points': [[[[[[[[[[[[[[[[[[[["), "nested deeper than the limit of 16"},
        {BODY("'points': [['1, 2]]\n"), "this text has no closing"},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

static void every_truncation_is_refused(void **state) {
    (void)state;
    const char *text = shape_fixtures.files[0].text;
    for (size_t size = 0; text + size <= strrchr(text, '}'); size++) {
        Scene scene;
        char *cut = strndup(text, size);
        assert_false(try_scene(&scene, cut, &(Error){0}));
        free(cut);
    }
}

/// The caller frees it.
static char *text_of(const Scene *scene) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    scene_write(scene, out);
    assert_int_equal(fclose(out), 0);
    return text;
}

static void lists_may_be_far_longer_than_an_item(void **state) {
    (void)state;
    enum { PARTS = 10000 };
    char *text;
    size_t size, count;
    FILE *out = open_memstream(&text, &size);
    fputs("{'bodies': [{'shape': 'compound', 'parts': [", out);
    for (int i = 0; i < PARTS; i++)
        fprintf(out, "{" SPIKE ", 'position': [%d, 0, %d]},", i % 100, i / 100);
    fputs("]}], 'builders': [{'build': 'terrain', 'size': [100, 5, 100]}]}", out);
    assert_int_equal(fclose(out), 0);
    Scene scene = load_scene(text);
    free(text);
    text = text_of(&scene);  // which lists the terrain's triangles
    scene_free(&scene);
    scene = load_scene(text);
    assert_near(volume_of(&scene, 0), PARTS / 3.0, 0.1);
    tp_shape_triangles(shape_of(&scene, 1), &count);
    assert_int_equal(count, 20000);
    assert_int_equal(scene.geometries.count, 3);
    scene_free(&scene);
    free(text);
}

static void a_saved_world_has_each_shape_once_and_outlasts_its_game(void **state) {
    (void)state;
    Game game = load_game(shape_fixtures.files[0].text);
    run_ticks(&game, 5);
    Game copy = {0};
    game_copy(&copy, &game);
    game_destroy(&game);
    Scene saved = scene_of_game(&copy, copy.start_view);
    game_destroy(&copy);
    char *text = text_of(&saved);
    Scene loaded = load_scene(text);
    assert_int_equal(loaded.bodies.count, saved.bodies.count);
    for (size_t id = 0; id < saved.bodies.count; id++) {
        tp_shape_details was = tp_shape_get_details(shape_of(&saved, id));
        tp_shape_details is = tp_shape_get_details(shape_of(&loaded, id));
        assert_near(is.volume, was.volume, 0);
        assert_vec3_near(vec3_from_physics(is.centre), vec3_from_physics(was.centre), 1e-7);
        if (id != 2) assert_int_equal(is.hash, was.hash);  // whose turned part is normalised again
    }
    size_t listed = 0;
    for (const char *at = text; (at = strstr(at, "\": {\"shape\"")); at++) listed++;
    assert_int_equal(listed, loaded.geometries.count);
    scene_free(&saved);
    scene_free(&loaded);
    free(text);
}

static void a_builder_and_the_first_view_go_by_where_a_shape_is(void **state) {
    (void)state;
    Scene scene =
        load_scene("{'shapes': {'far': {'shape': 'compound', 'parts': [{" BALL
                   ", 'position': [50, 60, 70]}]}},"
                   " 'builders': [{'build': 'row', 'count': 2, 'body': {'shape': 'far'}}]}");
    assert_near(reach_of(&scene, 0, vec3(0, -1, 0)), 0, 1e-5);
    assert_near(reach_of(&scene, 0, vec3(-1, 0, 0)), 2, 1e-5);
    assert_near(reach_of(&scene, 1, vec3(1, 0, 0)), 2, 1e-5);
    assert_at_most(vec3_length(scene.start_view.position), 15);
    scene_free(&scene);
}

static void rocks_differ_and_fit_their_boxes_at_one_density(void **state) {
    (void)state;
    Scene scene = load_scene(BUILDER("'build': 'rocks', 'size': [2, 1, 3], 'size_variation': 0.5, "
                                     "'count': [10, 1, 10], 'body': {'mass': 600}"));
    assert_int_equal(scene.geometries.count, 100);
    for (size_t id = 0; id < 100; id++) {
        Vec3 extent = shape_extent(shape_of(&scene, id));
        float box = extent.x * extent.y * extent.z;
        assert_between(extent.y, 0.5, 1.001);
        assert_vec3_near(extent, vec3_scale(vec3(2, 1, 3), extent.y), 2e-3);
        assert_near(reach_of(&scene, id, vec3(0, -1, 0)), 0, 1e-3);
        assert_near(scene.bodies.items[id].def.mass / box, 100, 0.5);
        assert_between(volume_of(&scene, id) / box, 0.25, 0.55);  // a ball's is 0.52
    }
    scene_free(&scene);
}

static void an_arcade_with_spandrels_fills_its_outline(void **state) {
    (void)state;
    Scene scene = load_scene(BUILDER("'build': 'arch', 'span': 6, 'thickness': 1, 'depth': 2, "
                                     "'stones': 9, 'count': 3, 'pier': 2.5, 'spandrels': true"));
    double volume = 0, mass = 0, top = 4 * cos(M_PI / 18), opening = 9 * 4.5 * sin(M_PI / 9);
    for (size_t id = 0; id < scene.bodies.count; id++) {
        volume += (double)volume_of(&scene, id);
        mass += (double)scene.bodies.items[id].def.mass;
        assert_at_most(reach_of(&scene, id, vec3(0, 1, 0)), top + 1e-5);
        assert_at_most(reach_of(&scene, id, vec3(0, -1, 0)), 1e-5);
        assert_at_most(reach_of(&scene, id, vec3(1, 0, 0)), 14 + 1e-5);
        assert_at_most(reach_of(&scene, id, vec3(-1, 0, 0)), 14 + 1e-5);
    }
    assert_near(volume, 2 * (28 * top - 3 * opening), 1e-3);
    assert_near(volume / mass, 2 * (16 - 9) / 2.0 * sin(M_PI / 9), 1e-4);  // a wedge's
    scene_free(&scene);
}

static void terrain_faces_up_and_has_its_size_and_its_flats(void **state) {
    (void)state;
    Scene scene = load_scene(BUILDER("'build': 'terrain', 'size': [80, 6, 40], 'cell': 1, 'flats': "
                                     "[{'position': [-9, 7, 0], 'to': [9, 10, 0], 'radius': 2}]"));
    assert_true(scene.bodies.items[0].def.is_static);
    size_t count;
    const tp_vec3 *points = tp_shape_vertices(shape_of(&scene, 0), &count);
    float highest = 0;
    for (const tp_vec3 *p = points; p < points + count; p++) {
        if (fabsf(p->x) == 40 || fabsf(p->z) == 20) assert_near(p->y, 0, 0);
        if (fabsf(p->x) < 9 && fabsf(p->z) < 2) assert_near(p->y, 8.5f + p->x / 6, 1e-5);
        if (fabsf(p->x) > 13 || fabsf(p->z) > 4) highest = float_max(highest, p->y);
        assert_at_least(p->y, 0);
    }
    assert_between(highest, 4, 6);
    const tp_triangle *triangles = tp_shape_triangles(shape_of(&scene, 0), &count);
    assert_int_equal(count, 2 * 80 * 40);
    for (const tp_triangle *t = triangles; t < triangles + count; t++) {
        Vec3 a = vec3_from_physics(points[t->vertex[0]]),
             b = vec3_from_physics(points[t->vertex[1]]);
        Vec3 c = vec3_from_physics(points[t->vertex[2]]);
        assert_near(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)).y, 1, 1e-4);
    }
    scene_free(&scene);
}

/// A recording has only the seed, so these may change only with SIMULATION_VERSION.
static void a_seed_gives_the_same_shapes_everywhere_and_another_seed_others(void **state) {
    (void)state;
    Scene scene = load_scene("{'builders': [{'build': 'terrain', 'size': [40, 6, 40], 'seed': 5},"
                             " {'build': 'rocks', 'size': [1, 1, 1], 'seed': 5},"
                             " {'build': 'terrain', 'size': [40, 6, 40]},"
                             " {'build': 'rocks', 'size': [1, 1, 1]}]}");
    assert_int_equal(scene.geometries.count, 4);
    uint64_t sums[2] = {0};
    for (size_t id = 0; id < 2; id++) {
        size_t count;
        const tp_vec3 *points = tp_shape_vertices(shape_of(&scene, id), &count);
        for (size_t i = 0; i < count; i++) {
            uint32_t bits[3];
            memcpy(bits, &points[i], sizeof bits);
            sums[id] += (uint64_t)bits[0] + bits[1] + bits[2];
        }
    }
    assert_int_equal(sums[0], 0x314af7eb13c6);
    assert_int_equal(sums[1], 0x1731580595);
    scene_free(&scene);
}

static void a_builder_that_cannot_make_its_shapes_is_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {BUILDER("'build': 'rocks', 'size': [1, 0, 1]"), "builders[0].size: must"},
        {BUILDER(
             "'build': 'rocks', 'size': [1, 0.011, 1], 'size_variation': 0.9, 'count': [9, 1, 1]"),
         "builders[0]: makes a stone that is too thin"},
        {BUILDER("'build': 'rocks', 'size': [1, 1, 1], 'spacing': [1, 1, 0.5]"),
         "would make the bodies overlap"},
        {BUILDER("'build': 'rocks', 'size': [1, 1, 1], 'body': {" BALL "}"),
         "this one shapes its own bodies"},
        {BUILDER("'build': 'arch', 'span': 8, 'pier': 1"), "builders[0].pier: must be from 2 to"},
        {BUILDER("'build': 'arch', 'span': 8, 'stones': 8, 'spandrels': true"),
         "builders[0].stones: must be odd"},
        {BUILDER("'build': 'arch', 'span': 1, 'stones': 999"), "makes a stone that is too thin"},
        {BUILDER("'build': 'terrain', 'size': [4000, 1, 4000], 'cell': 0.01"),
         "builders[0].cell: brings the scene's terrain to 320000000000 triangles"},
        {BUILDER("'build': 'terrain', 'size': [9, 1, 9], 'body': {'static': false}"),
         "builders[0].body.static: terrain is a mesh, which cannot be pushed"},
        {BUILDER("'build': 'terrain', 'size': [9, -1, 9]"), "builders[0].size[1]: must"},
        {BUILDER("'build': 'terrain', 'size': [9, 1, 9], 'flats': [{'position': [0, 0, 0], "
                 "'radius': -1}]"),
         "builders[0].flats[0].radius: must"},
    };
    assert_refusals(cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_scene_keeps_its_meaning),
        cmocka_unit_test(equal_shapes_share_one_geometry_and_others_do_not),
        cmocka_unit_test(a_bad_shape_is_refused_with_its_place),
        cmocka_unit_test(a_fault_in_a_long_list_has_its_own_line),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(lists_may_be_far_longer_than_an_item),
        cmocka_unit_test(a_saved_world_has_each_shape_once_and_outlasts_its_game),
        cmocka_unit_test(a_builder_and_the_first_view_go_by_where_a_shape_is),
        cmocka_unit_test(rocks_differ_and_fit_their_boxes_at_one_density),
        cmocka_unit_test(an_arcade_with_spandrels_fills_its_outline),
        cmocka_unit_test(terrain_faces_up_and_has_its_size_and_its_flats),
        cmocka_unit_test(a_seed_gives_the_same_shapes_everywhere_and_another_seed_others),
        cmocka_unit_test(a_builder_that_cannot_make_its_shapes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
