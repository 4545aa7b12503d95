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
} InputState;

/// What was asked for since the last frame.
typedef struct {
    FlightInput flight;
    float turn_right, turn_up;  // radians
    ShotType chosen;
    bool was_clicked;  // the trigger went down
    bool is_trigger_held;
} FrameInput;

/// Takes any number for a key.
void input_on_key(InputState *input, const Bindings *bindings, Key key, bool is_down);

/// Each notch towards the player chooses the next shot.
void input_on_wheel(InputState *input, float up);

/// Where the cursor is while the window holds it.
void input_on_cursor(InputState *input, double x, double y);

/// The cursor's next position will be a jump that the player did not make, and turns nothing.
void input_expect_cursor_jump(InputState *input);

/// For when the release events will go elsewhere, as on losing the focus.
void input_release_all(InputState *input);

FrameInput input_take(InputState *input, const Settings *settings);
