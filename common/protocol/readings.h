// The server's own data about its world, which a client gets on request. All is in world axes and
// SI units, unless it says otherwise.
#pragma once

#include <stddef.h>

#include "common/base/array.h"
#include "common/protocol/bond_mark.h"
#include "common/protocol/lab.h"

/// A point where two things touch. The normal points at the second of them.
typedef struct {
    Vec3 position, normal;
    float impulse;  // N s along the normal, over the step
    float gap;      // negative for an overlap
} ContactMark;

typedef struct {
    Vec3 low, high;  // the broad phase's
} BoundsMark;

typedef struct {
    uint32_t slot;
    uint32_t island;  // the same for bodies that are solved together; a few bits of a hash
    bool is_asleep;
} IslandMark;

typedef struct {
    uint32_t slot;
    Vec3 velocity, spin;
} VelocityMark;

/// The path that a fast body was to take in the last step.
typedef struct {
    uint32_t slot;
    Vec3 from, to;
    float allowed;  // the share of it that the guard against tunnelling let it take
} SweepMark;

#define UNBREAKABLE (-1.0f)

/// The sizes of what a joint bore in the last step in which it was awake, and how well it holds.
typedef struct {
    float force, torque;
    float share;               // of the force or the torque that breaks it; or UNBREAKABLE
    float error, angle_error;  // by which it is apart, bent or past a limit
} JointLoad;

/// Above 1 for a joint that is out by more than 1 cm or 1 degree, which the eye can see.
static inline float joint_error_share(const JointLoad *load) {
    return float_max(load->error / 0.01f, load->angle_error * 180 / PI);
}

/// Each anchor is in its body's own axes.
typedef struct {
    uint32_t id;  // its place among the scene's joints
    uint32_t slot;
    Vec3 anchor;
    JointLoad load;
    bool has_length;  // a rod, a rope or a spring, which alone have the next two
    uint32_t other;   // a slot, or NO_SLOT for the world
    Vec3 other_anchor;
} JointMark;

/// The marks that the lab's overlays draw, for one tick. What is nearest to the crosshair is sent,
/// as far as the cap pays.
typedef struct {
    uint64_t tick;  // of LabTime
    ARRAY(ContactMark) contacts;
    ARRAY(BoundsMark) bounds;
    ARRAY(IslandMark) islands;
    ARRAY(VelocityMark) velocities;
    ARRAY(SweepMark) sweeps;
    ARRAY(JointMark) joints;
    uint32_t mark_count, left_out;  // how many are here, and how many more the world has
} Survey;

/// By slot less FIRST_BODY_SLOT. It may end early, and is all zeroes for a body with no bonds.
typedef ARRAY(BondedBody) BondedBodies;

/// One of the physics' own names, of small letters, digits and underscores.
typedef struct {
    char text[32];
} PhysicsName;

enum { INSPECTED_CONTACTS = 12, INSPECTED_JOINTS = 6, INSPECTED_BONDS = 8 };

/// The bodies that bonds hold to the inspected one, with itself.
typedef struct {
    uint32_t id, body_count;
    bool is_anchored;
    float mass;           // of one that is not
    uint32_t bond_count;  // of the inspected body, whole or cracked
} InspectedPiece;

typedef struct {
    uint32_t other;  // a slot, or NO_SLOT for the ground
    bool is_cracked;
    float area, pressure;
    float share;  // of its strength
} InspectedBond;

typedef struct {
    PhysicsName kind;
    uint32_t other;  // a slot, or NO_SLOT for the world
    bool is_angle;   // its position is in rad, and not in m
    float position;
    JointLoad load;
} InspectedJoint;

typedef struct {
    uint32_t other;  // a slot, or NO_SLOT for the ground
    uint32_t point_count;
    Vec3 position;  // the middle of its points
    Vec3 normal;    // towards the inspected body
    float impulse, gap;
} InspectedContact;

typedef struct {
    uint32_t slot;
    bool is_static, is_kinematic, is_asleep;
    float mass, friction, restitution;
    Pose pose;
    Vec3 velocity, spin;
    Vec3 moments;           // the diagonal of the inertia tensor in the body's own axes
    float inertia[3][3];    // all of it in world axes, as the solver has it
    Vec3 angular_momentum;  // about its centre
    float kinetic_energy;
    uint32_t contact_count;
    uint32_t listed_count;  // of those, hardest first: fewer when they are many or the link is thin
    InspectedContact contacts[INSPECTED_CONTACTS];
    uint32_t joint_count;
    uint32_t listed_joint_count;  // the same, the most loaded first
    InspectedJoint joints[INSPECTED_JOINTS];
    uint32_t piece_count;  // 1 for a bonded body, unless the link is thin
    InspectedPiece piece;
    uint32_t listed_bond_count;  // those nearest to breaking first
    InspectedBond bonds[INSPECTED_BONDS];
} Inspection;

enum { MAX_SHORTFALLS = 16 };

typedef struct {
    PhysicsName name;
    float rise;
} Shortfall;

/// The physics' counters of what it left inexact, as far as they rose in the last `ticks`.
typedef struct {
    uint64_t ticks;         // usually a second's; 0 when nothing is known
    uint32_t count;         // of the counters that rose
    uint32_t listed_count;  // of those: fewer when the link is thin
    Shortfall items[MAX_SHORTFALLS];
} Shortfalls;

/// The whole world's energy and momentum after one step.
typedef struct {
    uint64_t tick;  // of LabTime
    float kinetic_energy, potential_energy;
    float unexplained_energy;  // J that it gained beyond `work`, and what shots and the lab gave
    float allowance;           // J of that which rounding and the contacts' springs can account for
    Vec3 momentum, angular_momentum;
    float deepest_overlap;
    float step_seconds;
    uint32_t shots;  // that were fired in this step
    float spring_energy;
    float work;  // J that motors, kinematic bodies and constant torques did in this step
} LedgerEntry;

enum { LEDGER_TICKS = 10 * TICKS_PER_SECOND };

/// The least room that a page needs.
enum { MIN_PAGE_BYTES = 144 };

/// A part of the readings, as it travels. Each can be used without the others. readings_page.h
/// says what is in it.
typedef struct {
    uint32_t size;
    uint8_t bytes[MAX_MESSAGE_BYTES - 4];
} Page;
