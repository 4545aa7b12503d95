#include "tests/soak/world_watch.h"

#include "common/protocol/limits.h"
#include "server/game/convert.h"

#define TICK_SECONDS (1.0 / TICKS_PER_SECOND)

/// Of a body's energy, in one substep: its velocity is rounded by up to half of that share, and
/// the same way each time while it gains the same.
#define ROUNDING 1.2e-7

/// The whole world is allowed the usual number, and its most energetic body the most.
enum { USUAL_SUBSTEPS = 8, MOST_SUBSTEPS = 1024 };

/// m/s: the fastest that contacts push overlapping bodies apart.
#define PARTING_SPEED 2.0

/// m: contacts are springs that sag by about this, and so hold energy that no total shows.
#define SAG 0.001

static double dot(Vec3 a, Vec3 b) {
    return (double)a.x * (double)b.x + (double)a.y * (double)b.y + (double)a.z * (double)b.z;
}

static double kinetic_energy(const Watched *entity) {
    return 0.5 * entity->mass * dot(entity->velocity, entity->velocity);
}

static double potential_energy(const Watched *entity) {
    return -entity->mass * dot(entity->acceleration, entity->position);
}

static double drag_of(float damping) {
    return 1 - pow((double)damping, TICK_SECONDS);
}

/// Returns the energy that the shot brings, which comes from the shot table and not the physics.
static double add_shot(WorldWatch *watch, const Game *game, EntityId id) {
    const Firing *firing = &game_shot(game, id)->firing;
    const ShotSpec *spec = shot_spec(firing->type);
    Watched *shot = &watch->entities.items[id];
    *shot = (Watched){.position = firing->camera.position,
                      .velocity = shot_muzzle_velocity(firing->type, firing->camera.orientation),
                      .acceleration = spec->acceleration,
                      .mass = (double)spec->mass,
                      .drag = drag_of(spec->linear_damping)};
    return kinetic_energy(shot) + potential_energy(shot);
}

void world_watch_start(WorldWatch *watch, const Game *game, const Scene *scene) {
    array_clear(&watch->entities);
    array_resize(&watch->entities, game->body_count + MAX_SHOTS);
    for (EntityId id = 0; id < game->body_count; id++) {
        const tp_body_def *def = &scene->bodies.items[id].def;
        watch->entities.items[id] =
            (Watched){.position = vec3_from_physics(def->position),
                      .velocity = vec3_from_physics(def->velocity),
                      .acceleration = vec3_add_scaled(vec3_from_physics(def->acceleration),
                                                      game->gravity, (float)def->feels_gravity),
                      .mass = def->is_static ? 0 : (double)def->mass,
                      .drag = drag_of(def->linear_damping),
                      .changed = game->tick};
    }
    for (size_t i = 0; i < game->spawned.count; i++) add_shot(watch, game, game->spawned.items[i]);
    watch->totals = tp_world_totals(game->world);
    watch->shot_seen = game->tick;
}

void world_watch_free(WorldWatch *watch) {
    array_free(&watch->entities);
    array_free(&watch->moved);
}

static const char *kind_of(const Game *game, EntityId id) {
    const Shot *shot = game_shot(game, id);
    return shot ? shot_spec(shot->firing.type)->name : "body";
}

static void check_state(const Game *game, const Watched *before, const EntityState *state,
                        Findings *findings) {
    if (!pose_is_finite(state->pose) || !vec3_is_finite(state->velocity)
        || !vec3_is_finite(state->angular_velocity))
        findings_add(findings, CHECK_FINITE, "the state of %s %u is not finite",
                     kind_of(game, state->id), state->id);
    if (game->has_ground && before->position.y >= 0 && state->pose.position.y < 0)
        findings_add(findings, CHECK_GROUND,
                     "the centre of %s %u went through the ground, from y = %.4f to %.4f m",
                     kind_of(game, state->id), state->id, (double)before->position.y,
                     (double)state->pose.position.y);
}

/// The solver moves a body without a velocity to match when it pushes it out of an overlap, and
/// holds one still that would tunnel. Either may leave it higher than its velocities account for.
/// In free flight this is nothing.
static double work_of_lifting(const Watched *before, const Watched *after) {
    Vec3 flown = vec3_scale(vec3_add(before->velocity, after->velocity), (float)TICK_SECONDS / 2);
    Vec3 surprise = vec3_sub(vec3_sub(after->position, before->position), flown);
    double speed = (double)float_max(vec3_length(before->velocity), vec3_length(after->velocity));
    double most = (double)vec3_length(after->acceleration) * (speed + PARTING_SPEED) * TICK_SECONDS;
    return after->mass * fmin(fabs(dot(after->acceleration, surprise)), most);
}

/// Nothing, for a body whose velocity changed by about its acceleration alone.
static double energy_in_springs(const Watched *before, const Watched *after) {
    Vec3 fall = vec3_scale(after->acceleration, (float)TICK_SECONDS);
    Vec3 kept = vec3_scale(before->velocity, (float)(1 - after->drag));
    bool is_pressed =
        vec3_distance(vec3_add(kept, fall), after->velocity) > 0.01f * vec3_length(fall);
    return is_pressed ? after->mass * (double)vec3_length(after->acceleration) * SAG : 0;
}

/// Takes what damping must have taken as read, lest it hide a gain of the same size.
static void follow(WorldWatch *watch, const EntityState *state, uint64_t tick) {
    Watched *entity = &watch->entities.items[state->id], before = *entity;
    entity->position = state->pose.position;
    entity->velocity = vec3_sub(state->velocity, entity->kick);
    entity->changed = tick;
    if (entity->drag < 0.5)
        watch->gain +=
            entity->drag * (kinetic_energy(&before) + kinetic_energy(entity) / (1 - entity->drag));
    watch->allowance += work_of_lifting(&before, entity) + energy_in_springs(&before, entity);
}

static Vec3 velocity_at(const EntityState *state, Vec3 point) {
    return vec3_add(state->velocity,
                    vec3_cross(state->angular_velocity, vec3_sub(point, state->pose.position)));
}

/// An impulse does the work of itself times the mean velocity of the point that it acts on. Only
/// that is granted, so a body that gains more than its push explains is still found.
static void count_pushes(WorldWatch *watch, const Game *game) {
    for (size_t i = 0; i < game->pushes.count; i++) {
        const Push *push = &game->pushes.items[i];
        Watched *entity = &watch->entities.items[push->before.id];
        watch->gain -= (dot(push->impulse, velocity_at(&push->before, push->point))
                        + dot(push->impulse, velocity_at(&push->after, push->point)))
                       / 2;
        entity->kick = vec3_add_scaled(entity->kick, push->impulse, (float)(1 / entity->mass));
    }
}

static void follow_pushes(WorldWatch *watch, const Game *game) {
    for (size_t i = 0; i < game->pushes.count; i++) {
        const EntityState *state = &game->pushes.items[i].after;
        Watched *entity = &watch->entities.items[state->id];
        entity->velocity = state->velocity;
        entity->kick = vec3(0, 0, 0);
        entity->changed = game->tick;
    }
}

static void check_removed(WorldWatch *watch, const Game *game, Findings *findings) {
    for (size_t i = 0; i < game->removed.count; i++) {
        Watched *entity = &watch->entities.items[game->removed.items[i]];
        entity->changed = game->tick;
        // Its last move is not known, so it is allowed the most.
        Watched held = *entity;
        watch->allowance += work_of_lifting(entity, &held);
    }
    size_t count;
    const tp_body_state *lost = tp_world_lost_bodies(game->world, &count);
    for (size_t i = 0; i < count; i++) {
        EntityState state = {
            .id = (EntityId)lost[i].user_data,
            .pose = {vec3_from_physics(lost[i].position), quat_from_physics(lost[i].orientation)},
            .velocity = vec3_from_physics(lost[i].velocity),
            .angular_velocity = vec3_from_physics(lost[i].angular_velocity)};
        check_state(game, &watch->entities.items[state.id], &state, findings);
    }
}

static double energy_of(const tp_totals *totals) {
    return totals->kinetic_energy + totals->potential_energy + totals->removed_energy;
}

void world_watch_step(WorldWatch *watch, Game *game, Findings *findings) {
    tp_totals before = watch->totals, after = watch->totals = tp_world_totals(game->world);
    watch->gain = energy_of(&after) - energy_of(&before);
    watch->allowance = USUAL_SUBSTEPS * ROUNDING
                       * (fmax(before.kinetic_energy, after.kinetic_energy)
                          + fmax(fabs(before.potential_energy), fabs(after.potential_energy)));
    for (size_t i = 0; i < game->spawned.count; i++)
        watch->gain -= add_shot(watch, game, game->spawned.items[i]);
    if (game->live_shots.count > 0) watch->shot_seen = game->tick;

    count_pushes(watch, game);

    double most_energy = 0;
    game_list_moved(game, &watch->moved);
    for (size_t i = 0; i < watch->moved.count; i++) {
        const EntityState *state = &watch->moved.items[i];
        check_state(game, &watch->entities.items[state->id], state, findings);
        follow(watch, state, game->tick);
        most_energy = fmax(most_energy, kinetic_energy(&watch->entities.items[state->id]));
    }
    follow_pushes(watch, game);
    watch->allowance += MOST_SUBSTEPS * ROUNDING * most_energy;
    check_removed(watch, game, findings);

    if (!isfinite(watch->gain))
        findings_add(findings, CHECK_FINITE, "the world's energy is not finite");
    else if (watch->gain > watch->allowance)
        findings_add(findings, CHECK_ENERGY,
                     "a step made %.4g J from nothing, where the method explains %.4g J",
                     watch->gain, watch->allowance);
}
