// The defaults of worlds and bodies, and the ranges that they must keep to.

#include "server/physics/api/rules.h"
#include "server/physics/api/shapes.h"
#include "server/physics/api/world.h"

enum { DEFAULT_ITERATIONS = 8 };

tp_world_def tp_world_def_default(void) {
    return (tp_world_def){
        .gravity = {0, -9.81f, 0},
        .has_ground = true,
        .ground_friction = 0.6f,
        .sleep = true,
        .threads = 1,
        .iterations = DEFAULT_ITERATIONS,
        .steps_per_second = TP_STEPS_PER_SECOND,
    };
}

tp_body_def tp_body_def_default(void) {
    return (tp_body_def){
        .shape = tp_box(1, 1, 1),
        .orientation = {0, 0, 0, 1},
        .mass = 1,
        .friction = 0.6f,
        .linear_damping = 1,
        .angular_damping = 1,
        .can_sleep = true,
        .feels_gravity = true,
        .filter = {TP_DEFAULT_CATEGORY, TP_ALL_CATEGORIES, 0},
    };
}

/// Allows for rounding, so that a state read from a world is a valid definition.
static bool no_longer(tp_vec3 v, float limit) {
    return vec3_length(vec3_from_public(v)) <= limit * 1.00001f;
}

static const char FRACTION[] = "must be from 0 to 1";
static const char FRICTION[] = "must be from 0 to 10";
static const char ACCELERATION[] = "must be at most 1000 m/s^2";

tp_problem tp_world_def_check(const tp_world_def *def) {
    const Rule rules[] = {
        {no_longer(def->gravity, TP_MAX_ACCELERATION), {"gravity", ACCELERATION}},
        {within(def->ground_friction, 0, TP_MAX_FRICTION), {"ground_friction", FRICTION}},
        {within(def->ground_restitution, 0, 1), {"ground_restitution", FRACTION}},
        {def->threads >= 1 && def->threads <= TP_MAX_THREADS, {"threads", "must be from 1 to 32"}},
        {def->iterations >= 1 && def->iterations <= TP_MAX_ITERATIONS,
         {"iterations", "must be from 1 to 256"}},
        {tp_simd_is_available(def->simd), {"simd", "is not available on this CPU"}},
        {def->steps_per_second == 0
             || (def->steps_per_second >= TP_MIN_STEPS_PER_SECOND
                 && def->steps_per_second <= TP_MAX_STEPS_PER_SECOND),
         {"steps_per_second", "must be from 30 to 240"}},
        {def->contact_events || !def->contact_end_events,
         {"contact_end_events", "needs contact_events too"}},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}

/// Any orientation that is wrong counts as none here, so that it is not blamed on the position.
static tp_vec3 centre_of(const tp_body_def *def) {
    Quat q = quat_from_public(def->orientation);
    q = within(quat_dot(q, q), 0.5f, 2) ? quat_normalise(q) : quat_identity();
    Vec3 centre = vec3_from_public(centre_of_shape(def->shape, def->is_static));
    return vec3_to_public(vec3_add(vec3_from_public(def->position), quat_rotate(q, centre)));
}

tp_problem tp_body_def_check(const tp_body_def *def) {
    const tp_problem shape = check_shape(def->shape, def->is_static, def->is_kinematic);
    const bool fixed = def->is_static, massless = fixed || def->is_kinematic;
    const Rule rules[] = {
        {!(fixed && def->is_kinematic), {"is_kinematic", "must be false for a static body"}},
        {!shape.field, shape},
        {all_within(centre_of(def), -TP_WORLD_EXTENT, TP_WORLD_EXTENT),
         {"position", "must be within 4000 m of the origin along each axis"}},
        {is_rotation(def->orientation),
         {"orientation", "must be a quaternion [x, y, z, w] of length 1"}},
        {fixed || no_longer(def->velocity, TP_MAX_SPEED), {"velocity", "must be at most 1000 m/s"}},
        {fixed || no_longer(def->angular_velocity, TP_MAX_SPIN),
         {"angular_velocity", "must be at most 2000 rad/s"}},
        {massless || within(def->mass, TP_MIN_MASS, TP_MAX_MASS),
         {"mass", "must be from 0.001 to 1000000 kg"}},
        {def->locked_axes < 2 * TP_LOCK_TURN_Z, {"locked_axes", "must be TP_LOCK_ bits"}},
        {within(def->friction, 0, TP_MAX_FRICTION), {"friction", FRICTION}},
        {within(def->restitution, 0, 1), {"restitution", FRACTION}},
        {within(def->rolling_resistance, 0, 1), {"rolling_resistance", FRACTION}},
        {within(def->mortar, 0, TP_MAX_MORTAR), {"mortar", "must be from 0 to 1e12 Pa"}},
        {def->mortar == 0 || !(def->is_kinematic || def->is_sensor || def->locked_axes),
         {"mortar", "cannot hold a body that is kinematic, is a sensor or has locked axes"}},
        {within(def->linear_damping, 0, 1), {"linear_damping", FRACTION}},
        {within(def->angular_damping, 0, 1), {"angular_damping", FRACTION}},
        {no_longer(def->acceleration, TP_MAX_ACCELERATION), {"acceleration", ACCELERATION}},
        {massless || no_longer(def->force, def->mass * TP_MAX_ACCELERATION),
         {"force", "must be at most 1000 N for each kg"}},
        {massless || no_longer(def->torque, TP_MAX_TORQUE),
         {"torque", "must be at most 1000000000 N m"}},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}
