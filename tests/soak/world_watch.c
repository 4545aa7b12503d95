#include "tests/soak/world_watch.h"

#include "server/scene/convert.h"

/// m by which a joint may come apart, as it does for a moment under a shell.
#define MAX_JOINT_ERROR 0.05f

/// A shot begins at its muzzle. Where a prop began is not known, and nothing is assumed of it.
static void note_spawned(WorldWatch *watch, const Game *game) {
    for (size_t i = 0; i < game->entities.spawned.count; i++) {
        const Shot *shot = game_shot(game, game->entities.spawned.items[i]);
        watch->entities.items[game->entities.spawned.items[i]] =
            (Watched){shot ? shot->firing.camera.position : vec3(NAN, NAN, NAN), game->tick};
    }
}

void world_watch_start(WorldWatch *watch, const Game *game, const Scene *scene) {
    array_clear(&watch->entities);
    array_resize(&watch->entities, game->body_count + MAX_REUSED_IDS);
    for (EntityId id = 0; id < game->body_count; id++) {
        const tp_body_def *def = &scene->bodies.items[id].def;
        Pose pose = {vec3_from_physics(def->position), quat_from_physics(def->orientation)};
        watch->entities.items[id] =
            (Watched){entity_centre(&game->entities.items[id], pose), game->tick};
    }
    mesh_watch_start(&watch->meshes, game);
    note_spawned(watch, game);
    array_resize(&watch->joint_errors, game->joints.count);
    for (JointId id = 0; id < game->joints.count; id++) {
        tp_joint_state joint;
        tp_joint_get_state(game->world, game->joints.items[id].handle, &joint);
        watch->joint_errors.items[id] = joint.error;
    }
    audit_start(&watch->audit, game);
    watch->shot_seen = game->tick;
}

void world_watch_jump(WorldWatch *watch, const Game *game) {
    for (EntityId id = 0; id < watch->entities.count; id++) {
        bool is_alive = id < game->entities.count && game->entities.items[id].is_alive;
        watch->entities.items[id] = (Watched){vec3(NAN, NAN, NAN), game->tick};
        if (is_alive)
            watch->entities.items[id].centre =
                entity_centre(&game->entities.items[id], game_entity_state(game, id).pose);
    }
    audit_start(&watch->audit, game);
    watch->shot_seen = game->tick;
}

void world_watch_free(WorldWatch *watch) {
    array_free(&watch->entities);
    array_free(&watch->joint_errors);
    mesh_watch_free(&watch->meshes);
    audit_free(&watch->audit);
}

static const char *kind_of(const Game *game, EntityId id) {
    const Shot *shot = game_shot(game, id);
    return shot ? SHOT_NAMES[shot->firing.type] : "body";
}

static void check_state(WorldWatch *watch, const Game *game, const EntityState *state,
                        Findings *findings) {
    if (!pose_is_finite(state->pose) || !vec3_is_finite(state->velocity)
        || !vec3_is_finite(state->angular_velocity))
        findings_add(findings, CHECK_FINITE, "the state of %s %u is not finite",
                     kind_of(game, state->id), state->id);
    const Entity *entity = &game->entities.items[state->id];
    Vec3 from = watch->entities.items[state->id].centre, to = entity_centre(entity, state->pose);
    watch->entities.items[state->id] = (Watched){to, game->tick};
    if (entity->is_kinematic) return;
    if (game->has_ground && from.y >= 0 && to.y < 0)
        findings_add(findings, CHECK_GROUND,
                     "the centre of %s %u went through the ground, from y = %.4f to %.4f m",
                     kind_of(game, state->id), state->id, (double)from.y, (double)to.y);
    // A compound's centre may be outside it, as that of a ring on a peg is.
    EntityId mesh = entity->shape.kind == TP_COMPOUND
                        ? NO_ENTITY
                        : mesh_watch_crossed(&watch->meshes, game, from, to);
    if (mesh != NO_ENTITY)
        findings_add(findings, CHECK_GROUND,
                     "the centre of %s %u went through the mesh of body %u, at [%.3f, %.3f, %.3f]",
                     kind_of(game, state->id), state->id, mesh, (double)to.x, (double)to.y,
                     (double)to.z);
}

static void check_moved(WorldWatch *watch, const Game *game, Findings *findings) {
    for (size_t i = 0; i < watch->audit.moved.count; i++)
        check_state(watch, game, &watch->audit.moved.items[i], findings);
    for (size_t i = 0; i < game->pushes.count; i++)
        watch->entities.items[game->pushes.items[i].after.id].changed = game->tick;
}

static void check_removed(WorldWatch *watch, const Game *game, Findings *findings) {
    for (size_t i = 0; i < game->entities.removed.count; i++)
        watch->entities.items[game->entities.removed.items[i]].changed = game->tick;
    size_t count;
    const tp_body_state *lost = tp_world_lost_bodies(game->world, &count);
    for (size_t i = 0; i < count; i++) {
        EntityState state = {
            .id = (EntityId)lost[i].user_data,
            .pose = {vec3_from_physics(lost[i].position), quat_from_physics(lost[i].orientation)},
            .velocity = vec3_from_physics(lost[i].velocity),
            .angular_velocity = vec3_from_physics(lost[i].angular_velocity)};
        check_state(watch, game, &state, findings);
    }
}

static void check_joints(const WorldWatch *watch, const Game *game, Findings *findings) {
    for (JointId id = 0; id < game->joints.count; id++) {
        const Joint *joint = &game->joints.items[id];
        const char *kind = tp_joint_kind_name(joint->kind);
        tp_joint_state state;
        bool exists = tp_joint_get_state(game->world, joint->handle, &state);
        if (exists != (joint->status == JOINT_WHOLE))
            findings_add(findings, CHECK_JOINTS,
                         "the game and the physics differ on whether %s %u is whole", kind, id);
        else if (exists && !(state.error <= watch->joint_errors.items[id] + MAX_JOINT_ERROR))
            findings_add(findings, CHECK_JOINTS, "%s %u has come apart by %.4f m", kind, id,
                         (double)state.error);
    }
}

void world_watch_step(WorldWatch *watch, Game *game, Findings *findings) {
    const Audit *audit = &watch->audit;
    audit_step(&watch->audit, game);
    note_spawned(watch, game);
    if (game->entities.live_shots.count > 0) watch->shot_seen = game->tick;
    check_moved(watch, game, findings);
    check_removed(watch, game, findings);
    check_joints(watch, game, findings);

    if (!isfinite(audit->gain))
        findings_add(findings, CHECK_FINITE, "the world's energy is not finite");
    else if (audit->gain > audit->allowance)
        findings_add(findings, CHECK_ENERGY,
                     "a step made %.4g J from nothing, where the method explains %.4g J",
                     audit->gain, audit->allowance);
}
