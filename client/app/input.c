#include "client/app/input.h"

#include <string.h>

static void button_set(Button *button, bool is_down) {
    button->is_down = is_down;
    button->was_pressed |= is_down;
}

static void stop_aiming(Input *input) {
    input->is_aiming = false;
    input->trigger = (Button){0};
}

void input_expect_cursor_jump(Input *input) {
    input->knows_cursor = false;
}

void input_start_aiming(Input *input) {
    input->is_aiming = true;
    input_expect_cursor_jump(input);  // taking hold of the mouse moves it
}

static void choose_shot(Input *input, int key, int first_key) {
    if (key >= first_key && key < first_key + SHOT_TYPE_COUNT)
        input->chosen = (ShotType)(key - first_key);
}

void input_on_key(Input *input, int key, int action) {
    if (key < 0 || key > GLFW_KEY_LAST || action == GLFW_REPEAT) return;
    button_set(&input->keys[key], action == GLFW_PRESS);
    if (action != GLFW_PRESS) return;
    if (key == GLFW_KEY_ESCAPE) stop_aiming(input);
    choose_shot(input, key, GLFW_KEY_1);
    choose_shot(input, key, GLFW_KEY_KP_1);
}

void input_on_button(Input *input, int button, int action) {
    if (button == GLFW_MOUSE_BUTTON_LEFT && input->is_aiming)
        button_set(&input->trigger, action == GLFW_PRESS);
}

void input_on_cursor(Input *input, double x, double y) {
    if (input->is_aiming && input->knows_cursor) {
        input->moved_x += x - input->cursor_x;
        input->moved_y += y - input->cursor_y;
    }
    input->cursor_x = x;
    input->cursor_y = y;
    input->knows_cursor = true;
}

// Another window will get the releases.
void input_on_focus_lost(Input *input) {
    memset(input->keys, 0, sizeof input->keys);
    stop_aiming(input);
}

static bool either_key(const Input *input, int one, int other) {
    const Button *a = &input->keys[one], *b = &input->keys[other];
    return a->is_down || a->was_pressed || b->is_down || b->was_pressed;
}

static float axis(bool positive, bool negative) {
    return (float)positive - (float)negative;
}

static Flight flight_of(const Input *input) {
    return (Flight){
        .right = axis(either_key(input, GLFW_KEY_D, GLFW_KEY_RIGHT),
                      either_key(input, GLFW_KEY_A, GLFW_KEY_LEFT)),
        .forward = axis(either_key(input, GLFW_KEY_W, GLFW_KEY_UP),
                        either_key(input, GLFW_KEY_S, GLFW_KEY_DOWN)),
        .up = axis(either_key(input, GLFW_KEY_SPACE, GLFW_KEY_E),
                   either_key(input, GLFW_KEY_C, GLFW_KEY_Q)),
        .is_fast = either_key(input, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT),
    };
}

Controls input_take(Input *input) {
    Controls controls = {
        .flight = flight_of(input),
        .turn_right = (float)input->moved_x * RADIANS_PER_PIXEL,
        .turn_up = (float)-input->moved_y * RADIANS_PER_PIXEL,
        .was_clicked = input->trigger.was_pressed,
        .is_trigger_held = input->trigger.is_down,
    };
    for (int key = 0; key <= GLFW_KEY_LAST; key++) input->keys[key].was_pressed = false;
    input->trigger.was_pressed = false;
    input->moved_x = input->moved_y = 0;
    return controls;
}
