// Creating a world, and reading the whole of it.

#include "server/physics/api/world.h"

#include <string.h>

#include "common/base/memory.h"
#include "server/physics/api/backends.h"

tp_world *tp_world_create(const tp_world_def *def) {
    if (tp_world_def_check(def).field) return NULL;
    tp_world *world = memory_allocate_aligned(1, sizeof *world);
    memset(world, 0, sizeof *world);
    tp_world_def settings = *def;
    if (def->simd == TP_SIMD_AUTO) settings.simd = widest_simd();
    if (def->steps_per_second == 0) settings.steps_per_second = TP_STEPS_PER_SECOND;
    const Kernels *kernels = kernels_for(settings.simd);
    world->step = (Step){.settings = settings,
                         .rate = (float)settings.steps_per_second,
                         .seconds = 1 / (float)settings.steps_per_second,
                         .collision = &kernels->collision,
                         .solver = &kernels->solver,
                         .pool = pool_create(def->threads),
                         .counters = world->counters};
    Body ground = body_ground(def->ground_friction, def->ground_restitution);
    bodies_init(&world->bodies, &ground);
    return world;
}

void tp_world_destroy(tp_world *world) {
    if (!world) return;
    pool_destroy(world->step.pool);
    masonry_free(&world->masonry);
    bodies_free(&world->bodies);
    array_free(&world->forces);
    pairs_free(&world->pairs);
    broad_phase_free(&world->broad_phase);
    narrow_phase_free(&world->narrow_phase);
    islands_free(&world->islands);
    late_impacts_free(&world->late);
    solver_free(&world->solver);
    continuous_free(&world->continuous);
    pose_update_free(&world->pose_update);
    array_free(&world->blasted);
    array_free(&world->contact_events);
    contact_ends_free(&world->contact_ends);
    array_free(&world->sensor_events);
    array_free(&world->lost_bodies);
    array_free(&world->broken_joints);
    array_free(&world->validator.seen);
    free(world);
}

tp_simd tp_world_simd(const tp_world *world) {
    return world->step.settings.simd;
}

size_t tp_world_body_count(const tp_world *world) {
    return world->bodies.live_count;
}

/// Each step is one to one, so a change of any one word changes the hash.
static uint64_t mix(uint64_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

static uint64_t mix_floats(uint64_t hash, const void *floats, size_t size) {
    uint32_t words[4];
    memcpy(words, floats, size);
    for (size_t i = 0; i < size / sizeof *words; i++) hash = mix(hash, words[i]);
    return hash;
}

uint64_t tp_world_hash(const tp_world *world) {
    uint64_t hash = mix(1, (uint32_t)world->bodies.live_count);
    for (BodyId id = GROUND + 1; id < world->bodies.count; id++) {
        const Body *body = &world->bodies.items[id];
        if (world->bodies.flags.items[id] & BODY_GONE) continue;
        hash = mix(mix(hash, id), world->bodies.flags.items[id] & BODY_AWAKE);
        hash = mix_floats(hash, &body->position, sizeof(Vec3));
        hash = mix_floats(hash, &body->remainder, sizeof(Vec3));
        hash = mix_floats(hash, &body->orientation, sizeof(Quat));
        hash = mix_floats(hash, &body->velocity, sizeof(Vec3));
        hash = mix_floats(hash, &body->angular_velocity, sizeof(Vec3));
    }
    return hash;
}

static void add_to(double sum[3], Vec3 v, double factor) {
    sum[0] += (double)v.x * factor;
    sum[1] += (double)v.y * factor;
    sum[2] += (double)v.z * factor;
}

Body world_unanchored(const tp_world *world, BodyId id) {
    Body body = world->bodies.items[id];
    if (world->bodies.flags.items[id] & BODY_BONDED) {
        body.inverse_mass = world->bodies.members.items[id].inverse_mass;
        body.inverse_inertia = world->bodies.members.items[id].inverse_inertia;
    }
    return body;
}

static void add_body(tp_totals *totals, const tp_world *world, BodyId id) {
    if (!bodies_has_mass(&world->bodies, id) || world->bodies.flags.items[id] & BODY_CARRIER)
        return;
    const Body own = world_unanchored(world, id), *body = &own;
    double mass = 1 / (double)body->inverse_mass;
    Vec3 spin = body_apply_inertia(body, body->angular_velocity);
    totals->kinetic_energy += 0.5 * mass * (double)vec3_dot(body->velocity, body->velocity)
                              + 0.5 * (double)vec3_dot(body->angular_velocity, spin);
    totals->potential_energy -= mass * (double)vec3_dot(body->acceleration, body->position);
    add_to(totals->momentum, body->velocity, mass);
    add_to(totals->angular_momentum, vec3_cross(body->position, body->velocity), mass);
    add_to(totals->angular_momentum, spin, 1);
}

double world_body_energy(const tp_world *world, BodyId id) {
    tp_totals totals = {0};
    add_body(&totals, world, id);
    return totals.kinetic_energy + totals.potential_energy;
}

tp_totals tp_world_totals(const tp_world *world) {
    tp_totals totals = {.removed_energy = world->removed_energy, .motor_work = world->motor_work};
    const Joints *joints = &world->bodies.joints;
    for (JointId id = 0; id < joints->count; id++)
        if (joints->items[id].slots)
            totals.spring_energy += joint_spring_energy(&joints->items[id], world->bodies.items);
    for (BodyId id = GROUND + 1; id < world->bodies.count; id++) add_body(&totals, world, id);
    return totals;
}
