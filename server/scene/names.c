#include "server/scene/names.h"

#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "server/scene/body.h"
#include "server/scene/fields.h"

#define BY_NAME 0x80000000U  // in a BodyRef, beside the name's place in the text

enum { MAX_REF_BYTES = 255 };  // with the copies that it is in, and an index or a part

static const char WORLD[] = "world";

static uint32_t keep_trimmed(Names *names, const char *text) {
    text += strspn(text, " ");
    size_t start = names->text.count, size = strlen(text);
    while (size > 0 && text[size - 1] == ' ') size--;
    array_resize(&names->text, start + size + 1);
    memcpy(names->text.items + start, text, size);
    return (uint32_t)start;
}

bool names_add(Names *names, const Json *object, Named named, Error *error) {
    const Json *value = json_member(object, "name");
    char name[SCENE_MAX_NAME + 1];
    if (!value) return true;
    if (!field_read_line(value, name, SCENE_MAX_NAME, error))
        return field_fail_in(value->key, error);
    if (json_same_word(name, "")) return error_fail(error, ".name: must not be empty");
    if (json_to_number(value, &(double){0}) || json_same_word(name, WORLD))
        return error_fail(error, ".name: \"%s\" would be taken for %s; choose another", name,
                          json_same_word(name, WORLD) ? "the world itself" : "an id");
    named.text = keep_trimmed(names, name);
    array_push(&names->named, named);
    return true;
}

bool names_read_ref(Names *names, const Json *value, BodyRef *ref, Error *error) {
    char name[MAX_REF_BYTES + 1];
    if (json_to_number(value, &(double){0}))
        return field_read(value, &(JsonField){.whole = ref, .max = SCENE_MAX_BODIES - 1}, error);
    if (!value->text) return error_fail(error, ": must be a body's id or its name");
    if (!field_read_line(value, name, MAX_REF_BYTES, error)) return false;
    *ref = json_same_word(name, WORLD) ? SCENE_WORLD : BY_NAME | keep_trimmed(names, name);
    return true;
}

static const char *text_of(const Names *names, const Named *named) {
    return names->text.items + named->text;
}

static const char *list_of(const Named *named) {
    return named->is_builder ? "builders" : "bodies";
}

/// Namesakes stay in the file's order.
static int by_name(const void *first, const void *second, void *names) {
    const Named *a = first, *b = second;
    int order = strcasecmp(text_of(names, a), text_of(names, b));
    return order != 0 ? order : (a->text > b->text) - (a->text < b->text);
}

bool names_finish(Names *names, uint32_t listed_count, uint32_t body_count, Error *error) {
    names->listed_count = listed_count;
    names->body_count = body_count;
    Named *named = names->named.items;
    if (named) qsort_r(named, names->named.count, sizeof *named, by_name, names);
    for (size_t i = 1; named && i < names->named.count; i++)
        if (strcasecmp(text_of(names, &named[i - 1]), text_of(names, &named[i])) == 0)
            return error_fail(error, "%s[%u].name: \"%s\" is the name of %s[%u] too; change one",
                              list_of(&named[i]), named[i].index, text_of(names, &named[i]),
                              list_of(&named[i - 1]), named[i - 1].index);
    return true;
}

static const Named *find(const Names *names, const char *name) {
    for (size_t low = 0, high = names->named.count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = strcasecmp(name, text_of(names, &names->named.items[middle]));
        if (order == 0) return &names->named.items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static bool fail_unknown(const Names *names, const char *name, Error *error) {
    if (json_same_word(name, "ground"))
        return error_fail(error, ": nothing is named \"%s\"; for a fixed point, write \"%s\"", name,
                          WORLD);
    size_t count = names->named.count;
    const char **known = (const char **)memory_allocate(count, sizeof *known);
    for (size_t i = 0; i < count; i++) known[i] = text_of(names, &names->named.items[i]);
    const char *nearest = text_nearest(name, known, count);
    free((void *)known);
    if (nearest)
        return error_fail(error, ": nothing is named \"%s\"; did you mean \"%s\"?", name, nearest);
    if (names->is_of_group)
        return error_fail(error,
                          ": nothing in the group is named \"%s\"; give one of its bodies or "
                          "builders that \"name\"",
                          name);
    return error_fail(error, ": nothing is named \"%s\"; give a body or a builder that \"name\"",
                      name);
}

/// Which of its bodies `suffix` picks: "[2]", "[-1]" for the last, ".head", or "" for the only one.
static bool pick(const Named *named, const char *name, const char *suffix, size_t *offset,
                 Error *error) {
    if (suffix[0] == '.' && named->parts) {
        if (choices_find(*named->parts, suffix + 1, offset, error)) return true;
        error_prefix(error, ": ");
        return false;
    }
    *offset = 0;
    if (!suffix[0] && named->count == 1) return true;
    if (!suffix[0] && named->parts)
        return error_fail(error, ": \"%s\" is a ragdoll; choose a part, as in \"%s.%s\"", name,
                          name, named->parts->names[0]);
    char *end = NULL;
    long index = suffix[0] == '[' ? strtol(suffix + 1, &end, 10) : 0, count = named->count;
    if (end && end > suffix + 1 && strcmp(end, "]") == 0 && index >= -count && index < count) {
        *offset = (size_t)(index < 0 ? index + count : index);
        return true;
    }
    if (count == 1)
        return error_fail(error, ": \"%s\" is one %s; leave out \"%s\"", name,
                          named->inner ? "copy" : "body", suffix);
    return error_fail(error, ": \"%s\" has %ld %s; choose one, from \"%s[0]\" to \"%s[%ld]\"", name,
                      count, named->inner ? "copies" : "bodies", name, name, count - 1);
}

/// Finds what `typed` begins with, and copies its name. A name may itself have dots and brackets,
/// so the longest wins.
static const Named *find_first(const Names *names, const char *typed, char *name) {
    size_t size = strlen(typed);
    memcpy(name, typed, size + 1);
    const Named *named = find(names, name);
    while (!named && size-- > 1) {
        if (typed[size] != '.' && typed[size] != '[') continue;
        name[size] = '\0';
        named = find(names, name);
    }
    return named;
}

static uint32_t first_of(const Names *names, const Named *named) {
    return (named->is_builder ? names->listed_count : 0) + named->first;
}

/// Each turn of the loop goes into one copy of a group, as "cart" or "carts[2]" does.
static bool resolve_name(const Names *names, const char *typed, BodyRef *ref, Error *error) {
    for (*ref = 0;;) {
        char name[MAX_REF_BYTES + 1], suffix[MAX_REF_BYTES + 1] = "";
        const Named *named = find_first(names, typed, name);
        if (!named) return fail_unknown(names, name, error);
        typed += strlen(name);
        size_t size = named->inner ? strcspn(typed, ".") : strlen(typed), offset;
        memcpy(suffix, typed, size);
        if (!pick(named, name, suffix, &offset, error)) return false;
        *ref += first_of(names, named)
                + (uint32_t)offset * (named->inner ? named->inner->body_count : 1);
        names = named->inner;
        if (!names || (!typed[size] && names->body_count == 1)) return true;
        if (!typed[size])
            return error_fail(
                error, ": \"%s%s\" is a group; choose a body by its \"name\", as in \"%s%s.%s\"",
                name, suffix, name, suffix,
                names->named.count > 0 ? text_of(names, names->named.items) : "wheel");
        typed += size + 1;
    }
}

bool names_resolve(const Names *names, BodyRef *ref, Error *error) {
    if (*ref == SCENE_WORLD || *ref < names->body_count) return true;
    if (*ref & BY_NAME)
        return resolve_name(names, names->text.items + (*ref & ~BY_NAME), ref, error);
    return error_fail(error, ": there is no body %u; the %s has %u, counted from 0", *ref,
                      names->is_of_group ? "group" : "scene", names->body_count);
}

void names_free(Names *names) {
    array_free(&names->text);
    array_free(&names->named);
}
