#include "common/json/format.h"

#include <string.h>

#include "common/json/meaning.h"
#include "common/json/tokens.h"

enum { MAX_VALUE_BYTES = 64 };

static bool is_format_key(const char *quoted, size_t size) {
    char key[MAX_VALUE_BYTES];
    if (size < 2 || size > sizeof key) return false;
    memcpy(key, quoted + 1, size - 2);
    key[size - 2] = '\0';
    return json_same_word(key, "format");
}

static double read_number(JsonStream *stream) {
    Error ignored;
    json_t *value = token_read_scalar(stream, &ignored);
    double number;
    bool is_number = json_to_number(value, &number);
    json_decref(value);
    return is_number ? number : 0;
}

double json_find_format(const JsonSource *source) {
    JsonStream stream = json_stream_open(source, MAX_VALUE_BYTES);
    if (!token_take(&stream, '{')) return 0;
    for (size_t depth = 1; depth > 0;) {
        char next = token_peek(&stream);
        const char *token = stream.at;
        size_t size = next == '"' ? token_string_size(token, stream.end) : 1;
        // A slash that is left over opens a comment that never closes.
        if (!next || next == '/' || size == 0) break;
        stream.at += size;
        if (next == '{' || next == '[') depth++;
        if (next == '}' || next == ']') depth--;
        if (depth == 1 && is_format_key(token, size) && token_take(&stream, ':'))
            return read_number(&stream);
    }
    return 0;
}
