// Finds the bodies of a scene that overlap or hang in the air, and the joints that begin apart or
// break under its own weight.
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
    uint32_t joint;
    float error, angle_error;  // m and rad from where it would hold its bodies
} Strain;

typedef struct {
    size_t overlap_count, hanging_count, strain_count, break_count;
    Overlap overlaps[LAYOUT_MAX_LISTED];  // the first ones, by id
    Hanging hanging[LAYOUT_MAX_LISTED];
    Strain strains[LAYOUT_MAX_LISTED];
    uint32_t breaks[LAYOUT_MAX_LISTED];  // joints
    bool is_cut_short;  // by too many pairs: overlaps may be missing, and hanging bodies all are
} LayoutFaults;

/// An overlap is deeper than 5 mm. A body hangs when it is at rest, and no chain of bodies, each
/// joined or bonded to the next or within 2 cm of the one below, leads to the ground, the world, or
/// a body that is moving, forced or not dynamic. Both lengths shrink in proportion for a body that
/// is thinner than 5 cm.
LayoutFaults layout_check(const Scene *scene);
