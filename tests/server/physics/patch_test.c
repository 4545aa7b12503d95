// The points of contact that each pair of shapes is given.

#include "tests/server/physics/pair.h"

static void no_direction_beats_the_reference_separation(Rig *rig) {
    while (rig_next(rig)) {
        Couple couple = random_couple(&rig->random, choose_below(rig, "pair", KINDS_OF_PAIR));
        choose_below(rig, "pose", 100);
        Separation best = separation(couple.a, couple.b);
        for (int j = 0; j < 200; j++) {
            Vec3 nudge = random_direction(&rig->random);
            Vec3 other = vec3_add_scaled(best.normal, nudge, random_scale(&rig->random, 1e-3f, 30));
            assert_at_most(gap_along(couple.a, couple.b, other), best.distance + 1e-9);
        }
    }
}

/// Calls `check` on pairs that overlap as slightly as bodies in a world do.
static void for_touching_couples(Rig *rig, void (*check)(Couple, Collision, double tolerance)) {
    while (rig_next(rig)) {
        Couple couple = random_couple(&rig->random, choose_below(rig, "pair", KINDS_OF_PAIR));
        choose_below(rig, "pose", 1500);
        float thickness = float_min(inner_radius(couple.a.shape), inner_radius(couple.b.shape));
        couple =
            couple_at_distance(couple, -1e-3f - random_between(&rig->random, 0, 0.1f) * thickness);
        float size =
            outer_radius(couple.b.shape) + (couple.on_ground ? 0 : outer_radius(couple.a.shape));
        check(couple, collide(couple, 0.25f * thickness), 1e-3 * (double)size);
    }
}

static void check_on_surfaces(Couple couple, Collision found, double tolerance) {
    for (int i = 0; i < found.count; i++) {
        if (couple.b.shape.kind == TP_BOX) {
            Vec3 on_a = vec3_add_scaled(found.point[i], found.normal, -found.gap[i]);
            assert_near(distance_to_point(couple.b, found.point[i]), 0, tolerance);
            assert_near(distance_to_point(couple.a, on_a), 0, tolerance);
            continue;
        }
        // A round shape is a row of balls, and each point is on one of those.
        float radius = couple.b.shape.radius;
        Vec3 centre = vec3_add_scaled(found.point[i], found.normal, radius);
        assert_near(distance_to_point(couple.b, centre), -radius, tolerance);
        assert_near(distance_to_point(couple.a, centre), radius + found.gap[i], tolerance);
    }
}

static void each_point_is_on_one_surface_and_its_gap_from_the_other(Rig *rig) {
    for_touching_couples(rig, check_on_surfaces);
}

static void check_deepest(Couple couple, Collision found, double tolerance) {
    // An overlap of under a millimetre may be a graze, which rightly gets no points.
    double distance = separation(couple.a, couple.b).distance;
    if (found.count == 0 && distance > -1e-3) return;
    float deepest = INFINITY;
    for (int i = 0; i < found.count; i++) deepest = float_min(deepest, found.gap[i]);
    assert_near(deepest, distance, tolerance);
}

static void the_deepest_point_is_among_them(Rig *rig) {
    for_touching_couples(rig, check_deepest);
}

/// Turns the couple as a whole, and checks that its points are those given, in any order.
static void check_points(Rig *rig, Couple couple, const Vec3 *points, int count) {
    for (int trial = 0; trial < 50; trial++) {
        Quat turn = trial ? random_orientation(&rig->random) : quat_identity();
        if (couple.on_ground) turn = quat_from_axis_angle(Y_AXIS, (float)trial);
        Couple turned = couple;
        turned.a.turn = quat_mul(turn, solid_turn(couple.a));
        turned.b.turn = quat_mul(turn, solid_turn(couple.b));
        turned.b.at = quat_rotate(turn, couple.b.at);
        Collision found = collide(turned, 0.01f);
        assert_int_equal(found.count, count);
        for (int i = 0; i < count; i++) {
            float nearest = INFINITY;
            for (int j = 0; j < count; j++)
                nearest =
                    float_min(nearest, vec3_distance(found.point[j], quat_rotate(turn, points[i])));
            assert_at_most(nearest, 1e-3);
            assert_near(found.gap[i], 0, 1e-5);
        }
    }
}

static void a_lying_capsule_touches_at_both_ends_of_the_stretch_that_is_held(Rig *rig) {
    Solid log = {.shape = tp_capsule(0.25f, 2), {0.5f, 0.25f, 0}, lying()};
    check_points(rig, (Couple){.b = log, .on_ground = true}, (Vec3[]){{-0.5f, 0, 0}, {1.5f, 0, 0}},
                 2);
    log.at.y = 0.75f;
    const Vec3 whole[] = {{-0.5f, 0.5f, 0}, {1.5f, 0.5f, 0}}, part[] = {whole[0], {1, 0.5f, 0}},
               middle[] = {{-0.2f, 0.5f, 0}, {0.2f, 0.5f, 0}};
    check_points(rig, (Couple){.a = {.shape = tp_box(4, 1, 4)}, log}, whole, 2);
    check_points(rig, (Couple){.a = {.shape = tp_box(2, 1, 4)}, log}, part, 2);
    check_points(rig, (Couple){.a = {.shape = tp_box(0.4f, 1, 4)}, log}, middle, 2);
    check_points(rig, (Couple){.a = {.shape = tp_capsule(0.5f, 4), .turn = lying()}, log}, whole,
                 2);
    check_points(rig, (Couple){.a = {.shape = tp_capsule(0.5f, 2), .turn = lying()}, log}, part, 2);
}

static void crossed_capsules_and_an_upright_one_touch_at_one_point(Rig *rig) {
    const Solid log = {.shape = tp_capsule(0.5f, 2), .turn = lying()};
    const Solid upright = {.shape = tp_capsule(0.25f, 2), {0.3f, 1.75f, 0}};
    const Solid across = {
        .shape = upright.shape, {0.3f, 0.75f, 0.4f}, quat_from_axis_angle(X_AXIS, PI / 2)};
    const Vec3 point = {0.3f, 0.5f, 0};
    check_points(rig, (Couple){.a = log, across}, &point, 1);
    check_points(rig, (Couple){.a = log, upright}, &point, 1);
    check_points(rig, (Couple){.a = {.shape = tp_box(1, 1, 1)}, upright}, &point, 1);
}

static void two_faces_touch_at_the_corners_of_their_overlap(Rig *rig) {
    const Solid cube = {.shape = tp_box(1, 1, 1)};
    for (int i = 0; i < 4; i++) {
        float x = 0.3f * (float)i, z = 0.1f * (float)i;
        const Vec3 corners[] = {{x - 0.5f, 0.5f, z - 0.5f},
                                {x - 0.5f, 0.5f, 0.5f},
                                {0.5f, 0.5f, z - 0.5f},
                                {0.5f, 0.5f, 0.5f}};
        check_points(rig, (Couple){.a = cube, {.shape = cube.shape, {x, 1, z}}}, corners, 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(no_direction_beats_the_reference_separation),
        rig_test(each_point_is_on_one_surface_and_its_gap_from_the_other),
        rig_test(the_deepest_point_is_among_them),
        rig_test(a_lying_capsule_touches_at_both_ends_of_the_stretch_that_is_held),
        rig_test(crossed_capsules_and_an_upright_one_touch_at_one_point),
        rig_test(two_faces_touch_at_the_corners_of_their_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
