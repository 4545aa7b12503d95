#include "client/app/controls/input.h"

#include <GLFW/glfw3.h>

#include "tests/support/test.h"

static Settings settings;

static int use_default_settings(void **state) {
    (void)state;
    settings = settings_default();
    return 0;
}

static void press(InputState *input, Key key) {
    input_on_key(input, &settings.keys, key, true);
}

static void release(InputState *input, Key key) {
    input_on_key(input, &settings.keys, key, false);
}

static void tap(InputState *input, Key key) {
    press(input, key);
    release(input, key);
}

static FrameInput take(InputState *input) {
    return input_take(input, &settings);
}

/// Right, up and forward.
static Vec3 take_flight(InputState *input) {
    FlightInput flight = take(input).flight;
    return vec3(flight.right, flight.up, flight.forward);
}

static void each_key_flies_its_way_while_it_is_held(void **state) {
    (void)state;
    const struct {
        int key, other_key;
        Vec3 way;
    } cases[] = {
        {GLFW_KEY_W, GLFW_KEY_UP, {0, 0, 1}},    {GLFW_KEY_S, GLFW_KEY_DOWN, {0, 0, -1}},
        {GLFW_KEY_D, GLFW_KEY_RIGHT, {1, 0, 0}}, {GLFW_KEY_A, GLFW_KEY_LEFT, {-1, 0, 0}},
        {GLFW_KEY_SPACE, GLFW_KEY_E, {0, 1, 0}}, {GLFW_KEY_C, GLFW_KEY_Q, {0, -1, 0}},
    };
    for (int i = 0; i < 12; i++) {
        InputState input = {0};
        int key = i % 2 ? cases[i / 2].other_key : cases[i / 2].key;
        press(&input, key);
        assert_vec3_near(take_flight(&input), cases[i / 2].way, 0);
        assert_vec3_near(take_flight(&input), cases[i / 2].way, 0);
        release(&input, key);
        assert_vec3_near(take_flight(&input), vec3(0, 0, 0), 0);
    }
}

static void opposite_keys_cancel_and_shift_is_fast(void **state) {
    (void)state;
    InputState input = {0};
    press(&input, GLFW_KEY_W);
    press(&input, GLFW_KEY_S);
    assert_vec3_near(take_flight(&input), vec3(0, 0, 0), 0);
    assert_false(take(&input).flight.is_fast);
    press(&input, GLFW_KEY_LEFT_SHIFT);
    assert_true(take(&input).flight.is_fast);
}

static void a_tap_or_a_click_between_two_frames_counts_once(void **state) {
    (void)state;
    InputState input = {0};
    tap(&input, GLFW_KEY_W);
    tap(&input, KEY_MOUSE + GLFW_MOUSE_BUTTON_LEFT);
    FrameInput first = take(&input), second = take(&input);
    assert_near(first.flight.forward, 1, 0);
    assert_true(first.was_clicked);
    assert_false(first.is_trigger_held);
    assert_near(second.flight.forward, 0, 0);
    assert_false(second.was_clicked);
}

static void only_the_left_button_is_the_trigger(void **state) {
    (void)state;
    InputState input = {0};
    tap(&input, KEY_MOUSE + GLFW_MOUSE_BUTTON_RIGHT);
    assert_false(take(&input).was_clicked);
    press(&input, KEY_MOUSE + GLFW_MOUSE_BUTTON_LEFT);
    take(&input);
    assert_true(take(&input).is_trigger_held);
}

static void one_to_four_choose_the_shot(void **state) {
    (void)state;
    const struct {
        int key;
        ShotType chosen;
    } steps[] = {{GLFW_KEY_2, SHOT_ARTILLERY}, {GLFW_KEY_5, SHOT_ARTILLERY},
                 {GLFW_KEY_3, SHOT_FIREBALL},  {GLFW_KEY_4, SHOT_LASER},
                 {GLFW_KEY_0, SHOT_LASER},     {GLFW_KEY_1, SHOT_PISTOL},
                 {GLFW_KEY_KP_4, SHOT_LASER}};
    InputState input = {0};
    assert_int_equal(input.chosen, SHOT_PISTOL);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        tap(&input, steps[i].key);
        assert_int_equal(input.chosen, steps[i].chosen);
    }
}

static void keys_that_glfw_does_not_know_change_nothing(void **state) {
    (void)state;
    static InputState inputs[3];  // the neighbours would show a stray write
    static const InputState untouched[3];
    press(&inputs[1], GLFW_KEY_UNKNOWN);
    press(&inputs[1], KEY_LIMIT);
    assert_memory_equal(inputs, untouched, sizeof inputs);
}

static void the_mouse_turns_the_view_but_the_jump_on_taking_it_does_not(void **state) {
    (void)state;
    InputState input = {0};
    for (int round = 0; round < 2; round++) {
        input_expect_cursor_jump(&input);
        input_on_cursor(&input, 160, 120);
        input_on_cursor(&input, 200, 110);
        input_on_cursor(&input, 260, 70);
        FrameInput controls = take(&input);
        assert_near(controls.turn_right, 0.2, 1e-6);
        assert_near(controls.turn_up, 0.1, 1e-6);
        assert_near(take(&input).turn_right, 0, 0);
    }
}

static void sensitivity_scales_the_turn_and_inverting_flips_only_its_height(void **state) {
    (void)state;
    settings.sensitivity = 2.5f;
    settings.invert_look = true;
    InputState input = {0};
    input_on_cursor(&input, 0, 0);
    input_on_cursor(&input, 100, -40);
    FrameInput controls = take(&input);
    assert_near(controls.turn_right, 0.5, 1e-6);
    assert_near(controls.turn_up, -0.2, 1e-6);
}

static void a_rebound_key_does_its_new_job_alone(void **state) {
    (void)state;
    assert_true(bindings_set(&settings.keys, ACTION_FIRE, 0, GLFW_KEY_W));
    InputState input = {0};
    tap(&input, KEY_MOUSE + GLFW_MOUSE_BUTTON_LEFT);
    assert_false(take(&input).was_clicked);
    tap(&input, GLFW_KEY_W);
    FrameInput controls = take(&input);
    assert_true(controls.was_clicked);
    assert_near(controls.flight.forward, 0, 0);
}

static void the_wheel_goes_round_the_shots_by_whole_notches(void **state) {
    (void)state;
    const struct {
        float up;
        ShotType chosen;
    } steps[] = {{-1, SHOT_ARTILLERY},
                 {2, SHOT_LASER},
                 {-0.5f, SHOT_LASER},
                 {-0.5f, SHOT_PISTOL},
                 {9, SHOT_LASER}};
    InputState input = {0};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        input_on_wheel(&input, steps[i].up);
        assert_int_equal(take(&input).chosen, steps[i].chosen);
    }
}

static void losing_focus_releases_every_key(void **state) {
    (void)state;
    InputState input = {0};
    press(&input, GLFW_KEY_W);
    press(&input, KEY_MOUSE + GLFW_MOUSE_BUTTON_LEFT);
    input_release_all(&input);
    FrameInput controls = take(&input);
    assert_false(controls.was_clicked || controls.is_trigger_held);
    assert_near(controls.flight.forward, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_key_flies_its_way_while_it_is_held, use_default_settings),
        cmocka_unit_test_setup(opposite_keys_cancel_and_shift_is_fast, use_default_settings),
        cmocka_unit_test_setup(a_tap_or_a_click_between_two_frames_counts_once,
                               use_default_settings),
        cmocka_unit_test_setup(only_the_left_button_is_the_trigger, use_default_settings),
        cmocka_unit_test_setup(one_to_four_choose_the_shot, use_default_settings),
        cmocka_unit_test_setup(keys_that_glfw_does_not_know_change_nothing, use_default_settings),
        cmocka_unit_test_setup(the_mouse_turns_the_view_but_the_jump_on_taking_it_does_not,
                               use_default_settings),
        cmocka_unit_test_setup(sensitivity_scales_the_turn_and_inverting_flips_only_its_height,
                               use_default_settings),
        cmocka_unit_test_setup(a_rebound_key_does_its_new_job_alone, use_default_settings),
        cmocka_unit_test_setup(the_wheel_goes_round_the_shots_by_whole_notches,
                               use_default_settings),
        cmocka_unit_test_setup(losing_focus_releases_every_key, use_default_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
