// Bodies, builders and joints as they are written: those of an entry of "groups", or the scene's
// own. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "server/scene/builder.h"
#include "server/scene/path.h"

#define MAX_GROUP_DEPTH 16      // of groups within groups
#define MAX_GROUP_ITEMS 100000  // bodies, builders and joints that are written in all of "groups"

/// A scene's "groups". It is empty when all but `shapes` is zero.
typedef struct {
    ShapeLibrary *shapes;
    void *by_name;  // a search tree, which owns the groups
    ARRAY(const char *) names;
    const JsonReader *entries;  // at the start of "groups", while that is being read
    uint32_t item_count;
} GroupLibrary;

typedef struct Group {
    char name[SCENE_MAX_NAME + 1];  // empty for the scene's own
    GroupLibrary *library;
    SceneBodies bodies;
    ARRAY(Builder) builders;  // their ids follow those of `bodies`
    SceneJoints joints;
    BodyPaths paths;
    Names names;
    uint64_t body_total, joint_total, path_total;  // with those of the builders
    uint32_t depth;                                // of the groups within it
    uint32_t max_hosted;                           // or 0
} Group;

/// JsonItemReaders, whose context is a Group.
bool group_add_body(const Json *item, void *context, Error *error);
bool group_add_builder(const Json *item, void *context, Error *error);
bool group_add_joint(const Json *item, void *context, Error *error);

/// Turns every name into an id within the group. The error begins with the key of a list.
bool group_resolve(Group *group, Error *error);

void group_free(Group *group);

/// Reads the value of "groups". A group may place only those above it, so there is no cycle.
bool groups_read(GroupLibrary *library, JsonReader *reader, Error *error);

void groups_free(GroupLibrary *library);
