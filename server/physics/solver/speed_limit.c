#include "server/physics/solver/speed_limit.h"

#include "server/physics/tunables.h"

/// Of the kinetic energy: a smaller excess is rounding.
static const double ROUNDING = 4e-7;

typedef struct {
    float kinetic;  // J
    float power;    // W, of its acceleration and its torque
} Energy;

/// With its velocities scaled, since the solver sees them between the two halves of the damping.
static Energy energy_of(const Body *body, float linear, float angular) {
    Vec3 velocity = vec3_scale(body->velocity, linear), inverse = body->inverse_inertia;
    Vec3 spin = quat_unrotate(body->orientation, vec3_scale(body->angular_velocity, angular));
    Vec3 momentum = vec3(spin.x / inverse.x, spin.y / inverse.y, spin.z / inverse.z);
    float mass = 1 / body->inverse_mass;
    return (Energy){0.5f * (mass * vec3_dot(velocity, velocity) + vec3_dot(spin, momentum)),
                    mass * vec3_dot(body->acceleration, velocity)
                        + angular * vec3_dot(body->torque, body->angular_velocity)};
}

static Energy solved_energy(const Body *body) {
    return energy_of(body, body->linear_decay > 0 ? 1 / body->linear_decay : 0,
                     body->angular_decay > 0 ? 1 / body->angular_decay : 0);
}

void speed_limit_note_start(const Bodies *bodies, const Islands *islands, BodyHistory *history,
                            const Island *island) {
    for (size_t i = 0; i < island->body_count; i++) {
        BodyId id = island_bodies(islands, island)[i];
        const Body *body = &bodies->items[id];
        Energy start = energy_of(body, body->linear_decay, body->angular_decay);
        history[id].start_energy = start.kinetic;
        history[id].start_power = start.power;
    }
}

/// J that its contacts gave it. One that is lifted out of an overlap does not pay with its speed.
static float gain_of(const Step *step, const Bodies *bodies, const BodyHistory *history, BodyId id,
                     Energy end) {
    const Body *body = &bodies->items[id];
    const BodyHistory *start = &history[id];
    float work = vec3_dot(body->acceleration, body->translation) / body->inverse_mass
                 + vec3_dot(body->torque, body->rotation);
    return end.kinetic - start->start_energy
           - float_max(work, 0.5f * (start->start_power + end.power) * step->seconds);
}

/// The most that kinematic bodies bring to an island.
typedef struct {
    float speed;  // m/s
    double work;  // J
} Drive;

static Drive drive_of(const Bodies *bodies, const Islands *islands, const Manifold *manifolds,
                      const Island *island) {
    Drive drive = {0};
    for (size_t i = 0; bodies->kinematic.count > 0 && i < island->contact_count; i++) {
        const Contact *contact = island_contact(islands, island, i);
        bool is_a = bodies_is_driven(bodies, contact->a);
        if (!is_a && !bodies_is_driven(bodies, contact->b)) continue;
        const Body *body = &bodies->items[is_a ? contact->a : contact->b];
        const Manifold *manifold = &manifolds[contact->slot];
        float speed =
            vec3_length(body->velocity)
            + vec3_length(body->angular_velocity) * (vec3_length(body->half) + body->radius);
        drive.speed = float_max(drive.speed, speed);
        drive.work += (double)(speed * manifold->impulse
                               * sqrtf(1 + manifold->friction * manifold->friction));
    }
    return drive;
}

/// The share of each body's gain that it must give back, for the island to gain only `work`.
static float excess_share(const Step *step, const Bodies *bodies, const Islands *islands,
                          const BodyHistory *history, const Island *island, double work) {
    double excess = -work, gains = 0, tolerance = 0;
    for (size_t i = 0; i < island->body_count; i++) {
        BodyId id = island_bodies(islands, island)[i];
        const Body *body = &bodies->items[id];
        Energy end = solved_energy(body);
        float gain = gain_of(step, bodies, history, id, end);
        excess += (double)gain;
        gains += (double)float_max(gain, 0);
        tolerance += ROUNDING * (double)end.kinetic
                     + (double)(MAX_SAG * vec3_length(body->acceleration) / body->inverse_mass);
    }
    return excess > tolerance ? (float)(excess / gains) : 0;
}

/// No single impact gives more than twice the speed that it had.
static bool limit_speed(Body *body, float fastest, float seconds) {
    float most = 2 * fastest + VIOLENT_SPEED;
    if (vec3_dot(body->velocity, body->velocity) <= most * most) return false;
    body->velocity = vec3_scale(body->velocity, most / vec3_length(body->velocity));
    float way = vec3_length(body->translation), furthest = most * seconds;
    if (way > furthest) body->translation = vec3_scale(body->translation, furthest / way);
    return true;
}

void speed_limit_apply(const Step *step, Bodies *bodies, const Islands *islands,
                       const Manifold *manifolds, const BodyHistory *history, Island *island) {
    const BodyId *ids = island_bodies(islands, island);
    const Drive drive = drive_of(bodies, islands, manifolds, island);
    for (size_t i = 0; i < island->body_count; i++)
        island->speeds_limited +=
            limit_speed(&bodies->items[ids[i]], island->fastest + drive.speed, step->seconds);

    float share = excess_share(step, bodies, islands, history, island, drive.work);
    for (size_t i = 0; share > 0 && i < island->body_count; i++) {
        Body *body = &bodies->items[ids[i]];
        Energy end = solved_energy(body);
        float excess = share * gain_of(step, bodies, history, ids[i], end);
        if (excess <= 1e-4f * end.kinetic) continue;
        float kept = excess < end.kinetic ? sqrtf(1 - excess / end.kinetic) : 0;
        body->velocity = vec3_scale(body->velocity, kept);
        body->angular_velocity = vec3_scale(body->angular_velocity, kept);
        island->speeds_limited++;
    }
}
