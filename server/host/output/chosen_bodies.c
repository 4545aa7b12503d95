#include "server/host/output/chosen_bodies.h"

#include <string.h>

#include "common/json/reader.h"
#include "server/scene/names.h"
#include "server/scene/ragdoll.h"
#include "server/scene/shape_read.h"

// ---- A parsed scene keeps no names, so they are read again from its text ----

typedef struct {
    const Scene *scene;
    Names *names;
    uint32_t index;  // in the list that is being read
} NameReader;

static uint32_t builder_start(const Scene *scene, uint32_t index) {
    return index < scene->builder_starts.count ? scene->builder_starts.items[index]
                                               : (uint32_t)scene->bodies.count;
}

static bool name_body(const Json *item, void *context, Error *error) {
    NameReader *reader = context;
    return names_add(reader->names, item, (Named){.first = reader->index++, .count = 1}, error);
}

static bool name_builder(const Json *item, void *context, Error *error) {
    NameReader *reader = context;
    Named named = {.first = builder_start(reader->scene, reader->index++)};
    named.count = builder_start(reader->scene, reader->index) - named.first;
    if (json_same_word(json_member(item, "build")->text, "ragdoll")) named.parts = &RAGDOLL_PARTS;
    return names_add(reader->names, item, named, error);
}

static bool read_list(JsonReader json, const char *key, JsonItemReader *read, NameReader reader,
                      Error *error) {
    return !json_seek_member(&json, key) || json_read_list(&json, read, &reader, error);
}

static bool read_names(Names *names, const Scene *scene, const SceneText *text, Error *error) {
    JsonReader json;
    if (!json_open(&json, text->text, text->size, SCENE_MAX_ITEM_BYTES, error)) return false;
    json.long_keys = SHAPE_LONG_KEYS;
    NameReader reader = {scene, names, 0};
    bool is_read = read_list(json, "bodies", name_body, reader, error)
                   && read_list(json, "builders", name_builder, reader, error);
    json_close(&json);
    return is_read && names_finish(names, 0, (uint32_t)scene->bodies.count, error);
}

// ---- The list ----

static bool find_body(Names *names, const char *typed, size_t size, ChosenBody *body,
                      Error *error) {
    char piece[2 * sizeof body->label];
    snprintf(piece, sizeof piece, "%.*s", (int)size, typed);
    Json value = {JSON_KIND_TEXT, .text = piece};
    if (json_same_word(piece, "") || json_same_word(piece, "world"))
        return error_fail(error, ": \"%s\" is not a body; give ids or names, such as 0,ball",
                          piece);
    if (!names_read_ref(names, &value, &body->id, error) || !names_resolve(names, &body->id, error))
        return false;
    if (json_to_number(&value, &(double){0}))
        snprintf(body->label, sizeof body->label, "body %u", body->id);
    else
        text_copy_trimmed(body->label, sizeof body->label, piece);
    return true;
}

static bool choose(ChosenBodies *chosen, Names *names, const char *list, Error *error) {
    for (size_t size;; list += size + 1) {
        if (chosen->count == MAX_CHOSEN_BODIES)
            return error_fail(error, ": has over %d bodies; a trace in JSON Lines has them all",
                              MAX_CHOSEN_BODIES);
        ChosenBody *body = &chosen->items[chosen->count++];
        size = strcspn(list, ",");
        bool is_found = find_body(names, list, size, body, error);
        // The comma may be part of a name.
        while (!is_found && list[size] && size < sizeof body->label) {
            size += 1 + strcspn(list + size + 1, ",");
            is_found = find_body(names, list, size, body, &(Error){0});
        }
        if (!is_found || !list[size]) return is_found;
    }
}

bool chosen_bodies_read(ChosenBodies *chosen, const char *list, const Scene *scene,
                        const SceneText *text, Error *error) {
    Names names = {0};
    chosen->count = 0;
    bool is_read = read_names(&names, scene, text, error) && choose(chosen, &names, list, error);
    names_free(&names);
    return is_read;
}
