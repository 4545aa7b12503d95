// A cylinder is truly round, and truly flat at its ends.

#include "tests/server/physics/general/models.h"

/// The ground, a box, a hull, a mesh or a cylinder's end, with its top at y = 0.
static void begin_on_floor(Rig *rig, Vec3 gravity) {
    const int floor = choose_below(rig, "floor", 5);
    tp_world_def def = earth();
    def.gravity = to_tp(gravity);
    def.has_ground = floor == 0;
    rig_begin(rig, def);
    const tp_shape shapes[] = {tp_box(60, 2, 60), box_hull(60, 2, 60), tp_cylinder(30, 2)};
    if (floor == 4)
        rig_add(rig, terrain(60, 31, REGULAR, level), ZERO, .fixed = true, .friction = ROUGH);
    if (floor % 4) rig_add(rig, shapes[floor - 1], {0, -1, 0}, .fixed = true, .friction = ROUGH);
}

static void it_rolls_downhill_at_two_thirds_g_sin_theta(Rig *rig) {
    while (rig_next(rig)) {
        float radius = choose(rig, "radius", 0.05f, 1),
              length = radius * choose(rig, "length", 0.4f, 8),
              angle = choose(rig, "angle", 0.01f, 0.3f);
        begin_on_floor(rig, vec3(0, -G * cosf(angle), G * sinf(angle)));
        tp_body roller =
            rig_add(rig, tp_cylinder(radius, length), {0, radius, 0}, lying(), .friction = ROUGH);
        rig_step(rig, 2 * SECOND);
        float speed = 2 * G * sinf(angle) * 2 / 3;
        assert_vec3_near(velocity_of(rig, roller), vec3(0, 0, speed), 0.01f * speed);
    }
}

static void a_wheel_rolls_on_without_loss(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 0.5f, 4, 20);
        begin_on_floor(rig, vec3(0, -G, 0));
        tp_body wheel = rig_add(rig, tp_cylinder(0.3f, 0.1f), {0, 0.3f, -20}, lying(),
                                {0, 0, speed}, {speed / 0.3f, 0, 0}, .friction = ROUGH);
        rig_step(rig, 2 * SECOND);
        assert_vec3_near(velocity_of(rig, wheel), vec3(0, 0, speed), 0.003f * speed);
    }
}

static void a_coin_that_leans_into_a_curve_keeps_its_energy(Rig *rig) {
    while (rig_next(rig)) {
        const float lean = choose(rig, "lean", 0.05f, 0.3f), speed = choose(rig, "speed", 2, 4, 10);
        const Quat tilt = quat_from_axis_angle(Z_AXIS, lean);
        rig_begin(rig, earth());
        rig_add(rig, tp_cylinder(0.3f, 0.02f), {0, 0.3f * cosf(lean) + 0.01f * sinf(lean), 0},
                quat_mul(tilt, lying()), {0, 0, speed}, quat_rotate(tilt, vec3(speed / 0.3f, 0, 0)),
                .friction = 2);
        rig_step(rig, SECOND);
        const double energy = rig_energy(rig);
        rig_step(rig, 4 * SECOND);
        assert_between(rig_energy(rig), 0.98 * energy, 1.002 * energy);
    }
}

/// Euler's disc: its contact runs round at sqrt(4 g / (r sin tilt)), and its centre stays still.
static void a_wobbling_disc_gains_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        const float radius = 0.25f, length = choose(rig, "length", 0.02f, 0.2f),
                    tilt = choose(rig, "tilt", 0.14f, 0.25f, 0.7f, 1.2f);
        const Quat turn = quat_from_axis_angle(Z_AXIS, tilt);
        const Vec3 to_centre = quat_rotate(turn, vec3(radius, length / 2, 0));
        const float spin = sqrtf(4 * G * sinf(tilt) / radius);
        rig_begin(rig, earth());
        rig_add(rig, tp_cylinder(radius, length), {0, to_centre.y, 0}, turn, ZERO,
                vec3_scale(vec3_normalise_or(to_centre, ZERO), spin), .friction = ROUGH);
        for (int second = 0; second < 10; second++) {
            const double before = rig_energy(rig);
            rig_step(rig, SECOND);
            assert_at_most(rig_energy(rig), before + 1e-3);
        }
    }
}

static void a_drum_tips_in_any_direction_once_its_centre_is_past_its_rim(Rig *rig) {
    while (rig_next(rig)) {
        float tangent = 0.4f * choose(rig, "share", 0.95f, 1.05f),
              bearing = choose(rig, "bearing", 0, 0.25f, 1, 2.2f);
        begin_on_floor(rig, vec3(G * tangent * cosf(bearing), -G, G * tangent * sinf(bearing)));
        tp_body drum = rig_add(rig, tp_cylinder(0.2f, 1), {0, 0.5f, 0}, .friction = 2);
        rig_step(rig, 2 * SECOND);
        assert_int_equal(position_of(rig, drum).y<0.45f, tangent> 0.4f);
    }
}

static void a_dropped_coin_comes_to_rest_flat(Rig *rig) {
    while (rig_next(rig)) {
        float radius = choose(rig, "radius", 0.06f, 0.5f);
        choose_below(rig, "trial", 3);
        begin_on_floor(rig, vec3(0, -G, 0));
        Quat turn = quat_from_axis_angle(random_direction(&rig->random), 0.8f);
        tp_body coin =
            rig_add(rig, tp_cylinder(radius, 0.01f), {0, 2 * radius, 0}, turn, .friction = ROUGH);
        double energy = rig_energy(rig);
        for (int i = 0; i < 6 * SECOND; i++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), 1.001 * energy);
        }
        assert_near(position_of(rig, coin).y, 0.005f, 2e-4f);
        assert_at_most(speed_of(rig, coin), 1e-3f);
    }
}

static void a_stack_of_logs_stands_between_two_stops(Rig *rig) {
    rig_begin(rig, earth());
    for (int side = -1; side <= 1; side += 2)
        rig_add(rig, tp_box(3, 1, 1), {0, 0.5f, 1.5f * (float)side}, .fixed = true);
    tp_body top = {0};
    for (int row = 0; row < 5; row++)
        for (int i = 0; i < 5 - row; i++)
            top = rig_add(rig, tp_cylinder(0.2f, 2),
                          {0.01f * (float)i, 0.2f + 0.2f * sqrtf(3) * (float)row,
                           0.4f * (float)i + 0.2f * (float)row - 0.8f},
                          lying(), .mass = 20, .friction = ROUGH);
    rig_step(rig, 5 * SECOND);
    assert_vec3_near(position_of(rig, top), vec3(0, 0.2f + 0.8f * sqrtf(3), 0), 0.003f);
    assert_at_most(speed_of(rig, top), 1e-3f);
}

/// The plank goes twice as far as the rollers.
static void a_plank_rides_on_rollers(Rig *rig) {
    rig_begin(rig, earth());
    tp_body roller = {0};
    for (int i = -1; i <= 1; i += 2)
        roller = rig_add(rig, tp_cylinder(0.2f, 5), {0, 0.2f, 0.5f * (float)i}, lying(),
                         {0, 0, 0.5f}, {2.5f, 0, 0}, .friction = ROUGH);
    tp_body plank = rig_add(rig, tp_box(1, 0.1f, 3), {0, 0.45f, -0.45f}, .velocity = {0, 0, 1},
                            .mass = 5, .friction = ROUGH);
    rig_step(rig, 100);
    assert_vec3_near(velocity_of(rig, plank), vec3(0, 0, 1), 0.005f);
    assert_vec3_near(velocity_of(rig, roller), vec3(0, 0, 0.5f), 0.005f);
}

/// Its torque c r m g acts on 3/2 m r^2.
static void rolling_resistance_slows_it_by_two_thirds_c_g(Rig *rig) {
    rig_begin(rig, earth());
    tp_body_def def = solid_def((Solid){
        tp_cylinder(0.5f, 1), {0, 0.5f, 0}, lying(), {0, 0, 2}, {4, 0, 0}, .friction = ROUGH});
    def.rolling_resistance = 0.1f;
    tp_body roller = rig_add_def(rig, def);
    rig_step(rig, 2 * SECOND);
    assert_near(speed_of(rig, roller), 2 - 2 * 0.1f * G * 2 / 3, 0.02f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(it_rolls_downhill_at_two_thirds_g_sin_theta),
        rig_test(a_wheel_rolls_on_without_loss),
        rig_test(a_coin_that_leans_into_a_curve_keeps_its_energy),
        rig_test(a_wobbling_disc_gains_no_energy),
        rig_test(a_drum_tips_in_any_direction_once_its_centre_is_past_its_rim),
        rig_test(a_dropped_coin_comes_to_rest_flat),
        rig_test(a_stack_of_logs_stands_between_two_stops),
        rig_test(a_plank_rides_on_rollers),
        rig_test(rolling_resistance_slows_it_by_two_thirds_c_g),
    };
    return cmocka_run_group_tests(tests, NULL, models_release);
}
