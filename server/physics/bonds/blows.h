// Breaks the bonds near a blow before it is solved, so that they stop no more than they can bear.
//
// The blow is tried out with each piece rigid. A member that takes much of what its bonds can bear
// then becomes a node of its own, held by bonds whose impulses are bounded, and so on outwards. The
// bonds that give way are broken. So both the damage and the cost follow the blow, and not the
// piece. A blow that breaks nothing here goes on as a load on the whole piece.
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

void blows_free(Blows *blows);

/// For this step's impacts on bonded bodies, and on those that touch one.
void blows_foresee(Blows *blows, const BlowWorld *world, const NarrowPhase *narrow_phase);

/// One of those, with half of the work that is left.
void blows_try_contact(Blows *blows, const BlowWorld *world, uint32_t index);

/// For impulses on bonded bodies, which are given as loads in N s, and are yet to be applied.
void blows_push(Blows *blows, const BlowWorld *world, const Loads *pushes);

/// Sets what each site has `received`: from outside its piece, or else in all, if it has no node.
void blows_sum_impulses(Blows *blows, const Bodies *bodies, bool from_outside);

/// Whether a contact with a bonded body has no friction in this step. A stone that is driven out of
/// a wall would wedge itself, being rigid, where a real one grinds its edges away. So in a blow
/// that strains bonds, the faces that lie along it only guide what it moves.
bool blows_only_guide(const Blows *blows, const BodyId ids[2], Vec3 normal);

/// N s that were foreseen along the normal of one of the narrow phase's contacts.
static inline float blows_foreseen(const Blows *blows, uint32_t contact) {
    return contact < blows->contacts.count ? blows->contacts.items[contact].impulse : 0;
}
