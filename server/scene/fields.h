// Reads a JSON object into variables, by a table of its keys.
//
// An error here begins with the rest of its place, as in ".size[1]: must be a number" or ": must be
// an object". Each caller puts its own part in front, so that a place costs nothing until needed.
#pragma once

#include <stdint.h>

#include <topple/physics.h>

#include "common/json/value.h"

enum { MAX_FIELDS = 48 };  // in one table

typedef struct {
    const char *key;

    // Where the value goes: set exactly one. What is not given keeps the value that it had.
    bool *flag;
    float *number;
    tp_vec3 *vector;
    tp_quat *rotation;   // a quaternion, or an axis and degrees; stored normalised
    uint32_t *whole;     // from `min` to `max`
    uint32_t *wholes;    // three of those
    uint32_t *colour;    // "#rrggbb" or a name
    const Json **other;  // borrowed, for the caller to read

    uint32_t min, max;
    bool required;
    const char *only_for;  // if set, the key does not apply here, but to this: "a box"
    const char *alias;     // another spelling of a key that is not required
} JsonField;

/// `field`, which unless it `applies` is refused as being only for `others`.
static inline JsonField field_if(bool applies, const char *others, JsonField field) {
    if (!applies) field.only_for = others;
    return field;
}

/// Refuses a key that is not in the table.
bool fields_read(const Json *object, const JsonField *fields, size_t count, Error *error);

/// Reads one value, whatever the field's key.
bool field_read(const Json *value, const JsonField *field, Error *error);

/// Reads text that is safe to show. `line` has room for `limit` bytes and a terminator.
bool field_read_line(const Json *value, char *line, size_t limit, Error *error);

/// Reads the required key that says what kind of thing `object` is.
bool field_read_choice(const Json *object, const char *key, Choices choices, size_t *index,
                       Error *error);

/// Reads a list of choices as a set, with bit 0 for the first. `example` is such a list.
bool field_read_set(const Json *list, Choices choices, const char *example, uint32_t *set,
                    Error *error);

/// Refuses a number of metres, which was read from `key`, that is out of range.
bool field_check_length(const char *key, float length, float least, float most, Error *error);

/// Names the key that `object` has misspelt for `key`, or else gives the advice. Returns false.
bool field_fail_missing(const Json *object, const char *key, const char *advice, Error *error);

/// These put ".key" or "[index]" before the place, and return false.
bool field_fail_in(const char *key, Error *error);
bool field_fail_at(size_t index, Error *error);
