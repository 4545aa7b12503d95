#include "common/json/stream.h"

#include "common/json/meaning.h"
#include "common/json/tokens.h"

JsonStream json_stream_open(const JsonSource *source, size_t max_item_bytes) {
    return (JsonStream){.start = source->text,
                        .at = source->text,
                        .end = source->text + source->size,
                        .max_item_bytes = max_item_bytes};
}

bool json_stream_is_at_end(JsonStream *stream) {
    token_peek(stream);
    return stream->at == stream->end;
}

bool json_stream_finish(JsonStream *stream, Error *error) {
    return json_stream_is_at_end(stream)
           || token_expected(stream, "nothing after the last '}'", error);
}

// ---- Objects ----

/// In `"mass": 1,5` the 5 stands where a key should.
static bool refuse_key(JsonStream *stream, Error *error) {
    const char *at = stream->at;
    if (at == stream->end || !is_digit(*at) || at - stream->start < 2 || at[-1] != ','
        || !is_digit(at[-2]))
        return token_expected(stream, "a key in double quotes", error);
    enum { MOST_DIGITS = 20 };
    const char *comma = at - 1, *first = comma;
    while (first > stream->start && comma - first < MOST_DIGITS
           && (is_digit(first[-1]) || first[-1] == '-'))
        first--;
    int before = (int)(comma - first), after = 0;
    while (at + after < stream->end && after < MOST_DIGITS && is_digit(at[after])) after++;
    error_set(error, "%.*s looks like a decimal comma; write %.*s.%.*s%s", before + 1 + after,
              first, before, first, after, at, json_thousands_hint((size_t)after));
    return json_locate(stream->start, first, error);
}

/// `read` finds the stream just after the colon.
static bool read_member(JsonStream *stream, JsonMemberReader *read, void *context, Error *error) {
    if (token_peek(stream) != '"') return refuse_key(stream, error);
    json_t *key = token_read_scalar(stream, error);
    if (!key) return false;
    bool accepted = token_take(stream, ':') ? read(stream, json_string_value(key), context, error)
                                            : token_expected(stream, "':'", error);
    json_decref(key);
    return accepted;
}

bool json_stream_read_object(JsonStream *stream, JsonMemberReader *read, void *context,
                             Error *error) {
    if (!token_take(stream, '{'))
        return token_expected(stream, "the '{' that begins a JSON object", error);
    do {
        if (token_take(stream, '}')) return true;
        if (!read_member(stream, read, context, error)) return false;
    } while (token_take(stream, ','));
    return token_take(stream, '}') || token_expected(stream, "',' or '}'", error);
}

// ---- Trees ----
// NOLINTBEGIN(misc-no-recursion): to JSON_MAX_DEPTH at most

static json_t *parse_value(JsonStream *stream, Error *error);

static bool add_member(JsonStream *stream, const char *key, void *object, Error *error) {
    const char *earlier = json_typed_key(object, key);
    if (earlier) {
        json_fail_twice(key, earlier, error);
        return json_locate(stream->start, stream->at - 1, error);
    }
    json_t *value = parse_value(stream, error);
    return value && json_object_set_new_nocheck(object, key, value) == 0;
}

static bool add_elements(JsonStream *stream, json_t *list, Error *error) {
    token_take(stream, '[');
    do {
        if (token_take(stream, ']')) return true;
        json_t *value = parse_value(stream, error);
        if (!value || json_array_append_new(list, value) != 0) return false;
    } while (token_take(stream, ','));
    return token_take(stream, ']') || token_expected(stream, "',' or ']'", error);
}

static json_t *parse_container(JsonStream *stream, bool is_object, Error *error) {
    if (stream->depth == JSON_MAX_DEPTH) {
        error_set(error, "lists and objects are nested deeper than the limit of %d",
                  JSON_MAX_DEPTH);
        json_locate(stream->start, stream->at, error);
        return NULL;
    }
    stream->depth++;
    json_t *value = is_object ? json_object() : json_array();
    bool is_read = is_object ? json_stream_read_object(stream, add_member, value, error)
                             : add_elements(stream, value, error);
    stream->depth--;
    if (is_read) return value;
    json_decref(value);
    return NULL;
}

static json_t *parse_value(JsonStream *stream, Error *error) {
    char next = token_peek(stream);
    json_t *value = next == '{' || next == '[' ? parse_container(stream, next == '{', error)
                                               : token_read_scalar(stream, error);
    size_t comments = stream->comment_bytes - stream->comment_bytes_before_item;
    if (!value || (size_t)(stream->at - stream->item_start) - comments <= stream->max_item_bytes)
        return value;
    json_decref(value);
    error_set(error, "this is longer than the limit of %zu bytes for one item",
              stream->max_item_bytes);
    json_locate(stream->start, stream->item_start, error);
    return NULL;
}

// NOLINTEND(misc-no-recursion)

json_t *json_stream_parse(JsonStream *stream, Error *error) {
    token_peek(stream);
    stream->item_start = stream->at;
    stream->comment_bytes_before_item = stream->comment_bytes;
    return parse_value(stream, error);
}

// ---- Items ----

static bool continue_place(Error *error) {
    error_prefix(error, ": ");
    return false;
}

bool json_stream_read_item(JsonStream *stream, JsonItemReader *read, void *context, Error *error) {
    json_t *item = json_stream_parse(stream, error);
    if (!item) return continue_place(error);
    // The whole part of a number with a decimal comma may be out of range, which is not the cause.
    bool is_cut_short = json_is_number(item) && stream->end - stream->at >= 2
                        && stream->at[0] == ',' && is_digit(stream->at[1]);
    bool accepted = !is_cut_short && read(item, context, error);
    json_decref(item);
    if (!is_cut_short && !accepted) stream->refused_item = stream->item_start;
    if (!is_cut_short) return accepted;
    stream->at++;
    refuse_key(stream, error);
    return continue_place(error);
}

bool json_stream_read_array(JsonStream *stream, JsonItemReader *read, void *context, Error *error) {
    if (!token_take(stream, '[')) return error_fail(error, ": must be a list, in [ and ]");
    size_t index = 0;
    do {
        if (token_take(stream, ']')) return true;
        if (!json_stream_read_item(stream, read, context, error)) {
            error_prefix(error, "[%zu]", index);
            return false;
        }
        index++;
    } while (token_take(stream, ','));
    if (token_take(stream, ']')) return true;
    token_expected(stream, "',' or ']'", error);
    return continue_place(error);
}
