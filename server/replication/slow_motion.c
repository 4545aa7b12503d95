#include "server/replication/slow_motion.h"

void slow_motion_begin(SlowMotion *slow, const NetSnapshot *snapshot, const EntityStates *moved) {
    slow->is_active = true;
    slow->speed = -1;
    for (size_t i = 0; i < moved->count; i++) {
        uint32_t slot = slot_allocator_slot_of(&snapshot->slots, moved->items[i].id);
        if (slot != NO_SLOT)
            array_push(&slow->paths, (StepPath){slot, .from = snapshot->states[slot].motion.pose});
    }
}

void slow_motion_add(SlowMotion *slow, const NetSnapshot *snapshot, EntityId id, Pose from) {
    uint32_t slot = slot_allocator_slot_of(&snapshot->slots, id);
    if (slot != NO_SLOT) array_push(&slow->paths, (StepPath){slot, .from = from});
}

static MotionState motion_along(const StepPath *path, const Traits *traits, float speed,
                                float fraction) {
    const Pose *from = &path->from, *to = &path->to.pose;
    MotionState motion = {.pose = *to, .mode = MOTION_RESTING};
    if (fraction < 1)
        motion.pose = (Pose){vec3_lerp(from->position, to->position, fraction),
                             quat_nlerp(from->orientation, to->orientation, fraction)};
    if (speed <= 0 || path->to.mode == MOTION_RESTING) return motion;

    motion.velocity = vec3_scale(vec3_sub(to->position, from->position), speed * TICKS_PER_SECOND);
    motion.spin = vec3_scale(path->to.spin, speed);
    // A client would let a flight fall at the full rate, and the true one falls at `speed` squared.
    bool is_weightless = vec3_dot(traits->acceleration, traits->acceleration) == 0;
    motion.mode = is_weightless ? path->to.mode : MOTION_SLIDING;
    return motion;
}

void slow_motion_apply(SlowMotion *slow, NetSnapshot *snapshot, float speed, float fraction) {
    if (speed == slow->speed && fraction == slow->fraction) return;
    bool are_new = slow->speed < 0;
    slow->speed = speed;
    slow->fraction = fraction;
    StepPath *paths = slow->paths.items;
    for (size_t i = 0; are_new && i < slow->paths.count; i++)
        paths[i].to = snapshot->states[paths[i].slot].motion;
    for (size_t i = 0; i < slow->paths.count; i++) {
        const Traits *traits = &snapshot->states[paths[i].slot].traits;
        snapshot_set_motion(snapshot, paths[i].slot,
                            motion_along(&paths[i], traits, speed, fraction));
    }
}

void slow_motion_end(SlowMotion *slow, NetSnapshot *snapshot) {
    for (size_t i = 0; i < slow->paths.count; i++)
        snapshot_set_motion(snapshot, slow->paths.items[i].slot, slow->paths.items[i].to);
    array_clear(&slow->paths);
    slow->is_active = false;
}
