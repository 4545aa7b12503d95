// Topple's rigid-body library: boxes, spheres and capsules over an optional ground, for C and C++.
//
//     tp_world_def earth = tp_world_def_default();
//     tp_world *world = tp_world_create(&earth);
//
//     tp_body_def crate = tp_body_def_default();
//     crate.position.y = 3;
//     tp_body body = tp_world_add_body(world, &crate);
//
//     for (int i = 0; i < TP_STEPS_PER_SECOND; i++) tp_world_step(world);
//     tp_body_state state;
//     tp_body_get_state(world, body, &state);  // it rests at y = 0.5
//     tp_world_destroy(world);
//
// Units are metres, kilograms, seconds and radians. Axes are right-handed, with +Y up. The same
// calls in the same order give the same bits on every thread count, back end and compiler, as long
// as the program leaves the CPU's rounding and subnormals alone; linking with -ffast-math does not.
//
// One thread at a time may use a world, and worlds share nothing. No pointer may be NULL unless
// that is said, but an array with a `capacity` or `count` of 0 may. The library keeps no pointer
// that it is given but a world's `clock`. Running out of memory ends the program with a message.
//
// A field named `reserved` is room for later versions. Leave it zero, as the defaults and any
// initialiser do.
#ifndef TOPPLE_PHYSICS_H
#define TOPPLE_PHYSICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Version ----

#define TP_VERSION_MAJOR 0
#define TP_VERSION_MINOR 2
#define TP_VERSION_PATCH 0

/// For comparisons, as in `#if TP_VERSION >= TP_MAKE_VERSION(0, 2, 0)`. Version 0.1 has neither.
#define TP_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define TP_VERSION TP_MAKE_VERSION(TP_VERSION_MAJOR, TP_VERSION_MINOR, TP_VERSION_PATCH)

// ---- Limits ----

#define TP_STEPS_PER_SECOND 60  // unless a world's definition says otherwise
#define TP_MIN_STEPS_PER_SECOND 30
#define TP_MAX_STEPS_PER_SECOND 240
#define TP_MAX_BODIES 1000000  // in one world
#define TP_MAX_JOINTS 1000000  // the same; a body with locked axes takes one
#define TP_MAX_THREADS 32
#define TP_MAX_ITERATIONS 256

// A definition outside these is refused. A body that is driven faster is held to the top speeds.
#define TP_MIN_SIZE 0.01f         // m: a box's edge, or the diameter of a round shape
#define TP_MAX_SIZE 200.0f        // m: the same, and a capsule's length
#define TP_MAX_STATIC_SIZE 4e3f   // m: for a static body
#define TP_MIN_MASS 1e-3f         // kg
#define TP_MAX_MASS 1e6f          // kg
#define TP_MAX_SPEED 1e3f         // m/s
#define TP_MAX_SPIN 2e3f          // rad/s
#define TP_MAX_ACCELERATION 1e3f  // m/s^2: gravity, a body's own, and force over mass
#define TP_MAX_TORQUE 1e9f        // N m
#define TP_MAX_FRICTION 10.0f
#define TP_WORLD_EXTENT 4e3f  // m from the origin along each axis; a centre beyond it is removed

// ---- Values ----

typedef struct {
    float x, y, z;
} tp_vec3;

/// A rotation from a body's own axes to the world's. {0, 0, 0, 1} is none.
typedef struct {
    float x, y, z, w;
} tp_quat;

typedef struct {
    float m[3][3];  // [row][column]
} tp_mat3;

typedef enum { TP_BOX, TP_SPHERE, TP_CAPSULE } tp_shape_kind;

/// A solid, centred at `offset` in its body. The fields that its kind does not use are ignored.
typedef struct {
    tp_shape_kind kind;
    tp_vec3 size;    // a box's full edge lengths
    float radius;    // of a sphere or a capsule
    float length;    // between a capsule's cap centres, along its local Y
    tp_vec3 offset;  // from the body's origin to the centre of mass, in the body's own axes
    uint64_t reserved[4];
} tp_shape;

/// These fill in a tp_shape, with no offset. Its sizes are checked when it is used.
tp_shape tp_box(float x, float y, float z);
tp_shape tp_sphere(float radius);
tp_shape tp_capsule(float radius, float length);

/// What is wrong with a definition. Both strings are static; `field` is NULL when nothing is.
typedef struct {
    const char *field;   // such as "mass"
    const char *reason;  // such as "must be from 0.001 to 1000000 kg"
} tp_problem;

// ---- Back ends ----

/// The instruction set that steps a world. It changes the speed, and never the result.
typedef enum {
    TP_SIMD_AUTO,  // the widest that this CPU has
    TP_SIMD_PORTABLE,
    TP_SIMD_SSE2,
    TP_SIMD_AVX2,
    TP_SIMD_AVX512,
    TP_SIMD_NEON,
    TP_SIMD_COUNT
} tp_simd;

/// "auto", "portable", "sse2", "avx2", "avx512" or "neon".
const char *tp_simd_name(tp_simd simd);

/// Whether this build has the back end, and this CPU can run it.
bool tp_simd_is_available(tp_simd simd);

// ---- Worlds ----

typedef struct tp_world tp_world;

/// Start from tp_world_def_default, and change what differs.
typedef struct {
    tp_vec3 gravity;                            // m/s^2
    bool has_ground;                            // the plane y = 0, which is solid below
    float ground_friction, ground_restitution;  // as a body's
    bool sleep;                                 // whether resting bodies may sleep
    bool contact_events;                        // whether steps gather tp_world_contact_events
    int threads;     // that a step uses, the caller's included; the world starts the rest
    int iterations;  // the contact solver's substeps; an island under strain takes more
    tp_simd simd;
    uint64_t (*clock)(void);  // NULL, or the time in any unit, for tp_world_phase_time
    int steps_per_second;     // 30 to 240, or 0 for 60; the budget of work is the same for any step
    bool contact_end_events;  // whether steps gather tp_world_contact_end_events too
    uint32_t reserved[14];
} tp_world_def;

/// Gravity of 9.81 downwards, a ground with friction 0.6 and no bounce, sleep, no contact events,
/// one thread, 8 iterations, 60 steps a second and TP_SIMD_AUTO.
tp_world_def tp_world_def_default(void);

/// Names the first field that is out of range.
tp_problem tp_world_def_check(const tp_world_def *def);

/// Returns NULL when tp_world_def_check finds a problem. The caller owns the world.
tp_world *tp_world_create(const tp_world_def *def);

/// Frees the world with its bodies, and ends its threads. Accepts NULL.
void tp_world_destroy(tp_world *world);

/// Makes `to` the same as `from` in all but its threads, back end and clock: the same handles, and
/// the same bits from here on. A spare world so holds a snapshot, and reuses its memory.
void tp_world_copy(tp_world *to, const tp_world *from);

/// The definition in force: as created, copied or tuned, with the back end that was chosen.
tp_world_def tp_world_get_def(const tp_world *world);

/// Takes from `def` the gravity, the ground's friction and restitution, `sleep` and `iterations`,
/// and wakes every body. Returns false, and changes nothing, when one of those is out of range.
bool tp_world_tune(tp_world *world, const tp_world_def *def);

/// Advances the world by 1 / `steps_per_second` seconds. Bodies that have come to rest sleep: they
/// cost nothing until something wakes them.
void tp_world_step(tp_world *world);

/// A hash of every bit of every body's pose, velocities and sleep, to tell whether two runs agree.
/// Another version of the library may give another.
uint64_t tp_world_hash(const tp_world *world);

/// The back end in use; never TP_SIMD_AUTO.
tp_simd tp_world_simd(const tp_world *world);

// ---- Bodies ----

/// A handle, which goes stale when its body is removed. A function that is given a stale or null
/// handle changes nothing and returns false. All zeroes is the null handle, and
/// tp_world_has_body tells whether a handle is good. A handle means nothing in another world,
/// unless that is a copy.
typedef struct {
    uint32_t index;  // below TP_MAX_BODIES; reused after a removal
    uint32_t generation;
} tp_body;

/// The world's axes along and about which a body may be forbidden to move. An upright character has
/// TP_LOCK_TURN_X | TP_LOCK_TURN_Z, and a body of a flat game has Z, TURN_X and TURN_Y.
enum {
    TP_LOCK_X = 1,
    TP_LOCK_Y = 2,
    TP_LOCK_Z = 4,
    TP_LOCK_TURN_X = 8,
    TP_LOCK_TURN_Y = 16,
    TP_LOCK_TURN_Z = 32,
};

#define TP_DEFAULT_CATEGORY 1U  // also the ground's, whose mask has all
#define TP_ALL_CATEGORIES UINT32_MAX

/// Two bodies collide if each has a category that is in the other's mask. But two of the same group
/// always collide if it is positive, and never if it is negative. A `category` and a `mask` that
/// are both zero stand for TP_DEFAULT_CATEGORY and TP_ALL_CATEGORIES.
typedef struct {
    uint32_t category, mask;  // sets of bits
    int32_t group;            // 0 for none
} tp_filter;

/// Start from tp_body_def_default, and change what differs. All zeroes is not a valid definition.
typedef struct {
    tp_shape shape;
    tp_vec3 position;                    // of the origin of the body's own axes
    tp_quat orientation;                 // of unit length, to within 1%
    tp_vec3 velocity, angular_velocity;  // world axes; of the centre of mass
    float mass;                          // spread evenly through the shape
    float friction;                      // a pair uses the geometric mean
    float restitution;  // 0 to 1; a pair uses the larger, but drops a bounce of under two steps
    float linear_damping, angular_damping;  // the share of velocity KEPT per second: 1 is none
    bool is_static;                         // never moves; mass and velocities are ignored
    bool can_sleep;                         // if not, nor can the bodies that touch it
    bool feels_gravity;
    tp_vec3 acceleration;   // world axes, on top of any gravity
    uint64_t user_data;     // yours; it comes back in states, events, contacts and hits
    tp_vec3 force, torque;  // N and N m: constant, in world axes, at the centre of mass
    uint32_t locked_axes;   // TP_LOCK_ bits; they act on a body that can be pushed
    tp_filter filter;

    /// It keeps its velocities whatever it meets, and collides only with dynamic bodies: those that
    /// are neither static nor kinematic. Its mass, damping, acceleration, force and torque are
    /// ignored. While it moves it keeps awake what it touches or is jointed to, and while it stands
    /// it is asleep.
    bool is_kinematic;

    /// It collides with nothing, and reports what enters and leaves it in tp_world_sensor_events.
    /// It may be static, kinematic or dynamic; a dynamic one falls unless a joint holds it.
    bool is_sensor;

    /// 0 to 1. A contact of a sphere or a capsule resists its turning, with a torque of up to this
    /// times its radius times the load. A pair uses the larger value, and the lesser radius. So a
    /// ball slows by 5/7 of this times g, and stays on a slope whose tangent is less than this.
    float rolling_resistance;
    uint32_t reserved[26];
} tp_body_def;

/// A cube of 1 m and 1 kg at the origin, with friction 0.6, no bounce and no damping. It feels
/// gravity, and may sleep.
tp_body_def tp_body_def_default(void);

/// Names the first field that is out of range.
tp_problem tp_body_def_check(const tp_body_def *def);

/// Returns a null handle when the world is full or tp_body_def_check finds a problem.
tp_body tp_world_add_body(tp_world *world, const tp_body_def *def);

/// Wakes whatever the body touched.
bool tp_world_remove_body(tp_world *world, tp_body body);

/// False for a null handle, and for a body that was removed or lost.
bool tp_world_has_body(const tp_world *world, tp_body body);

/// Static bodies count, and the ground does not.
size_t tp_world_body_count(const tp_world *world);

typedef struct {
    tp_body body;
    uint64_t user_data;
    tp_vec3 position;  // of the origin of the body's own axes
    tp_quat orientation;
    tp_vec3 velocity, angular_velocity;  // world axes; of the centre of mass
    bool awake;                          // never true of a static body
    uint32_t reserved[3];
} tp_body_state;

/// Reads where a body is, and how it moves.
bool tp_body_get_state(const tp_world *world, tp_body body, tp_body_state *state);

/// Puts any body there at once, with the velocities that it has, and without passing through what
/// lies between. Its locked axes are then held there. It wakes what it touched, what it now
/// touches and what is jointed to it, at the latest in the next step. That step lists it as moved,
/// even if it is static. Also returns false for a pose that a definition may not have.
bool tp_body_set_pose(tp_world *world, tp_body body, tp_vec3 position, tp_quat orientation);

/// Sets both, in world axes, and wakes the body unless both are zero. Also returns false for a
/// static body, and beyond TP_MAX_SPEED or TP_MAX_SPIN.
bool tp_body_set_velocity(tp_world *world, tp_body body, tp_vec3 velocity,
                          tp_vec3 angular_velocity);

/// Gives a kinematic body the velocities that bring it there in the next step, turning the shorter
/// way. It keeps them, so call this before each step, or stop the body. Also returns false for any
/// other body, for a pose that a definition may not have, and for one too far for TP_MAX_SPEED.
bool tp_body_move_to(tp_world *world, tp_body body, tp_vec3 position, tp_quat orientation);

/// From the next step on, the body passes through what it now may not collide with, and is pushed
/// out of what it now may. It wakes, with what it touches. Its other contacts go on as they were.
bool tp_body_set_filter(tp_world *world, tp_body body, tp_filter filter);
bool tp_body_get_filter(const tp_world *world, tp_body body, tp_filter *filter);

/// The inertia tensor about the centre of mass, in world axes: R I R^T. Zero unless it is dynamic.
bool tp_body_get_inertia(const tp_world *world, tp_body body, tp_mat3 *inertia);

/// Sets both, and wakes the body and whatever it touches. Also returns false for a value that is
/// out of range.
bool tp_body_set_material(tp_world *world, tp_body body, float friction, float restitution);

/// Applies `impulse` (N s) at `point`, both in world axes, and wakes the body.
/// Also returns false for a body that is not dynamic, and for a value that is not finite.
bool tp_body_apply_impulse(tp_world *world, tp_body body, tp_vec3 impulse, tp_vec3 point);

/// Adds `force` (N) at `point`, both in world axes, for the whole of the next step alone, and wakes
/// the body. Calls add up, and their sum is held to what would reverse the top speed in that step.
/// Also returns false for a body that is not dynamic, and for a value that is not finite.
bool tp_body_apply_force(tp_world *world, tp_body body, tp_vec3 force, tp_vec3 point);

/// The same for a torque (N m), whose sum is held to TP_MAX_TORQUE.
bool tp_body_apply_torque(tp_world *world, tp_body body, tp_vec3 torque);

/// Pushes every body within `radius` away from `centre`, at its nearest point. The impulse (N s)
/// falls evenly from `impulse` at the centre to none at `radius`. Returns how many were pushed.
size_t tp_world_blast(tp_world *world, tp_vec3 centre, float radius, float impulse);

/// A blast gives a body `falloff` times `impulse` (N s), along `direction`, at `point`.
typedef struct {
    uint64_t user_data;
    tp_vec3 direction, point;  // world axes
    float falloff;             // 1 at the blast's centre, and 0 at its radius
    float impulse;
    uint32_t reserved[4];
} tp_blast_hit;

typedef struct {
    tp_vec3 centre;
    float radius, impulse;
    /// Pushes along the line to each body's centre, at most halfway out to its nearest point, so
    /// that it tumbles and does not spin wildly.
    bool tumbles;
    /// If set, it is called before each push. It may change the hit's `impulse`, or return false
    /// to spare the body. It may read the world, and must not change it.
    bool (*filter)(tp_blast_hit *hit, void *context);
    void *context;
    uint32_t reserved[8];
} tp_blast_def;

/// As tp_world_blast, with options.
size_t tp_world_blast_with(tp_world *world, const tp_blast_def *def);

/// Stands in for a step, in a world that is never stepped, to show what was worked out elsewhere,
/// such as a recording. To move a body of a world that is stepped, use tp_body_set_pose.
/// These bodies, each listed once, take these states and count as moved, and all others are at
/// rest. It skips a stale handle, a static body and a state that is out of range.
void tp_world_pose(tp_world *world, const tp_body_state *states, size_t count);

// ---- Joints ----

/// A handle, as tp_body is. It also goes stale when the joint breaks, or a body of it is removed.
typedef struct {
    uint32_t index;  // below TP_MAX_JOINTS; reused after a removal
    uint32_t generation;
} tp_joint;

typedef enum {
    TP_JOINT_BALL,    // keeps the anchors together
    TP_JOINT_HINGE,   // the same, and turns only about its axis
    TP_JOINT_SLIDER,  // moves only along its axis, and does not turn
    TP_JOINT_WELD,    // allows no motion
    TP_JOINT_ROD,     // keeps the anchors `length` apart
    TP_JOINT_ROPE,    // keeps them at most that far apart
    TP_JOINT_SPRING,  // pulls or pushes them towards it, by Hooke's law
    TP_JOINT_KIND_COUNT
} tp_joint_kind;

/// "ball", "hinge" and so on.
const char *tp_joint_kind_name(tp_joint_kind kind);

/// Drives a hinge or a slider.
typedef struct {
    float speed;    // that it tries for; for a servo, the most
    float limit;    // the most torque or force that it has; 0 for no motor
    bool is_servo;  // goes to the joint's `target`, and holds it
} tp_motor;

/// Start from one of the functions below, and change what differs. Points and axes are in the
/// world, with the bodies as they are when it is added. The fields that its kind does not use are
/// ignored.
///
/// A joint's position is that of `b` against `a`: a hinge's angle or a ball's twist, anticlockwise
/// about the axis; a slider's travel along it; or the distance between the anchors. A ball that has
/// swung by half a turn has no definite twist, so give one with limits a cone too.
typedef struct {
    tp_joint_kind kind;
    tp_body a, b;                // `a` is null for the world
    tp_vec3 anchor_a, anchor_b;  // fixed to each
    tp_vec3 axis;                // fixed to `a`; of any length but zero

    // For a joint that does not begin at position zero.
    tp_quat turned;  // how far `b` has turned against `a` already, in world axes
    int32_t turns;   // a hinge's whole turns, on top of that

    float low, high;  // limits of a hinge's, a slider's or a ball's position; may be infinite
    float cone;       // the most that a ball's axis may swing; from pi up, any amount
    float length;     // of a rod, a rope or a spring

    tp_motor motor;
    float friction;            // N m or N, of a hinge or a slider
    float stiffness, damping;  // of a spring; or of a hinge or a slider, towards `target`
    float target;

    float break_force, break_torque;  // it breaks if a step's mean passes one; may be infinite
    bool collide;                     // whether its two bodies still collide with each other
    uint64_t user_data;
    uint32_t reserved[16];
} tp_joint_def;

/// These fill in a joint that has no limits, motor or friction, never breaks, and whose bodies do
/// not collide. A ball's axis is +Y. A `length` is the distance between the anchors.
tp_joint_def tp_ball(tp_body a, tp_body b, tp_vec3 anchor);
tp_joint_def tp_hinge(tp_body a, tp_body b, tp_vec3 anchor, tp_vec3 axis);
tp_joint_def tp_slider(tp_body a, tp_body b, tp_vec3 anchor, tp_vec3 axis);
tp_joint_def tp_weld(tp_body a, tp_body b, tp_vec3 anchor);
tp_joint_def tp_rod(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b);
tp_joint_def tp_rope(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b);
tp_joint_def tp_spring(tp_body a, tp_body b, tp_vec3 anchor_a, tp_vec3 anchor_b, float stiffness);

/// Names the first field that is out of range. It does not look at the bodies.
tp_problem tp_joint_def_check(const tp_joint_def *def);

/// Wakes both bodies. Returns a null handle when the world has TP_MAX_JOINTS, when
/// tp_joint_def_check finds a problem, when a body's handle is stale, or both are the same body. A
/// joint with no body that can be pushed does nothing.
tp_joint tp_world_add_joint(tp_world *world, const tp_joint_def *def);

/// Wakes both bodies.
bool tp_world_remove_joint(tp_world *world, tp_joint joint);

bool tp_world_has_joint(const tp_world *world, tp_joint joint);
size_t tp_world_joint_count(const tp_world *world);

/// Writes the definition that would make the joint anew as it is now, with the bodies as they are.
bool tp_joint_get_def(const tp_world *world, tp_joint joint, tp_joint_def *def);

/// Takes from `def` the fields from `low` to `break_torque`, and wakes both bodies. Also returns
/// false, and changes nothing, when one of those is out of range.
bool tp_joint_tune(tp_world *world, tp_joint joint, const tp_joint_def *def);

typedef struct {
    tp_joint joint;
    uint64_t user_data;
    tp_vec3 anchor_a, anchor_b, axis;  // in the world
    float position, speed;             // a hinge's angle counts its whole turns
    float error, angle_error;          // m and rad by which it is apart, bent or past a limit

    /// The mean on `b` over the last step in which it was awake, in world axes. The torque is about
    /// `b`'s anchor.
    tp_vec3 force, torque;
    uint32_t reserved[7];
} tp_joint_state;

bool tp_joint_get_state(const tp_world *world, tp_joint joint, tp_joint_state *state);

/// The last states of the joints that broke in the last step, which has removed them. The world
/// owns the array, which is valid until the next step.
const tp_joint_state *tp_world_broken_joints(const tp_world *world, size_t *count);

// ---- What the last step did ----

/// Writes the states of up to `capacity` bodies that the last step moved, and returns how many
/// there are. A body that fell asleep in it is listed, with `awake` false, and so is a static one
/// that was given a pose before it.
size_t tp_world_moved_bodies(const tp_world *world, tp_body_state *states, size_t capacity);

/// Two bodies that began to press on each other, or that struck.
typedef struct {
    tp_body a, b;  // `a` is null for the ground
    uint64_t user_data_a, user_data_b;
    tp_vec3 point;
    tp_vec3 normal;  // from `a` to `b`
    float impulse;   // N s along the normal, over the step
    bool begins;     // with `contact_end_events`: it is their first since they were last apart
    uint32_t reserved[4];
} tp_contact_event;

/// Returns the last step's events, and writes how many to `count`: none unless the world's
/// definition has `contact_events`. The world owns the array, which is valid until the next step.
const tp_contact_event *tp_world_contact_events(const tp_world *world, size_t *count);

/// Two bodies that no longer touch. Each contact event that `begins` is followed by exactly one,
/// which may name the two in the other order. It comes in the step after they part, are filtered
/// apart or one is removed, whose handle is then stale. Falling asleep ends nothing.
typedef struct {
    tp_body a, b;  // `a` is null for the ground
    uint64_t user_data_a, user_data_b;
    uint32_t reserved[4];
} tp_contact_end_event;

/// As tp_world_contact_events. There are none unless the definition has `contact_end_events`.
const tp_contact_end_event *tp_world_contact_end_events(const tp_world *world, size_t *count);

/// A body that entered or left a sensor. A sensor notices the ground and every body that its filter
/// and its joints would let it collide with, but no other sensor, and if it is static nothing else
/// that is. One that passes right through within a step gives a begin and then an end. Falling
/// asleep ends nothing. A removal gives an end in the next step, with the stale handle.
typedef struct {
    tp_body sensor, visitor;  // `visitor` is null for the ground
    uint64_t user_data_sensor, user_data_visitor;
    bool begins;  // or else it ends
    uint32_t reserved[3];
} tp_sensor_event;

/// Returns the last step's events, and writes how many to `count`. Those of one pair alternate. The
/// world owns the array, which is valid until the next step.
const tp_sensor_event *tp_world_sensor_events(const tp_world *world, size_t *count);

/// The last states of the bodies that the step removed, because they passed TP_WORLD_EXTENT.
/// The world owns the array, which is valid until the next step.
const tp_body_state *tp_world_lost_bodies(const tp_world *world, size_t *count);

/// The parts of a step, for profiling.
typedef enum {
    TP_PHASE_PAIRS,     // the broad phase
    TP_PHASE_CONTACTS,  // the narrow phase and the sweeps
    TP_PHASE_ISLANDS,   // grouping the bodies that touch
    TP_PHASE_SOLVE,
    TP_PHASE_BACKSTOP,  // the guard against tunnelling
    TP_PHASE_MOVE,      // poses, bounds, sleep and events
    TP_PHASE_COUNT
} tp_phase;

/// "pairs", "contacts", "islands", "solve", "backstop" or "move".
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
    TP_COUNTER_COUNT,
} tp_counter;

/// "bounces_lost" and so on.
const char *tp_counter_name(tp_counter counter);

/// The sum over all steps so far.
uint64_t tp_world_counter(const tp_world *world, tp_counter counter);

// ---- What the solver works with, for drawing and debugging ----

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

// ---- Queries ----

// No cast or overlap allocates memory. They pass over sensors, unless a filter asks for them.

typedef struct {
    tp_body body;  // null for the ground
    uint64_t user_data;
    float distance;         // travelled before the hit; 0 when the cast began inside the body
    tp_vec3 point, normal;  // on the body's surface, and out of it
    uint32_t reserved[5];
} tp_hit;

/// Finds the first thing within `range` along `direction`, which may have any length but zero.
/// Returns false when there is none, or when an argument is not finite; `range` may be INFINITY.
bool tp_world_cast_ray(const tp_world *world, tp_vec3 origin, tp_vec3 direction, float range,
                       tp_hit *hit);

/// The same for a ball whose centre starts at `origin`.
bool tp_world_cast_sphere(const tp_world *world, tp_vec3 origin, float radius, tp_vec3 direction,
                          float range, tp_hit *hit);

/// Writes up to `capacity` of the bodies that overlap the shape, and returns how many there are.
/// The ground is not among them. Returns 0 for a shape or a pose that a static body may not have.
size_t tp_world_overlap(const tp_world *world, tp_shape shape, tp_vec3 position,
                        tp_quat orientation, tp_body *bodies, size_t capacity);

/// What a query sees. All zeroes is every body but the sensors.
typedef struct {
    uint32_t mask;   // the categories; 0 for all. The ground has TP_DEFAULT_CATEGORY.
    tp_body ignore;  // such as the one that asks; null or stale for none
    bool sensors;    // whether it sees them too
    uint32_t reserved[4];
} tp_query_filter;

/// As the three above, for what the filter sees.
bool tp_world_cast_ray_with(const tp_world *world, tp_vec3 origin, tp_vec3 direction, float range,
                            tp_query_filter filter, tp_hit *hit);
bool tp_world_cast_sphere_with(const tp_world *world, tp_vec3 origin, float radius,
                               tp_vec3 direction, float range, tp_query_filter filter, tp_hit *hit);
size_t tp_world_overlap_with(const tp_world *world, tp_shape shape, tp_vec3 position,
                             tp_quat orientation, tp_query_filter filter, tp_body *bodies,
                             size_t capacity);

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

#ifdef __cplusplus
}
#endif

#endif
