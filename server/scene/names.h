// The names that a scene gives to its bodies and builders, and references to bodies. A name may be
// used before it is given, so references are resolved once the whole scene has been read. Errors
// begin with the rest of their place, as in fields.h.
#pragma once

#include "common/base/array.h"
#include "common/json/value.h"

#define SCENE_MAX_NAME 64  // bytes of UTF-8

/// A body's id, SCENE_WORLD, or until names_resolve a name.
typedef uint32_t BodyRef;

#define SCENE_WORLD UINT32_MAX

/// A body of "bodies", or all those of a builder.
typedef struct {
    uint32_t text;          // its place in Names' `text`
    uint32_t index;         // in "bodies" or "builders"
    uint32_t first, count;  // of its bodies; a builder's are counted from the first that is built
    bool is_builder;
    const Choices *parts;       // the names of a builder's first bodies, or NULL
    const struct Names *inner;  // of the group that it places, or NULL; `count` is then of copies
} Named;

/// Those of a scene, or of one group. All zeroes is none.
typedef struct Names {
    ARRAY(char) text;
    ARRAY(Named) named;
    uint32_t listed_count, body_count;  // those of "bodies", and all
    bool is_of_group;
} Names;

/// Gives `named` the "name" of `object`, if that has one.
bool names_add(Names *names, const Json *object, Named named, Error *error);

/// Reads an id, a name or "world".
bool names_read_ref(Names *names, const Json *value, BodyRef *ref, Error *error);

/// Refuses a name that is given twice. The error has its whole place.
bool names_finish(Names *names, uint32_t listed_count, uint32_t body_count, Error *error);

/// After names_finish: leaves the id of a body that exists, or SCENE_WORLD.
bool names_resolve(const Names *names, BodyRef *ref, Error *error);

void names_free(Names *names);
