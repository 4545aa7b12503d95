// Sliding, sticking, rolling and tipping. A slope is made by tilting gravity.

#include "tests/server/physics/reference.h"

static tp_world_def slope_of(float angle, float heading) {
    tp_world_def def = earth();
    Vec3 down = {sinf(angle) * cosf(heading), -cosf(angle), sinf(angle) * sinf(heading)};
    def.gravity = to_tp(vec3_scale(down, G));
    return def;
}

static void a_slider_stops_in_a_straight_line_after_v_squared_over_two_mu_g(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.05f, 2), speed = choose(rig, "speed", 1, 10);
        float friction = choose(rig, "friction", 0.15f, 1.2f),
              heading = choose(rig, "heading", 0, 0.4f, PI / 4);
        Vec3 way = {cosf(heading), 0, sinf(heading)}, start = {0, size / 8, 0};
        rig_begin(rig, earth());
        tp_body box =
            rig_add(rig, tp_box(size, size / 4, size), start, .velocity = vec3_scale(way, speed),
                    .mass = choose(rig, "mass", 0.01f, 1000), .friction = friction);
        rig_step(rig, 4 * SECOND);
        float distance = speed * speed / (2 * sqrtf(friction * ROUGH) * G);
        assert_vec3_near(position_of(rig, box), vec3_add_scaled(start, way, distance),
                         0.01f * distance + 1e-3f);
        assert_at_most(speed_of(rig, box), 1e-4);
    }
}

static void a_block_sticks_below_the_angle_of_friction_and_slides_above_it(Rig *rig) {
    while (rig_next(rig)) {
        float angle = atanf(ROUGH * choose(rig, "share of the limit", 0.97f, 1.03f, 2));
        float heading = choose(rig, "heading", 0, 0.4f, PI / 4),
              size = choose(rig, "size", 0.05f, 2);
        rig_begin(rig, slope_of(angle, heading));
        tp_body box =
            rig_add(rig, tp_box(size, size / 4, size), {0, size / 8, 0}, .friction = ROUGH);
        rig_step(rig, 2 * SECOND);
        float speed = 2 * G * float_max(sinf(angle) - ROUGH * cosf(angle), 0);
        assert_vec3_near(velocity_of(rig, box),
                         vec3(speed * cosf(heading), 0, speed * sinf(heading)),
                         0.02f * speed + 1e-4f);
    }
}

/// a = g sin(theta) / (1 + I / m r^2), which for a ball is five sevenths.
static void round_shapes_roll_downhill_at_the_textbook_rate(Rig *rig) {
    while (rig_next(rig)) {
        float radius = choose(rig, "radius", 0.05f, 0.3f, 5),
              angle = choose(rig, "slope", 0.01f, 0.3f, 0.8f);
        Solid solid = {.shape =
                           shape_of_kind(TP_SPHERE + choose_below(rig, "capsule", 2), 2 * radius),
                       {0, radius, 0},
                       quat_from_axis_angle(X_AXIS, PI / 2),
                       .friction = ROUGH};
        tp_world_def def = slope_of(angle, 0);
        def.sleep = true;
        rig_begin(rig, def);
        tp_body body = rig_add_solid(rig, solid);
        rig_step(rig, 2 * SECOND);
        float speed = 2 * G * sinf(angle) / (1 + moments_of(solid).y / (radius * radius));
        assert_vec3_near(velocity_of(rig, body), vec3(speed, 0, 0), 0.005f * speed);
        assert_vec3_near(spin_of(rig, body), vec3(0, 0, -speed / radius), 0.005f * speed / radius);
    }
}

static void a_skidding_ball_rolls_on_at_five_sevenths_of_its_speed(Rig *rig) {
    while (rig_next(rig)) {
        float radius = choose(rig, "radius", 0.03f, 1), speed = choose(rig, "speed", 0.5f, 5, 30);
        rig_begin(rig, tp_world_def_default());
        tp_body ball = rig_add(rig, tp_sphere(radius), {0, radius, 0}, .velocity = {speed, 0, 0},
                               .friction = ROUGH);
        rig_step(rig, 20 * SECOND);
        assert_vec3_near(velocity_of(rig, ball), vec3(speed * 5 / 7, 0, 0), 0.005f * speed);
    }
}

/// It leaves where cos(theta) = 2/3, and keeps the sideways speed that it had there.
static void a_ball_slides_off_a_smooth_dome_where_the_textbook_says(Rig *rig) {
    rig_begin(rig, earth());
    rig_add(rig, tp_sphere(1.8f), {0, 20, 0}, .fixed = true);
    tp_body ball = rig_add(rig, tp_sphere(0.2f), {2 * sinf(0.03f), 20 + 2 * cosf(0.03f), 0});
    rig_step(rig, 3 * SECOND);
    float sideways = sqrtf(G * 2 * 2 / 3) * 2 / 3;
    assert_near(velocity_of(rig, ball).x, sideways, 0.02f * sideways);
}

/// The torque is mu m g times the mean radius of the load: 0.38 of the edge if that is even, and
/// 0.71 if it is all on the corners.
static void friction_stops_a_box_that_spins_on_its_face(Rig *rig) {
    rig_begin(rig, earth());
    tp_body box =
        rig_add(rig, tp_box(1, 0.2f, 1), {0, 0.1f, 0}, .spin = {0, 20, 0}, .friction = ROUGH);
    rig_step(rig, SECOND / 2);
    float lost_per_metre = ROUGH * G * 6 / 2;
    assert_between(spin_of(rig, box).y, 20 - 0.72f * lost_per_metre, 20 - 0.38f * lost_per_metre);
    rig_step(rig, 2 * SECOND);
    assert_vec3_near(spin_of(rig, box), ZERO, 1e-4);
    assert_vec3_near(position_of(rig, box), vec3(0, 0.1f, 0), 0.01);
}

static void a_block_drags_the_smooth_bottomed_sledge_under_it_up_to_their_common_speed(Rig *rig) {
    tp_world_def def = earth();
    def.ground_friction = 0;
    rig_begin(rig, def);
    tp_body sledge = rig_add(rig, tp_box(6, 0.2f, 1), {0, 0.1f, 0}, .mass = 3, .friction = ROUGH);
    tp_body block = rig_add(rig, tp_box(0.5f, 0.2f, 0.5f), {-2, 0.3f, 0}, .velocity = {4, 0, 0},
                            .friction = ROUGH);
    rig_step(rig, SECOND);
    assert_vec3_near(velocity_of(rig, sledge), X_AXIS, 1e-3);
    assert_near(position_of(rig, block).x - position_of(rig, sledge).x,
                -2 + 0.75f * 16 / (2 * ROUGH * G), 0.01);
}

static void a_tall_box_tips_once_its_centre_passes_its_edge(Rig *rig) {
    while (rig_next(rig)) {
        float share = choose(rig, "share of the limit", 0.95f, 1.05f),
              size = choose(rig, "size", 0.05f, 1, 5);
        tp_world_def def = slope_of(atanf(share / 3), 0);
        def.sleep = true;
        rig_begin(rig, def);
        tp_body box =
            rig_add(rig, tp_box(size, 3 * size, size), {0, 1.5f * size, 0}, .friction = ROUGH);
        rig_step(rig, 8 * SECOND);
        assert_near(position_of(rig, box).y, share < 1 ? 1.5f * size : 0.5f * size, 0.02f * size);
    }
}

static void a_box_falls_off_a_ledge_once_its_centre_is_past_it(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.5f);
        float past = choose(rig, "past the edge", -0.02f, 0.02f);
        rig_begin(rig, tp_world_def_default());
        rig_add(rig, tp_box(4, 3, 4), {-2, 1.5f, 0}, .friction = ROUGH, .fixed = true);
        tp_body body = rig_add(rig, shape, {past, 3.25f, 0}, lying(), .friction = ROUGH);
        rig_step(rig, 4 * SECOND);
        if (past < 0)
            assert_vec3_near(position_of(rig, body), vec3(past, 3.25f, 0), 2e-3);
        else
            assert_at_most(position_of(rig, body).y, 1);
    }
}

/// Against a smooth wall it holds while the tangent of its lean is below 2 mu.
static void a_ladder_holds_or_slips_as_statics_says(Rig *rig) {
    while (rig_next(rig)) {
        float share = choose(rig, "share of the limit", 0.9f, 1.1f);
        Solid ladder = {.shape = choose_below(rig, "round", 2) ? tp_capsule(0.01f, 3)
                                                               : tp_box(0.02f, 3, 0.5f),
                        .turn = quat_from_axis_angle(Z_AXIS, atanf(2 * ROUGH * share)),
                        .friction = ROUGH};
        ladder.at = vec3(reach_along(ladder, X_AXIS), reach_along(ladder, Y_AXIS), 0);
        rig_begin(rig, earth());
        rig_add(rig, tp_box(1, 8, 4), {-0.5f, 4, 0}, .fixed = true);
        tp_body body = rig_add_solid(rig, ladder);
        rig_step(rig, 2 * SECOND);
        assert_near(position_of(rig, body).y, share < 1 ? ladder.at.y : 0.01f, 0.005);
    }
}

static void a_row_of_sleeping_dominoes_falls_to_the_last(Rig *rig) {
    while (rig_next(rig)) {
        float height = choose(rig, "height", 0.08f, 1),
              pitch = height * choose(rig, "pitch", 0.4f, 0.7f);
        rig_begin(rig, tp_world_def_default());
        tp_body row[15];
        for (size_t i = 0; i < COUNT_OF(row); i++)
            row[i] = rig_add(rig, tp_box(height / 7, height, height / 2),
                             {(float)i * pitch, height / 2, 0}, .friction = 0.3f);
        rig_step(rig, SECOND);
        rig_push(rig, row[0], vec3(0.15f * sqrtf(G * height), 0, 0), vec3(0, height, 0));
        rig_step(rig, 10 * SECOND);
        for (size_t i = 0; i < COUNT_OF(row); i++) {
            assert_at_least(quat_rotate(orientation_of(rig, row[i]), Y_AXIS).x, 0.85);
            assert_false(is_awake(rig, row[i]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_slider_stops_in_a_straight_line_after_v_squared_over_two_mu_g),
        rig_test(a_block_sticks_below_the_angle_of_friction_and_slides_above_it),
        rig_test(round_shapes_roll_downhill_at_the_textbook_rate),
        rig_test(a_skidding_ball_rolls_on_at_five_sevenths_of_its_speed),
        rig_test(a_ball_slides_off_a_smooth_dome_where_the_textbook_says),
        rig_test(friction_stops_a_box_that_spins_on_its_face),
        rig_test(a_block_drags_the_smooth_bottomed_sledge_under_it_up_to_their_common_speed),
        rig_test(a_tall_box_tips_once_its_centre_passes_its_edge),
        rig_test(a_box_falls_off_a_ledge_once_its_centre_is_past_it),
        rig_test(a_ladder_holds_or_slips_as_statics_says),
        rig_test(a_row_of_sleeping_dominoes_falls_to_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
