// Convex hulls, from clouds of every awkward kind.

#include "server/physics/geometry/hull.h"

#include "tests/server/physics/geometry/hull_check.h"
#include "tests/server/physics/rig.h"

static tp_shape checked_hull(const tp_vec3 *points, size_t count) {
    tp_shape hull;
    assert_null(tp_hull_create(points, count, &hull).field);
    const char *fault = hull_fault(points, count, hull);
    if (fault) fail_msg("of the hull of %zu points, %s", count, fault);
    return hull;
}

static const Hull *inside(tp_shape hull) {
    return shape_hull(&hull.geometry->shape);
}

static Vec3 corner_of_box(int index, Vec3 size) {
    return vec3_mul(
        size, vec3(index & 1 ? 0.5f : -0.5f, index & 2 ? 0.5f : -0.5f, index & 4 ? 0.5f : -0.5f));
}

static tp_vec3 rounded(Vec3 v, float step) {
    if (step == 0) return to_tp(v);
    return (tp_vec3){step * roundf(v.x / step), step * roundf(v.y / step),
                     step * roundf(v.z / step)};
}

static void a_pyramid_has_its_textbook_mass_and_no_turn(Rig *rig) {
    (void)rig;
    const tp_vec3 points[] = {{-1, 0, -1}, {1, 0, -1}, {0, 3, 0}, {-1, 0, 1}, {1, 0, 1}};
    tp_shape hull = checked_hull(points, COUNT_OF(points));
    hull.offset = (tp_vec3){5, 0, 0};
    tp_shape_details details = tp_shape_get_details(hull);
    assert_near(details.volume, 4, 0);
    assert_vec3_near(from_tp(details.centre), vec3(5, 0.75f, 0), 0);
    assert_vec3_near(from_tp(details.low), vec3(4, 0, -1), 0);
    assert_vec3_near(from_tp(details.high), vec3(6, 3, 1), 0);
    const Shape shape = shape_from_def(hull);
    assert_vec3_near(shape.unit_inertia, vec3(0.5375f, 0.4f, 0.5375f), 1e-7);
    assert_vec3_near(vec3(shape.axes.x, shape.axes.y, shape.axes.z), ZERO, 0);
    assert_near(shape.inner_radius, 2.25 / sqrt(10), 1e-7);
    assert_near(shape.outer_radius, 2.25, 0);
    assert_int_equal(inside(hull)->face_count, 5);
    tp_shape_release(hull);
}

static void a_box_with_points_to_spare_has_eight_corners_and_six_faces(Rig *rig) {
    static tp_vec3 points[1000];
    while (rig_next(rig)) {
        size_t count = (size_t)choose(rig, "points", 8, 100, 1000);
        float far = choose(rig, "far", 0, 2000), step = choose(rig, "rounding", 0, 1e-4f);
        int turn = choose_below(rig, "turn", 12);
        Quat orientation = turn ? random_orientation(&rig->random) : quat_identity();
        const Vec3 size = vec3(1, 2, 0.5f);
        for (size_t i = 0; i < count; i++) {
            Vec3 point = corner_of_box((int)(i % 8), size);
            uint32_t inner = i < count - 8 ? random_below(&rig->random, 8) : 0;
            Vec3 share = random_point(&rig->random, 0.9f);
            point = vec3_mul(point, vec3(inner & 1 ? share.x : 1, inner & 2 ? share.y : 1,
                                         inner & 4 ? share.z : 1));
            points[i] = rounded(vec3_add(quat_rotate(orientation, point), vec3(far, far, 0)), step);
        }
        tp_shape hull = checked_hull(points, count);
        assert_int_equal(inside(hull)->vertex_count, 8);
        assert_int_equal(inside(hull)->face_count, 6);
        assert_near(tp_shape_get_details(hull).volume, 1, far + step > 0 ? 2e-3 : 1e-6);
        tp_shape_release(hull);
    }
}

static void a_prism_has_one_face_at_each_end(Rig *rig) {
    while (rig_next(rig)) {
        int sides = (int)choose(rig, "sides", 3, 6, 32, 127);
        float length = choose(rig, "length", 0.01f, 1, 150),
              step = choose(rig, "rounding", 0, 1e-5f);
        Quat turn =
            choose_below(rig, "turned", 2) ? random_orientation(&rig->random) : quat_identity();
        tp_vec3 points[254];
        for (int i = 0; i < 2 * sides; i++) {
            float angle = PI * (float)(i - i % 2) / (float)sides;
            Vec3 point = vec3(2 * cosf(angle), (float)(i % 2) * length, 2 * sinf(angle));
            points[i] = rounded(quat_rotate(turn, point), step);
        }
        tp_shape hull = checked_hull(points, 2 * (size_t)sides);
        assert_int_equal(inside(hull)->vertex_count, 2 * sides);
        assert_int_equal(inside(hull)->face_count, sides + 2);
        tp_shape_release(hull);
    }
}

enum { BALL, SPHERE, LATTICE, CLUSTERS, CONE, LENS, CLOUD_KINDS };

static Vec3 cloud_point(Random *random, int kind, size_t index) {
    Vec3 way = random_direction(random), round = vec3_normalise_or(vec3(way.x, 0, way.z), X_AXIS);
    switch (kind) {
    case BALL: return vec3_scale(way, random_between(random, 0.5f, 1));
    case SPHERE: return way;
    case LATTICE: return vec3_scale(from_tp(rounded(vec3_scale(way, 3), 1)), 0.25f);
    case CLUSTERS:
        return vec3_add_scaled(corner_of_box((int)(index % 8), vec3(1, 1, 1)), way,
                               random_scale(random, 1e-7f, 1e-2f));
    case CONE: return index == 0 ? Y_AXIS : round;
    default: return vec3(way.x, 0.1f * way.y, way.z);
    }
}

static void any_cloud_gives_a_sound_hull(Rig *rig) {
    static tp_vec3 points[600];
    while (rig_next(rig)) {
        int kind = choose_below(rig, "kind", CLOUD_KINDS);
        size_t count = (size_t)choose(rig, "points", 16, 60, 255, 600);
        float size = choose(rig, "size", 0.2f, 3, 1000), step = choose(rig, "rounding", 0, 1e-3f);
        bool is_placed = choose_below(rig, "placed", 2);
        Quat turn = is_placed ? random_orientation(&rig->random) : quat_identity();
        Vec3 centre =
            is_placed ? random_point(&rig->random, random_scale(&rig->random, 1, 2900)) : ZERO;
        for (size_t i = 0; i < count; i++) {
            Vec3 point = quat_rotate(turn, cloud_point(&rig->random, kind, i));
            points[i] = rounded(vec3_add_scaled(centre, point, size), step);
        }
        tp_shape_release(checked_hull(points, count));
    }
}

/// The best n points on a unit sphere leave it 4 pi / (3 sqrt(3) n) outside them, or 0.0095.
static void a_million_points_are_simplified_within_the_stated_error(Rig *rig) {
    tp_vec3 *points = memory_allocate(TP_MAX_HULL_POINTS, sizeof *points);
    for (size_t i = 0; i < TP_MAX_HULL_POINTS; i++)
        points[i] = to_tp(random_direction(&rig->random));
    tp_shape hull;
    assert_null(tp_hull_create(points, TP_MAX_HULL_POINTS, &hull).field);
    assert_int_equal(inside(hull)->vertex_count, TP_MAX_HULL_VERTICES);
    const Shape shape = shape_from_def(hull);
    assert_between(tp_shape_get_details(hull).error, 0.0095, 0.025);
    assert_near(tp_shape_get_details(hull).error, 1 - shape.inner_radius,
                1e-4f + vec3_length(shape.centre));
    tp_shape_release(hull);
    free(points);
}

static void points_that_hold_no_solid_are_refused_by_name(Rig *rig) {
    static const Vec3 sizes[] = {
        {0, 0, 0},   {5, 0, 0},        {1, 1, 0},     {100, 100, 0.009f},
        {1, 1, NAN}, {1, INFINITY, 1}, {1, 1, 20000}, {0.009f, 0.009f, 0.009f}};
    while (rig_next(rig)) {
        Vec3 size = sizes[choose_below(rig, "size", COUNT_OF(sizes))];
        Quat turn =
            choose_below(rig, "turn", 5) ? random_orientation(&rig->random) : quat_identity();
        tp_vec3 points[300];
        size_t count = (size_t)choose(rig, "points", 0, 3, 8, 300);
        for (size_t i = 0; i < count; i++)
            points[i] = to_tp(quat_rotate(turn, corner_of_box((int)(i % 8), size)));
        tp_shape hull = tp_sphere(7);
        assert_string_equal(tp_hull_create(points, count, &hull).field, "points");
        assert_int_equal(hull.kind, TP_SPHERE);
    }
}

static void a_body_that_moves_must_have_a_small_hull_near_its_origin(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 199, 201), far = choose(rig, "far", 199, 201);
        tp_vec3 points[8];
        for (int i = 0; i < 8; i++)
            points[i] = to_tp(vec3_add(corner_of_box(i, vec3(size, 1, 1)), vec3(0, far, 0)));
        tp_body_def def = tp_body_def_default();
        def.shape = checked_hull(points, 8);
        const char *field = tp_body_def_check(&def).field;
        assert_string_equal(field ? field : "", size < 200 && far < 200 ? "" : "points");
        def.is_static = true;
        assert_null(tp_body_def_check(&def).field);
        def.position.y = TP_WORLD_EXTENT - 100;
        assert_string_equal(tp_body_def_check(&def).field, "position");
        def.shape.kind = TP_MESH;
        assert_string_equal(tp_body_def_check(&def).field, "shape");
        tp_shape_release(def.shape);
        def.shape.geometry = NULL;
        assert_string_equal(tp_body_def_check(&def).field, "shape");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_pyramid_has_its_textbook_mass_and_no_turn),
        rig_test(a_box_with_points_to_spare_has_eight_corners_and_six_faces),
        rig_test(a_prism_has_one_face_at_each_end),
        rig_test(any_cloud_gives_a_sound_hull),
        rig_test(a_million_points_are_simplified_within_the_stated_error),
        rig_test(points_that_hold_no_solid_are_refused_by_name),
        rig_test(a_body_that_moves_must_have_a_small_hull_near_its_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
