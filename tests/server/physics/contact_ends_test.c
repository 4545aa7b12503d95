// Events for the end of a contact.

#include "tests/server/physics/rig.h"

enum { MOST = 40 };

typedef struct {
    int begins, ends;
    int open[MOST + 1][MOST + 1];  // by the two indices plus one, and 0 for the ground
} Log;

static int *open_count(Log *log, tp_body a, tp_body b) {
    uint32_t first = a.generation ? a.index + 1 : 0, second = b.index + 1;
    return first < second ? &log->open[first][second] : &log->open[second][first];
}

/// Fails unless each pair's begins and ends alternate, and every event lies between them.
static void watch(Rig *rig, int steps, Log *log) {
    for (int step = 0; step < steps; step++) {
        rig_step(rig, 1);
        size_t count, end_count;
        const tp_contact_event *events = tp_world_contact_events(rig->world, &count);
        const tp_contact_end_event *ends = tp_world_contact_end_events(rig->world, &end_count);
        for (size_t i = 0; i < count; i++) {
            log->begins += events[i].begins;
            assert_at_least(*open_count(log, events[i].a, events[i].b) += events[i].begins, 1);
        }
        for (size_t i = 0; i < end_count; i++)
            assert_at_least(--*open_count(log, ends[i].a, ends[i].b), 0);
        for (size_t i = 0; i < count; i++)
            assert_at_most(*open_count(log, events[i].a, events[i].b), 1);
        log->ends += (int)end_count;
    }
}

static void begin_with_ends(Rig *rig) {
    tp_world_def def = tp_world_def_default();
    def.contact_end_events = true;
    assert_string_equal(tp_world_def_check(&def).field, "contact_end_events");
    def.contact_events = true;
    rig_begin(rig, def);
}

static void each_bounce_has_a_begin_and_an_end_in_the_step_after(Rig *rig) {
    begin_with_ends(rig);
    // It lands after 0.495 s, and then every 0.99 s.
    rig_add(rig, tp_sphere(0.5f), {0, 0.5f + 0.495f * 0.495f * G / 2, 0}, .restitution = 1);
    Log log = {0};
    watch(rig, SECOND / 2, &log);
    assert_true(log.begins == 1 && log.ends == 0);
    watch(rig, 1, &log);
    assert_int_equal(log.ends, 1);
    watch(rig, 3 * SECOND + 10, &log);
    assert_true(log.begins == 4 && log.ends == 4);
}

static void a_contact_outlasts_sleep_and_ends_however_its_bodies_part(Rig *rig) {
    while (rig_next(rig)) {
        begin_with_ends(rig);
        tp_body floor = rig_add(rig, tp_box(4, 1, 4), {0, 9, 0}, .fixed = true);
        tp_body crate = rig_add(rig, tp_box(1, 1, 1), {0, 10.2f, 0});
        Log log = {0};
        watch(rig, 2 * SECOND, &log);
        assert_false(is_awake(rig, crate));
        rig_push(rig, crate, ZERO, ZERO);
        watch(rig, 2 * SECOND, &log);
        assert_true(log.begins == 1 && log.ends == 0);
        switch (choose_below(rig, "way", 5)) {
        case 0: tp_world_remove_body(rig->world, crate); break;
        case 1: tp_world_remove_body(rig->world, floor); break;
        case 2: rig_place(rig, crate, vec3(0, 10.05f, 0)); break;
        case 3: tp_body_set_filter(rig->world, floor, (tp_filter){.category = 2}); break;
        default: rig_drive(rig, crate, Y_AXIS, ZERO);
        }
        rig_recopy(rig);
        watch(rig, 2, &log);
        assert_true(log.begins == 1 && log.ends == 1);
    }
}

static void every_begin_in_a_brawl_has_one_end_once_all_are_removed(Rig *rig) {
    begin_with_ends(rig);
    rig_add_room(rig, 6, 1, ROUGH);
    Random *random = &rig->random;
    tp_body bodies[MOST - 6];
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        tp_shape shape = random_shape(random, (int)i % SHAPE_KINDS, 0.2f, 0.8f);
        Vec3 at = vec3_add(random_point(random, 1), vec3(0, 1.5f, 0));
        bodies[i] = rig_add(rig, shape, at, .velocity = random_point(random, i % 4 ? 3 : 300),
                            .friction = ROUGH, .restitution = i % 4 ? 0 : 0.8f);
    }
    Log log = {0};
    watch(rig, 3 * SECOND, &log);
    assert_at_least(log.ends, 100);
    assert_at_least(log.begins - log.ends, 10);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) tp_world_remove_body(rig->world, bodies[i]);
    watch(rig, 1, &log);
    assert_int_equal(log.begins, log.ends);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_bounce_has_a_begin_and_an_end_in_the_step_after),
        rig_test(a_contact_outlasts_sleep_and_ends_however_its_bodies_part),
        rig_test(every_begin_in_a_brawl_has_one_end_once_all_are_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
