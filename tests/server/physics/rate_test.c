// The laws hold at the longest and the shortest step.

#include "tests/server/physics/rig.h"

/// Returns the steps in a second.
static int begin_at_each_rate(Rig *rig, tp_world_def def) {
    def.steps_per_second = (int)choose(rig, "Hz", 30, 240);
    rig_begin(rig, def);
    return def.steps_per_second;
}

static void the_rate_is_checked_and_zero_means_sixty(Rig *rig) {
    tp_world_def def = earth();
    const int refused[] = {-60, 29, 241};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        def.steps_per_second = refused[i];
        assert_string_equal(tp_world_def_check(&def).field, "steps_per_second");
    }
    def.steps_per_second = 0;
    rig_begin(rig, def);
    def.steps_per_second = 120;
    assert_true(tp_world_tune(rig->world, &def));
    assert_int_equal(tp_world_get_def(rig->world).steps_per_second, 60);
}

static void flight_spin_and_damping_follow_the_clock_in_a_copy_too(Rig *rig) {
    while (rig_next(rig)) {
        int second = begin_at_each_rate(rig, earth());
        tp_body ball =
            rig_add(rig, tp_sphere(0.5f), {0, 10, 0}, .velocity = {3, 4, 0}, .spin = {0, 1, 0});
        tp_body_def def = solid_def((Solid){tp_sphere(0.5f), {0, 10, 9}, .velocity = {8, 0, 0}});
        def.linear_damping = 0.25f;
        tp_body damped = rig_add_def(rig, def);
        tp_world_def other = earth();
        tp_world *copy = tp_world_create(&other);
        tp_world_copy(copy, rig->world);
        for (int i = 0; i < second; i++) tp_world_step(copy);
        rig_step(rig, second);
        assert_int_equal(tp_world_hash(copy), tp_world_hash(rig->world));
        tp_world_destroy(copy);
        assert_at_most(vec3_distance(position_of(rig, ball), vec3(3, 14 - G / 2, 0)), 1e-4);
        assert_near(orientation_of(rig, ball).y, sinf(0.5f), 1e-4);
        assert_near(velocity_of(rig, damped).x, 2, 1e-3);
    }
}

static void a_stack_stands_and_then_sleeps(Rig *rig) {
    while (rig_next(rig)) {
        int second = begin_at_each_rate(rig, tp_world_def_default());
        int height = (int)choose(rig, "height", 1, 5, 20);
        tp_body top = {0};
        for (int i = 0; i < height; i++)
            top = rig_add(rig, tp_box(1, 1, 1), {0, 0.5f + (float)i, 0}, .friction = ROUGH);
        rig_step(rig, 2 * second / 5);
        assert_true(is_awake(rig, top));
        rig_step(rig, 3 * second);
        assert_false(is_awake(rig, top));
        assert_at_most(vec3_distance(position_of(rig, top), vec3(0, (float)height - 0.5f, 0)),
                       1e-3f * (float)height);
    }
}

static void each_shape_rests_without_creeping(Rig *rig) {
    while (rig_next(rig)) {
        int second = begin_at_each_rate(rig, earth());
        tp_body body = rig_add(rig, shape_of_kind(choose_kind(rig), 1), {0, 0.5f, 0}, lying(),
                               .friction = ROUGH);
        rig_step(rig, 5 * second);
        assert_at_most(vec3_distance(position_of(rig, body), vec3(0, 0.5f, 0)), 1e-3);
        assert_at_most(speed_of(rig, body), 1e-4);
    }
}

static void a_ball_bounces_to_e_squared_of_its_height(Rig *rig) {
    while (rig_next(rig)) {
        int second = begin_at_each_rate(rig, earth());
        float e = choose(rig, "restitution", 0.5f, 0.9f), peak = 0;
        tp_body ball = rig_add(rig, tp_sphere(0.5f), {0, 5.5f, 0}, .restitution = e);
        rig_step(rig, 6 * second / 5);
        for (int i = 0; i < second; i++) {
            rig_step(rig, 1);
            peak = float_max(peak, position_of(rig, ball).y - 0.5f);
        }
        assert_near(peak, 5 * e * e, 0.02f * 5 * e * e);
    }
}

static void a_slider_stops_after_v_squared_over_two_mu_g(Rig *rig) {
    while (rig_next(rig)) {
        int second = begin_at_each_rate(rig, earth());
        tp_body box = rig_add(rig, tp_box(1, 0.5f, 1), {0, 0.25f, 0}, .velocity = {6, 0, 0},
                              .friction = ROUGH);
        rig_step(rig, 2 * second);
        assert_near(position_of(rig, box).x, 36 / (2 * ROUGH * G), 0.03);
    }
}

static void a_thin_wall_stops_any_shape_at_any_speed(Rig *rig) {
    while (rig_next(rig)) {
        int second = begin_at_each_rate(rig, space());
        rig_add(rig, tp_box(0.01f, 4000, 4000), ZERO, .fixed = true);
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.1f);
        tp_body shot =
            rig_add(rig, shape, {-3, 0, 0}, random_orientation(&rig->random),
                    .velocity = {choose(rig, "m/s", 20, 200, 1000), 0, 0}, .spin = {5, 20, 0});
        for (int i = 0; i < second / 2; i++) {
            rig_step(rig, 1);
            assert_at_most(position_of(rig, shot).x, 0);
        }
    }
}

static void queries_do_not_depend_on_the_rate(Rig *rig) {
    while (rig_next(rig)) {
        begin_at_each_rate(rig, earth());
        rig_add(rig, tp_box(2, 2, 2), {50, 1, 0}, .velocity = {0, 0, 30});
        tp_hit hit;
        assert_true(tp_world_cast_sphere(rig->world, (tp_vec3){0, 1, 0}, 0.5f, (tp_vec3){1, 0, 0},
                                         49, &hit));
        assert_near(hit.distance, 48.5, 1e-3);
        assert_false(
            tp_world_cast_ray(rig->world, (tp_vec3){0, 1, 0}, (tp_vec3){1, 0, 0}, 48.9f, &hit));
        assert_int_equal(tp_world_overlap(rig->world, tp_sphere(1), (tp_vec3){48.1f, 1, 0},
                                          (tp_quat){0, 0, 0, 1}, NULL, 0),
                         1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(the_rate_is_checked_and_zero_means_sixty),
        rig_test(flight_spin_and_damping_follow_the_clock_in_a_copy_too),
        rig_test(a_stack_stands_and_then_sleeps),
        rig_test(each_shape_rests_without_creeping),
        rig_test(a_ball_bounces_to_e_squared_of_its_height),
        rig_test(a_slider_stops_after_v_squared_over_two_mu_g),
        rig_test(a_thin_wall_stops_any_shape_at_any_speed),
        rig_test(queries_do_not_depend_on_the_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
