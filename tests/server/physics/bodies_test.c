// Handles, and what can be read of bodies and done to them.

#include "tests/server/physics/reference.h"

static void a_new_body_reads_back_as_it_was_defined(Lab *lab) {
    lab_begin(lab, earth());
    tp_body_def def = solid_def(
        (Solid){.shape = tp_box(1, 2, 3), {1, 5, 3}, {0, 0.603f, 0, 0.804f}, {4, 5, 6}, {7, 8, 9}});
    def.user_data = UINT64_MAX - 1;
    tp_body body = lab_add_def(lab, def);
    tp_body_state state;
    assert_true(tp_body_get_state(lab->world, body, &state));
    assert_true(same_body(state.body, body) && state.user_data == def.user_data && state.awake);
    assert_memory_equal(&state.position, &def.position, sizeof(tp_vec3));
    assert_memory_equal(&state.velocity, &def.velocity, sizeof(tp_vec3));
    assert_memory_equal(&state.angular_velocity, &def.angular_velocity, sizeof(tp_vec3));
    assert_near(state.orientation.y, 0.6, 1e-6);
    assert_near(state.orientation.w, 0.8, 1e-6);
}

static void check_is_refused(const Lab *lab, tp_body body) {
    uint64_t hash = tp_world_hash(lab->world);
    tp_body_state state;
    tp_mat3 inertia;
    assert_false(tp_world_has_body(lab->world, body));
    assert_false(tp_body_get_state(lab->world, body, &state));
    assert_false(tp_body_get_inertia(lab->world, body, &inertia));
    assert_false(tp_body_apply_impulse(lab->world, body, to_tp(X_AXIS), to_tp(ZERO)));
    assert_false(tp_world_remove_body(lab->world, body));
    assert_true(tp_world_hash(lab->world) == hash);
}

static void null_stale_and_made_up_handles_change_nothing(Lab *lab) {
    lab_begin(lab, earth());
    check_is_refused(lab, (tp_body){0});
    tp_body first = lab_add(lab, tp_sphere(1), {0, 1, 0}), last = first;
    check_is_refused(lab, (tp_body){0});
    check_is_refused(lab, (tp_body){first.index + 1, first.generation});
    check_is_refused(lab, (tp_body){UINT32_MAX, first.generation});
    for (int round = 0; round < 300; round++) {
        assert_true(tp_world_remove_body(lab->world, last));
        check_is_refused(lab, last);
        lab_step(lab, round % 3);
        tp_body next = lab_add(lab, tp_sphere(1), {0, 1, 0});
        check_is_refused(lab, last);
        check_is_refused(lab, first);
        assert_true(tp_world_has_body(lab->world, next));
        assert_int_equal(tp_world_body_count(lab->world), 1);
        assert_at_most(next.index, 2);
        last = next;
    }
}

static void a_static_body_never_moves(Lab *lab) {
    lab_begin(lab, earth());
    tp_body post = lab_add(lab, tp_box(1, 1, 1), {0, 0.3f, 0}, .velocity = {1, 2, 3},
                           .spin = {4, 5, 6}, .fixed = true);
    lab_add(lab, tp_sphere(1), {0.2f, 3, 0}, .velocity = {0, -100, 0}, .mass = TP_MAX_MASS);
    assert_false(tp_body_apply_impulse(lab->world, post, to_tp(X_AXIS), to_tp(ZERO)));
    lab_step(lab, SECOND);
    assert_vec3_near(position_of(lab, post), vec3(0, 0.3f, 0), 0);
    assert_vec3_near(vec3_add(velocity_of(lab, post), spin_of(lab, post)), ZERO, 0);
    assert_false(is_awake(lab, post));
    tp_mat3 inertia, none = {0};
    assert_true(tp_body_get_inertia(lab->world, post, &inertia));
    assert_memory_equal(&inertia, &none, sizeof none);
}

static Solid random_solid(Lab *lab, int kind) {
    Solid solid = {.shape = random_shape(&lab->random, kind, 0.1f, 5)};
    solid.at = random_point(&lab->random, 10);
    solid.turn = random_orientation(&lab->random);
    solid.velocity = random_point(&lab->random, 5);
    solid.spin = random_point(&lab->random, 5);
    solid.mass = random_scale(&lab->random, 0.1f, 100);
    return solid;
}

static void every_shape_has_the_inertia_of_its_slices(Lab *lab) {
    while (lab_next(lab)) {
        Solid solid = random_solid(lab, choose_kind(lab));
        choose_below(lab, "trial", 50);
        lab_begin(lab, space());
        tp_mat3 tensor;
        assert_true(tp_body_get_inertia(lab->world, lab_add_solid(lab, solid), &tensor));
        const Vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS};
        for (int i = 0; i < 3; i++)
            assert_vec3_near(vec3(tensor.m[i][0], tensor.m[i][1], tensor.m[i][2]),
                             apply_inertia(solid, axes[i]), 2e-5f * vec3_length(moments_of(solid)));
    }
}

static void an_impulse_adds_its_momentum_and_its_moment(Lab *lab) {
    while (lab_next(lab)) {
        Solid solid = random_solid(lab, choose_kind(lab));
        choose_below(lab, "trial", 20);
        Vec3 arm = random_point(&lab->random, inner_radius(solid.shape)),
             impulse = random_point(&lab->random, solid.mass);
        lab_begin(lab, space());
        tp_body body = lab_add_solid(lab, solid);
        lab_push(lab, body, impulse, vec3_add(solid.at, arm));
        assert_vec3_near(velocity_of(lab, body),
                         vec3_add_scaled(solid.velocity, impulse, 1 / solid.mass), 1e-5);
        assert_vec3_near(
            spin_of(lab, body),
            vec3_add(solid.spin, apply_inverse_inertia(solid, vec3_cross(arm, impulse))), 2e-3);
    }
}

static void an_impulse_out_of_range_is_refused_or_cut_down(Lab *lab) {
    while (lab_next(lab)) {
        lab_begin(lab, space());
        tp_body body = lab_add(lab, shape_of_kind(choose_kind(lab), TP_MIN_SIZE), ZERO,
                               .mass = choose(lab, "mass", TP_MIN_MASS, TP_MAX_MASS));
        assert_false(tp_body_apply_impulse(lab->world, body, (tp_vec3){NAN, 0, 0}, to_tp(ZERO)));
        assert_false(
            tp_body_apply_impulse(lab->world, body, to_tp(X_AXIS), (tp_vec3){0, INFINITY, 0}));
        assert_true(speed_of(lab, body) == 0);
        lab_push(lab, body, vec3(3e38f, 3e38f, 0), vec3(0, -3e38f, 3e38f));
        lab_step(lab, 2);
        assert_near(speed_of(lab, body), TP_MAX_SPEED, 0.1);
        assert_between(vec3_length(spin_of(lab, body)), 1, 1.001f * TP_MAX_SPIN);
    }
}

static void a_body_that_an_impulse_makes_fast_is_swept_in_the_next_step(Lab *lab) {
    lab_begin(lab, tp_world_def_default());
    lab_add(lab, tp_box(0.02f, 9, 9), {5, 0, 0}, .fixed = true);
    tp_body ball = lab_add(lab, tp_sphere(0.1f), {0, 0.1f, 0});
    lab_step(lab, 2 * SECOND);
    lab_push(lab, ball, vec3(900, 0, 0), position_of(lab, ball));
    lab_step(lab, 2);
    assert_near(position_of(lab, ball).x, 4.89, 0.005);
}

static void the_totals_are_the_sums_over_the_moving_bodies(Lab *lab) {
    lab_begin(lab, earth());
    lab_add(lab, tp_box(1, 1, 1), {0, 50, 0}, .fixed = true);
    tp_world_remove_body(lab->world, lab_add_solid(lab, random_solid(lab, TP_BOX)));
    double kinetic = 0, potential = 0;
    Vec3 momentum = ZERO, angular = ZERO;
    for (int i = 0; i < 30; i++) {
        Solid solid = random_solid(lab, i % SHAPE_KINDS);
        tp_body_def def = solid_def(solid);
        def.feels_gravity = i % 2;
        def.acceleration.x = 2;
        lab_add_def(lab, def);
        kinetic += kinetic_energy_of(solid);
        potential += (double)(solid.mass * ((i % 2 ? G * solid.at.y : 0) - 2 * solid.at.x));
        momentum = vec3_add_scaled(momentum, solid.velocity, solid.mass);
        angular = vec3_add(angular, angular_momentum_of(solid));
    }
    tp_totals totals = tp_world_totals(lab->world);
    assert_near(totals.kinetic_energy / kinetic, 1, 1e-5);
    assert_near(totals.potential_energy / potential, 1, 1e-4);
    assert_vec3_near(lab_momentum(lab), momentum, 1e-5f * vec3_length(momentum));
    assert_vec3_near(lab_angular_momentum(lab), angular, 1e-4f * vec3_length(angular));
}

static void the_hash_notices_the_last_bit_of_each_part_of_a_state(Lab *lab) {
    Solid solid = random_solid(lab, TP_BOX);
    float *const parts[] = {&solid.at.z, &solid.velocity.x, &solid.spin.y};
    uint64_t last = 0;
    for (size_t i = 0; i <= COUNT(parts); i++) {
        lab_begin(lab, space());
        lab_add_solid(lab, solid);
        assert_true(tp_world_hash(lab->world) != last);
        last = tp_world_hash(lab->world);
        if (i < COUNT(parts)) *parts[i] = nextafterf(*parts[i], INFINITY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(a_new_body_reads_back_as_it_was_defined),
        lab_test(null_stale_and_made_up_handles_change_nothing),
        lab_test(a_static_body_never_moves),
        lab_test(every_shape_has_the_inertia_of_its_slices),
        lab_test(an_impulse_adds_its_momentum_and_its_moment),
        lab_test(an_impulse_out_of_range_is_refused_or_cut_down),
        lab_test(a_body_that_an_impulse_makes_fast_is_swept_in_the_next_step),
        lab_test(the_totals_are_the_sums_over_the_moving_bodies),
        lab_test(the_hash_notices_the_last_bit_of_each_part_of_a_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
