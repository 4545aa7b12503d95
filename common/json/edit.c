#include "common/json/edit.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/json/reader.h"

enum { INDENT = 2 };

typedef struct {
    FILE *out;
    const char *copied;  // the old text before this has been dealt with
    const char *newline;
} Editor;

static void copy_until(Editor *editor, const char *place) {
    fwrite(editor->copied, 1, (size_t)(place - editor->copied), editor->out);
    editor->copied = place;
}

static void start_line(const Editor *editor, int depth) {
    fprintf(editor->out, "%s%*s", editor->newline, depth * INDENT, "");
}

static void put_value(const Editor *editor, const Json *value) {
    for (const char *c = value->start; c < value->end; c++)
        fputs(*c == '\n' ? editor->newline : (char[]){*c, '\0'}, editor->out);
}

/// The comments within the old value go before the new one.
static void replace_value(Editor *editor, const Json *old, const Json *value, int depth) {
    copy_until(editor, old->start);
    for (const char *at = old->start; at < old->end;) {
        size_t comment = json_comment_size(at, old->end);
        if (comment > 0) {
            fwrite(at, 1, comment, editor->out);
            start_line(editor, depth + 1);
        }
        size_t size = comment + json_quoted_size(at, old->end);
        at += size > 0 ? size : 1;
    }
    put_value(editor, value);
    editor->copied = old->end;
}

static void add_missing(Editor *editor, const Json *object, const Json *wanted, int depth) {
    size_t missing = 0;
    for (size_t i = 0; i < wanted->count; i++)
        missing += !json_member(object, wanted->items[i].key);
    if (missing == 0) return;
    if (object->count > 0 && !object->has_trailing_comma) {
        copy_until(editor, object->items[object->count - 1].end);
        fputc(',', editor->out);
    }
    const char *brace = object->end - 1, *content_end = brace;
    while (strchr(" \t\r\n", content_end[-1])) content_end--;
    copy_until(editor, content_end);
    for (size_t i = 0; i < wanted->count; i++) {
        if (json_member(object, wanted->items[i].key)) continue;
        start_line(editor, depth);
        fprintf(editor->out, "\"%s\": ", wanted->items[i].key);
        put_value(editor, &wanted->items[i]);
        if (--missing > 0) fputc(',', editor->out);
    }
    start_line(editor, depth - 1);
    editor->copied = brace;
}

static bool is_spelt_alike(const Json *a, const Json *b) {
    return a->end - a->start == b->end - b->start
           && memcmp(a->start, b->start, (size_t)(a->end - a->start)) == 0;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as `wanted` is
static void edit_object(Editor *editor, const Json *object, const Json *was, const Json *wanted,
                        int depth) {
    for (size_t i = 0; i < object->count; i++) {
        const Json *old = &object->items[i], *value = json_member(wanted, old->key);
        if (!value) continue;
        const Json *before = &was->items[value - wanted->items];
        if (old->kind == JSON_KIND_OBJECT && value->kind == JSON_KIND_OBJECT)
            edit_object(editor, old, before, value, depth + 1);
        else if (!is_spelt_alike(before, value))
            replace_value(editor, old, value, depth);
    }
    add_missing(editor, object, wanted, depth);
}

static const char *newline_of(const char *text, size_t size) {
    if (!memchr(text, '\r', size)) return "\n";
    return memchr(text, '\n', size) ? "\r\n" : "\r";
}

static char *edit(const JsonReader *file, const Json *root, const Json *was, const Json *wanted) {
    char *text = NULL;
    size_t size, old_size = (size_t)(file->end - file->start);
    Editor editor = {open_memstream(&text, &size), file->start, newline_of(file->start, old_size)};
    if (!editor.out) return NULL;
    if (root->start) edit_object(&editor, root, was, wanted, 1);
    copy_until(&editor, file->end);
    if (!root->start) {
        if (old_size > 0) start_line(&editor, 0);
        put_value(&editor, wanted);
        start_line(&editor, 0);
    }
    bool has_failed = ferror(editor.out);
    if (fclose(editor.out) == 0 && !has_failed) return text;
    free(text);
    return NULL;
}

static bool parse(const char *text, Json *root, Error *error) {
    JsonReader reader;  // of UTF-8, so it has nothing to close
    return json_open(&reader, text, strlen(text), SIZE_MAX, error)
           && json_read_tree(&reader, root, error);
}

char *json_edit(const char *bytes, size_t size, const char *was, const char *wanted, Error *error) {
    JsonReader file;
    if (!json_open(&file, bytes, size, SIZE_MAX, error)) return NULL;
    Json trees[3] = {0};
    char *text = NULL;
    if (json_read_tree(&file, &trees[0], error) && parse(was, &trees[1], error)
        && parse(wanted, &trees[2], error)) {
        text = edit(&file, &trees[0], &trees[1], &trees[2]);
        if (!text) error_set(error, "out of memory");
    }
    for (size_t i = 0; i < 3; i++) json_free(&trees[i]);
    json_close(&file);
    return text;
}
