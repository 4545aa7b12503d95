#include "server/physics/wide/manifold.h"

/// A manifold in the making. Its points are in the frame of its normal, from B's centre.
typedef struct {
    Frame frame;
    Wide3 point[MANIFOLD_POINTS];
    Mask used[MANIFOLD_POINTS];
    Wide gap[MANIFOLD_POINTS];        // when the bodies meet
    Wide start_gap[MANIFOLD_POINTS];  // carried back along the normal to the start of the step
    Wide force[MANIFOLD_POINTS];
    Wide3 friction_force;  // in world axes
    Wide twist;            // about B's centre, so that the centre of pressure may move
} LocalManifold;

/// m: the most that B's corner can move against the normal, on its circle about the axis of spin.
/// Both are in the frame of the normal.
WIDE_INLINE Wide deepest_swing(Wide3 point, Wide3 spin) {
    Wide3 axis = scale(spin, wide_invert(length(spin)));
    Wide3 radial = add_scaled(point, axis, -dot(point, axis));
    return radial.z + wide_sqrt(dot(radial, radial) * (axis.x * axis.x + axis.y * axis.y));
}

/// Returns the speed of the fastest point that will close at about the speed of an impact.
WIDE_INLINE Wide place_points(LocalManifold *local, const ManifoldInput *input,
                              const Patch *patch) {
    const MovingPair *moving = input->moving;
    Wide3 spin_a = moving->a.angular_velocity;
    Wide3 spin = to_local(&local->frame, sub(moving->b.angular_velocity, spin_a));
    Wide centre_speed =
        dot(sub(moving->velocity, cross(spin_a, moving->shapes.offset)), input->gap.normal);
    Wide deepest_true = wide_min(input->gap.distance, wide(0)) - GHOST_SLOPS * moving->shapes.slop;

    Mask bounces = wide_positive(input->restitution);
    Mask must_pass = mask_or(wide_positive(moving->shapes.b.radius), bounces);
    Mask within_slop = mask_and(mask_and(input->missed, must_pass),
                                wide_greater(input->gap.distance, -moving->shapes.slop));

    // A loaded pair is not swept, and the corners of a box that spins like a top would seem to hit.
    const float fast = MAX_ARM_TURN / moving->seconds;
    Mask whirls = mask_and(wide_greater(dot(spin, spin), wide(fast * fast)),
                           mask_not(wide_positive(moving->shapes.b.radius + dot(spin_a, spin_a))));
    Wide leeway = moving->margin - moving->seconds * wide_min(centre_speed, wide(0));

    Wide least = wide_select(bounces, wide(MIN_BOUNCE_SPEED), wide(IMPACT_SPEED));
    Wide closing = wide(0);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        Mask used = wide_less(patch->gap[i], wide(NO_GAP));
        Wide3 point = to_local(&local->frame, select3(used, patch->point[i], patch->point[0]));
        Wide speed = centre_speed + spin.x * point.y - spin.y * point.x;
        Wide start = patch->gap[i] - input->time * speed, end = start + moving->seconds * speed;
        Mask ghost = mask_and(input->missed, wide_less(end, deepest_true));
        if (mask_any(whirls))
            ghost = mask_or(
                ghost,
                mask_and(whirls, wide_greater(patch->gap[i], leeway + deepest_swing(point, spin))));
        used = mask_and(used, mask_not(ghost));
        // Nor may an overlap within the slop be in the way, as the far side of an inner edge would
        // be for a ball, or a spring would take the speed that the next step's bounce needs. One
        // that passes clear gets room for the substeps' error in its fall, too.
        start += wide_if(
            within_slop,
            wide_max(wide_min(start, CLEARANCE_SLOPS * moving->shapes.slop + CLEARANCE) - end,
                     wide(0)));

        Mask is_impact =
            mask_and(wide_less(speed, -ANTICIPATION * least), wide_less(end, moving->margin));
        closing = wide_max(closing, wide_if(mask_and(used, is_impact), -speed));
        local->point[i] = point;
        local->used[i] = used;
        local->gap[i] = wide_select(used, patch->gap[i], wide(NO_GAP));
        local->start_gap[i] = wide_select(used, start, wide(NO_GAP));
    }
    return wide_if(mask_not(input->missed), closing);
}

/// Each old point hands its force to the nearest new one, so the total is kept.
WIDE_INLINE void inherit_forces(LocalManifold *local, Mask was_touching, const Manifold *old,
                                const uint32_t *slots) {
    Wide3 normal = local->frame.axis[2], old_normal = xyz(wide_gather(ROWS(old, normal, slots)));
    Mask same =
        mask_and(was_touching, wide_greater(dot(normal, old_normal), wide(WARM_START_COSINE)));
    Frame old_frame = frame_from_normal(old_normal);
    Wide3 arm = xyz(wide_gather(ROWS(old, arm_b, slots)));
    Wide3 centre = to_local(&local->frame, arm);
    Wide3 along_x = to_local(&local->frame, old_frame.axis[0]),
          along_y = to_local(&local->frame, old_frame.axis[1]);
    Wide x[MANIFOLD_POINTS], y[MANIFOLD_POINTS], force[MANIFOLD_POINTS], penalty[MANIFOLD_POINTS];
    gather_points(x, ROWS(old, x, slots));
    gather_points(y, ROWS(old, y, slots));
    gather_points(force, ROWS(old, force, slots));

    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        local->force[i] = wide(0);
        penalty[i] = wide_select(local->used[i], wide(0), wide(1e12f));
    }
    UNROLLED for (int j = 0; j < MANIFOLD_POINTS; j++) {
        Wide3 point = add_scaled(add_scaled(centre, along_x, x[j]), along_y, y[j]);
        Wide left = wide_if(same, force[j]), distance[MANIFOLD_POINTS];
        UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
            Wide dx = local->point[i].x - point.x, dy = local->point[i].y - point.y;
            distance[i] = dx * dx + dy * dy + penalty[i];
        }
        Wide least =
            wide_min(wide_min(distance[0], distance[1]), wide_min(distance[2], distance[3]));
        UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
            Wide share = wide_if(mask_not(wide_less(least, distance[i])), left);
            local->force[i] += share;
            left -= share;
        }
    }

    Wide4 friction = wide_gather(ROWS(old, friction_force, slots));
    local->friction_force = select3(same, xyz(friction), wide3(0, 0, 0));
    local->twist = wide_if(same, friction.w + dot(cross(arm, xyz(friction)), normal));
}

/// Each point's share of the load: that of the last step, or failing that, by how near it is.
WIDE_INLINE void share_load(const LocalManifold *local, Wide total_force, Wide slop,
                            Wide share[MANIFOLD_POINTS]) {
    Wide nearest =
        wide_min(wide_min(local->gap[0], local->gap[1]), wide_min(local->gap[2], local->gap[3]));
    Wide total = wide(0);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        Wide nearness = wide_max(nearest - local->gap[i] + TOUCH_SLOPS * slop, wide(0));
        share[i] = wide_select(wide_greater(total_force, wide(1e-12f)), local->force[i], nearness);
        total += share[i];
    }
    Wide inverse = wide_invert(total);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) share[i] *= inverse;
}

ManifoldSummary WIDE(update_manifolds)(const ManifoldInput *input, const Patch *patch,
                                       Manifold *manifolds, const uint32_t *slots) {
    const MovingPair *moving = input->moving;
    LocalManifold local;
    local.frame = frame_from_normal(input->gap.normal);
    ManifoldSummary summary = {.speed = place_points(&local, input, patch)};
    inherit_forces(&local, input->was_touching, manifolds, slots);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        summary.points = wide_select(local.used[i], wide((float)i + 1), summary.points);
        summary.force += local.force[i];
        summary.peak = wide_max(summary.peak, local.force[i]);
    }

    Wide share[MANIFOLD_POINTS], x[MANIFOLD_POINTS], y[MANIFOLD_POINTS], twist_radius = wide(0);
    share_load(&local, summary.force, moving->shapes.slop, share);
    Wide3 centre = local.point[0];
    UNROLLED for (int i = 1; i < MANIFOLD_POINTS; i++) centre =
        add_scaled(centre, sub(local.point[i], local.point[0]), share[i]);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        x[i] = local.point[i].x - centre.x;
        y[i] = local.point[i].y - centre.y;
        twist_radius += share[i] * wide_sqrt(x[i] * x[i] + y[i] * y[i]);
    }

    Wide3 normal = input->gap.normal, arm_b = to_world(&local.frame, centre);
    Wide twist = local.twist - dot(cross(arm_b, local.friction_force), normal);
    wide_scatter(ROWS(manifolds, normal, slots), xyzw(normal, input->friction));
    wide_scatter(ROWS(manifolds, arm_a, slots), xyzw(add(arm_b, moving->shapes.offset), wide(0)));
    wide_scatter(ROWS(manifolds, arm_b, slots), xyzw(arm_b, twist_radius));
    scatter_points(ROWS(manifolds, x, slots), x);
    scatter_points(ROWS(manifolds, y, slots), y);
    scatter_points(ROWS(manifolds, gap, slots), local.start_gap);
    scatter_points(ROWS(manifolds, force, slots), local.force);
    wide_scatter(ROWS(manifolds, friction_force, slots), xyzw(local.friction_force, twist));
    return summary;
}
