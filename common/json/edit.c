#include "common/json/edit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/json/meaning.h"
#include "common/json/tokens.h"

enum { INDENT = 2 };

typedef struct {
    FILE *out;
    const char *copied;  // the old text before this has been dealt with
    const char *newline;
} Editor;

/// One object of the text.
typedef struct {
    Editor *editor;
    json_t *was, *wanted, *missing;
    const char *last_value_end;  // NULL until there is one
    int depth;
} Level;

static void copy_until(Editor *editor, const char *place) {
    fwrite(editor->copied, 1, (size_t)(place - editor->copied), editor->out);
    editor->copied = place;
}

static void start_line(const Editor *editor, int depth) {
    fprintf(editor->out, "%s%*s", editor->newline, depth * INDENT, "");
}

// NOLINTBEGIN(misc-no-recursion): as deep as `wanted` is

static void put_members(const Editor *editor, json_t *object, int depth);

static void put_value(const Editor *editor, json_t *value, int depth) {
    if (!json_is_object(value)) {
        json_dumpf(value, editor->out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
        return;
    }
    fputc('{', editor->out);
    put_members(editor, value, depth + 1);
    start_line(editor, depth);
    fputc('}', editor->out);
}

static void put_members(const Editor *editor, json_t *object, int depth) {
    const char *key;
    json_t *value;
    size_t left = json_object_size(object);
    json_object_foreach(object, key, value) {
        start_line(editor, depth);
        fprintf(editor->out, "\"%s\": ", key);
        put_value(editor, value, depth);
        if (--left > 0) fputc(',', editor->out);
    }
}

/// Drops the old value that ends at `end`, all but the comments within it.
static void drop_value(Editor *editor, const char *end, int depth) {
    for (const char *at = editor->copied; at < end;) {
        size_t comment = token_comment_size(at, end);
        if (comment > 0) {
            fwrite(at, 1, comment, editor->out);
            start_line(editor, depth + 1);
        }
        size_t size = *at == '"' ? token_string_size(at, end) : comment;
        at += size > 0 ? size : 1;
    }
    editor->copied = end;
}

/// The stream is just past the object's '}'.
static void add_missing(const Level *level, const JsonStream *stream) {
    Editor *editor = level->editor;
    if (level->last_value_end) {
        JsonStream rest = *stream;
        rest.at = level->last_value_end;
        copy_until(editor, level->last_value_end);
        if (token_peek(&rest) != ',') fputc(',', editor->out);
    }
    const char *brace = stream->at - 1, *content_end = brace;
    while (strchr(" \t\r\n", content_end[-1])) content_end--;
    copy_until(editor, content_end);
    put_members(editor, level->missing, level->depth);
    start_line(editor, level->depth - 1);
    editor->copied = brace;
}

static bool edit_object(JsonStream *stream, Level level, Error *error);

static bool edit_member(JsonStream *stream, const char *key, void *context, Error *error) {
    Level *level = context;
    json_t *was = json_member(level->was, key), *wanted = json_member(level->wanted, key);
    if (wanted) json_object_del(level->missing, json_typed_key(level->wanted, key));
    if (token_peek(stream) == '{' && json_is_object(wanted)) {
        Level inner = {level->editor, was, wanted, .depth = level->depth + 1};
        if (!edit_object(stream, inner, error)) return false;
    } else {
        const char *start = stream->at;
        json_t *old = json_stream_parse(stream, error);
        if (!old) return false;
        json_decref(old);
        if (wanted && !json_equal(was, wanted)) {
            copy_until(level->editor, start);
            drop_value(level->editor, stream->at, level->depth);
            put_value(level->editor, wanted, level->depth);
        }
    }
    level->last_value_end = stream->at;
    return true;
}

static bool edit_object(JsonStream *stream, Level level, Error *error) {
    level.missing = json_copy(level.wanted);
    bool is_read = json_stream_read_object(stream, edit_member, &level, error);
    if (is_read && json_object_size(level.missing) > 0) add_missing(&level, stream);
    json_decref(level.missing);
    return is_read;
}

// NOLINTEND(misc-no-recursion)

static const char *newline_of(const JsonSource *source) {
    if (!memchr(source->text, '\r', source->size)) return "\n";
    return memchr(source->text, '\n', source->size) ? "\r\n" : "\r";
}

static bool edit(Editor *editor, const JsonSource *source, json_t *was, json_t *wanted,
                 Error *error) {
    JsonStream stream = json_stream_open(source, source->size);
    if (json_stream_is_at_end(&stream)) {
        copy_until(editor, stream.end);
        if (source->size > 0) start_line(editor, 0);
        put_value(editor, wanted, 0);
        start_line(editor, 0);
        return true;
    }
    if (!edit_object(&stream, (Level){editor, was, wanted, .depth = 1}, error)) return false;
    copy_until(editor, stream.end);
    return true;
}

char *json_edit(const JsonSource *source, json_t *was, json_t *wanted, Error *error) {
    char *text = NULL;
    size_t size;
    Editor editor = {open_memstream(&text, &size), source->text, newline_of(source)};
    error_set(error, "out of memory");
    if (!editor.out) return NULL;
    bool is_edited = edit(&editor, source, was, wanted, error) && !ferror(editor.out);
    if (fclose(editor.out) == 0 && is_edited) return text;
    free(text);
    return NULL;
}
