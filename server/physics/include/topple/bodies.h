// Bodies: adding them to a world, reading them and pushing them.
#ifndef TOPPLE_BODIES_H
#define TOPPLE_BODIES_H

#include <topple/shapes.h>
#include <topple/world.h>

#ifdef __cplusplus
extern "C" {
#endif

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

    /// 0 to 1. A contact of a round surface resists its turning, with a torque of up to this
    /// times its radius times the load. A pair uses the larger value, and the lesser radius. So a
    /// ball slows by 5/7 of this times g, and stays on a slope whose tangent is less than this.
    float rolling_resistance;

    /// Pa: the strength of its bonds, as topple/bonds.h describes; 0 for none. A body that is
    /// kinematic, is a sensor or has locked axes can have none.
    float mortar;
    uint32_t reserved[25];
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
/// even if it is static. It loses its bonds. Also returns false for a pose that a definition may
/// not have.
bool tp_body_set_pose(tp_world *world, tp_body body, tp_vec3 position, tp_quat orientation);

/// Sets both, in world axes, and wakes the body unless both are zero. It loses its bonds. Also
/// returns false for a static body, and beyond TP_MAX_SPEED or TP_MAX_SPIN.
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

/// The body's reference keeps the shape's geometry until the body is removed or loses parts. Retain
/// it to keep it longer.
bool tp_body_get_shape(const tp_world *world, tp_body body, tp_shape *shape);

/// Takes parts away from a body's compound, with their share of its mass, down to TP_MIN_MASS. The
/// rest keep their ids, places and velocities, and joints their anchors; other bodies with the same
/// compound keep it whole. The body wakes, and loses its bonds, as in tp_body_set_pose. It passes
/// over a part that is gone already. Also returns false for any other shape, an id past the last,
/// and if none would be left.
bool tp_body_remove_parts(tp_world *world, tp_body body, const uint32_t *ids, size_t count);

/// The inertia tensor about the centre of mass, in world axes: R I R^T. Zero unless it is dynamic.
bool tp_body_get_inertia(const tp_world *world, tp_body body, tp_mat3 *inertia);

/// Sets both, and wakes the body and whatever it touches. Also returns false for a value that is
/// out of range.
bool tp_body_set_material(tp_world *world, tp_body body, float friction, float restitution);

/// Applies `impulse` (N s) at `point`, both in world axes, and wakes the body. If it is bonded, the
/// bonds nearby that this overloads break at once, and its piece or its anchor takes the rest.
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
/// rest. It removes any bonds. It skips a stale handle, a static body and a state that is out of
/// range.
void tp_world_pose(tp_world *world, const tp_body_state *states, size_t count);

#ifdef __cplusplus
}
#endif

#endif
