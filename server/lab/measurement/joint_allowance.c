#include "server/lab/measurement/joint_allowance.h"

#include "server/scene/convert.h"

/// m or rad: how far a joint may give under its load within a step, besides the error that is left.
#define GIVE 1e-4f

static double power_of(const AuditedSpring *spring, const Game *game) {
    tp_joint_state state;
    if (!tp_joint_get_state(game->world, spring->handle, &state)) return 0;
    return fabs((double)spring->stiffness * (double)(state.position - spring->rest)
                * (double)state.speed);
}

void joint_allowance_start(AuditedSprings *springs, const Game *game) {
    array_clear(springs);
    springs->left_by_joints = 0;
    for (JointId id = 0; id < game->joints.count; id++) {
        tp_joint handle = game->joints.items[id].handle;
        tp_joint_def def;
        if (!tp_joint_get_def(game->world, handle, &def) || def.stiffness == 0) continue;
        AuditedSpring spring = {handle, def.stiffness,
                                def.kind == TP_JOINT_SPRING ? def.length : def.target, 0};
        spring.power = power_of(&spring, game);
        array_push(springs, spring);
    }
}

/// A step ends with positions half a substep ahead of velocities, so a spring's energy is out by
/// what it gains in that time. That comes and goes with each swing, and does not add up.
static double lent_by_springs(AuditedSprings *springs, const Game *game) {
    double power = 0;
    for (size_t i = 0; i < springs->count; i++) {
        AuditedSpring *spring = &springs->items[i];
        power += spring->power;
        spring->power = power_of(spring, game);
        power += spring->power;
    }
    return power / (2.0 * TICKS_PER_SECOND * game->world_settings.iterations);
}

static Vec3 anchor_velocity(const Game *game, EntityId id, tp_vec3 anchor) {
    tp_body_state state;
    if (id == NO_ENTITY || !tp_body_get_state(game->world, game->entities.items[id].body, &state))
        return vec3(0, 0, 0);
    Vec3 arm = vec3_sub(vec3_from_physics(anchor),
                        entity_centre(&game->entities.items[id], entity_state_of(&state).pose));
    return vec3_add(vec3_from_physics(state.velocity),
                    vec3_cross(vec3_from_physics(state.angular_velocity), arm));
}

/// The solver closes a joint's error against its load, with no velocity to match. And a velocity is
/// along the chord of the last substep's arc, so the anchors seem to part. Half a substep of the
/// load would stop that, and its energy is no part of the motion.
static double work_of_closing(const Game *game, const Joint *joint) {
    tp_joint_state state;
    if (!tp_joint_get_state(game->world, joint->handle, &state)) return 0;
    const Vec3 force = vec3_from_physics(state.force),
               parting = vec3_sub(anchor_velocity(game, joint->b.body, state.anchor_b),
                                  anchor_velocity(game, joint->a.body, state.anchor_a));
    float half_substep = 0.5f / (TICKS_PER_SECOND * (float)game->world_settings.iterations);
    return (double)(fabsf(vec3_dot(force, parting)) * half_substep
                    + vec3_length(force) * (GIVE + state.error)
                    + vec3_length(vec3_from_physics(state.torque)) * (GIVE + state.angle_error));
}

double joint_allowance(AuditedSprings *springs, const Game *game, const EntityStates *moved) {
    double allowance = lent_by_springs(springs, game) + springs->left_by_joints;
    springs->left_by_joints = 0;
    for (size_t i = 0; i < moved->count; i++) {
        EntityId body = moved->items[i].id;
        for (JointId id = joints_first(&game->joints, body); id != NO_JOINT;
             id = joints_next(&game->joints, id, body)) {
            const Joint *joint = &game->joints.items[id];
            bool b_counts = entity_is_dynamic(&game->entities.items[joint->b.body]);
            if (body == (b_counts ? joint->b.body : joint->a.body))
                springs->left_by_joints += work_of_closing(game, joint);
        }
    }
    return allowance + springs->left_by_joints;
}
