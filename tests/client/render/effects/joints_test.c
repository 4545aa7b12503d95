// The camera is 5 m up and looks along -Z, at a joint from the world at (-2, 5, -8) to the middle
// of a ball at (2, 5, -8).
#include "client/render/effects/joints.h"

#include "tests/common/geometry/samples.h"
#include "tests/support/test.h"

static const ViewBody BALL = {0, {{2, 5, -8}, {0, 0, 0, 1}}, {SHAPE_SPHERE, .radius = 0.5f}};

/// Of all the struts of a picture.
typedef struct {
    size_t count;
    float length;
    Vec3 low, high;
} Extent;

static ViewJoint joint_of(JointKind kind, float length) {
    JointAnchor world = {JOINT_WORLD, {-2, 5, -8}, true};
    if (!joint_has_length(kind)) world.anchor.x = 2;
    return (ViewJoint){.desc = {kind, {world}, {0, 0, 1}, quat_identity(), length}};
}

static Extent draw_in(const ViewJoint *joints, size_t count, Vec3 gravity, ViewTerrain *terrain) {
    Picture picture = {
        1280, 720, {{0, 5, 0}, quat_identity()}, .has_ground = true, .gravity = gravity};
    Particles particles = particles_begin(&picture, terrain);
    joints_draw(&(View){.bodies = &BALL, .body_count = 1, .joints = joints, .joint_count = count},
                &particles);
    Extent extent = {picture.struts.count, 0, {99, 99, 99}, {-99, -99, -99}};
    for (size_t i = 0; i < picture.struts.count; i++) {
        const Instance *strut = &picture.struts.items[i];
        Vec3 half = vec3_abs(quat_rotate(strut->pose.orientation, strut->half_extents));
        extent.length += 2 * vec3_length(half);
        extent.low = vec3_min(extent.low, vec3_sub(strut->pose.position, half));
        extent.high = vec3_max(extent.high, vec3_add(strut->pose.position, half));
    }
    picture_free(&picture);
    return extent;
}

static Extent draw(const ViewJoint *joints, size_t count) {
    return draw_in(joints, count, vec3(0, -9.8f, 0), &(ViewTerrain){0});
}

static Extent draw_one(ViewJoint joint) {
    return draw(&joint, 1);
}

static void a_rod_and_a_taut_rope_run_straight_between_their_anchors(void **state) {
    (void)state;
    for (JointKind kind = JOINT_ROD; kind <= JOINT_ROPE; kind++) {
        Extent extent = draw_one(joint_of(kind, 4.005f));
        assert_int_equal(extent.count, 1);
        assert_vec3_near(extent.low, vec3(-2, 5, -8), 1e-4);
        assert_vec3_near(extent.high, vec3(2, 5, -8), 1e-4);
    }
}

static void a_slack_rope_hangs_as_a_catenary_and_lies_on_the_ground(void **state) {
    (void)state;
    // With a parameter of 2 m it is 4 sinh 1 long, and sags by 2 (cosh 1 - 1).
    Extent extent = draw_one(joint_of(JOINT_ROPE, 4.701f));
    assert_near(extent.length, 4.701, 0.02);
    assert_near(extent.low.y, 5 - 1.086, 0.03);
    assert_between(draw_one(joint_of(JOINT_ROPE, 40)).low.y, 0, 0.1);
}

static void a_spring_is_a_coil_about_its_line(void **state) {
    (void)state;
    Extent extent = draw_one(joint_of(JOINT_SPRING, 3));
    assert_at_least(extent.length, 2 * 4);
    assert_near(extent.high.x - extent.low.x, 4, 1e-3);
    assert_between(extent.high.y - 5, 0.05, 0.3);
    assert_near(extent.high.z + 8, extent.high.y - 5, 0.02);
}

static void a_hinges_pin_lies_along_its_axis_and_stands_out_of_the_body(void **state) {
    (void)state;
    Extent extent = draw_one(joint_of(JOINT_HINGE, 0));
    assert_near(extent.high.z - extent.low.z, extent.length, 1e-4);
    assert_between(extent.length, 1.05, 1.3);
}

static void the_ends_of_a_broken_rope_draw_back(void **state) {
    (void)state;
    ViewJoint joint = joint_of(JOINT_ROPE, 4);
    joint.is_broken = true;
    assert_near(draw_one(joint).length, 4, 0.01);
    joint.broken_for = (BREAK_SHOWN_TICKS - 1) * TICK_SECONDS;
    assert_at_most(draw_one(joint).length, 0.5);
}

static void thousands_of_springs_are_all_drawn_within_the_limit(void **state) {
    (void)state;
    enum { COUNT = 5000 };
    static ViewJoint joints[COUNT];
    for (size_t i = 0; i < COUNT; i++) joints[i] = joint_of(JOINT_SPRING, 3);
    for (size_t count = 50; count <= COUNT; count *= 10)
        assert_between(draw(joints, count).count, count, MAX_CURVE_STRUTS + 2 * count);
}

static void a_slack_rope_sags_along_gravity(void **state) {
    (void)state;
    ViewJoint rope = joint_of(JOINT_ROPE, 4.701f);
    Extent extent = draw_in(&rope, 1, vec3(0, 3, -4), &(ViewTerrain){0});
    assert_vec3_near(extent.low, vec3(-2, 5, -8 - 0.8f * 1.086f), 0.03);
    assert_vec3_near(extent.high, vec3(2, 5 + 0.6f * 1.086f, -8), 0.03);
    assert_near(draw_in(&rope, 1, vec3(0, 0, 0), &(ViewTerrain){0}).length, 4.701, 0.02);
}

static void a_slack_rope_lies_on_terrain(void **state) {
    (void)state;
    ShapeTable table = {0};
    ShapeTrees trees = {0};
    ViewBody hill = {
        1, {{0, 3, 0}, quat_identity()}, sample_terrain(&table, (SampleTerrain){NULL, 2, 2, 9})};
    ViewTerrain terrain =
        terrain_of(&(View){.bodies = &hill, .body_count = 1, .shapes = &table, .trees = &trees});
    ViewJoint rope = joint_of(JOINT_ROPE, 40);
    assert_between(draw_in(&rope, 1, vec3(0, -9.8f, 0), &terrain).low.y, 3, 3.1);
    terrain_free(&terrain);
    shape_trees_free(&trees);
    shape_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rod_and_a_taut_rope_run_straight_between_their_anchors),
        cmocka_unit_test(a_slack_rope_hangs_as_a_catenary_and_lies_on_the_ground),
        cmocka_unit_test(a_spring_is_a_coil_about_its_line),
        cmocka_unit_test(a_hinges_pin_lies_along_its_axis_and_stands_out_of_the_body),
        cmocka_unit_test(the_ends_of_a_broken_rope_draw_back),
        cmocka_unit_test(thousands_of_springs_are_all_drawn_within_the_limit),
        cmocka_unit_test(a_slack_rope_sags_along_gravity),
        cmocka_unit_test(a_slack_rope_lies_on_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
