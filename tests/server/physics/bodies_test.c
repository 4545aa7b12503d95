// Handles, and what can be read of bodies and done to them.

#include "tests/server/physics/reference.h"

static void a_new_body_reads_back_as_it_was_defined(Rig *rig) {
    rig_begin(rig, earth());
    tp_body_def def = solid_def(
        (Solid){.shape = tp_box(1, 2, 3), {1, 5, 3}, {0, 0.603f, 0, 0.804f}, {4, 5, 6}, {7, 8, 9}});
    def.user_data = UINT64_MAX - 1;
    tp_body body = rig_add_def(rig, def);
    tp_body_state state;
    assert_true(tp_body_get_state(rig->world, body, &state));
    assert_true(same_body(state.body, body) && state.user_data == def.user_data && state.awake);
    assert_memory_equal(&state.position, &def.position, sizeof(tp_vec3));
    assert_memory_equal(&state.velocity, &def.velocity, sizeof(tp_vec3));
    assert_memory_equal(&state.angular_velocity, &def.angular_velocity, sizeof(tp_vec3));
    assert_near(state.orientation.y, 0.6, 1e-6);
    assert_near(state.orientation.w, 0.8, 1e-6);
}

static void check_is_refused(const Rig *rig, tp_body body) {
    uint64_t hash = tp_world_hash(rig->world);
    tp_body_state state;
    tp_mat3 inertia;
    assert_false(tp_world_has_body(rig->world, body));
    assert_false(tp_body_get_state(rig->world, body, &state));
    assert_false(tp_body_get_inertia(rig->world, body, &inertia));
    assert_false(tp_body_apply_impulse(rig->world, body, to_tp(X_AXIS), to_tp(ZERO)));
    assert_false(tp_world_remove_body(rig->world, body));
    assert_true(tp_world_hash(rig->world) == hash);
}

static void null_stale_and_made_up_handles_change_nothing(Rig *rig) {
    rig_begin(rig, earth());
    check_is_refused(rig, (tp_body){0});
    tp_body first = rig_add(rig, tp_sphere(1), {0, 1, 0}), last = first;
    check_is_refused(rig, (tp_body){0});
    check_is_refused(rig, (tp_body){first.index + 1, first.generation});
    check_is_refused(rig, (tp_body){UINT32_MAX, first.generation});
    for (int round = 0; round < 300; round++) {
        assert_true(tp_world_remove_body(rig->world, last));
        check_is_refused(rig, last);
        rig_step(rig, round % 3);
        tp_body next = rig_add(rig, tp_sphere(1), {0, 1, 0});
        check_is_refused(rig, last);
        check_is_refused(rig, first);
        assert_true(tp_world_has_body(rig->world, next));
        assert_int_equal(tp_world_body_count(rig->world), 1);
        assert_at_most(next.index, 2);
        last = next;
    }
}

static void a_static_body_never_moves(Rig *rig) {
    rig_begin(rig, earth());
    tp_body post = rig_add(rig, tp_box(1, 1, 1), {0, 0.3f, 0}, .velocity = {1, 2, 3},
                           .spin = {4, 5, 6}, .fixed = true);
    rig_add(rig, tp_sphere(1), {0.2f, 3, 0}, .velocity = {0, -100, 0}, .mass = TP_MAX_MASS);
    assert_false(tp_body_apply_impulse(rig->world, post, to_tp(X_AXIS), to_tp(ZERO)));
    rig_step(rig, SECOND);
    assert_vec3_near(position_of(rig, post), vec3(0, 0.3f, 0), 0);
    assert_vec3_near(vec3_add(velocity_of(rig, post), spin_of(rig, post)), ZERO, 0);
    assert_false(is_awake(rig, post));
    tp_mat3 inertia, none = {0};
    assert_true(tp_body_get_inertia(rig->world, post, &inertia));
    assert_memory_equal(&inertia, &none, sizeof none);
}

static Solid random_solid(Rig *rig, int kind) {
    Solid solid = {.shape = random_shape(&rig->random, kind, 0.1f, 5)};
    solid.at = random_point(&rig->random, 10);
    solid.turn = random_orientation(&rig->random);
    solid.velocity = random_point(&rig->random, 5);
    solid.spin = random_point(&rig->random, 5);
    solid.mass = random_scale(&rig->random, 0.1f, 100);
    return solid;
}

static void every_shape_has_the_inertia_of_its_slices(Rig *rig) {
    while (rig_next(rig)) {
        Solid solid = random_solid(rig, choose_kind(rig));
        choose_below(rig, "trial", 50);
        rig_begin(rig, space());
        tp_mat3 tensor;
        assert_true(tp_body_get_inertia(rig->world, rig_add_solid(rig, solid), &tensor));
        const Vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS};
        for (int i = 0; i < 3; i++)
            assert_vec3_near(vec3(tensor.m[i][0], tensor.m[i][1], tensor.m[i][2]),
                             apply_inertia(solid, axes[i]), 2e-5f * vec3_length(moments_of(solid)));
    }
}

static void an_impulse_adds_its_momentum_and_its_moment(Rig *rig) {
    while (rig_next(rig)) {
        Solid solid = random_solid(rig, choose_kind(rig));
        choose_below(rig, "trial", 20);
        Vec3 arm = random_point(&rig->random, inner_radius(solid.shape)),
             impulse = random_point(&rig->random, solid.mass);
        rig_begin(rig, space());
        tp_body body = rig_add_solid(rig, solid);
        rig_push(rig, body, impulse, vec3_add(solid.at, arm));
        assert_vec3_near(velocity_of(rig, body),
                         vec3_add_scaled(solid.velocity, impulse, 1 / solid.mass), 1e-5);
        assert_vec3_near(
            spin_of(rig, body),
            vec3_add(solid.spin, apply_inverse_inertia(solid, vec3_cross(arm, impulse))), 2e-3);
    }
}

static void an_impulse_out_of_range_is_refused_or_cut_down(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, space());
        tp_body body = rig_add(rig, shape_of_kind(choose_kind(rig), TP_MIN_SIZE), ZERO,
                               .mass = choose(rig, "mass", TP_MIN_MASS, TP_MAX_MASS));
        assert_false(tp_body_apply_impulse(rig->world, body, (tp_vec3){NAN, 0, 0}, to_tp(ZERO)));
        assert_false(
            tp_body_apply_impulse(rig->world, body, to_tp(X_AXIS), (tp_vec3){0, INFINITY, 0}));
        assert_true(speed_of(rig, body) == 0);
        rig_push(rig, body, vec3(3e38f, 3e38f, 0), vec3(0, -3e38f, 3e38f));
        rig_step(rig, 2);
        assert_near(speed_of(rig, body), TP_MAX_SPEED, 0.1);
        assert_between(vec3_length(spin_of(rig, body)), 1, 1.001f * TP_MAX_SPIN);
    }
}

static void a_body_that_an_impulse_makes_fast_is_swept_in_the_next_step(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    rig_add(rig, tp_box(0.02f, 9, 9), {5, 0, 0}, .fixed = true);
    tp_body ball = rig_add(rig, tp_sphere(0.1f), {0, 0.1f, 0});
    rig_step(rig, 2 * SECOND);
    rig_push(rig, ball, vec3(900, 0, 0), position_of(rig, ball));
    rig_step(rig, 2);
    assert_near(position_of(rig, ball).x, 4.89, 0.005);
}

static void the_totals_are_the_sums_over_the_moving_bodies(Rig *rig) {
    rig_begin(rig, earth());
    rig_add(rig, tp_box(1, 1, 1), {0, 50, 0}, .fixed = true);
    tp_world_remove_body(rig->world, rig_add_solid(rig, random_solid(rig, TP_BOX)));
    double kinetic = 0, potential = 0;
    Vec3 momentum = ZERO, angular = ZERO;
    for (int i = 0; i < 30; i++) {
        Solid solid = random_solid(rig, i % SHAPE_KINDS);
        tp_body_def def = solid_def(solid);
        def.feels_gravity = i % 2;
        def.acceleration.x = 2;
        rig_add_def(rig, def);
        kinetic += kinetic_energy_of(solid);
        potential += (double)(solid.mass * ((i % 2 ? G * solid.at.y : 0) - 2 * solid.at.x));
        momentum = vec3_add_scaled(momentum, solid.velocity, solid.mass);
        angular = vec3_add(angular, angular_momentum_of(solid));
    }
    tp_totals totals = tp_world_totals(rig->world);
    assert_near(totals.kinetic_energy / kinetic, 1, 1e-5);
    assert_near(totals.potential_energy / potential, 1, 1e-4);
    assert_vec3_near(rig_momentum(rig), momentum, 1e-5f * vec3_length(momentum));
    assert_vec3_near(rig_angular_momentum(rig), angular, 1e-4f * vec3_length(angular));
}

static void the_hash_notices_the_last_bit_of_each_part_of_a_state(Rig *rig) {
    Solid solid = random_solid(rig, TP_BOX);
    float *const parts[] = {&solid.at.z, &solid.velocity.x, &solid.spin.y};
    uint64_t last = 0;
    for (size_t i = 0; i <= COUNT_OF(parts); i++) {
        rig_begin(rig, space());
        rig_add_solid(rig, solid);
        assert_true(tp_world_hash(rig->world) != last);
        last = tp_world_hash(rig->world);
        if (i < COUNT_OF(parts)) *parts[i] = nextafterf(*parts[i], INFINITY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_new_body_reads_back_as_it_was_defined),
        rig_test(null_stale_and_made_up_handles_change_nothing),
        rig_test(a_static_body_never_moves),
        rig_test(every_shape_has_the_inertia_of_its_slices),
        rig_test(an_impulse_adds_its_momentum_and_its_moment),
        rig_test(an_impulse_out_of_range_is_refused_or_cut_down),
        rig_test(a_body_that_an_impulse_makes_fast_is_swept_in_the_next_step),
        rig_test(the_totals_are_the_sums_over_the_moving_bodies),
        rig_test(the_hash_notices_the_last_bit_of_each_part_of_a_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
