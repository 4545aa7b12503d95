#include "server/replication/glides.h"

#include "server/replication/tenants.h"
#include "server/replication/truths.h"

void glides_begin(Mirror *mirror) {
    mirror->is_gliding = true;
    mirror->speed = -1;
    for (size_t i = 0; i < mirror->moved.count; i++) {
        uint32_t slot = tenants_slot_of(mirror, mirror->moved.items[i].id);
        if (slot != NO_SLOT)
            array_push(&mirror->glides, (Glide){slot, .from = mirror->truths[slot].motion.pose});
    }
}

void glides_add(Mirror *mirror, EntityId id, Pose from) {
    uint32_t slot = tenants_slot_of(mirror, id);
    if (slot != NO_SLOT) array_push(&mirror->glides, (Glide){slot, .from = from});
}

static MotionState motion_along(const Glide *glide, const Traits *traits, float speed,
                                float fraction) {
    const Pose *from = &glide->from, *to = &glide->to.pose;
    MotionState motion = {.pose = *to, .mode = MOTION_RESTING};
    if (fraction < 1)
        motion.pose = (Pose){vec3_lerp(from->position, to->position, fraction),
                             quat_nlerp(from->orientation, to->orientation, fraction)};
    if (speed <= 0 || glide->to.mode == MOTION_RESTING) return motion;

    motion.velocity = vec3_scale(vec3_sub(to->position, from->position), speed * TICKS_PER_SECOND);
    motion.spin = vec3_scale(glide->to.spin, speed);
    // A client would let a flight fall at the full rate, and the true one falls at `speed` squared.
    bool is_weightless = vec3_dot(traits->acceleration, traits->acceleration) == 0;
    motion.mode = is_weightless ? glide->to.mode : MOTION_SLIDING;
    return motion;
}

void glides_show(Mirror *mirror, float speed, float fraction) {
    if (speed == mirror->speed && fraction == mirror->fraction) return;
    bool are_new = mirror->speed < 0;
    mirror->speed = speed;
    mirror->fraction = fraction;
    Glide *glides = mirror->glides.items;
    for (size_t i = 0; are_new && i < mirror->glides.count; i++)
        glides[i].to = mirror->truths[glides[i].slot].motion;
    for (size_t i = 0; i < mirror->glides.count; i++) {
        const Traits *traits = &mirror->truths[glides[i].slot].traits;
        truth_set_motion(mirror, glides[i].slot, motion_along(&glides[i], traits, speed, fraction));
    }
}

void glides_land(Mirror *mirror) {
    for (size_t i = 0; i < mirror->glides.count; i++)
        truth_set_motion(mirror, mirror->glides.items[i].slot, mirror->glides.items[i].to);
    array_clear(&mirror->glides);
    mirror->is_gliding = false;
}
