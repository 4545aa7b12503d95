// Measuring a world, and what the solver works with, for drawing and debugging.
#ifndef TOPPLE_INSPECTION_H
#define TOPPLE_INSPECTION_H

#include <topple/bodies.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double kinetic_energy;    // J
    double potential_energy;  // J, in gravity, own accelerations, constant forces; 0 at the origin
    double momentum[3];       // kg m/s
    double angular_momentum[3];  // kg m^2/s, about the origin
    double removed_energy;       // J of both kinds that all the bodies removed so far took away
    double spring_energy;  // J in the joints' springs; a removed joint's goes to `removed_energy`
    double motor_work;     // J that motors, and the tuning of springs, have put in so far
    uint32_t reserved[12];
} tp_totals;

/// Sums over the dynamic bodies, asleep or awake.
tp_totals tp_world_totals(const tp_world *world);

/// The parts of a step, for profiling.
typedef enum {
    TP_PHASE_PAIRS,     // the broad phase
    TP_PHASE_CONTACTS,  // the narrow phase and the sweeps
    TP_PHASE_ISLANDS,   // grouping the bodies that touch
    TP_PHASE_SOLVE,
    TP_PHASE_BACKSTOP,  // the guard against tunnelling
    TP_PHASE_MOVE,      // poses, bounds, sleep and events
    TP_PHASE_BONDS,     // their loads, and breaking them; it comes after the contacts
    TP_PHASE_COUNT
} tp_phase;

/// "pairs", "contacts", "islands", "solve", "backstop", "move" or "bonds".
const char *tp_phase_name(tp_phase phase);

/// The time that all steps so far have spent in a phase, by the world's `clock`; 0 without one.
uint64_t tp_world_phase_time(const tp_world *world, tp_phase phase);

/// The ways in which a step can fall short of the exact answer, mostly for lack of budget. Later
/// releases may add to them.
typedef enum {
    TP_BOUNCES_LOST,        // a contact that should have bounced was only stopped
    TP_IMPACTS_UNFINISHED,  // one sank in by over 5 mm, or was too long a chain to finish
    TP_SOFT_ISLANDS,        // an island got under half of the substeps that its load needs
    TP_MOVES_CUT_SHORT,     // a body was held back for a step, lest it tunnel
    TP_SPEEDS_LIMITED,      // a body was held to TP_MAX_SPEED or TP_MAX_SPIN
    TP_CONTACTS_DROPPED,    // of a body that is inside dozens of others
    TP_PAIRS_REFUSED,       // past about two million new ones in a step
    TP_SOFT_MECHANISMS,     // loaded joints were too many to solve at once, and stretched
    TP_DEEP_OVERLAPS,       // a contact began a step over 5 mm deep, for whatever reason
    TP_BONDS_BROKEN_LATE,   // a bond failed under a blow only after it had stopped all of it
    TP_COUNTER_COUNT,
} tp_counter;

/// "bounces_lost" and so on.
const char *tp_counter_name(tp_counter counter);

/// The sum over all steps so far.
uint64_t tp_world_counter(const tp_world *world, tp_counter counter);

typedef struct {
    tp_vec3 position;
    float gap;    // m at the start of the contact's last step; negative for an overlap
    float force;  // N along the normal, at the end of that step
} tp_contact_point;

/// Two bodies that touch, or nearly. The numbers are from the last step in which they were awake.
typedef struct {
    tp_body a, b;  // `a` is null for the ground
    uint64_t user_data_a, user_data_b;
    tp_vec3 normal;    // from `a` to `b`
    float impulse;     // N s along the normal, over the step, impacts included
    tp_vec3 friction;  // N, on `b`
    int point_count;   // how many of `points` are filled in
    tp_contact_point points[4];
} tp_contact;

typedef void tp_contact_visitor(void *context, const tp_contact *contact);

/// Calls `visit`, which must not change the world, with `context` and each contact of a body that
/// is awake, or with `sleeping_too` of any body. A contact is valid during its call alone.
void tp_world_visit_contacts(const tp_world *world, bool sleeping_too, tp_contact_visitor *visit,
                             void *context);

typedef struct {
    float mass;  // 0 unless it is dynamic
    float friction, restitution;
    tp_vec3 low, high;  // the broad phase's loose bounds, around the next step's path
    tp_vec3 move;       // m: what the solver chose for the last step
    float allowed;      // the share of that which the guard against tunnelling let it make
    uint32_t reserved[11];
} tp_body_details;

/// Reads a body's material, and what the last step made of it.
bool tp_body_get_details(const tp_world *world, tp_body body, tp_body_details *details);

#define TP_NO_ISLAND UINT32_MAX

/// Writes, for each body's `index` below `capacity`, the lowest index in its island: the bodies
/// that were last solved together, and sleep together. TP_NO_ISLAND is for all that are not
/// dynamic.
void tp_world_label_islands(const tp_world *world, uint32_t *labels, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
