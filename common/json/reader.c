#include "common/json/reader.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"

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

// ---- Tokens ----

size_t json_comment_size(const char *at, const char *end) {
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

size_t json_quoted_size(const char *at, const char *end) {
    for (const char *c = at + 1; *at == '"' && c < end && !ends_line(*c); c++) {
        if (*c == '"') return (size_t)(c + 1 - at);
        if (*c == '\\' && c + 1 < end && !ends_line(c[1])) c++;
    }
    return 0;
}

/// Skips blanks and comments, and gives the next byte, or 0 at the end.
static char peek(JsonReader *reader) {
    while (reader->at < reader->end) {
        char next = *reader->at;
        size_t size = 0;
        if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
            size = 1;
        } else if (next == '/') {
            size = json_comment_size(reader->at, reader->end);
            reader->item_uncounted_bytes += size;
        } else if (next == NO_BREAK_SPACE[0]) {
            size = begins_with(reader->at, reader->end, NO_BREAK_SPACE) ? 2 : 0;
        }
        if (size == 0) return next;
        reader->at += size;
    }
    return '\0';
}

static bool take(JsonReader *reader, char mark) {
    if (peek(reader) != mark) return false;
    reader->at++;
    return true;
}

bool json_is_at_end(JsonReader *reader) {
    peek(reader);
    return reader->at == reader->end;
}

// ---- Errors ----

/// As an editor shows them: from 1, and in characters.
static size_t find_line(const JsonReader *reader, const char *at, size_t *column) {
    size_t line = *column = 1;
    for (const char *c = reader->start; c < at; c++) {
        if (*c == '\n' && c > reader->start && c[-1] == '\r') continue;
        if (*c == '\n' || *c == '\r')
            line++, *column = 1;
        else if ((*c & 0xc0) != 0x80)
            ++*column;
    }
    return line;
}

static void locate(const JsonReader *reader, const char *at, Error *error) {
    size_t column, line = find_line(reader, at, &column);
    error_prefix(error, "line %zu, column %zu: ", line, column);
}

/// As error_fail, with the line and column of `at` in front.
#define fail_at(reader, at, error, ...)                                                            \
    (error_set(error, __VA_ARGS__), locate(reader, at, error), false)

static const char CURLY[] = "; curly quotes, as a word processor types them, must be straight: \"";

/// Text that a curly quote should have closed runs on, so the fault shows later in its line.
static bool line_has_curly_quote(const JsonReader *reader, const char *at) {
    enum { FURTHEST = 200 };
    for (const char *c = at; c > reader->start && at - c < FURTHEST && !ends_line(c[-1]); c--)
        if (begins_with(c - 1, reader->end, RIGHT_QUOTE)) return true;
    return false;
}

static const char *likely_cause(const JsonReader *reader) {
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
    if (reader->at == reader->end) return ", but the file ends";
    if (!reader->at[0] || (reader->at + 1 < reader->end && !reader->at[1]))
        return "; this is not text, or is UTF-32, or UTF-16 with no byte-order mark; save it as "
               "UTF-8";
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if (begins_with(reader->at, reader->end, causes[i][0])) return causes[i][1];
    return line_has_curly_quote(reader, reader->at) ? CURLY : "";
}

static bool expected(JsonReader *reader, const char *what, Error *error) {
    peek(reader);
    return fail_at(reader, reader->at, error, "expected %s%s", what, likely_cause(reader));
}

static bool check_size(const JsonReader *reader, const char *start, size_t size, Error *error) {
    return size <= reader->max_item_bytes
           || fail_at(reader, start, error,
                      "this is longer than the limit of %zu bytes for one item",
                      reader->max_item_bytes);
}

// ---- Text and words ----

/// The XXXX of \uXXXX at `*at`, or else UINT32_MAX.
static uint32_t read_code_unit(const char *text, size_t *at) {
    char digits[5] = "";
    if (strncmp(text + *at, "\\u", 2) != 0) return UINT32_MAX;
    if (strspn(strncpy(digits, text + *at + 2, 4), "0123456789abcdefABCDEF") < 4) return UINT32_MAX;
    *at += 6;
    return (uint32_t)strtoul(digits, NULL, 16);
}

/// Gives a number that is no character for a bad escape.
static uint32_t read_escape(const char *text, size_t *at) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = strchr(letters, text[*at + 1]);
    if (letter) *at += 2;
    if (letter) return (uint32_t)meanings[letter - letters];
    uint32_t code = read_code_unit(text, at);
    if (code >> 10 != 0xd800 >> 10) return code;
    uint32_t low = read_code_unit(text, at);  // of a surrogate pair
    return low >> 10 == 0xdc00 >> 10 ? 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)) : code;
}

/// In place. Returns what is wrong with the text, or NULL.
static const char *unescape(char *text) {
    char *out = text;
    for (size_t at = 0; text[at];) {
        unsigned char byte = (unsigned char)text[at];
        if (byte < ' ') return "has a control character in it, such as a tab; remove that";
        if (byte < 128 && byte != '\\') {
            *out++ = text[at++];
            continue;
        }
        size_t from = at;
        uint32_t code = byte == '\\' ? read_escape(text, &at) : utf8_next(text, &at);
        if (at == from + 1) return "is in an older encoding; save the file as UTF-8";
        if (code == 0) return "has \\u0000 in it; remove that";
        Utf8 character = utf8_encode(code);
        if (!character.text[0]) return "has a bad escape in it; a backslash is written \\\\";
        out = mempcpy(out, character.text, strlen(character.text));
    }
    *out = '\0';
    return NULL;
}

static bool read_text(JsonReader *reader, char **text, Error *error) {
    const char *start = reader->at;
    size_t size = json_quoted_size(start, reader->end);
    if (size == 0) {
        while (reader->at < reader->end && !ends_line(*reader->at)) reader->at++;
        return fail_at(reader, start, error, "this text has no closing \" on its line%s",
                       line_has_curly_quote(reader, reader->at) ? CURLY : "");
    }
    if (!check_size(reader, start, size, error)) return false;
    reader->at += size;
    *text = memcpy(memory_resize(NULL, size, 1), start + 1, size - 2);
    (*text)[size - 2] = '\0';
    const char *fault = unescape(*text);
    return !fault || fail_at(reader, start, error, "this text %s", fault);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c) {
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '.' || c == '-'
           || c == '+' || c == '_';
}

/// A number, true, false or null.
static bool read_word(JsonReader *reader, Json *value, Error *error) {
    const char *start = reader->at;
    while (reader->at < reader->end && is_in_word(*reader->at)) reader->at++;
    size_t size = (size_t)(reader->at - start);
    if (size == 0) return expected(reader, "a value", error);
    value->kind = JSON_KIND_NUMBER;
    if (json_parse_number(start, reader->at, &value->number)) return true;

    static const char *const words[] = {
        [JSON_KIND_NULL] = "null", [JSON_KIND_FALSE] = "false", [JSON_KIND_TRUE] = "true"};
    char word[MAX_QUOTED_BYTES + 1] = "";
    memcpy(word, start, size < MAX_QUOTED_BYTES ? size : MAX_QUOTED_BYTES);
    for (value->kind = 0; value->kind < COUNT_OF(words); value->kind++)
        if (json_same_word(word, words[value->kind])) return true;
    if (strchr("0123456789.-+", *word) || json_same_word(word, "nan")
        || json_same_word(word, "infinity"))
        return fail_at(reader, start, error,
                       "%s is not a number; write one such as -0.5 or 2e3, with no unit", word);
    return fail_at(reader, start, error,
                   "%s is not a number, true or false; text needs double quotes", word);
}

/// No key begins with a digit, so a member such as "mass": 1,5 is sure to have a decimal comma.
static bool check_member_comma(const JsonReader *reader, const Json *value, Error *error) {
    if (reader->end - reader->at < 2 || !is_digit(reader->at[1])) return true;
    Advice advice = json_advise_comma(value->start, reader->end, "");
    return !advice.text[0] || fail_at(reader, value->start, error, "%s", advice.text);
}

/// In a list only a leading zero gives one away, as in [1,05, 2].
static bool check_element_comma(const JsonReader *reader, const Json *value, Error *error) {
    const char *start = value->start;
    int size = 0;
    while (start + size < value->end && is_digit(start[size])) size++;
    if (size < 2 || start + size < value->end || *start != '0' || start[-1] != ','
        || !is_digit(start[-2]))
        return true;
    return fail_at(reader, start, error,
                   "the comma before %.*s looks like a decimal comma; write a point%s", size, start,
                   size == 3 ? ", or thousands with no comma" : "");
}

// ---- Long lists ----

static bool fail_too_deep(const JsonReader *reader, Error *error) {
    return fail_at(reader, reader->at, error,
                   "lists and objects are nested deeper than the limit of %d", JSON_MAX_DEPTH);
}

static bool is_long_list(JsonReader *reader, const char *key) {
    if (!key || peek(reader) != '[') return false;
    for (size_t i = 0; i < reader->long_keys.count; i++)
        if (json_same_word(key, reader->long_keys.names[i])) return true;
    return false;
}

/// Only finds its end. What is inside is parsed when it is read.
static bool skip_long_list(JsonReader *reader, Json *list, Error *error) {
    size_t uncounted = reader->item_uncounted_bytes;
    char closers[JSON_MAX_DEPTH + 1] = "]";
    list->kind = JSON_KIND_LIST;
    list->reader = reader;
    list->start = reader->at++;
    for (int depth = 0; depth >= 0;) {
        char next = peek(reader);
        bool is_in_list = closers[depth] == ']';
        size_t size = next == '"' ? json_quoted_size(reader->at, reader->end) : 1;
        if (size == 0) return read_text(reader, &list->text, error);  // which says what is wrong
        if (next == '[' || next == '{') {
            if (reader->depth + depth + 1 >= JSON_MAX_DEPTH) return fail_too_deep(reader, error);
            closers[++depth] = next == '[' ? ']' : '}';
        } else if (next == closers[depth]) {
            depth--;
        } else if (!next || next == ']' || next == '}' || next == '/'
                   || (next == ':' && is_in_list)) {
            return expected(reader, is_in_list ? "',' or ']'" : "',' or '}'", error);
        }
        reader->at += size;
    }
    list->end = reader->at;
    reader->item_uncounted_bytes = uncounted + (size_t)(list->end - list->start);
    return true;
}

// ---- Lists and objects ----
// NOLINTBEGIN(misc-no-recursion): to JSON_MAX_DEPTH at most

static bool read_value(JsonReader *reader, Json *value, Error *error);

static bool read_key(JsonReader *reader, Json *object, Error *error) {
    if (peek(reader) != '"') return expected(reader, "a key in double quotes", error);
    array_push(object, (Json){0});
    Json *member = &object->items[object->count - 1];
    if (!read_text(reader, &member->key, error)) return false;
    if (!take(reader, ':')) return expected(reader, "':'", error);
    const Json *first = json_member(object, member->key);
    if (first == member) return true;
    if (strcmp(member->key, first->key) == 0)
        return fail_at(reader, reader->at - 1, error, "\"%.80s\" is given twice; keep one",
                       first->key);
    return fail_at(reader, reader->at - 1, error,
                   "\"%.80s\" is given twice, once as \"%.80s\"; keep one", member->key,
                   first->key);
}

/// These two begin after the opening bracket.
static bool read_object(JsonReader *reader, Json *object, JsonMemberReader *read, void *context,
                        Error *error) {
    object->kind = JSON_KIND_OBJECT;
    while (!take(reader, '}')) {
        if (object->count > 0 && !object->has_trailing_comma)
            return expected(reader, "',' or '}'", error);
        if (!read_key(reader, object, error)
            || !read(reader, &object->items[object->count - 1], context, error))
            return false;
        object->has_trailing_comma = take(reader, ',');
    }
    return true;
}

static bool read_elements(JsonReader *reader, Json *list, Error *error) {
    list->kind = JSON_KIND_LIST;
    while (!take(reader, ']')) {
        if (list->count > 0 && !list->has_trailing_comma)
            return expected(reader, "',' or ']'", error);
        array_push(list, (Json){0});
        Json *element = &list->items[list->count - 1];
        if (!read_value(reader, element, error)
            || (list->count > 1 && !check_element_comma(reader, element, error)))
            return false;
        list->has_trailing_comma = take(reader, ',');
    }
    return true;
}

static bool read_member(JsonReader *reader, Json *member, void *context, Error *error) {
    (void)context;
    if (is_long_list(reader, member->key)) return skip_long_list(reader, member, error);
    return read_value(reader, member, error) && check_member_comma(reader, member, error);
}

static bool read_value(JsonReader *reader, Json *value, Error *error) {
    char next = peek(reader);
    value->start = reader->at;
    if (reader->depth == 0) reader->item_start = reader->at, reader->item_uncounted_bytes = 0;
    bool is_read;
    if (next == '{' || next == '[') {
        if (reader->depth == JSON_MAX_DEPTH) return fail_too_deep(reader, error);
        reader->at++;
        reader->depth++;
        is_read = next == '{' ? read_object(reader, value, read_member, NULL, error)
                              : read_elements(reader, value, error);
        reader->depth--;
    } else if (next == '"') {
        value->kind = JSON_KIND_TEXT;
        is_read = read_text(reader, &value->text, error);
    } else {
        is_read = read_word(reader, value, error);
    }
    value->end = reader->at;
    size_t size = (size_t)(reader->at - reader->item_start) - reader->item_uncounted_bytes;
    return is_read && check_size(reader, reader->item_start, size, error);
}

// NOLINTEND(misc-no-recursion)

// ---- A whole file ----

bool json_open(JsonReader *reader, const char *bytes, size_t size, size_t max_item_bytes,
               Error *error) {
    if (size == 0) bytes = "";  // which may have been NULL
    *reader = (JsonReader){bytes, bytes, bytes + size, .max_item_bytes = max_item_bytes};
    if (begins_with(bytes, reader->end, "\xef\xbb\xbf")) reader->start = reader->at = bytes + 3;
    if (!begins_with(bytes, reader->end, "\xff\xfe")
        && !begins_with(bytes, reader->end, "\xfe\xff"))
        return true;

    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)  // NOLINT(performance-no-int-to-ptr): as iconv defines it
        return error_fail(error, "cannot be converted from UTF-16: %s; save it as UTF-8",
                          strerror(errno));
    size_t room = size / 2 * 3;
    char *in = (char *)bytes, *out = memory_allocate(room, 1);
    reader->start = reader->at = reader->converted = out;
    iconv(converter, &in, &size, &out, &room);
    iconv_close(converter);
    reader->end = out;
    if (size == 0) return true;
    error_set(error, "the UTF-16 is broken here; save the file as UTF-8");
    locate(reader, out, error);
    json_close(reader);
    return false;
}

void json_close(JsonReader *reader) {
    free(reader->converted);
}

static bool finish(JsonReader *reader, Error *error) {
    return json_is_at_end(reader) || expected(reader, "nothing after the last '}'", error);
}

bool json_read_tree(JsonReader *reader, Json *root, Error *error) {
    *root = (Json){.kind = JSON_KIND_OBJECT};
    return json_is_at_end(reader) || (read_value(reader, root, error) && finish(reader, error));
}

bool json_read_members(JsonReader *reader, JsonMemberReader *read, void *context, Error *error) {
    if (!take(reader, '{')) return expected(reader, "the '{' that begins a JSON object", error);
    Json keys = {0};
    bool is_read = read_object(reader, &keys, read, context, error);
    json_free(&keys);
    return is_read && finish(reader, error);
}

/// Frees `item`, which has its key if it is a member.
static bool lend_item(JsonReader *reader, Json *item, JsonItemReader *read, void *context,
                      Error *error) {
    bool is_parsed = read_value(reader, item, error) && check_member_comma(reader, item, error);
    bool is_accepted = is_parsed && read(item, context, error);
    if (!is_parsed) error_prefix(error, ": ");
    // An element of a long list is a better place than the item that has the list.
    if (is_parsed && !is_accepted && !reader->has_failed)
        reader->refused_line = find_line(reader, item->start, &(size_t){0});
    reader->has_failed = !is_accepted;
    json_free(item);
    return is_accepted;
}

bool json_read_item(JsonReader *reader, JsonItemReader *read, void *context, Error *error) {
    return lend_item(reader, &(Json){0}, read, context, error);
}

static bool fail_between_items(JsonReader *reader, const char *wanted, Error *error) {
    expected(reader, wanted, error);
    error_prefix(error, ": ");
    reader->has_failed = true;
    return false;
}

bool json_read_list(JsonReader *reader, JsonItemReader *read, void *context, Error *error) {
    if (!take(reader, '[')) return error_fail(error, ": must be a list, in [ and ]");
    for (size_t index = 0; !take(reader, ']'); index++) {
        if (!json_read_item(reader, read, context, error)) {
            error_prefix(error, "[%zu]", index);
            return false;
        }
        if (!take(reader, ',') && peek(reader) != ']')
            return fail_between_items(reader, "',' or ']'", error);
    }
    return true;
}

static bool read_map_entry(JsonReader *reader, JsonItemReader *read, void *context, Error *error) {
    if (peek(reader) != '"') return fail_between_items(reader, "a key in double quotes", error);
    Json item = {0};
    bool has_key = read_text(reader, &item.key, error)
                   && (take(reader, ':') || expected(reader, "':'", error));
    if (!has_key) {
        json_free(&item);
        error_prefix(error, ": ");
        return false;
    }
    char key[2 * MAX_QUOTED_BYTES];
    text_copy_trimmed(key, sizeof key, item.key);
    if (lend_item(reader, &item, read, context, error)) return true;
    error_prefix(error, ".%s", key);
    return false;
}

bool json_read_map(JsonReader *reader, JsonItemReader *read, void *context, Error *error) {
    if (!take(reader, '{')) return error_fail(error, ": must be an object, in { and }");
    while (!take(reader, '}')) {
        if (!read_map_entry(reader, read, context, error)) return false;
        if (!take(reader, ',') && peek(reader) != '}')
            return fail_between_items(reader, "',' or '}'", error);
    }
    return true;
}

bool json_read_long_list(const Json *list, JsonItemReader *read, void *context, Error *error) {
    JsonReader *reader = list->reader;
    if (!reader) return error_fail(error, ": must be a list, in [ and ]");
    const char *after_item = reader->at;
    reader->at = list->start;
    bool is_read = json_read_list(reader, read, context, error);
    reader->at = after_item;
    return is_read;
}

bool json_seek_member(JsonReader *reader, const char *key) {
    if (!take(reader, '{')) return false;
    for (size_t depth = 1; depth > 0;) {
        char next = peek(reader);
        const char *token = reader->at;
        size_t size = next == '"' ? json_quoted_size(token, reader->end) : 1;
        // A slash that is left over opens a comment that never closes.
        if (!next || next == '/' || size == 0) break;
        reader->at += size;
        if (next == '{' || next == '[') depth++;
        if (next == '}' || next == ']') depth--;
        if (depth > 1 || size <= 2 || size > MAX_QUOTED_BYTES) continue;
        char typed[MAX_QUOTED_BYTES] = "";
        memcpy(typed, token + 1, size - 2);
        if (json_same_word(typed, key) && take(reader, ':')) return true;
    }
    return false;
}

double json_find_format(const JsonReader *reader) {
    JsonReader scan = {reader->start, reader->start, reader->end,
                       .max_item_bytes = MAX_QUOTED_BYTES};
    Json value = {0};
    double format;
    bool is_number = json_seek_member(&scan, "format") && read_value(&scan, &value, &(Error){0})
                     && json_to_number(&value, &format);
    json_free(&value);
    return is_number ? format : 0;
}
