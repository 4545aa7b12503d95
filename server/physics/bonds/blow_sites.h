// The state of a blow that is being tried out, and the members that it has reached.
#pragma once

#include "server/physics/bonds/blow_link.h"
#include "server/physics/bonds/crushing.h"
#include "server/physics/bonds/statics.h"

#define NO_CONTACT UINT32_MAX

/// A member that the blow has reached.
typedef struct {
    BodyId id;
    Wrench pushed, received;  // N s about its centre: from outside, and in all
    float speed;              // m/s at which it goes on, against the rest of its piece
} BlowSite;

/// Each counts only in the blow that has its number.
typedef struct {
    uint32_t node_in, node, site_in, site;
    uint32_t driven_in;  // or in any of the same step
    Vec3 heading;        // of that blow
} BlowMarks;

typedef struct {
    uint32_t next[2];  // in its bodies' lists
    uint32_t blow;     // the last that took it in
    float impulse;     // N s that were foreseen
} BlowContact;

typedef struct {
    float overload;  // of a member's capacity
    uint32_t contact;
} BlowSeed;

/// Scratch, but for `contacts`, which lasts until the end of the step, and `spent_on_pushes`.
typedef struct {
    ARRAY(BlowNode) nodes;  // the first is fixed
    ARRAY(BlowLink) links;
    ARRAY(BlowSite) sites;
    ARRAY(BlowMarks) marks;       // by body
    ARRAY(BlowContact) contacts;  // by their place in the narrow phase's
    Ids first_contact;            // by body: twice such a place, plus one on the side of B
    ARRAY(BlowSeed) seeds;
    uint32_t number, first_of_step;
    bool strains;           // it has set a member free
    Vec3 heading;           // of its first contact's bodies against each other
    float time, speed;      // of the first contact: s into the step, and m/s
    float leaving_speed;    // m/s: a member that goes on any faster leaves its piece
    float work;             // that is left, in visits to a link
    float spent_on_pushes;  // since the last step
} Blows;

/// What blows act on, and where their results go.
typedef struct {
    const Bodies *bodies;
    Bonds *bonds;
    const Manifold *manifolds;
    const Contact *contacts;  // NULL between steps
    Failures *failures;
    CrushedPairs *crushed;
    Loads *loads;
} BlowWorld;

static inline bool blows_has_node(const Blows *blows, BodyId id) {
    return blows->marks.items[id].node_in == blows->number;
}

/// Adds one if the member has none yet.
BlowSite *blows_site_for(Blows *blows, BodyId id);

/// Sets what each site has `received`: from outside its piece, or else in all, if it has no node.
void blows_sum_impulses(Blows *blows, const Bodies *bodies, bool from_outside);
