// Kinematic bodies, filters, sensors, events and rolling resistance, all in one world.

#include "tests/server/physics/rig.h"

enum { BODIES = 600, STEPS = 40 };

static uint64_t mix(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 0x100000001b3U;
}

static tp_body add_piece(Rig *rig, int i) {
    Random *random = &rig->random;
    const int row = i / 10 % 10, layer = i / 100;
    tp_shape shape = random_shape(random, i % SHAPE_KINDS, 0.4f, 0.5f);
    tp_body_def def = solid_def(
        (Solid){shape,
                {0.55f * (float)(i % 10), 0.3f + 0.55f * (float)layer, 0.55f * (float)row},
                .velocity = random_point(random, i % 97 ? 1 : 200),
                .spin = random_point(random, 3),
                .friction = ROUGH,
                .kinematic = i % 41 == 0,
                .sensor = i % 23 == 0,
                .filter.group = -(i % 7 == 0)});
    def.rolling_resistance = i % 2 ? 0.1f : 0;
    return rig_add_def(rig, def);
}

/// A hash of the last state and of all events, in their order.
static uint64_t play(Rig *rig, tp_simd simd, int threads, bool copies) {
    tp_world_def def = tp_world_def_default();
    def.contact_events = def.contact_end_events = true;
    def.simd = simd;
    def.threads = threads;
    rig_begin(rig, def);
    const Random start = rig->random;
    tp_body bodies[BODIES];
    for (int i = 0; i < BODIES; i++) bodies[i] = add_piece(rig, i);
    uint64_t hash = 1;
    size_t end_total = 0, sensed_total = 0, count;
    for (int step = 0; step < STEPS; step++) {
        tp_vec3 place = {0.1f * (float)step, 1, 2};
        tp_body_move_to(rig->world, bodies[41], place, quat_to_tp(lying()));
        tp_body_set_pose(rig->world, bodies[100 + step], place, quat_to_tp(lying()));
        tp_body_set_filter(rig->world, bodies[200 + step], (tp_filter){.group = -1});
        tp_world_remove_body(rig->world, bodies[300 + step]);
        if (copies) rig_recopy(rig);
        rig_step(rig, 1);
        if (copies) rig_recopy(rig);
        const tp_contact_end_event *ends = tp_world_contact_end_events(rig->world, &count);
        for (size_t i = 0; i < count; i++) hash = mix(mix(hash, ends[i].a.index), ends[i].b.index);
        end_total += count;
        const tp_sensor_event *sensed = tp_world_sensor_events(rig->world, &count);
        for (size_t i = 0; i < count; i++)
            hash = mix(mix(hash, sensed[i].visitor.index), sensed[i].begins);
        sensed_total += count;
    }
    assert_true(end_total > 100 && sensed_total > 100);
    rig->random = start;
    return mix(hash, tp_world_hash(rig->world));
}

static void the_bits_and_events_are_the_same_on_any_back_end_threads_or_copy(Rig *rig) {
    const uint64_t hash = play(rig, TP_SIMD_PORTABLE, 1, false);
    for (tp_simd simd = TP_SIMD_PORTABLE; simd < TP_SIMD_COUNT; simd++)
        if (tp_simd_is_available(simd))
            assert_int_equal(play(rig, simd, 1 + (int)simd, false), hash);
    assert_int_equal(play(rig, TP_SIMD_AUTO, 1, true), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(the_bits_and_events_are_the_same_on_any_back_end_threads_or_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
