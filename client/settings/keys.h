// Which keys do what. Keys go by their place on a US keyboard, whatever the layout.
#pragma once

#include <stdbool.h>

/// A GLFW_KEY_ code, or KEY_MOUSE plus a GLFW_MOUSE_BUTTON_ code, or KEY_NONE.
typedef int Key;

enum { KEY_NONE = 0, KEY_MOUSE = 400, KEY_LIMIT = KEY_MOUSE + 8, KEYS_PER_ACTION = 2 };

/// Esc always opens the menu, and cannot be bound.
typedef enum {
    ACTION_FORWARD,
    ACTION_BACK,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_FAST,
    ACTION_FIRE,
    ACTION_PISTOL,  // these four are in the order of ShotType
    ACTION_ARTILLERY,
    ACTION_FIREBALL,
    ACTION_LASER,
    ACTION_CHAT,
    ACTION_PLAYERS,
    ACTION_HELP,
    ACTION_FULL_SCREEN,
    ACTION_PICTURE,
    ACTION_CLIP,
    ACTION_LAB,
    // The rest are the lab's. First time,
    ACTION_PAUSE,
    ACTION_STEP_BACK,
    ACTION_STEP,
    ACTION_REWIND,
    ACTION_SKIP,
    ACTION_SLOWER,
    ACTION_FASTER,
    // then the world,
    ACTION_SPAWN,
    ACTION_SHAPE,
    ACTION_DRAG,
    ACTION_DELETE,
    ACTION_REPEAT_SHOT,
    ACTION_RETAKE_SHOT,
    ACTION_RESTART,
    ACTION_EXPERIMENTS,
    // and then what is shown.
    ACTION_CONTACTS,
    ACTION_BOUNDS,
    ACTION_ISLANDS,
    ACTION_VELOCITIES,
    ACTION_SWEEPS,
    ACTION_GHOSTS,
    ACTION_INSPECT,
    ACTION_PIN,
    ACTION_LEDGER,
    ACTION_NETWORK,
    ACTION_JOINTS,
    ACTION_BONDS,
    ACTION_COUNT
} Action;

enum { GAME_ACTION_COUNT = ACTION_PAUSE };

/// No key has two actions.
typedef struct {
    Key of[ACTION_COUNT][KEYS_PER_ACTION];
} Bindings;

/// As in the file, such as "full_screen".
const char *action_name(Action action);

/// For the screen, such as "Fly forward".
const char *action_label(Action action);

/// Such as "W", "Left Shift" or "Left Mouse". NULL for any number that cannot be bound.
const char *key_name(Key key);

/// Ignores letter case, and spaces around the name. KEY_NONE when no key has that name.
Key key_from_name(const char *name);

Bindings bindings_default(void);

/// ACTION_COUNT for any number that is not bound.
Action bindings_action(const Bindings *bindings, Key key);

/// Puts `key` in a slot, and takes it from wherever it was. KEY_NONE empties the slot. Returns
/// false, and does nothing, for a key that cannot be bound.
bool bindings_set(Bindings *bindings, Action action, int slot, Key key);
