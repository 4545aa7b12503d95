// The stated ranges: what is in them is taken, and what is not is refused by name.

#include <string.h>

#include "tests/server/physics/rig.h"

typedef struct {
    const char *field;
    float *value;
    float low, high;
} Range;

/// The two ends of a range, and then values that are outside it.
static float choose_value(Rig *rig, Range range, bool *valid) {
    const float values[] = {
        range.low,          range.high, range.low - 0.01f * fabsf(range.low) - 1e-6f,
        1.01f * range.high, NAN,        INFINITY,
        -INFINITY};
    int which = choose_below(rig, range.field, COUNT_OF(values));
    *valid = which < 2;
    return values[which];
}

static void check_problem(tp_problem problem, bool valid, const char *field) {
    assert_int_equal(problem.field == NULL, valid);
    if (!problem.field) return;
    assert_string_equal(problem.field, field);
    assert_non_null(strstr(problem.reason, "must"));
}

static void check_body(Rig *rig, const tp_body_def *def, bool valid, const char *field) {
    check_problem(tp_body_def_check(def), valid, field);
    rig_begin(rig, earth());
    tp_body body = tp_world_add_body(rig->world, def);
    assert_int_equal(same_body(body, (tp_body){0}), !valid);
    assert_int_equal(tp_world_body_count(rig->world), valid);
    rig_step(rig, 3);
    assert_true(isfinite(rig_energy(rig)));
}

static void each_field_of_a_body_is_held_to_its_range(Rig *rig) {
    while (rig_next(rig)) {
        tp_body_def def = tp_body_def_default();
        const Range ranges[] = {
            {"position", &def.position.x, -TP_WORLD_EXTENT, TP_WORLD_EXTENT},
            {"position", &def.position.y, -TP_WORLD_EXTENT, TP_WORLD_EXTENT},
            {"position", &def.position.z, -TP_WORLD_EXTENT, TP_WORLD_EXTENT},
            {"orientation", &def.orientation.w, 0.995f, 1.005f},
            {"velocity", &def.velocity.y, -TP_MAX_SPEED, TP_MAX_SPEED},
            {"angular_velocity", &def.angular_velocity.z, -TP_MAX_SPIN, TP_MAX_SPIN},
            {"mass", &def.mass, TP_MIN_MASS, TP_MAX_MASS},
            {"friction", &def.friction, 0, TP_MAX_FRICTION},
            {"restitution", &def.restitution, 0, 1},
            {"linear_damping", &def.linear_damping, 0, 1},
            {"angular_damping", &def.angular_damping, 0, 1},
            {"acceleration", &def.acceleration.y, -TP_MAX_ACCELERATION, TP_MAX_ACCELERATION},
        };
        Range range = ranges[choose_below(rig, "field", COUNT_OF(ranges))];
        bool valid = false;
        *range.value = choose_value(rig, range, &valid);
        check_body(rig, &def, valid, range.field);
    }
}

static void each_size_is_held_to_its_range_which_is_wider_for_static_bodies(Rig *rig) {
    while (rig_next(rig)) {
        tp_body_def def = tp_body_def_default();
        def.is_static = choose_below(rig, "static", 2);
        const float most = def.is_static ? TP_MAX_STATIC_SIZE : TP_MAX_SIZE;
        const Range ranges[] = {
            {"size", &def.shape.size.x, TP_MIN_SIZE, most},
            {"size", &def.shape.size.y, TP_MIN_SIZE, most},
            {"size", &def.shape.size.z, TP_MIN_SIZE, most},
            {"radius", &def.shape.radius, TP_MIN_SIZE / 2, most / 2},
            {"radius", &def.shape.radius, TP_MIN_SIZE / 2, most / 2},
            {"length", &def.shape.length, 0, most},
        };
        const int kinds[] = {TP_BOX, TP_BOX, TP_BOX, TP_SPHERE, TP_CAPSULE, TP_CAPSULE};
        int which = choose_below(rig, "field", COUNT_OF(ranges));
        def.shape = shape_of_kind(kinds[which], 1);
        bool valid = false;
        *ranges[which].value = choose_value(rig, ranges[which], &valid);
        check_body(rig, &def, valid, ranges[which].field);
    }
}

static void an_unknown_shape_is_refused(Rig *rig) {
    tp_body_def def = tp_body_def_default();
    def.shape.kind = (tp_shape_kind)(TP_MESH + 1);
    check_body(rig, &def, false, "shape");
}

static void check_world(const tp_world_def *def, bool valid, const char *field) {
    check_problem(tp_world_def_check(def), valid, field);
    tp_world *world = tp_world_create(def);
    assert_int_equal(world != NULL, valid);
    if (world) tp_world_step(world);
    tp_world_destroy(world);
}

static void each_field_of_a_world_is_held_to_its_range(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = earth();
        const Range ranges[] = {
            {"gravity", &def.gravity.y, -TP_MAX_ACCELERATION, TP_MAX_ACCELERATION},
            {"ground_friction", &def.ground_friction, 0, TP_MAX_FRICTION},
            {"ground_restitution", &def.ground_restitution, 0, 1},
        };
        Range range = ranges[choose_below(rig, "field", COUNT_OF(ranges))];
        bool valid = false;
        *range.value = choose_value(rig, range, &valid);
        check_world(&def, valid, range.field);
    }
    while (rig_next(rig)) {
        tp_world_def threads = earth(), iterations = earth();
        int count = (int)choose(rig, "count", -1, 0, 1, TP_MAX_THREADS, TP_MAX_THREADS + 1,
                                TP_MAX_ITERATIONS, TP_MAX_ITERATIONS + 1);
        threads.threads = iterations.iterations = count;
        check_world(&threads, count >= 1 && count <= TP_MAX_THREADS, "threads");
        check_world(&iterations, count >= 1 && count <= TP_MAX_ITERATIONS, "iterations");
    }
}

static void a_back_end_is_used_if_it_is_available_and_refused_if_not(Rig *rig) {
    assert_true(tp_simd_is_available(TP_SIMD_PORTABLE));
    assert_false(tp_simd_is_available(TP_SIMD_SSE2) && tp_simd_is_available(TP_SIMD_NEON));
    for (tp_simd simd = TP_SIMD_AUTO; simd <= TP_SIMD_COUNT; simd++) {
        tp_world_def def = earth();
        def.simd = simd;
        if (!tp_simd_is_available(simd)) {
            assert_string_equal(tp_world_def_check(&def).field, "simd");
            assert_null(tp_world_create(&def));
            continue;
        }
        rig_begin(rig, def);
        assert_int_equal(tp_world_simd(rig->world) == simd, simd != TP_SIMD_AUTO);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_field_of_a_body_is_held_to_its_range),
        rig_test(each_size_is_held_to_its_range_which_is_wider_for_static_bodies),
        rig_test(an_unknown_shape_is_refused),
        rig_test(each_field_of_a_world_is_held_to_its_range),
        rig_test(a_back_end_is_used_if_it_is_available_and_refused_if_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
