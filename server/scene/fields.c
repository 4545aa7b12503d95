#include "server/scene/fields.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/scene/colour.h"
#include "server/scene/convert.h"

#define MAX_DEGREES 3600.0f

static bool wrong_type(const Json *value, const char *wanted, Error *error) {
    static const char *const kinds[] = {
        [JSON_KIND_NULL] = "null",       [JSON_KIND_FALSE] = "false", [JSON_KIND_TRUE] = "true",
        [JSON_KIND_NUMBER] = "a number", [JSON_KIND_TEXT] = "text",   [JSON_KIND_LIST] = "a list",
        [JSON_KIND_OBJECT] = "an object"};
    error_set(error, ": must be %s, not %s", wanted, kinds[value->kind]);
    return json_hint_decimal_comma(value, error);
}

bool field_fail_at(size_t index, Error *error) {
    error_prefix(error, "[%zu]", index);
    return false;
}

bool field_fail_in(const char *key, Error *error) {
    error_prefix(error, ".%s", key);
    return false;
}

/// A number too large for a float becomes the largest float, which every range refuses.
static bool read_number(const Json *value, float *number, Error *error) {
    double typed;
    if (!json_to_number(value, &typed)) return wrong_type(value, "a number", error);
    *number = (float)fmax(fmin(typed, (double)FLT_MAX), -(double)FLT_MAX);
    return true;
}

static bool check_list(const Json *value, size_t count, const char *wanted, Error *error) {
    if (value->kind != JSON_KIND_LIST) return wrong_type(value, wanted, error);
    if (value->count == count) return true;
    error_set(error, ": must be %s, but has %zu", wanted, value->count);
    return value->count > count && json_hint_decimal_comma(value, error);
}

static bool read_numbers(const Json *value, float *numbers, size_t count, const char *wanted,
                         Error *error) {
    if (!check_list(value, count, wanted, error)) return false;
    for (size_t i = 0; i < count; i++)
        if (!read_number(&value->items[i], &numbers[i], error)) return field_fail_at(i, error);
    return true;
}

static bool read_vector(const Json *value, tp_vec3 *vector, Error *error) {
    float v[3] = {0};
    if (!read_numbers(value, v, 3, "3 numbers, [x, y, z]", error)) return false;
    *vector = (tp_vec3){v[0], v[1], v[2]};
    return true;
}

static bool read_whole(const Json *value, const JsonField *field, uint32_t *whole, Error *error) {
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

static bool read_wholes(const Json *value, const JsonField *field, Error *error) {
    if (!check_list(value, 3, "3 whole numbers, [x, y, z]", error)) return false;
    for (size_t i = 0; i < 3; i++)
        if (!read_whole(&value->items[i], field, &field->wholes[i], error))
            return field_fail_at(i, error);
    return true;
}

// ---- Orientations ----

static double length_of(const float *v, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += (double)v[i] * (double)v[i];
    return sqrt(sum);
}

/// Rounds once, so that the result is the quaternion as someone would type it in full. The sum
/// turns a negative zero into the zero that they would type.
static float scaled(float part, double factor) {
    return (float)((double)part * factor + 0);
}

/// `axis` is not zero.
static Quat turn_about(tp_vec3 axis, double degrees) {
    DoubleSinCos half = degrees_sin_cos(degrees / 2);
    double factor = half.sin / length_of((const float[]){axis.x, axis.y, axis.z}, 3);
    return (Quat){scaled(axis.x, factor), scaled(axis.y, factor), scaled(axis.z, factor),
                  (float)half.cos};
}

/// Whether a unit quaternion, rounded to one decimal, could give these four.
static bool is_rounded_to_tenths(const float v[4]) {
    float least[4], most[4];
    for (int i = 0; i < 4; i++) {
        float size = fabsf(v[i]);
        if (size > 1 || fabsf(10 * size - floorf(10 * size + 0.5f)) > 1e-4f) return false;
        least[i] = float_max(size - 0.05f, 0);
        most[i] = size + 0.05f;
    }
    return length_of(least, 4) <= 1 && length_of(most, 4) >= 1;
}

static bool read_quaternion(const Json *value, Quat *q, Error *error) {
    float v[4] = {0};
    if (!read_numbers(value, v, 4, "4 numbers, [x, y, z, w], or an \"axis\" and \"degrees\"",
                      error))
        return false;
    *q = (Quat){v[0], v[1], v[2], v[3]};
    if (fabsf(sqrtf(quat_dot(*q, *q)) - 1) <= 0.01f) return true;
    double length = length_of(v, 4);
    if (!is_rounded_to_tenths(v))
        return error_fail(
            error,
            ": must be a quaternion of length 1, not %g; [0, 0, 0, 1] is no rotation, "
            "and {\"axis\": [0, 1, 0], \"degrees\": 90} is a quarter turn",
            length);
    *q = (Quat){scaled(v[0], 1 / length), scaled(v[1], 1 / length), scaled(v[2], 1 / length),
                scaled(v[3], 1 / length)};
    return true;
}

// NOLINTBEGIN(misc-no-recursion): the fields of a turn hold no other orientation

static bool read_turn(const Json *object, Quat *q, Error *error) {
    tp_vec3 axis = {0};
    float degrees = 0;
    const JsonField fields[] = {
        {"axis", .vector = &axis, .required = true},
        {"degrees", .number = &degrees, .required = true},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    if (axis.x == 0 && axis.y == 0 && axis.z == 0)
        return error_fail(error, ".axis: must not be zero; [0, 1, 0] points up");
    if (fabsf(degrees) > MAX_DEGREES)
        return error_fail(error, ".degrees: must be from %g to %g", -(double)MAX_DEGREES,
                          (double)MAX_DEGREES);
    *q = turn_about(axis, (double)degrees);
    return true;
}

static bool read_orientation(const Json *value, tp_quat *orientation, Error *error) {
    Quat q;
    if (!(value->kind == JSON_KIND_OBJECT ? read_turn(value, &q, error)
                                          : read_quaternion(value, &q, error)))
        return false;
    *orientation = quat_to_physics(quat_normalise(q));
    return true;
}

// ---- Fields ----

bool field_read(const Json *value, const JsonField *field, Error *error) {
    if (field->flag)
        return json_to_flag(value, field->flag) || wrong_type(value, "true or false", error);
    if (field->number) return read_number(value, field->number, error);
    if (field->vector) return read_vector(value, field->vector, error);
    if (field->rotation) return read_orientation(value, field->rotation, error);
    if (field->whole) return read_whole(value, field, field->whole, error);
    if (field->wholes) return read_wholes(value, field, error);
    if (field->colour) return colour_read(value, field->colour, error);
    *field->other = value;
    return true;
}

bool field_read_line(const Json *value, char *line, size_t limit, Error *error) {
    const char *text = value->text;
    if (!text) return wrong_type(value, "text", error);
    size_t size = strlen(text);
    if (size > limit)
        return error_fail(error, ": has %zu bytes, and the limit is %zu; shorten it", size, limit);
    memcpy(line, text, size + 1);
    text_make_safe(line);
    if (strcmp(line, text) == 0) return true;
    return error_fail(error, ": must be one line, without control characters");
}

bool field_check_length(const char *key, float length, float least, float most, Error *error) {
    return (length >= least && length <= most)
           || error_fail(error, ".%s: must be from %g to %g m", key, (double)least, (double)most);
}

static bool fail_mistaken(const char *typed, const char *key, Error *error) {
    return error_fail(error, ": \"%.80s\" is not a key here; did you mean \"%s\"?", typed, key);
}

/// The key under which `object` has one of the choices, as in "type": "box", or NULL.
static const char *key_with_choice(const Json *object, Choices choices) {
    for (size_t m = 0; m < object->count; m++) {
        const char *word = object->items[m].text;
        for (size_t i = 0; word && i < choices.count; i++)
            if (json_same_word(word, choices.names[i])) return object->items[m].key;
    }
    return NULL;
}

bool field_fail_missing(const Json *object, const char *key, const char *advice, Error *error) {
    for (size_t m = 0; m < object->count; m++)
        if (text_resembles(object->items[m].key, key))
            return fail_mistaken(object->items[m].key, key, error);
    return error_fail(error, ".%s: is missing; %s", key, advice);
}

bool field_read_choice(const Json *object, const char *key, Choices choices, size_t *index,
                       Error *error) {
    if (object->kind != JSON_KIND_OBJECT) return wrong_type(object, "an object", error);
    const Json *member = json_member(object, key);
    const char *typed = member ? member->key : NULL, *name = member ? member->text : NULL;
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

bool field_read_set(const Json *list, Choices choices, const char *example, uint32_t *set,
                    Error *error) {
    if (list->kind != JSON_KIND_LIST)
        return error_fail(error, ": must be a list, such as %s", example);
    for (size_t i = 0; i < list->count; i++) {
        const char *name = list->items[i].text;
        size_t bit;
        if (!name)
            return error_fail(error, "[%zu]: must be text, such as \"%s\"", i, choices.names[0]);
        if (!choices_find(choices, name, &bit, error)) {
            error_prefix(error, "[%zu]: ", i);
            return false;
        }
        *set |= 1U << bit;
    }
    return true;
}

/// `error` has the advice for a key that is unknown. One that applies elsewhere gets better.
static bool refuse_key(const char *typed, const JsonField *fields, size_t count, Error *error) {
    for (const JsonField *field = fields; field < fields + count; field++)
        if (field->only_for && json_same_word(typed, field->key))
            return error_fail(error, ": \"%.80s\" is not a key here; it is for %s", typed,
                              field->only_for);
    error_prefix(error, ": ");
    return false;
}

bool fields_read(const Json *object, const JsonField *fields, size_t count, Error *error) {
    assert(count <= MAX_FIELDS);
    if (object->kind != JSON_KIND_OBJECT) return wrong_type(object, "an object", error);
    const char *keys[2 * MAX_FIELDS];
    const JsonField *rows[2 * MAX_FIELDS];
    Choices choices = {"a key here", keys, 0};
    for (size_t i = 0; i < count; i++) {
        if (fields[i].only_for) continue;
        keys[choices.count] = fields[i].key;
        rows[choices.count++] = &fields[i];
        if (!fields[i].alias) continue;
        if (json_member(object, fields[i].alias) && json_member(object, fields[i].key))
            return error_fail(error, ": has both \"%s\" and \"%s\"; keep one", fields[i].key,
                              fields[i].alias);
        keys[choices.count] = fields[i].alias;
        rows[choices.count++] = &fields[i];
    }

    for (size_t m = 0; m < object->count; m++) {
        size_t row;
        if (!choices_find(choices, object->items[m].key, &row, error))
            return refuse_key(object->items[m].key, fields, count, error);
        if (!field_read(&object->items[m], rows[row], error))
            return field_fail_in(object->items[m].key, error);
    }
    for (size_t i = 0; i < choices.count; i++)
        if (rows[i]->required && !json_member(object, keys[i]))
            return error_fail(error, ".%s: is missing; add it", keys[i]);
    return true;
}

// NOLINTEND(misc-no-recursion)
