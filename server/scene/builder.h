// Builders: many bodies laid out as a structure or joined into one, and terrain.
#pragma once

#include "server/scene/arch.h"
#include "server/scene/masonry.h"
#include "server/scene/ragdoll.h"
#include "server/scene/shatter.h"
#include "server/scene/span.h"

typedef enum {
    BUILD_WALL,
    BUILD_TOWER,
    BUILD_PYRAMID,
    BUILD_ROW,
    BUILD_GRID,
    BUILD_TRIANGLE,
    BUILD_ROCKS,  // these and the rest shape their own bodies
    BUILD_ARCH,
    BUILD_MASONRY,
    BUILD_SHATTER,
    BUILD_TERRAIN,
    BUILD_CHAIN,
    BUILD_ROPE_BRIDGE,
    BUILD_RAGDOLL,
    BUILD_GROUP  // has only a pose and copies; group.c counts it, and expand.c makes it
} BuilderKind;

enum { MAX_BUILDER_COLOURS = 16 };

typedef struct {
    uint32_t colours[MAX_BUILDER_COLOURS];
    uint32_t count;    // 0 leaves the body's own colour
    bool is_gradient;  // or else each body takes one of the colours by chance
    float variation;   // how far a body's brightness may stray, as a fraction
} Colouring;

/// They are laid as a grid of the body, which is a box, and each then takes the place of its box.
typedef struct {
    uint32_t seed;
    float size_variation;  // how much smaller than that one may be, as a fraction
} Rocks;

/// In its own axes a structure stands on y = 0, centred on the Y axis, with its columns along X.
typedef struct {
    BuilderKind kind;
    SceneBody body;
    Pose pose;
    uint32_t columns, courses, rows;  // along X, Y and Z
    Vec3 spacing;                     // m between the centres in a row or a grid
    float gap;                        // m between the bricks of a course
    float radius;                     // m, of the circle that a row is bent round; 0 for none
    uint32_t copies;                  // evenly spaced about the world's Y axis
    Colouring colouring;
    bool battlements, is_round, is_crossed;
    union {
        Rocks rocks;
        Arch arch;
        Masonry masonry;
        Shatter shatter;
        Span span;  // a jointed builder has one of these, and otherwise only its kind and its body
        Ragdoll ragdoll;
        const struct Group *group;  // which builder_read leaves to its caller
    };
} Builder;

static inline bool builder_is_span(const Builder *builder) {
    return builder->kind == BUILD_CHAIN || builder->kind == BUILD_ROPE_BRIDGE;
}

/// Errors begin with the rest of their place, as in fields.h.
bool builder_read(const Json *object, Names *names, ShapeLibrary *shapes, Builder *builder,
                  Error *error);

/// Exactly how many bodies and joints builder_expand adds, found without making them.
uint64_t builder_count(const Builder *builder);
uint32_t builder_joint_count(const Builder *builder);

Pose builder_pose_of_copy(const Builder *builder, uint32_t copy);

/// What it makes may lie outside the ranges of the physics. The problem is that of a hull that
/// could not be made.
tp_problem builder_expand(const Builder *builder, ShapeLibrary *shapes, SceneBodies *bodies,
                          SceneJoints *joints);
