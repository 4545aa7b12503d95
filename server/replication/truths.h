// Writes one slot of the mirror, at the mirror's tick. These are inlined into the loop over all
// that a step moved.
#pragma once

#include "server/replication/mirror.h"
#include "server/scene/convert.h"

#define BRISK_SPEED 2.0f  // m/s

static inline bool truth_is_present(const Mirror *mirror, uint32_t slot) {
    return mirror->truths[slot].motion.mode != MOTION_GONE;
}

static inline void truth_set_motion(Mirror *mirror, uint32_t slot, MotionState motion) {
    TruthBlock *block = &mirror->blocks[slot / LANES];
    uint32_t lane = slot % LANES;
    if (motion.mode != MOTION_GONE) {
        // A new thing is taken to have been where it starts.
        uint64_t ticks = block->presence[lane] > 0 ? 1 : HISTORY;
        for (uint64_t tick = mirror->tick; tick < mirror->tick + ticks; tick++)
            lanes_set_pose(&mirror->poses[tick % HISTORY][slot / LANES], lane, motion.pose);
    }
    block->presence[lane] = (float)(motion.mode != MOTION_GONE);
    block->changed[lane] = (uint32_t)mirror->tick;
    mirror->truths[slot].motion = motion;
    mirror->revisions[slot / LANES] = mirror->revision;
}

static inline void truth_set_gone(Mirror *mirror, uint32_t slot) {
    truth_set_motion(mirror, slot, (MotionState){.mode = MOTION_GONE});
}

static inline void truth_set_traits(Mirror *mirror, uint32_t slot, Traits traits) {
    FlightBlock *flight = &mirror->flights[flight_index(slot / LANES)];
    uint32_t lane = slot % LANES;
    lanes_set_vec3(&flight->acceleration, lane, traits.acceleration);
    flight->drag[lane] = traits.drag;
    flight->horizon[lane] = traits.horizon;
    mirror->blocks[slot / LANES].reach[lane] = traits.reach;
    mirror->truths[slot].traits = traits;
}

/// Whether the last step changed a velocity by about what its acceleration alone would have. A body
/// that goes briskly up or down has bounced or grazed, and will fly on.
static inline bool is_flying(const Truth *before, Vec3 velocity) {
    Vec3 gain = vec3_scale(before->traits.acceleration, TICK_SECONDS);
    Vec3 surprise = vec3_sub(velocity, vec3_add(before->motion.velocity, gain));
    float gain_squared = vec3_dot(gain, gain), along = vec3_dot(velocity, gain);
    float damping_squared = 4e-6f * vec3_dot(velocity, velocity);  // a fireball's, in one tick
    return vec3_dot(surprise, surprise) < 0.25f * gain_squared + damping_squared
           || along * along > BRISK_SPEED * BRISK_SPEED * gain_squared;
}

static inline void truth_set_state(Mirror *mirror, uint32_t slot, const EntityState *state) {
    MotionState motion = {.pose = state->pose, .mode = MOTION_RESTING};
    if (state->awake) {
        motion.velocity = state->velocity;
        motion.spin = state->angular_velocity;
        motion.mode =
            is_flying(&mirror->truths[slot], state->velocity) ? MOTION_FLYING : MOTION_SLIDING;
    }
    if (slot_is_shot(slot)) {  // a shot looks the same however it is turned
        motion.pose.orientation = quat_identity();
        motion.spin = vec3(0, 0, 0);
    }
    truth_set_motion(mirror, slot, motion);
}

static inline ShapeDesc shape_desc_of(const Entity *entity) {
    ShapeDesc desc = {.is_static = entity->is_static, .has_colour = entity->colour != NO_COLOUR};
    if (desc.has_colour) desc.colour = entity->colour;
    if (entity->shape.kind == TP_BOX) {
        desc.shape = SHAPE_BOX;
        desc.size = vec3_from_physics(entity->shape.size);
    } else {
        desc.shape = entity->shape.kind == TP_SPHERE ? SHAPE_SPHERE : SHAPE_CAPSULE;
        desc.radius = entity->shape.radius;
        if (desc.shape == SHAPE_CAPSULE) desc.length = entity->shape.length;
    }
    return desc;
}

static inline void truth_set_shape(Mirror *mirror, uint32_t slot, const Entity *entity) {
    ShapeDesc *desc = &mirror->looks[slot - FIRST_BODY_SLOT];
    *desc = shape_desc_of(entity);
    truth_set_traits(mirror, slot, traits_of_body(desc, &mirror->world));
}
