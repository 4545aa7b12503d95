#include "common/json/tokens.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/json/meaning.h"

#define NO_BREAK_SPACE "\xc2\xa0"  // comes with text that is copied from a web page
#define LEFT_QUOTE "\xe2\x80\x9c"
#define RIGHT_QUOTE "\xe2\x80\x9d"

enum { MAX_QUOTED_BYTES = 40 };  // of the user's text in a message

static bool begins_with(const char *at, const char *end, const char *word) {
    size_t size = strlen(word);
    return (size_t)(end - at) >= size && memcmp(at, word, size) == 0;
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

size_t token_comment_size(const char *at, const char *end) {
    if (end - at < 2 || at[0] != '/' || (at[1] != '/' && at[1] != '*')) return 0;
    const char *c = at + 2;
    if (at[1] == '/') {
        while (c < end && !ends_line(*c)) c++;
        return (size_t)(c - at);
    }
    for (; end - c >= 2 && *c; c++)
        if (c[0] == '*' && c[1] == '/') return (size_t)(c + 2 - at);
    return 0;
}

size_t token_string_size(const char *at, const char *end) {
    for (const char *c = at + 1; c < end && !ends_line(*c); c++) {
        if (*c == '"') return (size_t)(c + 1 - at);
        if (*c == '\\' && c + 1 < end) c++;
    }
    return 0;
}

char token_peek(JsonStream *stream) {
    while (stream->at < stream->end) {
        char next = *stream->at;
        size_t size = 0;
        if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
            size = 1;
        } else if (next == '/') {
            size = token_comment_size(stream->at, stream->end);
            stream->comment_bytes += size;
        } else if (next == NO_BREAK_SPACE[0]) {
            size = begins_with(stream->at, stream->end, NO_BREAK_SPACE) ? 2 : 0;
        }
        if (size == 0) return next;
        stream->at += size;
    }
    return '\0';
}

bool token_take(JsonStream *stream, char mark) {
    if (token_peek(stream) != mark) return false;
    stream->at++;
    return true;
}

// ---- Causes ----

static const char CURLY[] = "; curly quotes, as a word processor types them, must be straight: \"";

/// Text that a curly quote should have closed runs on, so the fault shows later in its line.
static bool line_has_curly_quote(const JsonStream *stream, const char *at) {
    enum { FURTHEST = 200 };
    for (const char *c = at; c > stream->start && at - c < FURTHEST && !ends_line(c[-1]); c--)
        if (begins_with(c - 1, stream->end, RIGHT_QUOTE)) return true;
    return false;
}

static const char *likely_cause(const JsonStream *stream) {
    static const char *const causes[][2] = {
        {LEFT_QUOTE, CURLY},
        {RIGHT_QUOTE, CURLY},
        {"\xe2\x80\x9e", CURLY},
        {"\xe2\x80\x98", CURLY},
        {"\xe2\x80\x99", CURLY},
        {"\xe2\x88\x92", "; this is a typographic minus, and must be a plain -"},
        {"\xe2\x80\x93", "; this is a dash, and must be a plain -"},
        {"'", "; single quotes must be double ones: \""},
        {"#", "; a comment begins with //, and a colour needs double quotes"},
        {"```", "; remove the lines of backticks, which belong to Markdown"},
        {"/*", "; this comment is never closed with */"},
    };
    if (stream->at == stream->end) return ", but the file ends";
    if (!stream->at[0] || (stream->at + 1 < stream->end && !stream->at[1]))
        return "; this is not text, or is in an encoding such as UTF-32; save it as UTF-8";
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (begins_with(stream->at, stream->end, causes[i][0])) return causes[i][1];
    return line_has_curly_quote(stream, stream->at) ? CURLY : "";
}

bool token_expected(JsonStream *stream, const char *what, Error *error) {
    token_peek(stream);
    error_set(error, "expected %s%s", what, likely_cause(stream));
    return json_locate(stream->start, stream->at, error);
}

static json_t *refuse_here(const JsonStream *stream, Error *error) {
    json_locate(stream->start, stream->at, error);
    return NULL;
}

// ---- Values ----

static json_t *refuse_open_string(const JsonStream *stream, Error *error) {
    const char *stop = stream->at;
    while (stop < stream->end && !ends_line(*stop)) stop++;
    error_set(error, "this text has no closing \" on its line%s",
              line_has_curly_quote(stream, stop) ? CURLY : "");
    return refuse_here(stream, error);
}

static json_t *read_string(JsonStream *stream, Error *error) {
    const char *text = stream->at;
    size_t size = token_string_size(text, stream->end);
    if (size == 0) return refuse_open_string(stream, error);
    if (size > stream->max_item_bytes) {
        error_set(error, "this is longer than the limit of %zu bytes for one item",
                  stream->max_item_bytes);
        return refuse_here(stream, error);
    }
    bool is_plain = true;
    for (size_t i = 0; i < size; i++)
        is_plain &= text[i] >= ' ' && text[i] < 127 && text[i] != '\\';
    json_error_t report;
    json_t *string = is_plain ? json_stringn_nocheck(text + 1, size - 2)
                              : json_loadb(text, size, JSON_DECODE_ANY, &report);
    if (string) {
        stream->at += size;
        return string;
    }
    if (is_plain)
        error_set(error, "out of memory");
    else if (json_error_code(&report) == json_error_invalid_utf8)
        error_set(error, "this text is in an older encoding; save the file as UTF-8");
    else if (json_error_code(&report) == json_error_null_character)
        error_set(error, "this text has \\u0000 in it; remove that");
    else
        error_set(error, "%s; mend the JSON there", report.text);
    return refuse_here(stream, error);
}

static const char *skip_digits(const char *at, const char *end) {
    while (at < end && is_digit(*at)) at++;
    return at;
}

static const char *skip_sign(const char *at, const char *end) {
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

bool token_to_number(const char *text, size_t size, double *number) {
    const char *end = text + size, *first = skip_sign(text, end), *at = skip_digits(first, end);
    bool has_point = at < end && *at == '.';
    if (has_point) at = skip_digits(at + 1, end);
    if (at - first <= has_point) return false;
    if (at < end && (*at == 'e' || *at == 'E')) {
        const char *exponent = skip_sign(at + 1, end);
        at = skip_digits(exponent, end);
        if (at == exponent) return false;
    }
    if (at != end) return false;

    char small[64], *copy = size < sizeof small ? small : malloc(size + 1);
    if (!copy) return false;
    memcpy(copy, text, size);
    copy[size] = '\0';
    *number = strtod(copy, NULL);
    if (copy != small) free(copy);
    return isfinite(*number);
}

static bool is_in_word(char c) {
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '.' || c == '-'
           || c == '+' || c == '_';
}

static json_t *refuse_word(const JsonStream *stream, const char *word, Error *error) {
    if (is_digit(*word) || strchr(".-+", *word) || json_same_word(word, "nan")
        || json_same_word(word, "infinity"))
        error_set(error, "%s is not a number; write one such as -0.5 or 2e3, with no unit", word);
    else
        error_set(error, "%s is not a number, true or false; text needs double quotes", word);
    return refuse_here(stream, error);
}

/// A number, true, false or null.
static json_t *read_word(JsonStream *stream, Error *error) {
    const char *text = stream->at, *end = text;
    while (end < stream->end && is_in_word(*end)) end++;
    size_t size = (size_t)(end - text);
    if (size == 0) {
        token_expected(stream, "a value", error);
        return NULL;
    }
    double number;
    json_t *value = NULL;
    char word[MAX_QUOTED_BYTES + 1] = "";
    memcpy(word, text, size < MAX_QUOTED_BYTES ? size : MAX_QUOTED_BYTES);
    if (token_to_number(text, size, &number)) {
        bool may_be_fraction = text - stream->start >= 2 && text[-1] == ',' && is_digit(text[-2])
                               && skip_digits(text, end) == end;
        if (may_be_fraction && size > 1 && text[0] == '0') {
            error_set(error, "the comma before %s looks like a decimal comma; write a point%s",
                      word, json_thousands_hint(size));
            return refuse_here(stream, error);
        }
        value = may_be_fraction && size < 16 ? json_integer((json_int_t)number) : json_real(number);
    } else if (json_same_word(word, "true") || json_same_word(word, "false")) {
        value = json_boolean(json_same_word(word, "true"));
    } else if (json_same_word(word, "null")) {
        value = json_null();
    }
    if (!value) return refuse_word(stream, word, error);
    stream->at = end;
    return value;
}

json_t *token_read_scalar(JsonStream *stream, Error *error) {
    return token_peek(stream) == '"' ? read_string(stream, error) : read_word(stream, error);
}
