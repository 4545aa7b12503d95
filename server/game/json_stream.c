#include "server/game/json_stream.h"

#include <string.h>

JsonStream json_stream_open(const char *text, size_t size, size_t max_item_bytes) {
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;  // of byte order
    return (JsonStream){text + mark, text + mark, text + size, max_item_bytes};
}

static void skip_space(JsonStream *stream) {
    while (stream->at < stream->end && *stream->at && strchr(" \t\r\n", *stream->at)) stream->at++;
}

static bool is_at(JsonStream *stream, char mark) {
    skip_space(stream);
    return stream->at < stream->end && *stream->at == mark;
}

static bool take(JsonStream *stream, char mark) {
    if (!is_at(stream, mark)) return false;
    stream->at++;
    return true;
}

/// Puts the stream's line and column before the message, and returns false.
static bool locate(const JsonStream *stream, Error *error) {
    size_t line = 1, column = 1;
    for (const char *c = stream->start; c < stream->at; c++) {
        if (*c == '\n')
            line++, column = 1;
        else if ((*c & 0xc0) != 0x80)
            column++;
    }
    error_prefix(error, "line %zu, column %zu: ", line, column);
    return false;
}

static bool expected(const JsonStream *stream, const char *what, Error *error) {
    error_set(error, "expected %s%s", what, stream->at == stream->end ? ", but the file ends" : "");
    return locate(stream, error);
}

static json_t *parse_value(JsonStream *stream, Error *error) {
    skip_space(stream);
    size_t left = (size_t)(stream->end - stream->at);
    size_t size = left < stream->max_item_bytes ? left : stream->max_item_bytes;
    json_error_t report;
    json_t *value = json_loadb(stream->at, size,
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES
                                   | JSON_DECODE_INT_AS_REAL,
                               &report);
    size_t used = report.position > 0 ? (size_t)report.position : 0;
    if (value) {
        stream->at += used;
        return value;
    }
    if (used == size && size < left) {
        error_set(error, "this is longer than the limit of %zu bytes for one item", size);
    } else {
        stream->at += used > 0 ? used - 1 : 0;
        bool twice = json_error_code(&report) == json_error_duplicate_key;
        error_set(error, "%s; %s", report.text, twice ? "keep one" : "mend the JSON there");
    }
    locate(stream, error);
    return NULL;
}

static bool continue_place(Error *error) {
    error_prefix(error, ": ");
    return false;
}

bool json_stream_read_item(JsonStream *stream, JsonItemReader *read, void *context, Error *error) {
    json_t *item = parse_value(stream, error);
    if (!item) return continue_place(error);
    bool accepted = read(item, context, error);
    json_decref(item);
    return accepted;
}

bool json_stream_is_at_array(JsonStream *stream) {
    return is_at(stream, '[');
}

bool json_stream_read_array(JsonStream *stream, JsonItemReader *read, void *context, Error *error) {
    if (!take(stream, '[')) return error_fail(error, ": must be a list, in [ and ]");
    if (take(stream, ']')) return true;
    size_t index = 0;
    do {
        if (!json_stream_read_item(stream, read, context, error)) {
            error_prefix(error, "[%zu]", index);
            return false;
        }
        index++;
    } while (take(stream, ','));
    if (take(stream, ']')) return true;
    expected(stream, "',' or ']'", error);
    return continue_place(error);
}

static bool read_member(JsonStream *stream, JsonMemberReader *read, void *context, Error *error) {
    if (!is_at(stream, '"')) return expected(stream, "a key in double quotes", error);
    json_t *key = parse_value(stream, error);
    if (!key) return false;
    bool accepted = take(stream, ':') ? read(stream, json_string_value(key), context, error)
                                      : expected(stream, "':'", error);
    json_decref(key);
    return accepted;
}

bool json_stream_read_document(JsonStream *stream, JsonMemberReader *read, void *context,
                               Error *error) {
    if (!take(stream, '{')) return expected(stream, "the '{' that begins a JSON object", error);
    if (!is_at(stream, '}')) {
        do {
            if (!read_member(stream, read, context, error)) return false;
        } while (take(stream, ','));
    }
    if (!take(stream, '}')) return expected(stream, "',' or '}'", error);
    skip_space(stream);
    return stream->at == stream->end || expected(stream, "nothing after the last '}'", error);
}
