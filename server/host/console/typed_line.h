// Cuts a stream of bytes into the console's lines, and refuses those that are not a line of text.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MAX_TYPED_BYTES 1000

/// All zeroes is ready for the first byte.
typedef struct {
    char text[MAX_TYPED_BYTES + 1];
    const char *fault;  // why the line is refused, or NULL
    size_t length;
    bool is_whole;
} TypedLine;

/// Returns true when `byte` ends the line. The next byte then begins another.
bool typed_line_add(TypedLine *line, char byte);
