// Reads a JSON object into variables, by a table of its keys.
//
// An error here begins with the rest of its place, as in ".size[1]: must be a number" or ": must be
// an object". Each caller puts its own part in front, so that a place costs nothing until needed.
#pragma once

#include <stdint.h>

#include <topple/physics.h>

#include "common/json/meaning.h"

typedef struct {
    const char *key;

    // Where the value goes: set exactly one. What is not given keeps the value that it had.
    bool *flag;
    float *number;
    tp_vec3 *vector;
    tp_quat *rotation;  // a quaternion, or an axis and degrees; stored normalised
    uint32_t *whole;    // from `min` to `max`
    uint32_t *wholes;   // three of those
    uint32_t *colour;   // "#rrggbb"
    json_t **other;     // borrowed, for the caller to read

    uint32_t min, max;
    bool required;
    const char *only_for;  // if set, the key does not apply here, but to this: "a box"
} Field;

/// `field`, which unless it `applies` is refused as being only for `others`.
static inline Field field_if(bool applies, const char *others, Field field) {
    if (!applies) field.only_for = others;
    return field;
}

/// Refuses a key that is not in the table.
bool fields_read(json_t *object, const Field *fields, size_t count, Error *error);

/// Reads one value, whatever the field's key.
bool field_read(json_t *value, const Field *field, Error *error);

/// Reads text that is safe to show. `line` has room for `limit` bytes and a terminator.
bool field_read_line(const json_t *value, char *line, size_t limit, Error *error);

/// Reads the required key that says what kind of thing `object` is.
bool field_read_choice(json_t *object, const char *key, Choices choices, size_t *index,
                       Error *error);

/// Reads a list of exactly `count` numbers. `wanted` describes it, as in "3 numbers, [x, y, z]".
bool field_read_numbers(const json_t *value, float *numbers, size_t count, const char *wanted,
                        Error *error);

/// Names the key that `object` has misspelt for `key`, or else gives the advice. Returns false.
bool field_fail_missing(json_t *object, const char *key, const char *advice, Error *error);

/// Puts ".key" before the place, and returns false.
bool field_blame(const char *key, Error *error);
