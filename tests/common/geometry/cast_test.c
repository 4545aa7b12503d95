#include "common/base/memory.h"
#include "common/geometry/outline.h"
#include "common/geometry/shape_cast.h"
#include "common/geometry/triangle.h"
#include "common/math/random.h"
#include "tests/common/geometry/samples.h"
#include "tests/support/test.h"

static const Pose HOME = {{0, 0, 0}, {0, 0, 0, 1}};

static ShapeTable table;
static ShapeTrees trees;
static uint32_t work;  // of the last cast

static int forget_shapes(void **state) {
    (void)state;
    shape_table_free(&table);
    shape_trees_free(&trees);
    return 0;
}

/// Its fraction is 1 for a miss.
static CastHit cast_at(Cast cast, Pose pose, ShapeDesc desc) {
    Caster caster = {&table, &trees, 0};
    CastHit hit = {.fraction = 1};
    bool is_hit = cast_at_shape(&caster, &cast, pose, &desc, &hit);
    assert_int_equal(is_hit, hit.fraction < 1);
    work = caster.work;
    return hit;
}

static Cast drop_at(float x, float z, float radius) {
    return (Cast){{x, 50, z}, {0, -100, 0}, radius, false};
}

static Pose random_pose(Random *random) {
    Vec3 position = random_direction(random), axis = random_direction(random);
    return (Pose){position, quat_from_axis_angle(axis, random_between(random, 0, 6))};
}

static float hills(float x, float z) {
    return 3 * sinf(0.3f * x) * cosf(0.2f * z);
}

static void a_cylinder_has_flat_ends_a_round_side_and_a_sharp_rim(void **state) {
    (void)state;
    const ShapeDesc drum = {SHAPE_CYLINDER, .radius = 1, .length = 4};
    assert_vec3_near(cast_at(drop_at(0.6f, 0.7f, 0.5f), HOME, drum).point, vec3(0.6f, 2, 0.7f),
                     1e-4);
    assert_true(cast_at(drop_at(0.8f, 0.8f, 0.1f), HOME, drum).fraction == 1);

    CastHit rim = cast_at(drop_at(1.3f, 0, 0.5f), HOME, drum);
    assert_vec3_near(rim.point, vec3(1, 2, 0), 1e-4);
    assert_vec3_near(rim.normal, vec3(0.6f, 0.8f, 0), 2e-3);

    CastHit side = cast_at((Cast){{0.9f, 1.9f, 9}, {0, 0, -20}, 0.5f, false}, HOME, drum);
    assert_vec3_near(side.point, vec3(0.6f, 1.9f, 0.8f), 2e-3);
}

static void a_hull_of_a_boxs_corners_is_met_where_the_box_is(void **state) {
    (void)state;
    ShapeDesc hull = sample_prism(&table, 4, 1, 3), box = {SHAPE_BOX, .size = {2, 3, 2}};
    Random random = {1};
    int hits = 0;
    for (int i = 0; i < 2000; i++) {
        Pose pose = random_pose(&random);
        Vec3 from = vec3_scale(random_direction(&random), 9);
        Vec3 to = vec3_add_scaled(vec3_negate(from), random_direction(&random), 5);
        Cast cast = {from, vec3_sub(to, from), random_between(&random, 0.01f, 0.6f), false};
        CastHit expected = cast_at(cast, pose, box), hit = cast_at(cast, pose, hull);
        if (expected.fraction == 1) cast.radius -= 2 * CAST_TOUCH;
        if (expected.fraction == 1) assert_true(cast_at(cast, pose, hull).fraction == 1);
        // Where it grazes, a millimetre's gap is a long way.
        if (vec3_dot(expected.normal, cast.way) > -0.2f * vec3_length(cast.way)) continue;
        assert_vec3_near(hit.point, expected.point, 0.01);
        assert_near(hit.fraction, expected.fraction, 5e-4);
        hits++;
    }
    assert_at_least(hits, 500);
}

static void a_cast_that_starts_in_a_hull_stops_at_once_or_sees_out(void **state) {
    (void)state;
    ShapeDesc hull = sample_prism(&table, 3, 1, 2);
    Cast cast = {{0.1f, 0.2f, 0.3f}, {9, 0, 0}, 0.01f, false};
    assert_true(cast_at(cast, HOME, hull).fraction == 0);
    cast.sees_out = true;
    assert_true(cast_at(cast, HOME, hull).fraction == 1);
    // Within its bounds, but beside it.
    assert_true(cast_at((Cast){{1.5f, 0, -1.5f}, {9, 0, 0}, 0.01f, false}, HOME, hull).fraction
                == 1);
}

static void a_compound_is_met_at_its_parts_and_not_between_them(void **state) {
    (void)state;
    enum { SIDE = 100 };
    static ShapePart parts[SIDE * SIDE];
    const ShapeDesc kinds[] = {{SHAPE_BOX, .size = {1, 1, 1}},
                               {SHAPE_SPHERE, .radius = 0.5f},
                               {SHAPE_CYLINDER, .radius = 0.5f, .length = 1},
                               sample_prism(&table, 4, 0.5f, 1)};
    Quat lying = quat_from_axis_angle(vec3(1, 0, 0), PI / 2);
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++)
            parts[z * SIDE + x] =
                (ShapePart){{{2 * (float)x, (float)(z % 7), 2 * (float)z}, lying}, kinds[x % 4]};
    ShapeDesc compound = sample_compound(&table, parts, SIDE * SIDE);
    Pose pose = {{0, 1, 0}, quat_from_axis_angle(vec3(0, 1, 0), PI)};
    for (int i = 0; i < SIDE * SIDE; i += 37) {
        Vec3 at = parts[i].pose.position;
        CastHit hit = cast_at(drop_at(-at.x, -at.z, 0.2f), pose, compound);
        assert_vec3_near(hit.point, vec3(-at.x, at.y + 1.5f, -at.z), 1e-3);
        assert_at_most(work, 100);
        assert_true(cast_at(drop_at(1 - at.x, -at.z, 0.2f), pose, compound).fraction == 1);
    }
}

// Möller and Trumbore's test, of every triangle.
static float first_crossing(const ShapeData *mesh, Cast ray) {
    float first = 1;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        Triangle triangle = shape_triangle(mesh, i);
        const Vec3 *corners = triangle.corners;
        Vec3 a = vec3_sub(corners[1], corners[0]), b = vec3_sub(corners[2], corners[0]);
        Vec3 offset = vec3_sub(ray.from, corners[0]), p = vec3_cross(ray.way, b),
             q = vec3_cross(offset, a);
        float scale = 1 / vec3_dot(a, p), t = vec3_dot(b, q) * scale;
        float u = vec3_dot(offset, p) * scale, v = vec3_dot(ray.way, q) * scale;
        if (u >= -1e-5f && v >= -1e-5f && u + v <= 1.00001f && t > 0 && t < first) first = t;
    }
    return first;
}

static void rays_meet_a_mesh_from_both_sides_where_a_plain_search_does(void **state) {
    (void)state;
    ShapeDesc mesh = sample_terrain(&table, (SampleTerrain){hills, 5, 7, 1});
    Random random = {2};
    int hits[2] = {0};
    for (int i = 0; i < 2000; i++) {
        Vec3 from = vec3_scale(random_direction(&random), 20);
        Vec3 to = vec3_add_scaled(vec3_negate(from), random_direction(&random), 20);
        Cast ray = {from, vec3_sub(to, from), CAST_TOUCH, false};
        float expected = first_crossing(&table.shapes.items[0], ray);
        CastHit hit = cast_at(ray, HOME, mesh);
        assert_at_most(hit.fraction, expected + 1e-5f);
        bool is_on_border = float_max(fabsf(hit.point.x), fabsf(hit.point.z)) > 17.49f;
        if (is_on_border || vec3_dot(hit.normal, ray.way) > -0.3f * vec3_length(ray.way)) continue;
        assert_near(hit.fraction, expected, 1e-3);
        assert_int_equal(hit.is_from_behind, hit.normal.y < 0);
        hits[hit.is_from_behind]++;
    }
    assert_at_least(hits[0], 300);
    assert_at_least(hits[1], 300);
}

static void a_cast_tries_few_of_a_million_triangles(void **state) {
    (void)state;
    ShapeDesc mesh = sample_terrain(&table, (SampleTerrain){hills, 45, 16, 0.5f});
    assert_at_least(table.triangle_count, 1e6);
    CastHit hit = cast_at((Cast){{-170, 9, -160}, {340, -12, 320}, 0.4f, false}, HOME, mesh);
    assert_near(hit.point.y, hills(hit.point.x, hit.point.z), 0.02);
    assert_at_most(work, 2000);
}

static void casts_follow_a_mesh_that_grows_or_is_replaced(void **state) {
    (void)state;
    SampleTerrain terrain = {NULL, 2, 4, 1};
    ShapeDesc mesh = sample_terrain_begin(&table, terrain);
    for (int i = 0; i < 4; i++) {
        assert_true(cast_at(drop_at(3, 3, 0.1f), HOME, mesh).fraction == 1);
        sample_terrain_add_piece(&table, 0, terrain);
    }
    assert_vec3_near(cast_at(drop_at(3, 3, 0.1f), HOME, mesh).point, vec3(3, 0, 3), 1e-4);
    shape_table_truncate(&table, 0);
    mesh = sample_terrain(&table, (SampleTerrain){hills, 2, 9, 1});
    assert_near(cast_at(drop_at(7, 7, CAST_TOUCH), HOME, mesh).point.y, hills(7, 7), 0.01);
}

static void a_heap_of_triangles_with_no_area_costs_no_more_than_the_limit(void **state) {
    (void)state;
    static ShapeTriangle triangles[MAX_PIECE_TRIANGLES];
    for (size_t i = 0; i < COUNT_OF(triangles); i++) triangles[i] = (ShapeTriangle){{0, 1, 1}};
    shape_table_begin(&table, 0, SHAPE_MESH, vec3(0, 0, 0), 400);
    for (int i = 0; i < 400; i++)
        shape_table_add_surface(&table, 0, (Vec3[]){{-1, -1, 0}, {1, 1, 0}}, 2, triangles,
                                MAX_PIECE_TRIANGLES);
    CastHit hit = cast_at(drop_at(0, 0, 0.1f), HOME, (ShapeDesc){SHAPE_MESH, .data_id = 0});
    assert_vec3_near(hit.point, vec3(0.0707f, 0.0707f, 0), 2e-3);
    assert_int_equal(work, MAX_CASTER_WORK);
}

static void an_outline_has_the_sharp_edges_and_the_silhouette(void **state) {
    (void)state;
    sample_prism(&table, 4, 1, 1);
    sample_prism(&table, 20, 1, 1);
    const size_t expected[] = {12, 2 * 20 + 2};
    for (int id = 0; id < 2; id++) {
        Edges edges = {0};
        hull_outline(&table.shapes.items[id], vec3(5, 3, 7), &edges);
        assert_int_equal(edges.count, expected[id]);
        array_free(&edges);
    }
}

#define TEST(name) cmocka_unit_test_teardown(name, forget_shapes)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_cylinder_has_flat_ends_a_round_side_and_a_sharp_rim),
        TEST(a_hull_of_a_boxs_corners_is_met_where_the_box_is),
        TEST(a_cast_that_starts_in_a_hull_stops_at_once_or_sees_out),
        TEST(a_compound_is_met_at_its_parts_and_not_between_them),
        TEST(rays_meet_a_mesh_from_both_sides_where_a_plain_search_does),
        TEST(a_cast_tries_few_of_a_million_triangles),
        TEST(casts_follow_a_mesh_that_grows_or_is_replaced),
        TEST(a_heap_of_triangles_with_no_area_costs_no_more_than_the_limit),
        TEST(an_outline_has_the_sharp_edges_and_the_silhouette),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
