#include "common/json/value.h"

#include <math.h>
#include <string.h>

#include "common/base/memory.h"

void json_free(Json *value) {  // NOLINT(misc-no-recursion): the reader limits the depth
    for (size_t i = 0; i < value->count; i++) json_free(&value->items[i]);
    free(value->items);
    free(value->key);
    free(value->text);
}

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

const Json *json_member(const Json *object, const char *key) {
    for (size_t i = 0; object->kind == JSON_KIND_OBJECT && i < object->count; i++)
        if (json_same_word(object->items[i].key, key)) return &object->items[i];
    return NULL;
}

static const char *skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9') at++;
    return at;
}

static const char *skip_sign(const char *at, const char *end) {
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

bool json_parse_number(const char *text, const char *end, double *number) {
    const char *first = skip_sign(text, end), *at = skip_digits(first, end);
    bool has_point = at < end && *at == '.';
    if (has_point) at = skip_digits(at + 1, end);
    if (at - first <= has_point) return false;
    if (at < end && (*at == 'e' || *at == 'E')) {
        const char *exponent = skip_sign(at + 1, end);
        at = skip_digits(exponent, end);
        if (at == exponent) return false;
    }
    if (at != end) return false;

    size_t size = (size_t)(end - text);
    char small[64], *copy = size < sizeof small ? small : memory_allocate(size + 1, 1);
    memcpy(copy, text, size);
    copy[size] = '\0';
    *number = strtod(copy, NULL);
    if (copy != small) free(copy);
    return isfinite(*number);
}

bool json_to_number(const Json *value, double *number) {
    if (!value->text) {
        *number = value->number;
        return value->kind == JSON_KIND_NUMBER;
    }
    const char *text = past_spaces(value->text), *end = text + strcspn(text, " ");
    return !*past_spaces(end) && json_parse_number(text, end, number);
}

bool json_to_flag(const Json *value, bool *flag) {
    const char *text = value->text ? value->text : "";
    bool is_true = value->kind == JSON_KIND_TRUE || json_same_word(text, "true");
    if (!is_true && value->kind != JSON_KIND_FALSE && !json_same_word(text, "false")) return false;
    *flag = is_true;
    return true;
}

Advice json_advise_comma(const char *text, const char *end, const char *quote) {
    Advice advice = {""};
    const char *first = skip_sign(text, end), *comma = skip_digits(first, end);
    if (comma == first || comma == end || *comma != ',') return advice;
    const char *last = skip_digits(comma + 1, end);
    int whole = (int)(comma - text), decimals = (int)(last - comma - 1);
    if (decimals > 0 && last - text < 100 && (last == end || !strchr(".eE", *last)))
        snprintf(advice.text, sizeof advice.text,
                 "%s%.*s%s looks like a decimal comma; write %.*s.%.*s%s", quote,
                 whole + 1 + decimals, text, quote, whole, text, decimals, comma + 1,
                 decimals == 3 ? ", or thousands with no comma" : "");
    return advice;
}

bool json_hint_decimal_comma(const Json *value, Error *error) {
    const char *text = value->text ? past_spaces(value->text) : "";
    Advice advice = {""};
    if (strchr(text, ',') == strrchr(text, ','))
        advice = json_advise_comma(text, text + strlen(text), "\"");
    for (size_t i = 1; value->kind == JSON_KIND_LIST && i < value->count; i++) {
        Advice pair = json_advise_comma(value->items[i - 1].start, value->items[i].end, "");
        if (!pair.text[0] || value->items[i].number == 0) continue;
        advice = advice.text[0] ? (Advice){"if one is a decimal comma, write a point"} : pair;
    }
    return advice.text[0] && error_fail(error, "%s; %s", error->message, advice.text);
}

void json_write_text(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') fputc('\\', out);
        fprintf(out, (unsigned char)*text < ' ' ? "\\u%04x" : "%c", *text);
    }
    fputc('"', out);
}

void choices_list(Choices choices, char *list, size_t size) {
    for (size_t i = 0; i < choices.count; i++)
        text_append_choice(list, size, choices.names[i], i, choices.count);
}

/// For what is no typo, such as "body" or "is_static": the choice that begins or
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
