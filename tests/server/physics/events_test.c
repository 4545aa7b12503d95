// What a step reports: contacts, moved bodies and lost ones.

#include "tests/server/physics/reference.h"

static tp_world_def with_events(tp_world_def def) {
    def.contact_events = true;
    return def;
}

/// Steps, and returns how many contact events there were. `last` gets the last of them.
static size_t gather_events(Rig *rig, int steps, tp_contact_event *last) {
    size_t total = 0;
    for (int tick = 0; tick < steps; tick++) {
        rig_step(rig, 1);
        size_t count = 0;
        const tp_contact_event *events = tp_world_contact_events(rig->world, &count);
        if (count > 0) *last = events[count - 1];
        total += count;
    }
    return total;
}

static void a_hit_is_reported_once_with_its_bodies_place_and_impulse(Rig *rig) {
    while (rig_next(rig)) {
        tp_body_def a =
            solid_def((Solid){.shape = shape_of_kind(choose_kind(rig), 1), {-4, 2, 3}, .mass = 3});
        tp_body_def b = solid_def((Solid){.shape = shape_of_kind(choose_kind(rig), 1),
                                          {1, 2, 3},
                                          .restitution = choose(rig, "restitution", 0.3f, 1)});
        float speed = a.velocity.x = choose(rig, "speed", 7, 100, 700);
        a.user_data = 11;
        b.user_data = 22;
        rig_begin(rig, with_events(space()));
        tp_body first = rig_add_def(rig, a), second = rig_add_def(rig, b);
        tp_contact_event event = {0};
        assert_int_equal(gather_events(rig, SECOND, &event), 1);
        bool in_order = same_body(event.a, first);
        assert_true(same_body(event.a, in_order ? first : second)
                    && same_body(event.b, in_order ? second : first));
        assert_int_equal(event.user_data_a, in_order ? 11 : 22);
        assert_int_equal(event.user_data_b, in_order ? 22 : 11);
        assert_vec3_near(from_tp(event.normal), vec3(in_order ? 1 : -1, 0, 0), 1e-3);
        assert_near(event.impulse, (1 + b.restitution) * speed * 0.75f, 0.005f * speed);
        assert_vec3_near(from_tp(event.point), vec3(0.5f, 2, 3), 0.02);
    }
}

static void a_landing_is_reported_and_the_rest_after_it_is_not(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 1);
        float height = choose(rig, "height", 0.02f, 2);
        rig_begin(rig,
                  with_events(choose_below(rig, "sleep", 2) ? tp_world_def_default() : earth()));
        tp_body body = rig_add(rig, shape, {3, 0.5f + height, 4}, lying(), .mass = 5);
        tp_contact_event event = {0};
        assert_int_equal(gather_events(rig, 3 * SECOND, &event), 1);
        assert_true(same_body(event.a, (tp_body){0}) && same_body(event.b, body));
        assert_vec3_near(from_tp(event.normal), Y_AXIS, 1e-4);
        assert_vec3_near(from_tp(event.point), vec3(3, 0, 4), 0.02);
        // Its weight for the rest of that step counts too.
        float momentum = 5 * sqrtf(2 * G * height);
        assert_between(event.impulse, 0.99f * momentum, 1.01f * momentum + 5 * G * TICK);
        rig_push(rig, body, ZERO, ZERO);
        assert_int_equal(gather_events(rig, SECOND, &event), 0);
    }
}

static void a_body_that_rolls_or_slides_is_reported_only_as_it_starts(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.4f);
        rig_begin(rig, with_events(earth()));
        rig_add(rig, shape, {0, 0.2f, 0}, lying(), {0, 0, choose(rig, "speed", 1, 30)},
                .friction = 0.1f);
        tp_contact_event event;
        assert_int_equal(gather_events(rig, 3 * SECOND, &event), 1);
    }
}

static void a_near_miss_is_not_reported_and_nor_is_anything_unasked(Rig *rig) {
    while (rig_next(rig)) {
        bool asked = choose_below(rig, "asked", 2);
        rig_begin(rig, asked ? with_events(space()) : space());
        rig_add(rig, tp_box(1, 1, 1), ZERO);
        rig_add(rig, tp_sphere(0.5f), {-3, asked ? 1.003f : 0, 0}, .velocity = {10, 0, 0});
        tp_contact_event event;
        assert_int_equal(gather_events(rig, SECOND, &event), 0);
    }
}

static void a_body_that_leaves_the_world_is_removed_with_one_event(Rig *rig) {
    const Vec3 ways[] = {X_AXIS, Y_AXIS, Z_AXIS};
    while (rig_next(rig)) {
        Vec3 way = ways[choose_below(rig, "axis", 3)];
        way = vec3_scale(way, choose(rig, "sign", 1, -1));
        float speed = choose(rig, "speed", 0.6f, TP_MAX_SPEED);
        tp_body_def def = solid_def((Solid){.shape = tp_sphere(1),
                                            vec3_scale(way, TP_WORLD_EXTENT - 2.5f * speed * TICK),
                                            .velocity = vec3_scale(way, speed)});
        def.user_data = 7;
        rig_begin(rig, space());
        rig_add(rig, tp_sphere(1), ZERO);
        tp_body body = rig_add_def(rig, def);
        for (int tick = 1; tick <= 5; tick++) {
            rig_step(rig, 1);
            size_t count = 0;
            const tp_body_state *lost = tp_world_lost_bodies(rig->world, &count);
            assert_int_equal(count, tick == 3);
            assert_int_equal(tp_world_has_body(rig->world, body), tick < 3);
            assert_int_equal(tp_world_body_count(rig->world), tick < 3 ? 2 : 1);
            assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), tick < 3 ? 2 : 1);
            if (count == 0) continue;
            assert_true(same_body(lost->body, body) && lost->user_data == 7);
            assert_near(vec3_dot(from_tp(lost->position), way),
                        TP_WORLD_EXTENT + 0.5f * speed * TICK, 2e-3);
        }
    }
}

static void moved_bodies_are_listed_up_to_the_step_in_which_they_fall_asleep(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    rig_add(rig, tp_box(1, 1, 1), {5, 0, 0}, .fixed = true);
    tp_body body = rig_add(rig, tp_box(1, 1, 1), {0, 1, 0});
    tp_body_state states[2];
    assert_int_equal(tp_world_moved_bodies(rig->world, states, 2), 0);
    for (int tick = 0; is_awake(rig, body); tick++) {
        assert_at_most(tick, 3 * SECOND);
        rig_step(rig, 1);
        assert_int_equal(tp_world_moved_bodies(rig->world, states, 2), 1);
        assert_true(same_body(states[0].body, body) && states[0].awake == is_awake(rig, body));
        assert_vec3_near(from_tp(states[0].position), position_of(rig, body), 0);
    }
    rig_step(rig, 1);
    assert_int_equal(tp_world_moved_bodies(rig->world, states, 2), 0);
}

static void the_list_of_moved_bodies_keeps_to_its_capacity_and_leaves_out_the_removed(Rig *rig) {
    rig_begin(rig, earth());
    tp_body last = {0};
    for (int i = 0; i < 5; i++) last = rig_add(rig, tp_sphere(0.4f), {(float)i, 9, 0});
    rig_step(rig, 1);
    tp_body_state states[3] = {[2].user_data = 99};
    assert_int_equal(tp_world_moved_bodies(rig->world, states, 2), 5);
    assert_int_equal(states[2].user_data, 99);
    tp_world_remove_body(rig->world, last);
    assert_int_equal(tp_world_moved_bodies(rig->world, states, 3), 4);
}

static uint64_t counting_clock(void) {
    static uint64_t now;
    return ++now;
}

static void every_phase_has_a_name_and_is_timed_by_the_given_clock(Rig *rig) {
    tp_world_def def = earth();
    def.clock = counting_clock;
    rig_begin(rig, def);
    uint64_t start = counting_clock(), total = 0;
    rig_step(rig, 10);
    for (tp_phase phase = 0; phase < TP_PHASE_COUNT; phase++) {
        assert_string_not_equal(tp_phase_name(phase), tp_phase_name((phase + 1) % TP_PHASE_COUNT));
        assert_at_least(tp_world_phase_time(rig->world, phase), 10);
        total += tp_world_phase_time(rig->world, phase);
    }
    assert_at_most(total, counting_clock() - start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_hit_is_reported_once_with_its_bodies_place_and_impulse),
        rig_test(a_landing_is_reported_and_the_rest_after_it_is_not),
        rig_test(a_body_that_rolls_or_slides_is_reported_only_as_it_starts),
        rig_test(a_near_miss_is_not_reported_and_nor_is_anything_unasked),
        rig_test(a_body_that_leaves_the_world_is_removed_with_one_event),
        rig_test(moved_bodies_are_listed_up_to_the_step_in_which_they_fall_asleep),
        rig_test(the_list_of_moved_bodies_keeps_to_its_capacity_and_leaves_out_the_removed),
        rig_test(every_phase_has_a_name_and_is_timed_by_the_given_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
