// What a value means, however it was typed: keys and words in any letter case, numbers and flags
// with or without quotes.
#pragma once

#include <jansson.h>

#include "common/base/error.h"

/// Whether they differ only in the case of ASCII letters and in spaces at either end.
bool json_same_word(const char *a, const char *b);

/// The object's key that is the same word as `key`, or NULL.
const char *json_typed_key(json_t *object, const char *key);

/// The value of that key, borrowed, or NULL.
json_t *json_member(json_t *object, const char *key);

/// These give false for a value of another kind, NULL included.
bool json_to_number(const json_t *value, double *number);
bool json_to_flag(const json_t *value, bool *flag);

/// For text such as "1,5", or a list such as [0,5, 1, 2], adds to the message that it looks like a
/// decimal comma. Returns false.
bool json_hint_decimal_comma(const json_t *value, Error *error);

/// What to add to such advice when `digits` follow the comma, as 1,000 may be a thousand.
const char *json_thousands_hint(size_t digits);

/// Says that `key` was given before, as `earlier`. Returns false.
bool json_fail_twice(const char *key, const char *earlier, Error *error);

typedef struct {
    const char *noun;  // such as "a shape"
    const char *const *names;
    size_t count;
} Choices;

/// Finds the index of `typed`. The message names the nearest choice, or all of them, and no place.
bool choices_find(Choices choices, const char *typed, size_t *index, Error *error);

/// Writes "a, b or c".
void choices_list(Choices choices, char *list, size_t size);
