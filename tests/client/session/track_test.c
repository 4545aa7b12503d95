#include "client/session/track.h"
#include "tests/support/test.h"

static Track new_track(void) {
    return (Track){.traits =
                       traits_of_body(&(ShapeDesc){SHAPE_BOX, .size = {1, 1, 1}}, &(WorldInfo){0})};
}

/// A state at `x` that moves on by `per_tick`, and arrives when the view is at `view_tick`.
static void add(Track *track, int64_t tick, float x, float per_tick, int64_t view_tick) {
    MotionState motion = {{{x, 0, 0}, quat_identity()},
                          .velocity.x = 60 * per_tick,
                          .mode = per_tick == 0 ? MOTION_RESTING : MOTION_FLYING};
    motion_plan(&motion, &track->traits);
    track_add(track, &(ReceivedState){motion, tick, (float)(tick - view_tick), .is_late = false});
}

static float x_at(const Track *track, double tick) {
    Pose pose;
    return track_sample(track, (Sampling){.tick = tick}, &pose) ? pose.position.x : NAN;
}

static void steady_motion_is_drawn_exactly_between_states_and_after_the_last(void **state) {
    (void)state;
    Track track = new_track();
    for (int64_t tick = 100; tick <= 110; tick += 2)
        add(&track, tick, (float)tick / 2, 0.5f, tick - 6);
    for (int quarter = 400; quarter < 600; quarter++)
        assert_near(x_at(&track, quarter / 4.0), quarter / 8.0, 1e-4);
}

static void a_state_that_comes_in_time_is_met_at_its_tick_without_a_step_backwards(void **state) {
    (void)state;
    Track track = new_track();
    add(&track, 10, 0, 0, 0);
    add(&track, 100, 0.6f, 1, 94);
    // It was struck at 99.4, and so should not stir long before.
    assert_near(x_at(&track, 97), 0, 1e-6);
    for (int quarter = 4 * 97; quarter < 4 * 100; quarter++)
        assert_between(x_at(&track, (quarter + 1) / 4.0) - x_at(&track, quarter / 4.0), 0, 0.25);
    assert_near(x_at(&track, 100), 0.6, 1e-6);
    assert_near(x_at(&track, 101), 1.6, 1e-6);
}

static void a_steady_drift_is_made_up_before_the_tick_of_the_state_that_tells_it(void **state) {
    (void)state;
    Track track = new_track();
    add(&track, 80, 0, 0, 72);
    add(&track, 100, 2, 0.1f, 92);
    assert_near(x_at(&track, 92), 0, 0);
    for (int tick = 96; tick <= 100; tick++)
        assert_near(x_at(&track, tick), 0.1 * (tick - 80), 1e-4);
}

static void a_late_state_is_blended_in_from_where_the_body_was_drawn(void **state) {
    (void)state;
    Track track = new_track();
    add(&track, 10, 0, 1, 0);
    add(&track, 20, 10, 0, 30);
    assert_near(x_at(&track, 30), 20, 1e-5);
    assert_between(x_at(&track, 32.5), 11, 19);
    assert_near(x_at(&track, 35), 10, 0);
}

static void the_newest_states_are_kept_in_whatever_order_they_come(void **state) {
    (void)state;
    Track track = new_track();
    const int64_t ticks[] = {5, 3, 9, 9, 1, 12, 7, 2, 11, 4, 10, 6, 8, 0};
    for (size_t i = 0; i < sizeof ticks / sizeof *ticks; i++)
        add(&track, ticks[i], (float)ticks[i], 0, 0);
    for (int64_t tick = 5; tick <= 12; tick++)
        assert_near(track_state_by(&track, tick)->motion.pose.position.x, tick, 0);
    assert_null(track_state_by(&track, 4));
}

static void
a_thing_is_drawn_from_its_first_state_until_it_is_gone_and_again_once_it_is_back(void **state) {
    (void)state;
    Track track = new_track();
    add(&track, 10, 1, 0, 4);
    track_add(&track, &(ReceivedState){.tick = 20, .headroom = 6});
    add(&track, 22, 7, 0, 16);
    assert_true(isnan(x_at(&track, 9.9)));
    assert_near(x_at(&track, 19.9), 1, 0);
    assert_true(isnan(x_at(&track, 20)));
    assert_near(x_at(&track, 22), 7, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_motion_is_drawn_exactly_between_states_and_after_the_last),
        cmocka_unit_test(a_state_that_comes_in_time_is_met_at_its_tick_without_a_step_backwards),
        cmocka_unit_test(a_steady_drift_is_made_up_before_the_tick_of_the_state_that_tells_it),
        cmocka_unit_test(a_late_state_is_blended_in_from_where_the_body_was_drawn),
        cmocka_unit_test(the_newest_states_are_kept_in_whatever_order_they_come),
        cmocka_unit_test(
            a_thing_is_drawn_from_its_first_state_until_it_is_gone_and_again_once_it_is_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
