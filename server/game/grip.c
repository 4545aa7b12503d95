#include "server/game/grip.h"

#include "server/scene/body.h"
#include "server/scene/convert.h"

/// The share of its spin that a held body loses in a tick. It would swing for ever without.
#define SPIN_LOSS 0.1f

/// As a share of the others: rounding can swamp a needle's least moment of inertia.
#define LEAST_MOMENT 1e-6f

static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

typedef struct {
    tp_world *world;
    const Entity *entity;
    float mass;
    Vec3 moments;   // of inertia, about its own axes
    Vec3 products;  // the rest of that tensor: its yz, xz and xy
    Vec3 half;      // of its extent along those axes
    Pose pose;      // of its centre of mass
} HeldBody;

static Vec3 own_moments(const tp_world *world, tp_body body, Quat orientation) {
    tp_mat3 tensor;
    tp_body_get_inertia(world, body, &tensor);
    float moments[3] = {0};
    for (int i = 0; i < 3; i++) {
        Vec3 axis = quat_rotate(orientation, axes[i]);
        for (int row = 0; row < 3; row++) {
            const float *m = tensor.m[row];
            moments[i] += vec3_dot(axis, axes[row]) * vec3_dot(vec3(m[0], m[1], m[2]), axis);
        }
    }
    float least = LEAST_MOMENT * (moments[0] + moments[1] + moments[2]);
    return vec3_max(vec3(moments[0], moments[1], moments[2]), vec3(least, least, least));
}

static Vec3 own_products(const Entity *entity) {
    if (!entity->shape.geometry) return vec3(0, 0, 0);
    tp_mat3 unit = tp_shape_get_details(entity->shape).inertia;
    return vec3_scale(vec3(unit.m[1][2], unit.m[0][2], unit.m[0][1]), entity->mass);
}

/// I v, in the body's axes.
static Vec3 inertia_times(const HeldBody *held, Vec3 v) {
    Vec3 p = held->products;
    return vec3_add(vec3_mul(held->moments, v),
                    vec3(p.z * v.y + p.y * v.z, p.z * v.x + p.x * v.z, p.y * v.x + p.x * v.y));
}

/// m I^-1 v, by the factors of I = L D L^T.
static Vec3 over_unit_inertia(const HeldBody *held, Vec3 v) {
    Vec3 d = held->moments, p = held->products;
    float yx = p.z / d.x, zx = p.y / d.x;
    d.y = float_max(d.y - yx * p.z, LEAST_MOMENT * d.y);
    float zy = (p.x - zx * p.z) / d.y;
    d.z = float_max(d.z - zx * p.y - zy * zy * d.y, LEAST_MOMENT * d.z);
    v.y -= yx * v.x;
    v.z -= zx * v.x + zy * v.y;
    v = vec3_mul(vec3(held->mass / d.x, held->mass / d.y, held->mass / d.z), v);
    v.y -= zy * v.z;
    v.x -= yx * v.y + zx * v.z;
    return v;
}

/// A pull on a bonded body moves its whole piece, and may break that up.
static double kinetic_energy(const HeldBody *held, bool is_bonded) {
    if (is_bonded) return tp_world_totals(held->world).kinetic_energy;
    EntityState state = entity_state(held->entity, held->world);
    Vec3 spin = quat_unrotate(held->pose.orientation, state.angular_velocity);
    return 0.5 * (double)held->mass * (double)vec3_dot(state.velocity, state.velocity)
           + 0.5 * (double)vec3_dot(spin, inertia_times(held, spin));
}

static void push(const HeldBody *held, Vec3 impulse, Vec3 arm) {
    tp_body_apply_impulse(held->world, held->entity->body, vec3_to_physics(impulse),
                          vec3_to_physics(vec3_add(held->pose.position, arm)));
}

/// The physics takes only impulses at points, so this applies a couple: two opposite impulses, a
/// body's length apart.
static void damp_spin(const HeldBody *held, Vec3 spin) {
    Quat q = held->pose.orientation;
    Vec3 torque_impulse =
        vec3_scale(quat_rotate(q, inertia_times(held, quat_unrotate(q, spin))), -SPIN_LOSS);
    Vec3 across = vec3_cross(torque_impulse,
                             fabsf(torque_impulse.x) < fabsf(torque_impulse.y) ? axes[0] : axes[1]);
    across = vec3_normalise_or(across, vec3(0, 0, 0));
    float reach = vec3_length(held->half);
    Vec3 impulse = vec3_scale(vec3_cross(torque_impulse, across), 1 / reach);
    push(held, impulse, vec3_scale(across, reach));
    push(held, vec3_negate(impulse), vec3(0, 0, 0));
}

/// The impulse at `arm` that changes that point's velocity by `change`, all in the body's axes.
static Vec3 impulse_for(const HeldBody *held, Vec3 arm, Vec3 change) {
    Vec3 k[3];  // what an impulse of `mass` along each axis does to the point
    for (int i = 0; i < 3; i++)
        k[i] =
            vec3_add(axes[i], vec3_cross(over_unit_inertia(held, vec3_cross(arm, axes[i])), arm));
    Vec3 cramer =
        vec3(vec3_dot(change, vec3_cross(k[1], k[2])), vec3_dot(change, vec3_cross(k[2], k[0])),
             vec3_dot(change, vec3_cross(k[0], k[1])));
    return vec3_scale(cramer, held->mass / vec3_dot(k[0], vec3_cross(k[1], k[2])));
}

/// One implicit step of the spring, which cannot overshoot, and then what undoes the tick's fall.
static Vec3 wanted_change(Vec3 gap, Vec3 velocity, Vec3 gravity) {
    const float stiffness = GRIP_RATE * TICK_SECONDS, most = GRIP_MAX_ACCELERATION * TICK_SECONDS;
    Vec3 mean = vec3_add_scaled(velocity, gravity, -0.5f * TICK_SECONDS);  // over the last tick
    Vec3 next = vec3_scale(vec3_add_scaled(mean, gap, stiffness * GRIP_RATE),
                           1 / ((1 + stiffness) * (1 + stiffness)));
    // No faster than it can stop from, or a long way would end in an overshoot.
    float speed = vec3_length(next), safe = sqrtf(GRIP_MAX_ACCELERATION * vec3_length(gap));
    if (speed > safe) next = vec3_scale(next, safe / speed);
    Vec3 change = vec3_sub(next, mean);
    float size = vec3_length(change);
    if (size > most) change = vec3_scale(change, most / size);
    return vec3_add_scaled(change, gravity, -TICK_SECONDS);
}

double grip_pull(const Grip *grip, const Entity *entity, tp_world *world, Vec3 gravity) {
    EntityState state = entity_state(entity, world);
    Quat q = state.pose.orientation;
    HeldBody held = {world,
                     entity,
                     entity->mass,
                     own_moments(world, entity->body, q),
                     own_products(entity),
                     vec3_scale(shape_extent(entity->shape), 0.5f),
                     entity_centre_pose(entity, state.pose)};
    bool is_bonded = tp_body_get_piece(world, entity->body, &(tp_piece){0});
    double before = kinetic_energy(&held, is_bonded);

    damp_spin(&held, state.angular_velocity);
    state = entity_state(entity, world);
    Vec3 middle = shape_middle(entity->shape);
    Vec3 point = vec3_sub(
        vec3_min(vec3_max(grip->point, vec3_sub(middle, held.half)), vec3_add(middle, held.half)),
        entity->centre);
    Vec3 arm = quat_rotate(q, point);
    Vec3 change =
        wanted_change(vec3_sub(grip->target, vec3_add(held.pose.position, arm)),
                      vec3_add(state.velocity, vec3_cross(state.angular_velocity, arm)), gravity);
    push(&held, quat_rotate(q, impulse_for(&held, point, quat_unrotate(q, change))), arm);
    return kinetic_energy(&held, is_bonded) - before;
}
