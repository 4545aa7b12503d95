#include "server/physics/surplus.h"

#include "server/physics/world.h"

/// Of the kinetic energy: a smaller surplus is rounding.
static const double ROUNDING = 4e-7;

/// m: the springs may hold the energy of the island's weight over this, and give it back.
static const double SAG = 0.001;

typedef struct {
    double weight;  // N
    double energy;  // J, kinetic
    double power;   // W, of gravity and the bodies' own accelerations
    double work;    // J that those do over the solved moves
} Tally;

static double dot(Vec3 a, Vec3 b) {
    return (double)a.x * (double)b.x + (double)a.y * (double)b.y + (double)a.z * (double)b.z;
}

static float undo(float kept) {
    return kept > 0 ? 1 / kept : 0;
}

/// Counts what the solver sees: velocities after half of the step's damping, and before the rest.
static Tally tally_island(const tp_world *world, const Island *island, bool is_solved) {
    const BodyId *ids = island_bodies(world, island);
    Tally tally = {0};
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &world->bodies.items[ids[i]];
        float linear = body->linear_kept, angular = body->angular_kept;
        if (is_solved) {
            linear = undo(linear);
            angular = undo(angular);
        }
        double mass = (double)(1 / body->inverse_mass);
        Vec3 velocity = vec3_scale(body->velocity, linear);
        Vec3 spin = quat_unrotate(body->orientation, vec3_scale(body->angular_velocity, angular));
        Vec3 inverse = body->inverse_inertia;
        Vec3 momentum = vec3(spin.x / inverse.x, spin.y / inverse.y, spin.z / inverse.z);
        tally.energy += 0.5 * (mass * dot(velocity, velocity) + dot(spin, momentum));
        tally.weight += mass * (double)vec3_length(body->acceleration);
        tally.power += mass * (double)vec3_dot(body->acceleration, velocity);
        tally.work += mass * (double)vec3_dot(body->acceleration, body->shift);
    }
    return tally;
}

void surplus_note_start(const tp_world *world, Island *island) {
    Tally start = tally_island(world, island, false);
    island->start_energy = start.energy;
    island->start_power = start.power;
}

static bool touches_static(const tp_world *world, const Island *island) {
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(world, island, i);
        if ((world->flags.items[contact->a] | world->flags.items[contact->b]) & BODY_STATIC)
            return true;
    }
    return false;
}

/// Returns the undamped velocity of the centre of mass, and takes the energy of that motion from
/// `energy`.
static Vec3 find_drift(const tp_world *world, const Island *island, double *energy) {
    const BodyId *ids = island_bodies(world, island);
    double mass = 0, x = 0, y = 0, z = 0;
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &world->bodies.items[ids[i]];
        double own = 1 / (double)body->inverse_mass;
        mass += own;
        Vec3 velocity = vec3_scale(body->velocity, undo(body->linear_kept));
        x += own * (double)velocity.x;
        y += own * (double)velocity.y;
        z += own * (double)velocity.z;
    }
    *energy -= 0.5 * (x * x + y * y + z * z) / mass;
    return vec3((float)(x / mass), (float)(y / mass), (float)(z / mass));
}

void surplus_take_back(tp_world *world, const Island *island) {
    Tally end = tally_island(world, island, true);
    // A body that is lifted out of an overlap does not pay for that with its speed.
    double mean_work = 0.5 * (island->start_power + end.power) * (double)STEP_SECONDS;
    double surplus =
        end.energy - island->start_energy - (end.work > mean_work ? end.work : mean_work);
    if (surplus <= ROUNDING * end.energy + SAG * end.weight) return;

    double spare = end.energy;
    Vec3 drift = touches_static(world, island) ? vec3(0, 0, 0) : find_drift(world, island, &spare);
    float share = spare > surplus ? sqrtf((float)(1 - surplus / spare)) : 0;
    const BodyId *ids = island_bodies(world, island);
    for (size_t i = 0; i < island->body_count; i++) {
        Body *body = &world->bodies.items[ids[i]];
        body->velocity = vec3_lerp(vec3_scale(drift, body->linear_kept), body->velocity, share);
        body->angular_velocity = vec3_scale(body->angular_velocity, share);
    }
}
