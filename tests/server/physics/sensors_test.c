// Bodies that collide with nothing, and report what enters and leaves them.

#include "tests/server/physics/rig.h"

typedef struct {
    int begins, ends;
    int steps, began_at, ended_at;  // the first step is 1
    tp_sensor_event last;
} Log;

/// For one pair, whose events must alternate.
static void watch(Rig *rig, int steps, Log *log) {
    for (int step = 0; step < steps; step++) {
        rig_step(rig, 1);
        log->steps++;
        size_t count;
        const tp_sensor_event *events = tp_world_sensor_events(rig->world, &count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(events[i].begins, log->begins == log->ends);
            ++*(events[i].begins ? &log->begins : &log->ends);
            *(events[i].begins ? &log->began_at : &log->ended_at) = log->steps;
            log->last = events[i];
        }
    }
}

static void a_visitor_is_reported_in_the_steps_in_which_it_enters_and_leaves(Rig *rig) {
    while (rig_next(rig)) {
        int type = choose_below(rig, "type", 3);
        rig_begin(rig, space());
        tp_body_def def = solid_def((Solid){shape_of_kind(choose_kind(rig), 1), .fixed = type == 1,
                                            .kinematic = type == 2, .sensor = true});
        def.user_data = 5;
        tp_body sensor = rig_add_def(rig, def);
        def = solid_def((Solid){shape_of_kind(choose_kind(rig), 1),
                                {-2.05f, 0, 0},
                                .velocity = {6, 0, 0},
                                .kinematic = choose_below(rig, "kinematic visitor", 2)});
        def.user_data = 6;
        tp_body visitor = rig_add_def(rig, def);
        Log log = {0};
        watch(rig, 20, &log);
        rig_recopy(rig);
        watch(rig, 20, &log);
        assert_true(log.begins == 1 && log.began_at == 11 && log.ends == 1 && log.ended_at == 31);
        assert_true(same_body(log.last.sensor, sensor) && same_body(log.last.visitor, visitor));
        assert_true(log.last.user_data_sensor == 5 && log.last.user_data_visitor == 6);
        assert_vec3_near(velocity_of(rig, visitor), vec3(6, 0, 0), 0);
        assert_near(speed_of(rig, sensor), 0, 0);
    }
}

static void a_centimetre_at_top_speed_is_noticed_and_a_near_miss_is_not(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = shape_of_kind(choose_kind(rig), 0.01f);
        bool sensor_flies = choose_below(rig, "the sensor flies", 2),
             misses = choose_below(rig, "misses", 2);
        Quat turn = random_orientation(&rig->random);
        Vec3 start = vec3(-choose(rig, "from", 0.02f, 7, 16.66f, 30), 0, misses ? 0.011f : 0.004f);
        rig_begin(rig, space());
        rig_add(rig, shape, ZERO, turn, .fixed = true, .sensor = !sensor_flies);
        rig_add(rig, tp_sphere(0.005f), quat_rotate(turn, start),
                .velocity = quat_rotate(turn, vec3(TP_MAX_SPEED, 0, 0)), .sensor = sensor_flies);
        Log log = {0};
        watch(rig, 4, &log);
        assert_true(log.begins == !misses && log.ends == !misses);
    }
}

static void a_rebound_is_followed_round_its_corner(Rig *rig) {
    const Vec3 places[] = {{2, 2, 0}, {2, 6, 0}, {0, 4, 0}};  // going, coming, and on the chord
    while (rig_next(rig)) {
        int place = choose_below(rig, "place", 3);
        rig_begin(rig, space());
        rig_add(rig, tp_box(1, 20, 20), {4.6f, 0, 0}, .fixed = true);
        rig_add(rig, tp_sphere(0.05f), places[place], .fixed = true, .sensor = true);
        rig_add(rig, tp_sphere(0.1f), ZERO, .velocity = {480, 480, 0}, .restitution = 1);
        Log log = {0};
        watch(rig, 2, &log);
        assert_true(log.begins == (place < 2) && log.ends == log.begins);
    }
}

static void a_sleeper_stays_inside_until_it_is_removed_moved_or_filtered_out(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        tp_body crate = rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0});
        rig_step(rig, choose_below(rig, "seconds before the sensor", 2) * SECOND);
        bool was_awake = is_awake(rig, crate);
        tp_body sensor =
            rig_add(rig, tp_box(1, 1, 1), {0.9f, 0.5f, 0}, .fixed = true, .sensor = true);
        Log log = {0};
        watch(rig, 1, &log);
        assert_int_equal(is_awake(rig, crate), was_awake);
        tp_body either = choose_below(rig, "the sensor", 2) ? sensor : crate;
        tp_body_set_filter(rig->world, either, (tp_filter){.group = -1});
        watch(rig, 2 * SECOND, &log);
        assert_true(log.begins == 1 && log.began_at == 1 && log.ends == 0 && !is_awake(rig, crate));
        switch (choose_below(rig, "way out", 4)) {
        case 0: tp_world_remove_body(rig->world, either); break;
        case 1: rig_place(rig, either, vec3(9, 0.5f, 0)); break;
        case 2: rig_place(rig, sensor, vec3(1.005f, 0.5f, 0)); break;
        default: tp_body_set_filter(rig->world, either, (tp_filter){.category = 2});
        }
        watch(rig, 1, &log);
        assert_true(log.ends == 1 && same_body(log.last.visitor, crate));
        watch(rig, 5, &log);
        assert_int_equal(log.begins, 1);
    }
}

static void a_body_that_slides_flush_along_a_sensor_is_not_inside(Rig *rig) {
    rig_begin(rig, earth());
    rig_add(rig, tp_box(20, 1, 20), {0, -0.5f, 0}, .fixed = true, .sensor = true);
    rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0}, .velocity = {3, 0, 0}, .friction = 0.1f);
    Log log = {0};
    watch(rig, 2 * SECOND, &log);
    assert_int_equal(log.begins, 0);
}

static void a_falling_sensor_notices_the_ground_and_no_other_sensor(Rig *rig) {
    rig_begin(rig, earth());
    rig_add(rig, tp_box(1, 1, 1), {0, 2, 0}, .fixed = true, .sensor = true);
    tp_body sensor = rig_add(rig, tp_sphere(0.5f), {0, 0.5f + 0.126f * G, 0}, .sensor = true);
    Log log = {0};
    watch(rig, SECOND, &log);
    assert_true(log.begins == 1 && log.began_at == SECOND / 2 + 1 && log.ends == 0);
    assert_true(same_body(log.last.visitor, (tp_body){0}));
    assert_near(velocity_of(rig, sensor).y, -G, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_visitor_is_reported_in_the_steps_in_which_it_enters_and_leaves),
        rig_test(a_centimetre_at_top_speed_is_noticed_and_a_near_miss_is_not),
        rig_test(a_rebound_is_followed_round_its_corner),
        rig_test(a_sleeper_stays_inside_until_it_is_removed_moved_or_filtered_out),
        rig_test(a_body_that_slides_flush_along_a_sensor_is_not_inside),
        rig_test(a_falling_sensor_notices_the_ground_and_no_other_sensor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
