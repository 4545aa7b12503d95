// The set of a world's bonds, with a list of them on each body, and the stress in one.
#pragma once

#include "server/physics/dynamics/bodies.h"

/// A link is twice a bond's index, plus one on the side of body B.
#define NO_BOND_LINK UINT32_MAX

enum { MAX_CORNERS = 16, ALL_CORNERS_CLOSED = 15 };

/// m from the middle of a bond, along its first two axes.
typedef struct {
    float u, v;
} Corner;

/// A force, and a torque about some point; or their impulses.
typedef struct {
    Vec3 force, torque;
} Wrench;

/// How a crack bears its load.
typedef struct {
    uint8_t closed;  // a bit for each corner of its rectangle that is pressed shut
    float grip;      // the share of its stiffness in shear that friction leaves it
} Crack;

typedef struct {
    BodyId body[2];
    uint32_t next[2];  // links in each body's list
    uint8_t state;     // a tp_bond_state; one that is gone stays in the lists
    uint8_t corner_count;
    uint16_t face;
    uint32_t first_corner;

    /// In B's principal axes. Its own are the principal axes of its area, and then its normal.
    Transform pose;
    float area;      // m^2
    Corner spread;   // m^2: the mean squares of u and of v over the area
    float reach;     // m to its furthest corner
    float strength;  // Pa

    Wrench load;  // steady, on B, in its own axes
    float share;  // of its strength
    Crack crack;
} Bond;

/// All zeroes is an empty set.
typedef struct {
    Bond *items;  // with the next two, an ARRAY
    size_t count, capacity;
    ARRAY(Corner) corners;
    Ids first_link;  // by body, as far as the last that has had a bond; the ground has no list
    size_t whole_count, gone_count;
    ARRAY(tp_bond) broken;  // since before the last step
} Bonds;

void bonds_free(Bonds *bonds);
void bonds_copy(Bonds *to, const Bonds *from);

void bonds_add(Bonds *bonds, Bond bond, const Corner *corners);
void bonds_set_state(Bonds *bonds, Bond *bond, tp_bond_state state);

/// Forgets those that are gone. The others get new indices.
void bonds_compact(Bonds *bonds);

static inline uint32_t bonds_skip_gone(const Bonds *bonds, uint32_t link) {
    while (link != NO_BOND_LINK && bonds->items[link / 2].state == TP_BOND_GONE)
        link = bonds->items[link / 2].next[link % 2];
    return link;
}

/// These two pass over those that are gone.
static inline uint32_t bonds_first_link(const Bonds *bonds, BodyId id) {
    return id < bonds->first_link.count ? bonds_skip_gone(bonds, bonds->first_link.items[id])
                                        : NO_BOND_LINK;
}

static inline uint32_t bonds_next_link(const Bonds *bonds, uint32_t link) {
    return bonds_skip_gone(bonds, bonds->items[link / 2].next[link % 2]);
}

/// Half the edges of the rectangle that has the same second moments for its area.
static inline Corner bond_half(const Bond *bond) {
    return (Corner){sqrtf(3 * bond->spread.u), sqrtf(3 * bond->spread.v)};
}

float bond_friction(const Bond *bond, const Body *bodies);

/// The greater of its tension and its shear under that load, over its strength.
float bond_share(const Bonds *bonds, const Bond *bond, Wrench load);

tp_bond bond_describe(const Bond *bond, const Bodies *bodies);

static inline Wrench wrench_scale(Wrench wrench, float factor) {
    return (Wrench){vec3_scale(wrench.force, factor), vec3_scale(wrench.torque, factor)};
}

static inline Wrench wrench_add_scaled(Wrench sum, Wrench other, float factor) {
    return (Wrench){vec3_add_scaled(sum.force, other.force, factor),
                    vec3_add_scaled(sum.torque, other.torque, factor)};
}

/// About the point from which `arm` leads to the one that it was about.
static inline Wrench wrench_from(Wrench wrench, Vec3 arm) {
    return (Wrench){wrench.force, vec3_add(wrench.torque, vec3_cross(arm, wrench.force))};
}
