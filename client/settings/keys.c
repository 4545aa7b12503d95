#include "client/settings/keys.h"

#include <assert.h>

#include <GLFW/glfw3.h>

#include "common/json/value.h"

static_assert(GLFW_KEY_LAST < KEY_MOUSE && KEY_MOUSE + GLFW_MOUSE_BUTTON_LAST < KEY_LIMIT,
              "keys and buttons share one range of numbers");

#define LEFT_MOUSE (KEY_MOUSE + GLFW_MOUSE_BUTTON_LEFT)
#define RIGHT_MOUSE (KEY_MOUSE + GLFW_MOUSE_BUTTON_RIGHT)
#define MIDDLE_MOUSE (KEY_MOUSE + GLFW_MOUSE_BUTTON_MIDDLE)

static const struct {
    const char *name, *label;
    Key keys[KEYS_PER_ACTION];
} ACTIONS[ACTION_COUNT] = {
    [ACTION_FORWARD] = {"forward", "Fly forward", {GLFW_KEY_W, GLFW_KEY_UP}},
    [ACTION_BACK] = {"back", "Fly back", {GLFW_KEY_S, GLFW_KEY_DOWN}},
    [ACTION_LEFT] = {"left", "Fly left", {GLFW_KEY_A, GLFW_KEY_LEFT}},
    [ACTION_RIGHT] = {"right", "Fly right", {GLFW_KEY_D, GLFW_KEY_RIGHT}},
    [ACTION_UP] = {"up", "Fly up", {GLFW_KEY_SPACE, GLFW_KEY_E}},
    [ACTION_DOWN] = {"down", "Fly down", {GLFW_KEY_C, GLFW_KEY_Q}},
    [ACTION_FAST] = {"fast", "Fly fast", {GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT}},
    [ACTION_FIRE] = {"fire", "Fire", {LEFT_MOUSE}},
    [ACTION_PISTOL] = {"pistol", "Pistol", {GLFW_KEY_1, GLFW_KEY_KP_1}},
    [ACTION_ARTILLERY] = {"artillery", "Artillery", {GLFW_KEY_2, GLFW_KEY_KP_2}},
    [ACTION_FIREBALL] = {"fireball", "Fireball", {GLFW_KEY_3, GLFW_KEY_KP_3}},
    [ACTION_LASER] = {"laser", "Laser", {GLFW_KEY_4, GLFW_KEY_KP_4}},
    [ACTION_CHAT] = {"chat", "Chat", {GLFW_KEY_ENTER, GLFW_KEY_KP_ENTER}},
    [ACTION_PLAYERS] = {"players", "Show the players", {GLFW_KEY_TAB}},
    [ACTION_HELP] = {"help", "Show the keys", {GLFW_KEY_F1}},
    [ACTION_FULL_SCREEN] = {"full_screen", "Full screen", {GLFW_KEY_F11}},
    [ACTION_PICTURE] = {"picture", "Save a picture", {GLFW_KEY_F12}},
    [ACTION_CLIP] = {"clip", "Save a clip", {GLFW_KEY_F9}},
    [ACTION_LAB] = {"lab", "The lab", {GLFW_KEY_L, GLFW_KEY_F2}},
    [ACTION_PAUSE] = {"pause", "Pause", {GLFW_KEY_P}},
    [ACTION_STEP_BACK] = {"step_back", "A tick back", {GLFW_KEY_COMMA}},
    [ACTION_STEP] = {"step", "A tick on", {GLFW_KEY_PERIOD}},
    [ACTION_REWIND] = {"rewind", "A second back", {GLFW_KEY_LEFT_BRACKET}},
    [ACTION_SKIP] = {"skip", "A second on", {GLFW_KEY_RIGHT_BRACKET}},
    [ACTION_SLOWER] = {"slower", "Slower", {GLFW_KEY_MINUS}},
    [ACTION_FASTER] = {"faster", "Faster", {GLFW_KEY_EQUAL}},
    [ACTION_SPAWN] = {"spawn", "Spawn a body", {GLFW_KEY_B}},
    [ACTION_SHAPE] = {"shape", "Next shape", {GLFW_KEY_V}},
    [ACTION_DRAG] = {"drag", "Drag a body", {RIGHT_MOUSE}},
    [ACTION_DELETE] = {"delete", "Delete a body", {GLFW_KEY_X}},
    [ACTION_REPEAT_SHOT] = {"repeat_shot", "Repeat the shot", {GLFW_KEY_R}},
    [ACTION_RETAKE_SHOT] = {"retake_shot", "Retake the shot", {GLFW_KEY_T}},
    [ACTION_RESTART] = {"restart", "Restart", {GLFW_KEY_F5}},
    [ACTION_EXPERIMENTS] = {"experiments", "Experiments", {GLFW_KEY_M}},
    [ACTION_CONTACTS] = {"contacts", "Contacts", {GLFW_KEY_5}},
    [ACTION_BOUNDS] = {"bounds", "Bounds", {GLFW_KEY_6}},
    [ACTION_ISLANDS] = {"islands", "Islands", {GLFW_KEY_7}},
    [ACTION_VELOCITIES] = {"velocities", "Velocities", {GLFW_KEY_8}},
    [ACTION_SWEEPS] = {"sweeps", "Sweeps", {GLFW_KEY_9}},
    [ACTION_GHOSTS] = {"ghosts", "Ghosts", {GLFW_KEY_0}},
    [ACTION_INSPECT] = {"inspect", "Inspect", {GLFW_KEY_I}},
    [ACTION_PIN] = {"pin", "Pin the body", {GLFW_KEY_F, MIDDLE_MOUSE}},
    [ACTION_LEDGER] = {"ledger", "Ledger", {GLFW_KEY_G}},
    [ACTION_NETWORK] = {"network", "Network", {GLFW_KEY_N}},
    [ACTION_JOINTS] = {"joints", "Joints", {GLFW_KEY_J}},
    [ACTION_BONDS] = {"bonds", "Bonds", {GLFW_KEY_K}},
};

#define PLAIN(key) [GLFW_KEY_##key] = #key
#define KEYPAD(digit) [GLFW_KEY_KP_##digit] = ("Keypad " #digit)

// Stored files hold these names, so none may change.
// clang-format off
static const char *const KEY_NAMES[KEY_LIMIT] = {
    PLAIN(A), PLAIN(B), PLAIN(C), PLAIN(D), PLAIN(E), PLAIN(F), PLAIN(G), PLAIN(H), PLAIN(I),
    PLAIN(J), PLAIN(K), PLAIN(L), PLAIN(M), PLAIN(N), PLAIN(O), PLAIN(P), PLAIN(Q), PLAIN(R),
    PLAIN(S), PLAIN(T), PLAIN(U), PLAIN(V), PLAIN(W), PLAIN(X), PLAIN(Y), PLAIN(Z),
    PLAIN(0), PLAIN(1), PLAIN(2), PLAIN(3), PLAIN(4), PLAIN(5), PLAIN(6), PLAIN(7), PLAIN(8),
    PLAIN(9),
    PLAIN(F1), PLAIN(F2), PLAIN(F3), PLAIN(F4), PLAIN(F5), PLAIN(F6), PLAIN(F7), PLAIN(F8),
    PLAIN(F9), PLAIN(F10), PLAIN(F11), PLAIN(F12), PLAIN(F13), PLAIN(F14), PLAIN(F15), PLAIN(F16),
    PLAIN(F17), PLAIN(F18), PLAIN(F19), PLAIN(F20), PLAIN(F21), PLAIN(F22), PLAIN(F23), PLAIN(F24),
    PLAIN(F25),
    KEYPAD(0), KEYPAD(1), KEYPAD(2), KEYPAD(3), KEYPAD(4), KEYPAD(5), KEYPAD(6), KEYPAD(7),
    KEYPAD(8), KEYPAD(9),
    [GLFW_KEY_KP_DECIMAL] = "Keypad Period",    [GLFW_KEY_KP_DIVIDE] = "Keypad Divide",
    [GLFW_KEY_KP_MULTIPLY] = "Keypad Multiply", [GLFW_KEY_KP_SUBTRACT] = "Keypad Minus",
    [GLFW_KEY_KP_ADD] = "Keypad Plus",          [GLFW_KEY_KP_ENTER] = "Keypad Enter",
    [GLFW_KEY_KP_EQUAL] = "Keypad Equals",      [GLFW_KEY_SPACE] = "Space",
    [GLFW_KEY_APOSTROPHE] = "Apostrophe",       [GLFW_KEY_COMMA] = "Comma",
    [GLFW_KEY_MINUS] = "Minus",                 [GLFW_KEY_PERIOD] = "Period",
    [GLFW_KEY_SLASH] = "Slash",                 [GLFW_KEY_SEMICOLON] = "Semicolon",
    [GLFW_KEY_EQUAL] = "Equals",                [GLFW_KEY_BACKSLASH] = "Backslash",
    [GLFW_KEY_LEFT_BRACKET] = "Left Bracket",   [GLFW_KEY_RIGHT_BRACKET] = "Right Bracket",
    [GLFW_KEY_GRAVE_ACCENT] = "Backquote",      [GLFW_KEY_MENU] = "Menu",
    [GLFW_KEY_WORLD_1] = "World 1",             [GLFW_KEY_WORLD_2] = "World 2",
    [GLFW_KEY_ENTER] = "Enter",                 [GLFW_KEY_TAB] = "Tab",
    [GLFW_KEY_BACKSPACE] = "Backspace",         [GLFW_KEY_PAUSE] = "Pause",
    [GLFW_KEY_INSERT] = "Insert",               [GLFW_KEY_DELETE] = "Delete",
    [GLFW_KEY_LEFT] = "Left",                   [GLFW_KEY_RIGHT] = "Right",
    [GLFW_KEY_UP] = "Up",                       [GLFW_KEY_DOWN] = "Down",
    [GLFW_KEY_PAGE_UP] = "Page Up",             [GLFW_KEY_PAGE_DOWN] = "Page Down",
    [GLFW_KEY_HOME] = "Home",                   [GLFW_KEY_END] = "End",
    [GLFW_KEY_CAPS_LOCK] = "Caps Lock",         [GLFW_KEY_SCROLL_LOCK] = "Scroll Lock",
    [GLFW_KEY_NUM_LOCK] = "Num Lock",           [GLFW_KEY_PRINT_SCREEN] = "Print Screen",
    [GLFW_KEY_LEFT_SHIFT] = "Left Shift",       [GLFW_KEY_RIGHT_SHIFT] = "Right Shift",
    [GLFW_KEY_LEFT_CONTROL] = "Left Ctrl",      [GLFW_KEY_RIGHT_CONTROL] = "Right Ctrl",
    [GLFW_KEY_LEFT_ALT] = "Left Alt",           [GLFW_KEY_RIGHT_ALT] = "Right Alt",
    [GLFW_KEY_LEFT_SUPER] = "Left Super",       [GLFW_KEY_RIGHT_SUPER] = "Right Super",
    [LEFT_MOUSE] = "Left Mouse", "Right Mouse", "Middle Mouse",
    "Mouse 4", "Mouse 5", "Mouse 6", "Mouse 7", "Mouse 8",
};
// clang-format on

const char *action_name(Action action) {
    assert(action < ACTION_COUNT);
    return ACTIONS[action].name;
}

const char *action_label(Action action) {
    assert(action < ACTION_COUNT);
    return ACTIONS[action].label;
}

const char *key_name(Key key) {
    return key >= 0 && key < KEY_LIMIT ? KEY_NAMES[key] : NULL;
}

Key key_from_name(const char *name) {
    for (Key key = 0; key < KEY_LIMIT; key++)
        if (KEY_NAMES[key] && json_same_word(name, KEY_NAMES[key])) return key;
    return KEY_NONE;
}

Bindings bindings_default(void) {
    Bindings bindings;
    for (Action action = 0; action < ACTION_COUNT; action++)
        for (int slot = 0; slot < KEYS_PER_ACTION; slot++)
            bindings.of[action][slot] = ACTIONS[action].keys[slot];
    return bindings;
}

Action bindings_action(const Bindings *bindings, Key key) {
    if (key == KEY_NONE) return ACTION_COUNT;
    for (Action action = 0; action < ACTION_COUNT; action++)
        for (int slot = 0; slot < KEYS_PER_ACTION; slot++)
            if (bindings->of[action][slot] == key) return action;
    return ACTION_COUNT;
}

bool bindings_set(Bindings *bindings, Action action, int slot, Key key) {
    assert(action < ACTION_COUNT && slot >= 0 && slot < KEYS_PER_ACTION);
    if (key != KEY_NONE && !key_name(key)) return false;
    Action holder = bindings_action(bindings, key);
    for (int each = 0; holder != ACTION_COUNT && each < KEYS_PER_ACTION; each++)
        if (bindings->of[holder][each] == key) bindings->of[holder][each] = KEY_NONE;
    bindings->of[action][slot] = key;
    return true;
}
