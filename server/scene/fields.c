#include "server/scene/fields.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "server/scene/orientation.h"

enum { MAX_FIELDS = 24 };

static const char *describe(const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_OBJECT: return "an object";
    case JSON_ARRAY: return "a list";
    case JSON_STRING: return "text";
    case JSON_TRUE: return "true";
    case JSON_FALSE: return "false";
    case JSON_NULL: return "null";
    default: return "a number";
    }
}

static bool wrong_type(const json_t *value, const char *wanted, Error *error) {
    error_set(error, ": must be %s, not %s", wanted, describe(value));
    return json_hint_decimal_comma(value, error);
}

static bool blame_element(size_t index, Error *error) {
    error_prefix(error, "[%zu]", index);
    return false;
}

bool field_blame(const char *key, Error *error) {
    error_prefix(error, ".%s", key);
    return false;
}

static bool read_flag(const json_t *value, bool *flag, Error *error) {
    return json_to_flag(value, flag) || wrong_type(value, "true or false", error);
}

/// A number too large for a float becomes the largest float, which every range refuses.
static bool read_number(const json_t *value, float *number, Error *error) {
    double typed;
    if (!json_to_number(value, &typed)) return wrong_type(value, "a number", error);
    *number = (float)fmax(fmin(typed, (double)FLT_MAX), -(double)FLT_MAX);
    return true;
}

static bool check_list(const json_t *value, size_t count, const char *wanted, Error *error) {
    if (!json_is_array(value)) return wrong_type(value, wanted, error);
    if (json_array_size(value) == count) return true;
    error_set(error, ": must be %s, but has %zu", wanted, json_array_size(value));
    return json_array_size(value) > count && json_hint_decimal_comma(value, error);
}

bool field_read_numbers(const json_t *value, float *numbers, size_t count, const char *wanted,
                        Error *error) {
    if (!check_list(value, count, wanted, error)) return false;
    for (size_t i = 0; i < count; i++)
        if (!read_number(json_array_get(value, i), &numbers[i], error))
            return blame_element(i, error);
    return true;
}

static bool read_vector(const json_t *value, tp_vec3 *vector, Error *error) {
    float v[3] = {0};
    if (!field_read_numbers(value, v, 3, "3 numbers, [x, y, z]", error)) return false;
    *vector = (tp_vec3){v[0], v[1], v[2]};
    return true;
}

static bool read_whole(const json_t *value, const Field *field, uint32_t *whole, Error *error) {
    double number;
    if (!json_to_number(value, &number)) return wrong_type(value, "a whole number", error);
    if (field->min == field->max && number != field->min)
        return error_fail(error, ": must be %u, not %.12g", field->min, number);
    if (number < field->min || number > field->max || number != floor(number))
        return error_fail(error, ": must be a whole number from %u to %u, not %.12g", field->min,
                          field->max, number);
    *whole = (uint32_t)number;
    return true;
}

static bool read_wholes(const json_t *value, const Field *field, Error *error) {
    if (!check_list(value, 3, "3 whole numbers, [x, y, z]", error)) return false;
    for (size_t i = 0; i < 3; i++)
        if (!read_whole(json_array_get(value, i), field, &field->wholes[i], error))
            return blame_element(i, error);
    return true;
}

static bool read_colour(const json_t *value, uint32_t *colour, Error *error) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    text += strspn(text, " ");
    if (text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6
        || text[7 + strspn(text + 7, " ")])
        return error_fail(error, ": must be \"#rrggbb\" in hexadecimal, such as \"#b5651d\"");
    *colour = (uint32_t)strtoul(text + 1, NULL, 16);
    return true;
}

bool field_read(json_t *value, const Field *field, Error *error) {
    if (field->flag) return read_flag(value, field->flag, error);
    if (field->number) return read_number(value, field->number, error);
    if (field->vector) return read_vector(value, field->vector, error);
    if (field->rotation) return orientation_read(value, field->rotation, error);
    if (field->whole) return read_whole(value, field, field->whole, error);
    if (field->wholes) return read_wholes(value, field, error);
    if (field->colour) return read_colour(value, field->colour, error);
    *field->other = value;
    return true;
}

bool field_read_line(const json_t *value, char *line, size_t limit, Error *error) {
    const char *text = json_string_value(value);
    if (!text) return wrong_type(value, "text", error);
    size_t size = json_string_length(value);
    if (size > limit)
        return error_fail(error, ": has %zu bytes, and the limit is %zu; shorten it", size, limit);
    memcpy(line, text, size + 1);
    text_make_safe(line);
    if (strcmp(line, text) == 0) return true;
    return error_fail(error, ": must be one line, without control characters");
}

static bool fail_mistaken(const char *typed, const char *key, Error *error) {
    return error_fail(error, ": \"%.80s\" is not a key here; did you mean \"%s\"?", typed, key);
}

/// The key under which `object` has one of the choices, as in "type": "box", or NULL.
static const char *key_with_choice(json_t *object, Choices choices) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *word = json_string_value(json_object_iter_value(at));
        for (size_t i = 0; word && i < choices.count; i++)
            if (json_same_word(word, choices.names[i])) return json_object_iter_key(at);
    }
    return NULL;
}

bool field_fail_missing(json_t *object, const char *key, const char *advice, Error *error) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (text_resembles(json_object_iter_key(at), key))
            return fail_mistaken(json_object_iter_key(at), key, error);
    return error_fail(error, ".%s: is missing; %s", key, advice);
}

bool field_read_choice(json_t *object, const char *key, Choices choices, size_t *index,
                       Error *error) {
    if (!json_is_object(object)) return wrong_type(object, "an object", error);
    const char *typed = json_typed_key(object, key);
    const char *name = typed ? json_string_value(json_object_get(object, typed)) : NULL;
    const char *mistaken = typed ? NULL : key_with_choice(object, choices);
    if (mistaken) return fail_mistaken(mistaken, key, error);
    if (!name) {
        char advice[512] = "use ";
        choices_list(choices, advice + strlen(advice), sizeof advice - strlen(advice));
        if (!typed) return field_fail_missing(object, key, advice, error);
        return error_fail(error, ".%s: must be text; %s", typed, advice);
    }
    if (choices_find(choices, name, index, error)) return true;
    error_prefix(error, ".%s: ", typed);
    return false;
}

/// `error` has the advice for a key that is unknown. One that applies elsewhere gets better.
static bool refuse_key(const char *typed, const Field *fields, size_t count, Error *error) {
    for (const Field *field = fields; field < fields + count; field++)
        if (field->only_for && json_same_word(typed, field->key))
            return error_fail(error, ": \"%.80s\" is not a key here; it is for %s", typed,
                              field->only_for);
    error_prefix(error, ": ");
    return false;
}

bool fields_read(json_t *object, const Field *fields, size_t count, Error *error) {
    assert(count <= MAX_FIELDS);
    if (!json_is_object(object)) return wrong_type(object, "an object", error);
    const char *keys[MAX_FIELDS];
    const Field *rows[MAX_FIELDS];
    Choices choices = {"a key here", keys, 0};
    for (size_t i = 0; i < count; i++) {
        if (fields[i].only_for) continue;
        keys[choices.count] = fields[i].key;
        rows[choices.count++] = &fields[i];
    }

    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        size_t row;
        if (!choices_find(choices, json_object_iter_key(at), &row, error))
            return refuse_key(json_object_iter_key(at), fields, count, error);
        if (!field_read(json_object_iter_value(at), rows[row], error))
            return field_blame(json_object_iter_key(at), error);
    }
    for (size_t i = 0; i < choices.count; i++)
        if (rows[i]->required && !json_typed_key(object, keys[i]))
            return error_fail(error, ".%s: is missing; add it", keys[i]);
    return true;
}
