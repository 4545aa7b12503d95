#include "client/app/controls/input.h"

#include <string.h>

void input_on_key(InputState *input, const Bindings *bindings, Key key, bool is_down) {
    if (key <= KEY_NONE || key >= KEY_LIMIT) return;
    input->keys[key].is_down = is_down;
    input->keys[key].was_pressed |= is_down;
    Action action = bindings_action(bindings, key);
    if (is_down && action >= ACTION_PISTOL && action <= ACTION_LASER)
        input->chosen = (ShotType)(action - ACTION_PISTOL);
}

void input_on_wheel(InputState *input, float up) {
    float notches;
    input->wheel = modff(input->wheel - up, &notches);
    int step = (int)fmodf(notches, SHOT_TYPE_COUNT) + SHOT_TYPE_COUNT;
    input->chosen = (ShotType)(((int)input->chosen + step) % SHOT_TYPE_COUNT);
}

void input_on_cursor(InputState *input, double x, double y) {
    if (input->knows_cursor) {
        input->moved_x += x - input->cursor_x;
        input->moved_y += y - input->cursor_y;
    }
    input->cursor_x = x;
    input->cursor_y = y;
    input->knows_cursor = true;
}

void input_expect_cursor_jump(InputState *input) {
    input->knows_cursor = false;
}

void input_release_all(InputState *input) {
    memset(input->keys, 0, sizeof input->keys);
}

static Button button_of(const InputState *input, const Bindings *bindings, Action action) {
    Button any = {0};
    for (int slot = 0; slot < KEYS_PER_ACTION; slot++) {
        Button key = input->keys[bindings->of[action][slot]];
        any = (Button){any.is_down || key.is_down, any.was_pressed || key.was_pressed};
    }
    return any;
}

static bool asks(const InputState *input, const Bindings *bindings, Action action) {
    Button button = button_of(input, bindings, action);
    return button.is_down || button.was_pressed;
}

static float axis(const InputState *input, const Bindings *bindings, Action more, Action less) {
    return (float)asks(input, bindings, more) - (float)asks(input, bindings, less);
}

FrameInput input_take(InputState *input, const Settings *settings) {
    const Bindings *keys = &settings->keys;
    float turn = RADIANS_PER_PIXEL * settings->sensitivity;
    Button trigger = button_of(input, keys, ACTION_FIRE);
    FrameInput controls = {
        .flight = {.right = axis(input, keys, ACTION_RIGHT, ACTION_LEFT),
                   .forward = axis(input, keys, ACTION_FORWARD, ACTION_BACK),
                   .up = axis(input, keys, ACTION_UP, ACTION_DOWN),
                   .is_fast = asks(input, keys, ACTION_FAST)},
        .turn_right = (float)input->moved_x * turn,
        .turn_up = (float)input->moved_y * (settings->invert_look ? turn : -turn),
        .chosen = input->chosen,
        .was_clicked = trigger.was_pressed,
        .is_trigger_held = trigger.is_down,
    };
    for (Key key = 0; key < KEY_LIMIT; key++) input->keys[key].was_pressed = false;
    input->moved_x = input->moved_y = 0;
    return controls;
}
