// Controls for the mouse and the keyboard. A screen is one function that calls a control's function
// for each of its controls, between form_begin and form_end. It is run to draw, and once for each
// event, so a control both shows a value and changes it.
#pragma once

#include "client/ui/widgets/text_field.h"

enum { FORM_MAX_CONTROLS = 48 };

typedef enum {
    EVENT_NONE,  // only draw; a control that takes an event sets this
    EVENT_KEY,
    EVENT_TEXT,
    EVENT_PRESS,  // of the left button
    EVENT_DRAG,
    EVENT_WHEEL,
} EventKind;

typedef struct {
    EventKind kind;
    int key, modifiers;  // GLFW's
    const char *text;
    int steps;   // of the wheel, upwards
    float x, y;  // the pointer, in units, whatever the kind
} Event;

/// All zeroes is one with the focus on its first control.
typedef struct {
    Canvas *canvas;
    Event *event;
    bool is_idle;      // the keys go elsewhere, until a control is clicked
    bool is_dragging;  // the control that has the focus; the caller ends it
    int focus, count;
    Rect rects[FORM_MAX_CONTROLS];
} Form;

typedef struct {
    int selected, first;
    int count, shown;  // rows
    Rect first_row;
} List;

typedef struct {
    float low, high, step;
    bool is_geometric;  // the track is spaced by ratios
    float shown_times;  // the value is written multiplied by this,
    int decimals;
    const char *unit;        // and followed by this
    const char *below_zero;  // is written in place of a negative value; may be NULL
} Range;

typedef enum {
    BUTTON_PLAIN,
    BUTTON_PRIMARY,
    BUTTON_CURRENT,  // of several, the one that is in force
    BUTTON_DISABLED,
} ButtonKind;

/// Takes the event if it is that key. Enter includes the keypad's.
bool event_take_key(Event *event, int key);

void form_begin(Form *form, Canvas *canvas, Event *event);

/// Moves the focus by Tab or an arrow that no control took.
void form_end(Form *form);

/// Draws a label at the left of a strip from the top of `area`, and gives the room for its control.
Rect form_row(Form *form, Rect *area, float label_width, const char *label);

/// Returns true when pressed. Enter presses a primary button from anywhere, unless a control that
/// came before it took the key.
bool form_button(Form *form, Rect rect, ButtonKind kind, const char *label);

/// These return true when they changed the value.
bool form_switch(Form *form, Rect rect, bool *value);
bool form_choice(Form *form, Rect rect, const char *const *labels, int count, int *value);
bool form_slider(Form *form, Rect rect, const Range *range, float *value);
bool form_field(Form *form, Rect rect, TextField *field, const char *hint);

/// Draws all but the rows' contents, which go in list_row for the `shown` rows from `first`.
void form_list(Form *form, Rect rect, float row_height, int count, List *list);
Rect list_row(const List *list, int index);

/// Of the control that was added last.
bool form_has_focus(const Form *form);
