#include "server/scene/group.h"

#include <search.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "common/protocol/limits.h"
#include "server/scene/fields.h"

// ---- Limits, which hold before any copy is made ----

static const char *noun(const Group *group) {
    return group->name[0] ? "group" : "scene";
}

static bool count_bodies(Group *group, uint64_t more, Error *error) {
    group->body_total += more;
    if (group->max_hosted > 0 && group->body_total > group->max_hosted)
        return error_fail(error,
                          ": brings the %s to %llu bodies, which are too many to host or show; "
                          "use at most %u",
                          noun(group), (unsigned long long)group->body_total, group->max_hosted);
    if (group->body_total <= SCENE_MAX_BODIES) return true;
    return error_fail(error, ": brings the %s to %llu bodies, and the limit is %d", noun(group),
                      (unsigned long long)group->body_total, SCENE_MAX_BODIES);
}

static bool count_joints(Group *group, uint64_t more, Error *error) {
    group->joint_total += more;
    if (group->joint_total <= (group->max_hosted > 0 ? MAX_JOINTS : SCENE_MAX_JOINTS)) return true;
    return error_fail(error,
                      ": brings the %s to %llu joints; the limit is %d to host or show, and %d "
                      "in sim",
                      noun(group), (unsigned long long)group->joint_total, MAX_JOINTS,
                      SCENE_MAX_JOINTS);
}

static bool count_paths(Group *group, uint64_t more, Error *error) {
    group->path_total += more;
    return group->path_total <= SCENE_MAX_PATHS
           || error_fail(error, ": a scene may have at most %d paths", SCENE_MAX_PATHS);
}

/// A group that is never placed takes memory too.
static bool count_item(const Group *group, Error *error) {
    if (!group->name[0] || ++group->library->item_count <= MAX_GROUP_ITEMS) return true;
    return error_fail(error, ": is past the limit of %d bodies, builders and joints in all groups",
                      MAX_GROUP_ITEMS);
}

// ---- Groups by name ----

static int by_name(const void *first, const void *second) {
    return strcasecmp(((const Group *)first)->name, ((const Group *)second)->name);
}

static bool read_name(const Json *value, Group *group, Error *error) {
    char typed[SCENE_MAX_NAME + 1];
    if (!field_read_line(value, typed, SCENE_MAX_NAME, error)) return false;
    const char *name = typed + strspn(typed, " ");
    size_t size = strlen(name);
    while (size > 0 && name[size - 1] == ' ') size--;
    *(char *)mempcpy(group->name, name, size) = '\0';
    return size > 0 || error_fail(error, ": a group's name must not be empty");
}

static bool fail_unknown(const Group *within, const char *name, Error *error) {
    const GroupLibrary *library = within->library;
    JsonReader scan = library->entries ? *library->entries : (JsonReader){0};
    if (json_same_word(name, within->name))
        return error_fail(error, ": \"%s\" cannot hold a copy of itself", name);
    if (library->entries && json_seek_member(&scan, name))
        return error_fail(
            error,
            ": \"%s\" is not defined until later in \"groups\"; move it above \"%s\", "
            "which it must not place in turn",
            name, within->name);
    if (library->names.count == 0)
        return error_fail(error, ": \"%s\" is not a group; define it in \"groups\"", name);
    choices_find((Choices){"a group", library->names.items, library->names.count}, name,
                 &(size_t){0}, error);
    error_prefix(error, ": ");
    return false;
}

/// NULL for anything but the name of a group.
static const Group *find(const GroupLibrary *library, const Json *name) {
    Group wanted;
    if (!name || !read_name(name, &wanted, &(Error){0})) return NULL;
    const Group **found = (const Group **)tfind(&wanted, &library->by_name, by_name);
    return found ? *found : NULL;
}

/// Adds how to place a group, if the item that was refused names one in another way. Returns false.
static bool hint_placing(const Group *within, const Json *item, Error *error) {
    const Json *build = json_member(item, "build");
    const Group *meant = find(within->library, build ? build : json_member(item, "group"));
    if (!meant || json_member(item, "body") || json_same_word(meant->name, "group")) return false;
    return error_fail(error,
                      "%s; to place a group, write {\"build\": \"group\", \"group\": \"%s\"}",
                      error->message, meant->name);
}

static bool find_placed(Group *within, const Json *name, const Group **placed, Error *error) {
    *placed = find(within->library, name);
    if (!*placed)
        return read_name(name, &(Group){0}, error) && fail_unknown(within, name->text, error);
    if ((*placed)->depth >= within->depth) within->depth = (*placed)->depth + 1;
    if (!within->name[0] || within->depth < MAX_GROUP_DEPTH) return true;
    return error_fail(error, ": nests groups deeper than the limit of %d", MAX_GROUP_DEPTH);
}

// ---- Items ----

static bool read_path(const Json *item, Group *group, SceneBody *body, Error *error) {
    BodyPath path = {.body = (uint32_t)group->bodies.count};
    if (!json_member(item, "path")) return true;
    if (!count_paths(group, 1, error)) return field_fail_in("path", error);
    if (!path_read(item, &body->def, &path, error)) return false;
    array_push(&group->paths, path);
    return true;
}

bool group_add_body(const Json *item, void *context, Error *error) {
    Group *group = context;
    SceneBody body;
    if (json_member(item, "build"))
        return error_fail(error, ": is a builder, and belongs in \"builders\"");
    uint32_t id = (uint32_t)group->bodies.count;
    if (!count_item(group, error) || !count_bodies(group, 1, error)
        || !scene_body_read(item, BODY_WITH_POSE, group->library->shapes, &body, error)
        || !read_path(item, group, &body, error)
        || !names_add(&group->names, item, (Named){.index = id, .first = id, .count = 1}, error))
        return false;
    array_push(&group->bodies, body);
    return true;
}

bool group_add_builder(const Json *item, void *context, Error *error) {
    Group *group = context;
    Builder builder;
    if (json_member(item, "shape") && !json_member(item, "build"))
        return error_fail(error, ": is a body, and belongs in \"bodies\" or a builder's \"body\"");
    if (!count_item(group, error)) return false;
    if (!builder_read(item, &group->names, group->library->shapes, &builder, error))
        return hint_placing(group, item, error);
    Named named = {.index = (uint32_t)group->builders.count,
                   .first = (uint32_t)(group->body_total - group->bodies.count),
                   .is_builder = true};
    uint64_t bodies = builder_count(&builder), joints = builder_joint_count(&builder), paths = 0;
    if (builder.kind == BUILD_GROUP) {
        if (!find_placed(group, json_member(item, "group"), &builder.group, error))
            return field_fail_in("group", error);
        bodies = builder.group->body_total * builder.copies;
        joints = builder.group->joint_total * builder.copies;
        paths = builder.group->path_total * builder.copies;
        named.inner = &builder.group->names;
    }
    // Copies of nothing would pass every limit, however many there were.
    if (bodies == 0 && group->name[0]) return error_fail(error, ": makes no body; remove it");
    if (!count_bodies(group, bodies, error) || !count_joints(group, joints, error)
        || !count_paths(group, paths, error))
        return false;
    array_push(&group->builders, builder);
    named.count = named.inner ? builder.copies : (uint32_t)bodies;
    if (builder.kind == BUILD_RAGDOLL) named.parts = &RAGDOLL_PARTS;
    return names_add(&group->names, item, named, error);
}

bool group_add_joint(const Json *item, void *context, Error *error) {
    Group *group = context;
    SceneJoint joint;
    if (!count_item(group, error) || !count_joints(group, 1, error)
        || !scene_joint_read(item, &group->names, &joint, error))
        return false;
    array_push(&group->joints, joint);
    return true;
}

static bool fail_in_list(const char *key, size_t index, Error *error) {
    error_prefix(error, "%s[%zu]", key, index);
    return false;
}

bool group_resolve(Group *group, Error *error) {
    group->names.is_of_group = group->name[0] != '\0';
    if (!names_finish(&group->names, (uint32_t)group->bodies.count, (uint32_t)group->body_total,
                      error))
        return false;
    for (size_t i = 0; i < group->joints.count; i++)
        if (!scene_joint_resolve(&group->joints.items[i], &group->names, error))
            return fail_in_list("joints", i, error);
    for (size_t i = 0; i < group->builders.count; i++) {
        Builder *builder = &group->builders.items[i];
        if (builder_is_span(builder) && !span_resolve(&builder->span, &group->names, error))
            return fail_in_list("builders", i, error);
    }
    return true;
}

void group_free(Group *group) {
    array_free(&group->bodies);
    array_free(&group->builders);
    array_free(&group->joints);
    array_free(&group->paths);
    names_free(&group->names);
}

// ---- The entries of "groups" ----

static bool read_lists(const Json *entry, Group *group, Error *error) {
    JsonItemReader *const readers[] = {group_add_body, group_add_builder, group_add_joint};
    const Json *lists[COUNT_OF(readers)] = {0};
    const char *placer = "the builder that places the group";
    const JsonField fields[] = {
        {"bodies", .other = &lists[0]},
        {"builders", .other = &lists[1]},
        {"joints", .other = &lists[2]},
        {"position", .only_for = placer},
        {"orientation", .only_for = placer},
        {"name", .only_for = placer},
        {"groups", .only_for = "the scene, and one group places another among its \"builders\""},
        {"shapes", .only_for = "the scene, whose shapes any group may use"},
    };
    if (!fields_read(entry, fields, COUNT_OF(fields), error)) return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (lists[i] && !json_read_long_list(lists[i], readers[i], group, error))
            return field_fail_in(lists[i]->key, error);
    if (group->body_total == 0)
        return error_fail(error, ": is empty; give it \"bodies\" or \"builders\"");
    return group_resolve(group, error) || field_fail_in("", error);
}

static void destroy(void *group) {
    group_free(group);
    free(group);
}

static bool read_entry(const Json *entry, void *context, Error *error) {
    GroupLibrary *library = context;
    Group *group = memory_allocate(1, sizeof *group);
    group->library = library;
    if (read_name(&(Json){JSON_KIND_TEXT, .text = entry->key}, group, error)
        && read_lists(entry, group, error)) {
        Group **found = (Group **)tsearch(group, &library->by_name, by_name);
        if (found && *found == group) {
            array_push(&library->names, group->name);
            return true;
        }
        error_set(error, ": is given twice; keep one");
    }
    destroy(group);
    return false;
}

bool groups_read(GroupLibrary *library, JsonReader *reader, Error *error) {
    // A group's lists are read an item at a time, as the scene's are, so it may be of any length.
    const JsonReader entries = *reader;
    ARRAY(const char *) keys = {0};
    for (size_t i = 0; i < entries.long_keys.count; i++)
        array_push(&keys, entries.long_keys.names[i]);
    array_push(&keys, "bodies");
    array_push(&keys, "builders");
    array_push(&keys, "joints");
    reader->long_keys = (Choices){.names = keys.items, .count = keys.count};
    library->entries = &entries;
    bool is_read = json_read_map(reader, read_entry, library, error);
    library->entries = NULL;
    reader->long_keys = entries.long_keys;
    array_free(&keys);
    return is_read;
}

void groups_free(GroupLibrary *library) {
    tdestroy(library->by_name, destroy);
    array_free(&library->names);
}
