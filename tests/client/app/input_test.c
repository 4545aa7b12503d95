#include "client/app/input.h"
#include "tests/support/test.h"

static Input aiming_input(void) {
    Input input = {0};
    input_start_aiming(&input);
    return input;
}

static void tap(Input *input, int key) {
    input_on_key(input, key, GLFW_PRESS);
    input_on_key(input, key, GLFW_RELEASE);
}

static void click(Input *input, int button) {
    input_on_button(input, button, GLFW_PRESS);
    input_on_button(input, button, GLFW_RELEASE);
}

/// Right, up and forward.
static Vec3 take_flight(Input *input) {
    Flight flight = input_take(input).flight;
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
        Input input = aiming_input();
        int key = i % 2 ? cases[i / 2].other_key : cases[i / 2].key;
        input_on_key(&input, key, GLFW_PRESS);
        assert_vec3_near(take_flight(&input), cases[i / 2].way, 0);
        input_on_key(&input, key, GLFW_REPEAT);
        assert_vec3_near(take_flight(&input), cases[i / 2].way, 0);
        input_on_key(&input, key, GLFW_RELEASE);
        assert_vec3_near(take_flight(&input), vec3(0, 0, 0), 0);
    }
}

static void opposite_keys_cancel_and_shift_is_fast(void **state) {
    (void)state;
    Input input = aiming_input();
    input_on_key(&input, GLFW_KEY_W, GLFW_PRESS);
    input_on_key(&input, GLFW_KEY_S, GLFW_PRESS);
    assert_vec3_near(take_flight(&input), vec3(0, 0, 0), 0);
    assert_false(input_take(&input).flight.is_fast);
    input_on_key(&input, GLFW_KEY_LEFT_SHIFT, GLFW_PRESS);
    assert_true(input_take(&input).flight.is_fast);
}

static void a_tap_or_a_click_between_two_frames_counts_once(void **state) {
    (void)state;
    Input input = aiming_input();
    tap(&input, GLFW_KEY_W);
    click(&input, GLFW_MOUSE_BUTTON_LEFT);
    Controls first = input_take(&input), second = input_take(&input);
    assert_near(first.flight.forward, 1, 0);
    assert_true(first.was_clicked);
    assert_false(first.is_trigger_held);
    assert_near(second.flight.forward, 0, 0);
    assert_false(second.was_clicked);
}

static void only_the_left_button_is_the_trigger(void **state) {
    (void)state;
    Input input = aiming_input();
    click(&input, GLFW_MOUSE_BUTTON_RIGHT);
    assert_false(input_take(&input).was_clicked);
    input_on_button(&input, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS);
    input_take(&input);
    assert_true(input_take(&input).is_trigger_held);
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
    Input input = aiming_input();
    assert_int_equal(input.chosen, SHOT_PISTOL);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        tap(&input, steps[i].key);
        assert_int_equal(input.chosen, steps[i].chosen);
    }
}

static void keys_that_glfw_does_not_know_change_nothing(void **state) {
    (void)state;
    static Input inputs[3];  // the neighbours would show a stray write
    static const Input untouched[3];
    input_on_key(&inputs[1], GLFW_KEY_UNKNOWN, GLFW_PRESS);
    input_on_key(&inputs[1], GLFW_KEY_LAST + 1, GLFW_PRESS);
    assert_memory_equal(inputs, untouched, sizeof inputs);
}

static void the_mouse_turns_the_view_but_the_jump_on_taking_it_does_not(void **state) {
    (void)state;
    Input input = {0};
    for (int round = 0; round < 2; round++) {
        input_on_cursor(&input, 640, 360);
        input_start_aiming(&input);
        input_on_cursor(&input, 160, 120);
        input_on_cursor(&input, 200, 110);
        input_on_cursor(&input, 260, 70);
        Controls controls = input_take(&input);
        assert_near(controls.turn_right, 0.2, 1e-6);
        assert_near(controls.turn_up, 0.1, 1e-6);
        assert_near(input_take(&input).turn_right, 0, 0);
        input_on_focus_lost(&input);
    }
}

static void after_escape_the_mouse_neither_turns_nor_fires(void **state) {
    (void)state;
    Input input = aiming_input();
    input_on_cursor(&input, 0, 0);
    input_on_button(&input, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS);
    tap(&input, GLFW_KEY_ESCAPE);
    input_on_cursor(&input, 50, 50);
    input_on_button(&input, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS);
    Controls controls = input_take(&input);
    assert_false(input.is_aiming);
    assert_false(controls.was_clicked || controls.is_trigger_held);
    assert_near(controls.turn_right, 0, 0);
}

static void losing_focus_lets_go_of_everything(void **state) {
    (void)state;
    Input input = aiming_input();
    input_on_key(&input, GLFW_KEY_W, GLFW_PRESS);
    input_on_button(&input, GLFW_MOUSE_BUTTON_LEFT, GLFW_PRESS);
    input_on_focus_lost(&input);
    Controls controls = input_take(&input);
    assert_false(input.is_aiming);
    assert_false(controls.was_clicked || controls.is_trigger_held);
    assert_near(controls.flight.forward, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_flies_its_way_while_it_is_held),
        cmocka_unit_test(opposite_keys_cancel_and_shift_is_fast),
        cmocka_unit_test(a_tap_or_a_click_between_two_frames_counts_once),
        cmocka_unit_test(only_the_left_button_is_the_trigger),
        cmocka_unit_test(one_to_four_choose_the_shot),
        cmocka_unit_test(keys_that_glfw_does_not_know_change_nothing),
        cmocka_unit_test(the_mouse_turns_the_view_but_the_jump_on_taking_it_does_not),
        cmocka_unit_test(after_escape_the_mouse_neither_turns_nor_fires),
        cmocka_unit_test(losing_focus_lets_go_of_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
