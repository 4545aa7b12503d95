// One line of text that is being typed. It is always valid UTF-8, with no control characters.
#pragma once

#include "client/ui/widgets/canvas.h"

enum { FIELD_MAX_BYTES = 260 };

typedef struct {
    char text[FIELD_MAX_BYTES + 1];
    size_t limit;   // bytes
    size_t cursor;  // bytes from the start
    size_t first;   // the first character that shows, when there is no room for all
    bool is_secret;
    bool is_selected;  // all of it, so that typing replaces it
} TextField;

/// With the cursor at the end.
TextField field_with(const char *text, size_t limit);

void field_clear(TextField *field);

/// Takes any bytes, and as many whole characters as fit. Line breaks and tabs become spaces, or are
/// dropped at the end.
void field_insert(TextField *field, const char *text);

/// Returns false for a key that does no editing.
bool field_on_key(TextField *field, int key, int modifiers);

/// Puts the cursor nearest to `x`, for a field that is drawn in `rect`.
void field_click(TextField *field, const Canvas *canvas, Rect rect, float x);

/// `hint` shows while it is empty.
void field_draw(TextField *field, Canvas *canvas, Rect rect, const char *hint, bool has_focus);
