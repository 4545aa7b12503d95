// What is made of hulls and meshes before OpenGL has them.
#include "client/render/appearance.h"
#include "client/render/surfaces/batches.h"
#include "tests/common/geometry/samples.h"
#include "tests/support/test.h"

static ShapeTable table;
static Picture picture;
static Batches batches;

static int forget(void **state) {
    (void)state;
    shape_table_free(&table);
    picture_free(&picture);
    batches_free(&batches);
    return 0;
}

static const Texel *follow(void) {
    picture.surfaces = surfaces_follow(picture.surfaces, &table);
    return picture.surfaces->texels.items;
}

static Vec3 normal_of(Texel texel) {
    Vec3 steps = {(float)(texel.normal & 1023), (float)(texel.normal >> 10 & 1023),
                  (float)(texel.normal >> 20)};
    return vec3_add_scaled(vec3(-1, -1, -1), steps, 1 / 511.0f);
}

static float bowl(float x, float z) {
    return 0.02f * (x * x + z * z);
}

static float roof(float x, float z) {
    (void)z;
    return -0.5f * fabsf(x);
}

/// The camera is 10 m up and looks along -Z.
static void cut(const ViewBody *bodies, size_t count) {
    picture.width = picture.height = 100;
    picture.camera = (Pose){{0, 10, 0}, quat_identity()};
    picture_add_bodies(&picture, &(View){.bodies = bodies, .body_count = count, .shapes = &table});
    const Quality *quality = quality_find("high");
    FrameUniforms frame = frame_uniforms(&picture, quality);
    batches_add(&batches, SURFACE_MESH, &picture.meshes, &picture, &frame, quality);
}

static size_t triangles_in(Pass pass) {
    size_t count = 0;
    for (int size = 0; size < BATCH_SIZE_COUNT; size++) {
        BatchRange range = batches.ranges[pass][SURFACE_MESH][DRAWN_PLAIN][size];
        for (uint32_t i = 0; i < range.count; i++)
            count += batches.all.items[range.first + i].corner_count / 3;
    }
    return count;
}

static void terrain_is_smooth_also_where_its_pieces_meet(void **state) {
    (void)state;
    const SampleTerrain terrain = {bowl, 4, 3, 1};
    sample_terrain_begin(&table, terrain);
    for (int i = 0; i < 16; i++) {
        sample_terrain_add_piece(&table, 0, terrain);
        follow();
    }
    const Texel *texels = follow();
    for (size_t i = 0; i < 3 * table.triangle_count; i++) {
        Vec3 at = texels[i].position, slope = {-0.04f * at.x, 1, -0.04f * at.z};
        if (fabsf(at.x) < 6 && fabsf(at.z) < 6)
            assert_vec3_near(normal_of(texels[i]), vec3_normalise_or(slope, slope), 0.004);
    }
}

static void a_roofs_ridge_is_sharp(void **state) {
    (void)state;
    sample_terrain(&table, (SampleTerrain){roof, 2, 1, 3});
    const Texel *texels = follow();
    for (size_t i = 0; i < 3 * table.triangle_count; i++)
        assert_near(normal_of(texels[i]).y, 2 / sqrt(5), 0.003);
}

static void each_corner_of_a_box_shaped_hull_knows_the_four_edges_of_its_face(void **state) {
    (void)state;
    sample_prism(&table, 4, 1, 5);
    const Texel *texels = follow();
    for (int i = 0; i < 36; i++) {
        float sum = 0, product = 1;
        for (int k = 0; k < WORN_EDGES; k++) {
            sum += texels[36 + i].to_edges[k];
            product *= 1 + texels[36 + i].to_edges[k];
        }
        float height = fabsf(normal_of(texels[i]).y) > 0.9f ? 2 : 5;  // and 2 wide
        assert_near(sum, 2 + height, 1e-3);
        assert_near(product, 3 * (1 + height), 1e-2);
    }
}

static void surfaces_outlast_their_world_for_a_picture_that_holds_them(void **state) {
    (void)state;
    sample_prism(&table, 4, 1, 6);
    follow();
    Surfaces *kept = surfaces_retain(picture.surfaces);
    sample_prism(&table, 4, 1, 8);
    follow();
    assert_ptr_equal(picture.surfaces, kept);
    shape_table_free(&table);
    sample_prism(&table, 4, 1, 2);
    assert_near(fabsf(follow()->position.y), 1, 0);
    assert_near(fabsf(kept->texels.items[0].position.y), 3, 0);
    surfaces_release(kept);
}

static void only_the_pieces_that_a_pass_can_see_of_a_million_triangles_are_drawn(void **state) {
    (void)state;
    ViewBody body = {0,
                     {.orientation = quat_identity()},
                     sample_terrain(&table, (SampleTerrain){NULL, 45, 16, 1})};
    cut(&body, 1);
    // Two triangles to a square metre. The eye sees a wedge of 60 degrees, out to 360 m. The finest
    // shadow map is 24 m across the light, which is 0.6 of upright.
    double wedge = 2 * 360 * 360 * tan(M_PI / 6), finest = 2 * 24 * 24 / 0.6;
    assert_between(triangles_in(PASS_EYE), 0.99 * wedge, 1.2 * wedge);
    assert_between(triangles_in(PASS_CASCADE), finest, 5 * finest);
    assert_int_equal(triangles_in(PASS_FLAT_SHADOW), 0);
}

static void bodies_that_share_a_large_shape_stop_at_the_limits(void **state) {
    (void)state;
    enum { COUNT = 2000, PARTS = 1000 };
    static ViewBody bodies[2 * COUNT];
    static ShapePart parts[PARTS];
    for (int i = 0; i < PARTS; i++)
        parts[i] = (ShapePart){{.orientation = quat_identity()}, {SHAPE_BOX, .size = {1, 1, 1}}};
    const ShapeDesc descs[] = {sample_terrain(&table, (SampleTerrain){NULL, 4, 16, 0.1f}),
                               sample_compound(&table, parts, PARTS)};
    for (uint32_t i = 0; i < 2 * COUNT; i++)
        bodies[i] = (ViewBody){i, {{0, 10, -20}, quat_identity()}, descs[i % 2]};
    cut(bodies, (size_t)2 * COUNT);
    assert_between(triangles_in(PASS_EYE), MAX_PASS_TRIANGLES - MAX_PIECE_TRIANGLES,
                   MAX_PASS_TRIANGLES);
    assert_between(picture.boxes.count, MAX_DRAWN_PARTS - PARTS, MAX_DRAWN_PARTS);
}

static void a_body_whose_shape_has_not_come_is_not_drawn(void **state) {
    (void)state;
    sample_prism(&table, 4, 1, 1);
    const ViewBody bodies[] = {{0, .desc = {SHAPE_HULL, .data_id = 7}},
                               {1, .desc = {SHAPE_MESH, .data_id = 0}}};
    cut(bodies, 2);
    assert_int_equal(picture.hulls.count + picture.meshes.count + picture.boxes.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(terrain_is_smooth_also_where_its_pieces_meet, forget),
        cmocka_unit_test_teardown(a_roofs_ridge_is_sharp, forget),
        cmocka_unit_test_teardown(each_corner_of_a_box_shaped_hull_knows_the_four_edges_of_its_face,
                                  forget),
        cmocka_unit_test_teardown(surfaces_outlast_their_world_for_a_picture_that_holds_them,
                                  forget),
        cmocka_unit_test_teardown(
            only_the_pieces_that_a_pass_can_see_of_a_million_triangles_are_drawn, forget),
        cmocka_unit_test_teardown(bodies_that_share_a_large_shape_stop_at_the_limits, forget),
        cmocka_unit_test_teardown(a_body_whose_shape_has_not_come_is_not_drawn, forget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
