// Groups the bodies that are awake into islands, which no contact or joint connects. Built anew in
// each step.
#pragma once

#include "server/physics/collision/narrow_phase.h"
#include "server/physics/solver/mechanisms.h"

typedef struct Island {
    uint32_t first_body, body_count;
    uint32_t first_contact, contact_count;
    uint32_t first_mechanism, joint_count;  // the first is a list, if there are any joints

    // What it needs.
    float needed_stiffness;  // 1/s^2
    float drive_force;       // N: the most that a motor or a spring may add to a weight
    int last_substeps;
    bool is_settling;
    float impact_speed;    // m/s: of the fastest that is foreseen
    float weight;          // N
    bool has_lost_weight;  // most of that of its bodies' last island
    float mass_ratio;      // of its heaviest body to its lightest
    float pin_weight;  // its further claim on the budget, for a heavy body that may pin light ones
    float impact_weights;  // the sum over those that are still to come
    uint32_t impact_count;
    struct Island *next_soft, *next_struck;  // in the budget's lists of those that want more

    // What it gets.
    int substeps;
    float push_speed;    // m/s: the fastest that an overlap is undone
    float substep_work;  // beyond the base
    float direct_cost;   // the sum over its mechanisms that are solved directly
    float impact_work;   // that is left
    float impact_grant;  // that it began with
    float least_weight;  // that each impact has, on top of its own

    // How it went.
    bool is_soft;           // it got less than half of the substeps that it needs
    bool is_short_of_work;  // for one of its impacts
    uint32_t bounces_lost, impacts_unfinished, speeds_limited, contacts_dropped, deep_overlaps;
    bool is_resting;
} Island;

typedef struct {
    uint32_t index;  // of a contact, in `all_contacts`
    BodyId body;     // one of its dynamic ones
} ContactKey;

/// Where an island's next body and next contact go.
typedef struct {
    uint32_t body, contact;
} IslandPlaces;

typedef struct {
    ARRAY(Island) list;
    Ids bodies;                   // island by island
    Ids contacts;                 // the same; indices into `all_contacts`
    const Contact *all_contacts;  // the narrow phase's
    Ids parent;                   // by body: towards the root of its set
    Ids island_of;                // by body
    Mechanisms mechanisms;
    ARRAY(ContactKey) keys;      // scratch
    ARRAY(IslandPlaces) places;  // the same, by island
} Islands;

void islands_free(Islands *islands);
void islands_build(Islands *islands, const Bodies *bodies, const NarrowPhase *narrow_phase);

/// What a substep of it costs, in contacts.
static inline uint32_t island_constraint_work(const Island *island) {
    return island->contact_count + JOINT_WORK * island->joint_count;
}

static inline const BodyId *island_bodies(const Islands *islands, const Island *island) {
    return &islands->bodies.items[island->first_body];
}

static inline const Contact *island_contact(const Islands *islands, const Island *island,
                                            size_t i) {
    uint32_t index = islands->contacts.items[island->first_contact + i];
    return &islands->all_contacts[index];
}
