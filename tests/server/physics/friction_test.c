// Sliding, sticking, rolling and tipping. A slope is made by tilting gravity.

#include "tests/server/physics/reference.h"

static tp_world_def slope_of(float angle, float heading) {
    tp_world_def def = earth();
    Vec3 down = {sinf(angle) * cosf(heading), -cosf(angle), sinf(angle) * sinf(heading)};
    def.gravity = to_tp(vec3_scale(down, G));
    return def;
}

static void a_slider_stops_in_a_straight_line_after_v_squared_over_two_mu_g(Lab *lab) {
    while (lab_next(lab)) {
        float size = choose(lab, "size", 0.05f, 2), speed = choose(lab, "speed", 1, 10);
        float friction = choose(lab, "friction", 0.15f, 1.2f),
              heading = choose(lab, "heading", 0, 0.4f, PI / 4);
        Vec3 way = {cosf(heading), 0, sinf(heading)}, start = {0, size / 8, 0};
        lab_begin(lab, earth());
        tp_body box =
            lab_add(lab, tp_box(size, size / 4, size), start, .velocity = vec3_scale(way, speed),
                    .mass = choose(lab, "mass", 0.01f, 1000), .friction = friction);
        lab_step(lab, 4 * SECOND);
        float distance = speed * speed / (2 * sqrtf(friction * ROUGH) * G);
        assert_vec3_near(position_of(lab, box), vec3_add_scaled(start, way, distance),
                         0.01f * distance + 1e-3f);
        assert_at_most(speed_of(lab, box), 1e-4);
    }
}

static void a_block_sticks_below_the_angle_of_friction_and_slides_above_it(Lab *lab) {
    while (lab_next(lab)) {
        float angle = atanf(ROUGH * choose(lab, "share of the limit", 0.97f, 1.03f, 2));
        float heading = choose(lab, "heading", 0, 0.4f, PI / 4),
              size = choose(lab, "size", 0.05f, 2);
        lab_begin(lab, slope_of(angle, heading));
        tp_body box =
            lab_add(lab, tp_box(size, size / 4, size), {0, size / 8, 0}, .friction = ROUGH);
        lab_step(lab, 2 * SECOND);
        float speed = 2 * G * float_max(sinf(angle) - ROUGH * cosf(angle), 0);
        assert_vec3_near(velocity_of(lab, box),
                         vec3(speed * cosf(heading), 0, speed * sinf(heading)),
                         0.02f * speed + 1e-4f);
    }
}

/// a = g sin(theta) / (1 + I / m r^2), which for a ball is five sevenths.
static void round_shapes_roll_downhill_at_the_textbook_rate(Lab *lab) {
    while (lab_next(lab)) {
        float radius = choose(lab, "radius", 0.05f, 0.3f, 5),
              angle = choose(lab, "slope", 0.01f, 0.3f, 0.8f);
        Solid solid = {.shape =
                           shape_of_kind(TP_SPHERE + choose_below(lab, "capsule", 2), 2 * radius),
                       {0, radius, 0},
                       quat_from_axis_angle(X_AXIS, PI / 2),
                       .friction = ROUGH};
        tp_world_def def = slope_of(angle, 0);
        def.sleep = true;
        lab_begin(lab, def);
        tp_body body = lab_add_solid(lab, solid);
        lab_step(lab, 2 * SECOND);
        float speed = 2 * G * sinf(angle) / (1 + moments_of(solid).y / (radius * radius));
        assert_vec3_near(velocity_of(lab, body), vec3(speed, 0, 0), 0.005f * speed);
        assert_vec3_near(spin_of(lab, body), vec3(0, 0, -speed / radius), 0.005f * speed / radius);
    }
}

static void a_skidding_ball_rolls_on_at_five_sevenths_of_its_speed(Lab *lab) {
    while (lab_next(lab)) {
        float radius = choose(lab, "radius", 0.03f, 1), speed = choose(lab, "speed", 0.5f, 5, 30);
        lab_begin(lab, tp_world_def_default());
        tp_body ball = lab_add(lab, tp_sphere(radius), {0, radius, 0}, .velocity = {speed, 0, 0},
                               .friction = ROUGH);
        lab_step(lab, 20 * SECOND);
        assert_vec3_near(velocity_of(lab, ball), vec3(speed * 5 / 7, 0, 0), 0.005f * speed);
    }
}

/// It leaves where cos(theta) = 2/3, and keeps the sideways speed that it had there.
static void a_ball_slides_off_a_smooth_dome_where_the_textbook_says(Lab *lab) {
    lab_begin(lab, earth());
    lab_add(lab, tp_sphere(1.8f), {0, 20, 0}, .fixed = true);
    tp_body ball = lab_add(lab, tp_sphere(0.2f), {2 * sinf(0.03f), 20 + 2 * cosf(0.03f), 0});
    lab_step(lab, 3 * SECOND);
    float sideways = sqrtf(G * 2 * 2 / 3) * 2 / 3;
    assert_near(velocity_of(lab, ball).x, sideways, 0.02f * sideways);
}

/// The torque is mu m g times the mean radius of the load: 0.38 of the edge if that is even, and
/// 0.71 if it is all on the corners.
static void friction_stops_a_box_that_spins_on_its_face(Lab *lab) {
    lab_begin(lab, earth());
    tp_body box =
        lab_add(lab, tp_box(1, 0.2f, 1), {0, 0.1f, 0}, .spin = {0, 20, 0}, .friction = ROUGH);
    lab_step(lab, SECOND / 2);
    float lost_per_metre = ROUGH * G * 6 / 2;
    assert_between(spin_of(lab, box).y, 20 - 0.72f * lost_per_metre, 20 - 0.38f * lost_per_metre);
    lab_step(lab, 2 * SECOND);
    assert_vec3_near(spin_of(lab, box), ZERO, 1e-4);
    assert_vec3_near(position_of(lab, box), vec3(0, 0.1f, 0), 0.01);
}

static void a_block_drags_the_smooth_bottomed_sledge_under_it_up_to_their_common_speed(Lab *lab) {
    tp_world_def def = earth();
    def.ground_friction = 0;
    lab_begin(lab, def);
    tp_body sledge = lab_add(lab, tp_box(6, 0.2f, 1), {0, 0.1f, 0}, .mass = 3, .friction = ROUGH);
    tp_body block = lab_add(lab, tp_box(0.5f, 0.2f, 0.5f), {-2, 0.3f, 0}, .velocity = {4, 0, 0},
                            .friction = ROUGH);
    lab_step(lab, SECOND);
    assert_vec3_near(velocity_of(lab, sledge), X_AXIS, 1e-3);
    assert_near(position_of(lab, block).x - position_of(lab, sledge).x,
                -2 + 0.75f * 16 / (2 * ROUGH * G), 0.01);
}

static void a_tall_box_tips_once_its_centre_passes_its_edge(Lab *lab) {
    while (lab_next(lab)) {
        float share = choose(lab, "share of the limit", 0.95f, 1.05f),
              size = choose(lab, "size", 0.05f, 1, 5);
        tp_world_def def = slope_of(atanf(share / 3), 0);
        def.sleep = true;
        lab_begin(lab, def);
        tp_body box =
            lab_add(lab, tp_box(size, 3 * size, size), {0, 1.5f * size, 0}, .friction = ROUGH);
        lab_step(lab, 8 * SECOND);
        assert_near(position_of(lab, box).y, share < 1 ? 1.5f * size : 0.5f * size, 0.02f * size);
    }
}

static void a_box_falls_off_a_ledge_once_its_centre_is_past_it(Lab *lab) {
    while (lab_next(lab)) {
        tp_shape shape = shape_of_kind(choose_kind(lab), 0.5f);
        float past = choose(lab, "past the edge", -0.02f, 0.02f);
        lab_begin(lab, tp_world_def_default());
        lab_add(lab, tp_box(4, 3, 4), {-2, 1.5f, 0}, .friction = ROUGH, .fixed = true);
        tp_body body = lab_add(lab, shape, {past, 3.25f, 0}, lying(), .friction = ROUGH);
        lab_step(lab, 4 * SECOND);
        if (past < 0)
            assert_vec3_near(position_of(lab, body), vec3(past, 3.25f, 0), 2e-3);
        else
            assert_at_most(position_of(lab, body).y, 1);
    }
}

/// Against a smooth wall it holds while the tangent of its lean is below 2 mu.
static void a_ladder_holds_or_slips_as_statics_says(Lab *lab) {
    while (lab_next(lab)) {
        float share = choose(lab, "share of the limit", 0.9f, 1.1f);
        Solid ladder = {.shape = choose_below(lab, "round", 2) ? tp_capsule(0.01f, 3)
                                                               : tp_box(0.02f, 3, 0.5f),
                        .turn = quat_from_axis_angle(Z_AXIS, atanf(2 * ROUGH * share)),
                        .friction = ROUGH};
        ladder.at = vec3(reach_along(ladder, X_AXIS), reach_along(ladder, Y_AXIS), 0);
        lab_begin(lab, earth());
        lab_add(lab, tp_box(1, 8, 4), {-0.5f, 4, 0}, .fixed = true);
        tp_body body = lab_add_solid(lab, ladder);
        lab_step(lab, 2 * SECOND);
        assert_near(position_of(lab, body).y, share < 1 ? ladder.at.y : 0.01f, 0.005);
    }
}

static void a_row_of_sleeping_dominoes_falls_to_the_last(Lab *lab) {
    while (lab_next(lab)) {
        float height = choose(lab, "height", 0.08f, 1),
              pitch = height * choose(lab, "pitch", 0.4f, 0.7f);
        lab_begin(lab, tp_world_def_default());
        tp_body row[15];
        for (size_t i = 0; i < COUNT(row); i++)
            row[i] = lab_add(lab, tp_box(height / 7, height, height / 2),
                             {(float)i * pitch, height / 2, 0}, .friction = 0.3f);
        lab_step(lab, SECOND);
        lab_push(lab, row[0], vec3(0.15f * sqrtf(G * height), 0, 0), vec3(0, height, 0));
        lab_step(lab, 10 * SECOND);
        for (size_t i = 0; i < COUNT(row); i++) {
            assert_at_least(quat_rotate(orientation_of(lab, row[i]), Y_AXIS).x, 0.85);
            assert_false(is_awake(lab, row[i]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(a_slider_stops_in_a_straight_line_after_v_squared_over_two_mu_g),
        lab_test(a_block_sticks_below_the_angle_of_friction_and_slides_above_it),
        lab_test(round_shapes_roll_downhill_at_the_textbook_rate),
        lab_test(a_skidding_ball_rolls_on_at_five_sevenths_of_its_speed),
        lab_test(a_ball_slides_off_a_smooth_dome_where_the_textbook_says),
        lab_test(friction_stops_a_box_that_spins_on_its_face),
        lab_test(a_block_drags_the_smooth_bottomed_sledge_under_it_up_to_their_common_speed),
        lab_test(a_tall_box_tips_once_its_centre_passes_its_edge),
        lab_test(a_box_falls_off_a_ledge_once_its_centre_is_past_it),
        lab_test(a_ladder_holds_or_slips_as_statics_says),
        lab_test(a_row_of_sleeping_dominoes_falls_to_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
