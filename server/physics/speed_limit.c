#include "server/physics/speed_limit.h"

#include "server/physics/tunables.h"
#include "server/physics/world.h"

/// Of the kinetic energy: a smaller surplus is rounding.
static const double ROUNDING = 4e-7;

typedef struct {
    float kinetic;  // J
    float power;    // W, of its acceleration
} Energy;

/// With its velocities scaled, since the solver sees them between the two halves of the damping.
static Energy energy_of(const Body *body, float linear, float angular) {
    Vec3 velocity = vec3_scale(body->velocity, linear), inverse = body->inverse_inertia;
    Vec3 spin = quat_unrotate(body->orientation, vec3_scale(body->angular_velocity, angular));
    Vec3 momentum = vec3(spin.x / inverse.x, spin.y / inverse.y, spin.z / inverse.z);
    float mass = 1 / body->inverse_mass;
    return (Energy){0.5f * (mass * vec3_dot(velocity, velocity) + vec3_dot(spin, momentum)),
                    mass * vec3_dot(body->acceleration, velocity)};
}

static Energy solved_energy(const Body *body) {
    return energy_of(body, body->linear_kept > 0 ? 1 / body->linear_kept : 0,
                     body->angular_kept > 0 ? 1 / body->angular_kept : 0);
}

void speed_limit_note_start(tp_world *world, const Island *island) {
    for (size_t i = 0; i < island->body_count; i++) {
        BodyId id = island_bodies(world, island)[i];
        const Body *body = &world->bodies.items[id];
        Energy start = energy_of(body, body->linear_kept, body->angular_kept);
        world->solver.efforts.items[id].start_energy = start.kinetic;
        world->solver.efforts.items[id].start_power = start.power;
    }
}

/// J that its contacts gave it. One that is lifted out of an overlap does not pay with its speed.
static float gain_of(const tp_world *world, BodyId id, Energy end) {
    const Body *body = &world->bodies.items[id];
    const Effort *start = &world->solver.efforts.items[id];
    float work = vec3_dot(body->acceleration, body->shift) / body->inverse_mass;
    return end.kinetic - start->start_energy
           - float_max(work, 0.5f * (start->start_power + end.power) * STEP_SECONDS);
}

/// The share of each body's gain that it must give back, for the island to gain nothing.
static float surplus_share(const tp_world *world, const Island *island) {
    double surplus = 0, gains = 0, allowed = 0;
    for (size_t i = 0; i < island->body_count; i++) {
        BodyId id = island_bodies(world, island)[i];
        const Body *body = &world->bodies.items[id];
        Energy end = solved_energy(body);
        float gain = gain_of(world, id, end);
        surplus += (double)gain;
        gains += (double)float_max(gain, 0);
        allowed += ROUNDING * (double)end.kinetic
                   + (double)(MOST_SAG * vec3_length(body->acceleration) / body->inverse_mass);
    }
    return surplus > allowed ? (float)(surplus / gains) : 0;
}

/// No single impact gives more than twice the speed that it had.
static bool limit_speed(Body *body, float fastest) {
    float most = 2 * fastest + VIOLENT_SPEED;
    if (vec3_dot(body->velocity, body->velocity) <= most * most) return false;
    body->velocity = vec3_scale(body->velocity, most / vec3_length(body->velocity));
    float way = vec3_length(body->shift), furthest = most * STEP_SECONDS;
    if (way > furthest) body->shift = vec3_scale(body->shift, furthest / way);
    return true;
}

void speed_limit_apply(tp_world *world, Island *island) {
    const BodyId *ids = island_bodies(world, island);
    for (size_t i = 0; i < island->body_count; i++)
        island->speeds_limited += limit_speed(&world->bodies.items[ids[i]], island->fastest);

    float share = surplus_share(world, island);
    for (size_t i = 0; share > 0 && i < island->body_count; i++) {
        Body *body = &world->bodies.items[ids[i]];
        Energy end = solved_energy(body);
        float excess = share * gain_of(world, ids[i], end);
        if (excess <= 1e-4f * end.kinetic) continue;
        float kept = excess < end.kinetic ? sqrtf(1 - excess / end.kinetic) : 0;
        body->velocity = vec3_scale(body->velocity, kept);
        body->angular_velocity = vec3_scale(body->angular_velocity, kept);
        island->speeds_limited++;
    }
}
