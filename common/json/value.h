// A JSON value, and what it means however it was typed: keys and words in any letter case, numbers
// and flags with or without quotes.
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "common/base/error.h"
#include "common/base/text.h"

typedef enum {
    JSON_KIND_NULL,
    JSON_KIND_FALSE,
    JSON_KIND_TRUE,
    JSON_KIND_NUMBER,
    JSON_KIND_TEXT,
    JSON_KIND_LIST,
    JSON_KIND_OBJECT,
} JsonKind;

/// It owns its key, text and items.
typedef struct Json {
    JsonKind kind;
    bool has_trailing_comma;
    char *key;   // as it was typed, for a member of an object; otherwise NULL
    char *text;  // NULL for any other kind
    double number;
    struct Json *items;  // of a list or an object, in the file's order
    size_t count, capacity;
    const char *start, *end;    // in the reader's text
    struct JsonReader *reader;  // of a long list, which has no items; see json_read_long_list
} Json;

void json_free(Json *value);

/// Whether they differ only in the case of ASCII letters and in spaces at either end.
bool json_same_word(const char *a, const char *b);

/// The member whose key is the same word as `key`, or NULL.
const Json *json_member(const Json *object, const char *key);

/// Whether the text is a number in decimal, as in JSON or as +1, .5 and 5. are.
bool json_parse_number(const char *text, const char *end, double *number);

/// These give false for a value of another kind.
bool json_to_number(const Json *value, double *number);
bool json_to_flag(const Json *value, bool *flag);

/// For text that begins like -9,81: says that it looks like a decimal comma, and what to write. The
/// advice is empty for any other text. `quote` goes around the number.
Advice json_advise_comma(const char *text, const char *end, const char *quote);

/// Adds such advice to the message, for text such as "1,5" or a list such as [0,5, 1, 2]. Returns
/// false.
bool json_hint_decimal_comma(const Json *value, Error *error);

/// Writes UTF-8 in quotes, with the escapes that it needs.
void json_write_text(FILE *out, const char *text);

typedef struct {
    const char *noun;  // such as "a shape"
    const char *const *names;
    size_t count;
} Choices;

/// Finds the index of `typed`. The message names the nearest choice, or all of them, and no place.
bool choices_find(Choices choices, const char *typed, size_t *index, Error *error);

/// Writes "a, b or c".
void choices_list(Choices choices, char *list, size_t size);
