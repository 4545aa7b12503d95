#include "common/json/meaning.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"
#include "common/json/tokens.h"

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static const char *past_spaces(const char *text) {
    while (*text == ' ') text++;
    return text;
}

bool json_same_word(const char *a, const char *b) {
    a = past_spaces(a), b = past_spaces(b);
    while (*a && lower(*a) == lower(*b)) a++, b++;
    return !*past_spaces(a) && !*past_spaces(b);
}

const char *json_typed_key(json_t *object, const char *key) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        if (json_same_word(json_object_iter_key(at), key)) return json_object_iter_key(at);
    return NULL;
}

json_t *json_member(json_t *object, const char *key) {
    const char *typed = json_typed_key(object, key);
    return typed ? json_object_get(object, typed) : NULL;
}

bool json_to_number(const json_t *value, double *number) {
    if (json_is_number(value)) {
        *number = json_number_value(value);
        return true;
    }
    const char *text = json_string_value(value);
    if (!text) return false;
    text = past_spaces(text);
    size_t size = strlen(text);
    while (size > 0 && text[size - 1] == ' ') size--;
    return token_to_number(text, size, number);
}

bool json_to_flag(const json_t *value, bool *flag) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    bool is_true = json_is_true(value) || json_same_word(text, "true");
    if (!is_true && !json_is_false(value) && !json_same_word(text, "false")) return false;
    *flag = is_true;
    return true;
}

const char *json_thousands_hint(size_t digits) {
    return digits == 3 ? ", or thousands with no comma" : "";
}

static void hint_for_text(const char *text, Error *error) {
    const char *comma = strchr(text, ',');
    if (!comma || comma == text || !is_digit(comma[-1]) || !is_digit(comma[1])
        || strchr(comma + 1, ',') || strchr(text, '.'))
        return;
    error_set(error, "%s; \"%.40s\" looks like a decimal comma; write %.*s.%.20s%s", error->message,
              text, (int)(comma - text), text, comma + 1,
              json_thousands_hint(strspn(comma + 1, "0123456789")));
}

static bool could_be_one_number(const json_t *before, const json_t *after) {
    double whole = json_number_value(before);
    return json_integer_value(after) > 0 && whole >= -1e9 && whole <= 1e9
           && whole == (double)(int)whole;
}

bool json_hint_decimal_comma(const json_t *value, Error *error) {
    if (json_is_string(value)) hint_for_text(json_string_value(value), error);
    size_t pairs = 0, last = 0;
    for (size_t i = 1; i < json_array_size(value); i++) {
        if (!could_be_one_number(json_array_get(value, i - 1), json_array_get(value, i))) continue;
        pairs++;
        last = i;
    }
    if (pairs == 0) return false;
    if (pairs > 1)
        return error_fail(error, "%s; if one is a decimal comma, write a point", error->message);
    double whole = json_number_value(json_array_get(value, last - 1));
    json_int_t fraction = json_integer_value(json_array_get(value, last));
    size_t digits = (size_t)snprintf(NULL, 0, "%lld", fraction);
    return error_fail(error, "%s; %.0f,%lld looks like a decimal comma; write %.0f.%lld%s",
                      error->message, whole, fraction, whole, fraction,
                      json_thousands_hint(digits));
}

bool json_fail_twice(const char *key, const char *earlier, Error *error) {
    if (strcmp(key, earlier) == 0)
        return error_fail(error, "\"%.80s\" is given twice; keep one", key);
    return error_fail(error, "\"%.80s\" is given twice, once as \"%.80s\"; keep one", key, earlier);
}

void choices_list(Choices choices, char *list, size_t size) {
    for (size_t i = 0; i < choices.count; i++)
        text_append_choice(list, size, choices.names[i], i, choices.count);
}

/// For what is no slip of the fingers, such as "body" or "is_static": the choice that begins or
/// ends like most of the word.
static const char *find_relative(Choices choices, const char *typed) {
    const char *relative = NULL;
    size_t length = strlen(typed), most = length < 4 ? 2 : length / 2;
    for (size_t i = 0; i < choices.count; i++) {
        const char *name = choices.names[i];
        size_t size = strlen(name), shorter = size < length ? size : length, head = 0, tail = 0;
        while (head < shorter && lower(typed[head]) == name[head]) head++;
        while (tail < shorter && lower(typed[length - 1 - tail]) == name[size - 1 - tail]) tail++;
        if (head <= most && tail <= most) continue;
        most = head > tail ? head : tail;
        relative = name;
    }
    return relative;
}

bool choices_find(Choices choices, const char *typed, size_t *index, Error *error) {
    for (*index = 0; *index < choices.count; ++*index)
        if (json_same_word(typed, choices.names[*index])) return true;
    const char *nearest = text_nearest(typed, choices.names, choices.count);
    if (!nearest) nearest = find_relative(choices, typed);
    if (nearest)
        return error_fail(error, "\"%.80s\" is not %s; did you mean \"%s\"?", typed, choices.noun,
                          nearest);
    char list[600] = "";
    choices_list(choices, list, sizeof list);
    return error_fail(error, "\"%.80s\" is not %s; use %s", typed, choices.noun, list);
}
