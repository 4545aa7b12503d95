// Finds the bodies of a scene that overlap, and those that hang in the air, without stepping it.
#pragma once

#include "server/scene/scene.h"

enum { LAYOUT_MAX_LISTED = 10 };

#define LAYOUT_GROUND UINT32_MAX

typedef struct {
    uint32_t body, other;  // ids; `body` can move, and `other` may be LAYOUT_GROUND
} Overlap;

typedef struct {
    uint32_t body;
    bool is_on_another;  // which hangs too
} Hanging;

typedef struct {
    size_t overlap_count, hanging_count;
    Overlap overlaps[LAYOUT_MAX_LISTED];  // the first ones, by id
    Hanging hanging[LAYOUT_MAX_LISTED];
    bool is_cut_short;  // by too many pairs: overlaps may be missing, and hanging bodies all are
} LayoutFaults;

/// An overlap is deeper than 5 mm. A body hangs when it is at rest, and no chain of bodies, each
/// within 2 cm of the one below, leads to the ground, a static body or a moving one. Both lengths
/// shrink in proportion for a body that is thinner than 5 cm.
LayoutFaults layout_check(const Scene *scene);
