// Turns the window's events into what the player asks for. It uses GLFW's codes and calls none of
// its functions. Keys are bound by their place on the keyboard, whatever the layout.
#pragma once

#include <GLFW/glfw3.h>

#include "client/app/camera.h"
#include "common/protocol/shots.h"

#define RADIANS_PER_PIXEL 0.002f

/// A press is remembered until it is taken, because a tap can begin and end between two frames.
typedef struct {
    bool is_down, was_pressed;
} Button;

/// All zeroes is the start, with the mouse free.
typedef struct {
    Button keys[GLFW_KEY_LAST + 1];
    Button trigger;
    ShotType chosen;
    bool is_aiming;  // the window should hold the mouse
    bool knows_cursor;
    double cursor_x, cursor_y;
    double moved_x, moved_y;  // pixels, since the last frame
} Input;

/// What was asked for since the last frame.
typedef struct {
    Flight flight;
    float turn_right, turn_up;  // radians
    bool was_clicked;           // the trigger went down
    bool is_trigger_held;
} Controls;

void input_on_key(Input *input, int key, int action);
void input_on_button(Input *input, int button, int action);
void input_on_cursor(Input *input, double x, double y);
void input_on_focus_lost(Input *input);

/// The next position of the cursor says nothing about the player's hand.
void input_expect_cursor_jump(Input *input);

/// From now until Esc or a loss of focus, the mouse turns the camera and a click fires.
void input_start_aiming(Input *input);

Controls input_take(Input *input);
