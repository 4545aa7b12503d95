// Turns keys and the mouse into what the player asks of the game. It calls nothing of GLFW's.
#pragma once

#include "client/app/controls/camera.h"
#include "client/settings/settings.h"
#include "common/protocol/shots.h"

#define RADIANS_PER_PIXEL 0.002f  // at a sensitivity of 1

/// A press is remembered until it is taken, because a tap can begin and end between two frames.
typedef struct {
    bool is_down, was_pressed;
} Button;

/// All zeroes is the start.
typedef struct {
    Button keys[KEY_LIMIT];
    ShotType chosen;
    float wheel;  // what is left of a notch, from a touchpad
    bool knows_cursor;
    double cursor_x, cursor_y;
    double moved_x, moved_y;  // pixels, since the last frame
} Input;

/// What was asked for since the last frame.
typedef struct {
    Flight flight;
    float turn_right, turn_up;  // radians
    ShotType chosen;
    bool was_clicked;  // the trigger went down
    bool is_trigger_held;
} Controls;

/// Takes any number for a key.
void input_on_key(Input *input, const Bindings *bindings, Key key, bool is_down);

/// Each notch towards the player chooses the next shot.
void input_on_wheel(Input *input, float up);

/// Where the cursor is while the window holds it.
void input_on_cursor(Input *input, double x, double y);

/// The next position of the cursor says nothing about the player's hand.
void input_expect_cursor_jump(Input *input);

/// For when the releases will go elsewhere.
void input_let_go(Input *input);

Controls input_take(Input *input, const Settings *settings);
