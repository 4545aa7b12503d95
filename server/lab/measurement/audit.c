#include "server/lab/measurement/audit.h"

#include "server/lab/measurement/kinematic_work.h"
#include "server/scene/convert.h"

/// Of a body's energy, in one substep: its velocity is rounded by up to half of that share, and
/// the same way each time while it gains the same.
#define ROUNDING 1.2e-7

/// J: for a world that is all but at rest, where a share of its energy is no measure.
#define NEGLIGIBLE 1e-9

/// The whole world is allowed the usual number, and its most energetic body the most.
enum { USUAL_SUBSTEPS = 8, MOST_SUBSTEPS = 1024 };

/// m/s: the fastest that contacts push overlapping bodies apart.
#define PARTING_SPEED 2.0

/// m: contacts are springs that sag by about this, and so hold energy that no total shows.
#define SAG 0.001

static double dot(Vec3 a, Vec3 b) {
    return (double)a.x * (double)b.x + (double)a.y * (double)b.y + (double)a.z * (double)b.z;
}

static double kinetic_energy(const AuditedEntity *entity) {
    return 0.5 * entity->mass * dot(entity->velocity, entity->velocity);
}

static double potential_energy(const AuditedEntity *entity) {
    return -entity->mass * dot(entity->acceleration, entity->position);
}

static double drag_of(float damping) {
    return 1 - pow((double)damping, 1.0 / TICKS_PER_SECOND);
}

/// Returns the energy that the shot brings, which comes from the shot table and not the physics.
static double add_shot(Audit *audit, const Game *game, EntityId id) {
    const Firing *firing = &game_shot(game, id)->firing;
    ShotSpec spec = game_shot_spec(game, firing->type);
    AuditedEntity *shot = &audit->entities.items[id];
    *shot = (AuditedEntity){.position = firing->camera.position,
                            .velocity = shot_muzzle_velocity(&spec, firing->camera.orientation),
                            .acceleration = spec.acceleration,
                            .mass = (double)spec.mass,
                            .drag = drag_of(spec.linear_damping),
                            .generation = game->entities.items[id].generation};
    return kinetic_energy(shot) + potential_energy(shot);
}

static void add_as_it_is(Audit *audit, const Game *game, EntityId id) {
    const Entity *entity = &game->entities.items[id];
    AuditedEntity *audited = &audit->entities.items[id];
    *audited = (AuditedEntity){.generation = entity->generation};
    if (!entity->is_alive || !entity_is_dynamic(entity)) return;
    if (game_shot(game, id)) {
        add_shot(audit, game, id);
    } else {
        audited->acceleration = game->world_settings.gravity;
        audited->mass = (double)entity->mass;
        // As a piece turns, its bodies' speeds are damped as its spin is, and not by their own
        // rule.
        if (entity->mortar == 0)
            audited->drag = drag_of(game->entities.materials.items[id].linear_damping);
    }
    EntityState state = game_entity_state(game, id);
    audited->position = entity_centre(entity, state.pose);
    audited->velocity = state.velocity;
    audited->spin = state.angular_velocity;
}

/// To accelerations that are gravity's alone.
static void add_constant_forces(Audit *audit, const Game *game) {
    for (size_t i = 0; i < game->entities.extras.count; i++) {
        const BodyExtras *extras = &game->entities.extras.items[i];
        AuditedEntity *entity = &audit->entities.items[extras->id];
        if (entity->mass == 0) continue;
        entity->torque = vec3_from_physics(extras->torque);
        entity->acceleration = vec3_add_scaled(
            entity->acceleration, vec3_from_physics(extras->force), (float)(1 / entity->mass));
    }
}

void audit_start(Audit *audit, const Game *game) {
    array_reserve(&audit->entities, game->body_count + MAX_REUSED_IDS);
    array_resize(&audit->entities, game->entities.count);
    for (EntityId id = 0; id < game->entities.count; id++) add_as_it_is(audit, game, id);
    add_constant_forces(audit, game);
    joint_allowance_start(&audit->springs, game);
    array_clear(&audit->moved);
    audit->totals = tp_world_totals(game->world);
    audit->gravity = game->world_settings.gravity;
    audit->lab_energy = game->lab_energy;
    audit->work = audit->gain = audit->allowance = audit->held = 0;
}

void audit_free(Audit *audit) {
    array_free(&audit->entities);
    array_free(&audit->moved);
    array_free(&audit->springs);
}

/// The solver moves a body without a velocity to match when it pushes it out of an overlap, and
/// holds one still that would tunnel. Either may leave it higher than its velocities account for.
/// In free flight this is nothing.
static double work_of_lifting(const AuditedEntity *before, const AuditedEntity *after) {
    Vec3 flown = vec3_scale(vec3_add(before->velocity, after->velocity), TICK_SECONDS / 2);
    Vec3 excess = vec3_sub(vec3_sub(after->position, before->position), flown);
    double speed = (double)float_max(vec3_length(before->velocity), vec3_length(after->velocity));
    double most =
        (double)vec3_length(after->acceleration) * (speed + PARTING_SPEED) / TICKS_PER_SECOND;
    return after->mass * fmin(fabs(dot(after->acceleration, excess)), most);
}

/// Nothing, for a body whose velocity changed by about its acceleration alone.
static double energy_in_contacts(const AuditedEntity *before, const AuditedEntity *after) {
    Vec3 fall = vec3_scale(after->acceleration, TICK_SECONDS);
    Vec3 kept = vec3_scale(before->velocity, (float)(1 - after->drag));
    bool is_pressed =
        vec3_distance(vec3_add(kept, fall), after->velocity) > 0.01f * vec3_length(fall);
    return is_pressed ? after->mass * (double)vec3_length(after->acceleration) * SAG : 0;
}

/// Its spin may have changed at any time in the step.
static void count_torque(Audit *audit, const AuditedEntity *before, const AuditedEntity *after) {
    audit->work += dot(after->torque, vec3_add(before->spin, after->spin)) / (2 * TICKS_PER_SECOND);
    audit->allowance +=
        (double)(vec3_length(after->torque) * vec3_distance(before->spin, after->spin))
        / TICKS_PER_SECOND;
}

/// Adds back what damping must have taken, which could otherwise hide a gain of the same size.
static void follow(Audit *audit, const EntityState *state, Vec3 centre) {
    AuditedEntity *entity = &audit->entities.items[state->id], before = *entity;
    entity->position = centre;
    entity->velocity = vec3_sub(state->velocity, entity->blast_delta);
    entity->spin = state->angular_velocity;
    count_torque(audit, &before, entity);
    if (entity->drag < 0.5)
        audit->gain +=
            entity->drag * (kinetic_energy(&before) + kinetic_energy(entity) / (1 - entity->drag));
    audit->allowance += work_of_lifting(&before, entity) + energy_in_contacts(&before, entity);
}

static Vec3 velocity_at(const Game *game, const EntityState *state, Vec3 point) {
    Vec3 arm = vec3_sub(point, entity_centre(&game->entities.items[state->id], state->pose));
    return vec3_add(state->velocity, vec3_cross(state->angular_velocity, arm));
}

/// An impulse does the work of itself times the mean velocity of the point that it acts on. Only
/// that is granted, so a body that gains more than its push explains is still found.
static void count_pushes(Audit *audit, const Game *game) {
    for (size_t i = 0; i < game->pushes.count; i++) {
        const Push *push = &game->pushes.items[i];
        AuditedEntity *entity = &audit->entities.items[push->before.id];
        audit->gain -= (dot(push->impulse, velocity_at(game, &push->before, push->point))
                        + dot(push->impulse, velocity_at(game, &push->after, push->point)))
                       / 2;
        // Bonds break after the push, so the velocity that it met is not the last. It did no more
        // than on a loose body.
        if (game->entities.items[push->before.id].mortar > 0)
            audit->allowance += dot(push->impulse, push->impulse) / (2 * entity->mass);
        entity->blast_delta =
            vec3_add(entity->blast_delta, vec3_sub(push->after.velocity, push->before.velocity));
    }
}

static void follow_pushes(Audit *audit, const Game *game) {
    for (size_t i = 0; i < game->pushes.count; i++) {
        const EntityState *state = &game->pushes.items[i].after;
        AuditedEntity *entity = &audit->entities.items[state->id];
        entity->velocity = state->velocity;
        entity->blast_delta = vec3(0, 0, 0);
    }
}

/// What was spawned while the world was paused may be in the totals already. A prop's energy is
/// part of the lab's.
static void count_spawned(Audit *audit, const Game *game) {
    array_resize(&audit->entities, game->entities.count);
    for (size_t i = 0; i < game->entities.spawned.count; i++) {
        EntityId id = game->entities.spawned.items[i];
        if (audit->entities.items[id].generation == game->entities.items[id].generation) continue;
        if (game_shot(game, id))
            audit->gain -= add_shot(audit, game, id);
        else
            add_as_it_is(audit, game, id);
    }
}

static void count_lab(Audit *audit, const Game *game) {
    audit->gain -= game->lab_energy - audit->lab_energy;
    audit->lab_energy = game->lab_energy;
    if (vec3_distance(game->world_settings.gravity, audit->gravity) == 0) return;
    audit->gravity = game->world_settings.gravity;
    for (EntityId id = 0; id < audit->entities.count; id++)
        if (!game_shot(game, id))
            audit->entities.items[id].acceleration = game->world_settings.gravity;
    add_constant_forces(audit, game);
}

/// Sums each contact's mean force times its depth.
static void add_compression(void *context, const tp_contact *contact) {
    float depth = 0;
    for (int i = 0; i < contact->point_count; i++)
        depth = float_max(depth, -contact->points[i].gap);
    *(double *)context += (double)(contact->impulse * depth) * TICKS_PER_SECOND;
}

/// Jammed contacts bear far more than any weight, and give back some of the blow that loaded them.
/// They are allowed no more than their springs can do as they part, nor than earlier steps have
/// lost.
static void count_jams(Audit *audit, const Game *game) {
    double compression = 0;
    if (audit->held > 0) tp_world_visit_contacts(game->world, false, add_compression, &compression);
    const double held = fmin(audit->held, compression);
    audit->allowance += held;
    audit->held = fmax(held - audit->gain, 0);
}

static double energy_of(const tp_totals *totals) {
    return totals->kinetic_energy + totals->potential_energy + totals->spring_energy
           + totals->removed_energy;
}

void audit_step(Audit *audit, Game *game) {
    tp_totals before = audit->totals, after = audit->totals = tp_world_totals(game->world);
    audit->gain = energy_of(&after) - energy_of(&before);
    audit->work = after.motor_work - before.motor_work;
    audit->allowance = USUAL_SUBSTEPS * ROUNDING
                       * (fmax(before.kinetic_energy, after.kinetic_energy)
                          + fmax(fabs(before.potential_energy), fabs(after.potential_energy))
                          + fmax(before.spring_energy, after.spring_energy));
    // Like friction, a motor that brakes need not show where the energy went: it may have been
    // rounding, against a limit that the motor is stalled at.
    audit->allowance += fmax(-audit->work, 0) + NEGLIGIBLE;
    count_spawned(audit, game);
    count_lab(audit, game);
    count_pushes(audit, game);

    double most_energy = 0;
    game_list_moved(game, &audit->moved);
    for (size_t i = 0; i < audit->moved.count; i++) {
        const EntityState *state = &audit->moved.items[i];
        follow(audit, state, entity_centre(&game->entities.items[state->id], state->pose));
        most_energy = fmax(most_energy, kinetic_energy(&audit->entities.items[state->id]));
    }
    follow_pushes(audit, game);
    Work driven = kinematic_work(game, &audit->moved);
    audit->work += driven.estimate;
    audit->gain -= audit->work;
    audit->allowance += MOST_SUBSTEPS * ROUNDING * most_energy + driven.margin
                        + joint_allowance(&audit->springs, game, &audit->moved);
    for (size_t i = 0; i < game->entities.removed.count; i++) {
        // Its move is not known, so it is allowed the most.
        const AuditedEntity *removed = &audit->entities.items[game->entities.removed.items[i]];
        audit->allowance += work_of_lifting(removed, removed);
    }
    count_jams(audit, game);
}
