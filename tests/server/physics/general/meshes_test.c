// A mesh is one smooth, closed-off surface, however its triangles are cut and joined.

#include "tests/server/physics/general/models.h"

static int choose_solid(Rig *rig) {
    return choose_below(rig, "solid", SOLID_KINDS);
}

static void keeps_velocity(Rig *rig, tp_body body, Vec3 velocity, int steps, float share) {
    for (int i = 0; i < steps; i++) {
        rig_step(rig, 1);
        assert_vec3_near(velocity_of(rig, body), velocity, share * vec3_length(velocity) + 0.005f);
    }
}

static void nothing_catches_on_an_inner_edge(Rig *rig) {
    while (rig_next(rig)) {
        MeshStyle style = (MeshStyle)choose_below(rig, "style", MESH_STYLES);
        tp_shape shape = solid_of_kind(choose_solid(rig), choose(rig, "size", 0.2f, 1.5f));
        float speed = choose(rig, "speed", 0.3f, 5, 30), bearing = choose(rig, "bearing", 0, 0.6f);
        Vec3 velocity = vec3(speed * cosf(bearing), 0, speed * sinf(bearing));
        rig_begin(rig, groundless());
        rig_add(rig, terrain(16, 24, style, level), ZERO, .fixed = true);
        tp_body body = rig_add(rig, shape, {-6.05f, tp_shape_get_details(shape).high.y, -2},
                               .velocity = velocity);
        keeps_velocity(rig, body, velocity, (int)float_min(10 / speed * SECOND, 100), 0.002f);
    }
}

static void nothing_catches_where_two_meshes_meet(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = solid_of_kind(choose_solid(rig), 0.5f);
        Vec3 velocity = vec3(choose(rig, "speed", 0.3f, 2, 10), 0, 0);
        rig_begin(rig, groundless());
        for (int i = 0; i < 2; i++)
            rig_add(rig, terrain(20, 7, REGULAR, level), {i ? 10 : -10, 0, 0}, .fixed = true);
        tp_body body =
            rig_add(rig, shape, {-0.3f - 0.1f * velocity.x, 0.2525f, 0}, .velocity = velocity);
        rig_step(rig, 4);
        keeps_velocity(rig, body, velocity, 50, 0.005f);
    }
}

static float shallow_valley(float x, float z) {
    return 0.02f * fabsf(x) + 0 * z;
}

static float shallow_ridge(float x, float z) {
    return -shallow_valley(x, z);
}

/// Over a fold of 0.04 rad, a block's centre drops by at most that times its half length as it
/// tips. Each of its two edges can take 0.04^2 of its kinetic energy, too.
static void a_slider_keeps_its_speed_over_a_shallow_fold(Rig *rig) {
    while (rig_next(rig)) {
        Height *height = choose_below(rig, "ridge", 2) ? shallow_ridge : shallow_valley;
        tp_shape shape = solid_of_kind(choose_solid(rig), 0.5f);
        float speed = choose(rig, "speed", 1, 6), slope = height(1, 0);
        rig_begin(rig, groundless());
        rig_add(rig, terrain(16, 16, T_JUNCTIONS, height), ZERO, .fixed = true);
        tp_body body = rig_add(rig, shape, {-1, height(-1, 0) + 0.253f, 0.2f},
                               quat_from_axis_angle(Z_AXIS, -slope), {speed, -slope * speed, 0});
        rig_step(rig, 3);
        double energy = rig_energy(rig);
        rig_step(rig, (int)(2 / speed * SECOND));
        assert_at_least(position_of(rig, body).x, 0.5f);
        assert_near(rig_energy(rig), energy, (double)(0.25f * 0.04f * G + 0.0016f * speed * speed));
    }
}

static float hills(float x, float z) {
    return sinf(x) * cosf(0.8f * z);
}

static void nothing_tunnels_from_either_side(Rig *rig) {
    const tp_shape mesh = terrain(24, 60, SLIVERS, hills);
    while (rig_next(rig)) {
        int kind = choose_solid(rig);
        float size = choose(rig, "size", 0.04f, 0.3f), speed = choose(rig, "speed", 8, 80, 900),
              side = choose(rig, "side", 1, -1);
        choose_below(rig, "trial", 5);
        Vec3 at = vec3_add(random_point(&rig->random, 1), vec3(0, 3 * side, 0));
        Quat turn = random_orientation(&rig->random);
        Vec3 spin = random_point(&rig->random, 40);
        rig_begin(rig, space());
        rig_add(rig, mesh, ZERO, .fixed = true, .friction = ROUGH);
        tp_body body = rig_add(rig, solid_of_kind(kind, size), at, turn, {0, -side * speed, 0},
                               spin, .friction = ROUGH);
        double energy = rig_energy(rig);
        for (int i = 0; i < 45; i++) {
            rig_step(rig, 1);
            at = position_of(rig, body);
            if (fabsf(at.x) > 11 || fabsf(at.z) > 11) break;
            assert_at_least(side * (at.y - hills(at.x, at.z)), -0.04f);  // the facets' error
        }
        assert_at_most(rig_energy(rig), energy);
    }
}

static float slope(float x, float z) {
    return -0.5f * x + 0 * z;
}

static void friction_holds_on_a_slope_up_to_its_tangent(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape =
            choose_below(rig, "hull", 2) ? box_hull(1, 0.3f, 1) : tp_cylinder(0.5f, 0.3f);
        int cells = (int)choose(rig, "cells", 1, 60);
        float friction = choose(rig, "friction", 0.3f, 0.52f), angle = atanf(0.5f);
        Quat tilt = quat_from_axis_angle(Z_AXIS, -angle);
        rig_begin(rig, groundless());
        rig_add(rig, terrain(8, cells, REGULAR, slope), ZERO, .fixed = true, .friction = friction);
        tp_body body =
            rig_add(rig, shape, quat_rotate(tilt, vec3(0, 0.15f, 0)), tilt, .friction = friction);
        rig_step(rig, SECOND);
        assert_near(speed_of(rig, body), G * float_max(sinf(angle) - friction * cosf(angle), 0),
                    0.01f);
    }
}

static void count_contact(void *count, const tp_contact *contact) {
    *(int *)count += contact->point_count;
}

static void a_crate_on_many_triangles_has_four_points_and_lies_still(Rig *rig) {
    while (rig_next(rig)) {
        Vec3 far = vec3_scale(vec3(1, 1, 1), choose(rig, "from the origin", 0, 3000));
        rig_begin(rig, groundless());
        rig_add(rig, terrain(2, 30, UNTIDY, level), far, .fixed = true, .friction = ROUGH);
        tp_body crate = rig_add(rig, tp_box(1, 1, 1), vec3_add(far, vec3(0, 0.5f, 0)),
                                quat_from_axis_angle(Y_AXIS, 0.4f), .friction = ROUGH);
        rig_step(rig, SECOND);
        int points = 0;
        tp_world_visit_contacts(rig->world, true, count_contact, &points);
        assert_int_equal(points, 4);
        assert_at_most(speed_of(rig, crate), 1e-4f);
    }
}

static void a_turning_mesh_carries_a_crate_round_its_origin(Rig *rig) {
    tp_shape mesh = terrain(6, 6, REGULAR, level);
    mesh.offset.x = 2;
    rig_begin(rig, groundless());
    rig_add(rig, mesh, ZERO, .spin = {0, 1, 0}, .kinematic = true, .friction = ROUGH);
    tp_body crate = rig_add(rig, box_hull(0.5f, 0.5f, 0.5f), {3, 0.25f, 0}, .velocity = {0, 0, -3},
                            .spin = {0, 1, 0}, .friction = ROUGH);
    rig_step(rig, 3 * SECOND);
    assert_vec3_near(position_of(rig, crate), vec3(3 * cosf(3), 0.25f, -3 * sinf(3)), 0.005f);
}

static void a_whirling_mesh_holds_a_body_at_twenty_g(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape wall = terrain(2, 3, REGULAR, level);
        wall.offset.y = -2;
        rig_begin(rig, space());
        tp_body arm =
            rig_add(rig, wall, ZERO, .spin = {0, 0, 10}, .kinematic = true, .friction = ROUGH);
        tp_body body =
            rig_add(rig, solid_of_kind((int)choose(rig, "solid", 0, 3, 4, 5), 0.2f), {0, -1.9f, 0},
                    .velocity = {19, 0, 0}, .spin = {0, 0, 10}, .friction = ROUGH);
        rig_step(rig, 2 * SECOND);
        assert_near(quat_unrotate(orientation_of(rig, arm), position_of(rig, body)).y, -1.9f,
                    0.005f);
    }
}

static void a_body_falls_off_the_edge_only_once_its_centre_is_past(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = solid_of_kind(choose_solid(rig), 0.5f);
        float beyond = choose(rig, "beyond", -0.02f, 0.02f);
        rig_begin(rig, groundless());
        rig_add(rig, terrain(4, 9, REGULAR, level), ZERO, .fixed = true, .friction = ROUGH);
        tp_body body = rig_add(rig, shape, {2 + beyond, 0.2525f, 0.1f}, .friction = ROUGH);
        rig_step(rig, 3 * SECOND);
        assert_int_equal(position_of(rig, body).y<0, beyond> 0);
    }
}

static void a_post_that_starts_sunk_in_is_pushed_out(Rig *rig) {
    rig_begin(rig, groundless());
    rig_add(rig, terrain(2, 40, REGULAR, level), ZERO, .fixed = true);
    tp_body post = rig_add(rig, tp_box(0.3f, 1, 0.3f), {0, 0.2f, 0});
    rig_step(rig, SECOND);
    assert_vec3_near(position_of(rig, post), vec3(0, 0.5f, 0), 0.05f);
}

static void a_ball_wedges_in_a_funnel_of_any_number_of_sides(Rig *rig) {
    while (rig_next(rig)) {
        const float sides = choose(rig, "sides", 8, 32, 64, 200),
                    height = choose(rig, "height", 0.2f, 1.5f);
        tp_world_def def = groundless();
        def.sleep = true;
        rig_begin(rig, def);
        rig_add(rig, band((int)sides, 0.15f, 0.3f, height), ZERO, .fixed = true, .friction = ROUGH);
        const float flats = cosf(PI / sides), slope = 0.15f * flats / height,
                    seat = (0.2f * sqrtf(1 + slope * slope) - 0.15f * flats) / slope;
        tp_body ball = rig_add(rig, tp_sphere(0.2f), {0, seat + 0.05f, 0}, .friction = ROUGH);
        rig_step(rig, 3 * SECOND);
        assert_vec3_near(position_of(rig, ball), vec3(0, seat, 0), 0.005f);
        assert_false(is_awake(rig, ball));
    }
}

static void a_spinning_peg_stays_in_a_tight_hole(Rig *rig) {
    rig_begin(rig, earth());
    rig_add(rig, band(32, 0.1015f, 0.1015f, 0.5f), ZERO, .fixed = true, .friction = ROUGH);
    tp_body peg = rig_add(rig, tp_cylinder(0.1f, 0.4f), {0, 0.5f, 0}, .velocity = {0.05f, 0, 0},
                          .spin = {0, 5, 0}, .friction = ROUGH);
    rig_step(rig, 2 * SECOND);
    assert_vec3_near(position_of(rig, peg), vec3(0, 0.2f, 0), 0.002f);
}

/// Its facets alone would leave it 98%.
static void a_ball_keeps_most_of_its_speed_round_a_smooth_loop(Rig *rig) {
    rig_begin(rig, space());
    rig_add(rig, band(1024, 2, 2, 1), ZERO, .fixed = true);
    tp_body ball = rig_add(rig, tp_sphere(0.2f), {1.7998f, 0.5f, 0}, .velocity = {0, 0, 5});
    rig_step(rig, 135);
    assert_between(speed_of(rig, ball), 0.92f * 5, 0.98f * 5);
}

static void a_thin_rod_does_not_skewer_a_mesh_beside_an_inner_edge(Rig *rig) {
    const tp_shape mesh = terrain(40, 10, REGULAR, level);
    while (rig_next(rig)) {
        choose_below(rig, "trial", 150);
        const Quat turn = random_orientation(&rig->random);
        const Vec3 velocity = vec3_add(random_point(&rig->random, 2.5f), vec3(0, -29, 0)),
                   spin = random_point(&rig->random, 22);
        rig_begin(rig, groundless());
        rig_add(rig, mesh, ZERO, .fixed = true, .friction = ROUGH);
        tp_body rod = rig_add(rig, tp_cylinder(0.005f, 1.5f), {0, 2, 0}, turn, velocity, spin,
                              .friction = ROUGH);
        rig_step(rig, 45);
        assert_at_least(position_of(rig, rod).y, 0);
    }
}

static void a_thin_tile_stays_in_a_turning_drum(Rig *rig) {
    while (rig_next(rig)) {
        const float spin = choose(rig, "spin", 4, 6), start = choose(rig, "start", 0.3f, 0.8f);
        tp_world_def def = groundless();
        def.gravity = (tp_vec3){0, 0, G};
        rig_begin(rig, def);
        tp_body drum = rig_add(rig, band(4, 2, 2, 20), ZERO, .spin = {0, spin, 0},
                               .kinematic = true, .friction = ROUGH);
        tp_body tile = rig_add(
            rig,
            choose_below(rig, "round", 2) ? tp_cylinder(0.1f, 0.03f) : tp_box(0.2f, 0.03f, 0.2f),
            {0, 10, start}, quat_from_axis_angle(X_AXIS, PI / 2), .friction = ROUGH);
        rig_step(rig, 5 * SECOND);
        const Vec3 local = quat_unrotate(orientation_of(rig, drum), position_of(rig, tile));
        assert_at_most(fabsf(local.x) + fabsf(local.z), 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(nothing_catches_on_an_inner_edge),
        rig_test(nothing_catches_where_two_meshes_meet),
        rig_test(a_slider_keeps_its_speed_over_a_shallow_fold),
        rig_test(nothing_tunnels_from_either_side),
        rig_test(friction_holds_on_a_slope_up_to_its_tangent),
        rig_test(a_crate_on_many_triangles_has_four_points_and_lies_still),
        rig_test(a_turning_mesh_carries_a_crate_round_its_origin),
        rig_test(a_whirling_mesh_holds_a_body_at_twenty_g),
        rig_test(a_body_falls_off_the_edge_only_once_its_centre_is_past),
        rig_test(a_post_that_starts_sunk_in_is_pushed_out),
        rig_test(a_ball_wedges_in_a_funnel_of_any_number_of_sides),
        rig_test(a_spinning_peg_stays_in_a_tight_hole),
        rig_test(a_ball_keeps_most_of_its_speed_round_a_smooth_loop),
        rig_test(a_thin_rod_does_not_skewer_a_mesh_beside_an_inner_edge),
        rig_test(a_thin_tile_stays_in_a_turning_drum),
    };
    return cmocka_run_group_tests(tests, NULL, models_release);
}
