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
} Draft;

/// Returns the speed of the fastest point that will close at about the speed of an impact.
WIDE_INLINE Wide place_points(Draft *draft, const Meeting *meeting, const Patch *patch) {
    const Flight *flight = meeting->flight;
    Wide3 spin_a = flight->a.angular_velocity;
    Wide3 spin = to_local(&draft->frame, sub(flight->b.angular_velocity, spin_a));
    Wide centre_speed =
        dot(sub(flight->velocity, cross(spin_a, flight->shapes.offset)), meeting->gap.normal);
    Wide deepest_true = wide_min(meeting->gap.distance, wide(0)) - 1.5f * flight->shapes.graze;

    Mask grazes = mask_and(mask_and(meeting->missed, wide_positive(flight->shapes.b.radius)),
                           wide_greater(meeting->gap.distance, -flight->shapes.graze));

    Wide least = wide_select(meeting->bounces, wide(SLOWEST_BOUNCE), wide(IMPACT_SPEED));
    Wide closing = wide(0);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        Mask used = wide_less(patch->gap[i], wide(NO_GAP));
        Wide3 point = to_local(&draft->frame, select3(used, patch->point[i], patch->point[0]));
        Wide speed = centre_speed + spin.x * point.y - spin.y * point.x;
        Wide start = patch->gap[i] - meeting->time * speed, end = start + STEP_SECONDS * speed;
        Mask ghost = mask_and(meeting->missed, wide_less(end, deepest_true));
        used = mask_and(used, mask_not(ghost));
        // Nor may a mere graze be in the way, as the far side of a seam would be for a ball. One
        // that passes clear gets room for the substeps' error in its fall, too.
        start += wide_if(
            grazes, wide_max(wide_min(start, 0.2f * flight->shapes.graze + 3e-4f) - end, wide(0)));

        Mask strikes = mask_and(wide_less(speed, -0.8f * least), wide_less(end, flight->margin));
        closing = wide_max(closing, wide_if(mask_and(used, strikes), -speed));
        draft->point[i] = point;
        draft->used[i] = used;
        draft->gap[i] = wide_select(used, patch->gap[i], wide(NO_GAP));
        draft->start_gap[i] = wide_select(used, start, wide(NO_GAP));
    }
    return wide_if(mask_not(meeting->missed), closing);
}

/// Each old point hands its force to the nearest new one, so the total is kept.
WIDE_INLINE void inherit_forces(Draft *draft, Mask was_touching, const Manifold *old,
                                const uint32_t *slots) {
    Wide3 normal = draft->frame.axis[2], old_normal = xyz(wide_gather(ROWS(old, normal, slots)));
    Mask same = mask_and(was_touching, wide_greater(dot(normal, old_normal), wide(0.9f)));
    Frame old_frame = frame_from_normal(old_normal);
    Wide3 arm = xyz(wide_gather(ROWS(old, arm_b, slots)));
    Wide3 centre = to_local(&draft->frame, arm);
    Wide3 along_x = to_local(&draft->frame, old_frame.axis[0]),
          along_y = to_local(&draft->frame, old_frame.axis[1]);
    Wide x[MANIFOLD_POINTS], y[MANIFOLD_POINTS], force[MANIFOLD_POINTS], handicap[MANIFOLD_POINTS];
    gather_points(x, ROWS(old, x, slots));
    gather_points(y, ROWS(old, y, slots));
    gather_points(force, ROWS(old, force, slots));

    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        draft->force[i] = wide(0);
        handicap[i] = wide_select(draft->used[i], wide(0), wide(1e12f));
    }
    UNROLLED for (int j = 0; j < MANIFOLD_POINTS; j++) {
        Wide3 point = add_scaled(add_scaled(centre, along_x, x[j]), along_y, y[j]);
        Wide left = wide_if(same, force[j]), distance[MANIFOLD_POINTS];
        UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
            Wide dx = draft->point[i].x - point.x, dy = draft->point[i].y - point.y;
            distance[i] = dx * dx + dy * dy + handicap[i];
        }
        Wide least =
            wide_min(wide_min(distance[0], distance[1]), wide_min(distance[2], distance[3]));
        UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
            Wide share = wide_if(mask_not(wide_less(least, distance[i])), left);
            draft->force[i] += share;
            left -= share;
        }
    }

    Wide4 friction = wide_gather(ROWS(old, friction_force, slots));
    draft->friction_force = select3(same, xyz(friction), wide3(0, 0, 0));
    draft->twist = wide_if(same, friction.w + dot(cross(arm, xyz(friction)), normal));
}

/// Each point's share of the load: that of the last step, or failing that, by how near it is.
WIDE_INLINE void share_load(const Draft *draft, Wide total_force, Wide graze,
                            Wide share[MANIFOLD_POINTS]) {
    Wide nearest =
        wide_min(wide_min(draft->gap[0], draft->gap[1]), wide_min(draft->gap[2], draft->gap[3]));
    Wide total = wide(0);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        Wide nearness = wide_max(nearest - draft->gap[i] + 4.0f * graze, wide(0));
        share[i] = wide_select(wide_greater(total_force, wide(1e-12f)), draft->force[i], nearness);
        total += share[i];
    }
    Wide inverse = wide_invert(total);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) share[i] *= inverse;
}

Outcome WIDE(update_manifolds)(const Meeting *meeting, const Collider *collider,
                               Manifold *manifolds, const uint32_t *slots) {
    const Flight *flight = meeting->flight;
    Patch patch =
        collider->patch(&flight->shapes, &meeting->gap, flight->margin + flight_motion(flight));
    Draft draft;
    draft.frame = frame_from_normal(meeting->gap.normal);
    Outcome outcome = {.speed = place_points(&draft, meeting, &patch)};
    inherit_forces(&draft, meeting->was_touching, manifolds, slots);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        outcome.points = wide_select(draft.used[i], wide((float)i + 1), outcome.points);
        outcome.force += draft.force[i];
        outcome.peak = wide_max(outcome.peak, draft.force[i]);
    }

    Wide share[MANIFOLD_POINTS], x[MANIFOLD_POINTS], y[MANIFOLD_POINTS], twist_radius = wide(0);
    share_load(&draft, outcome.force, flight->shapes.graze, share);
    Wide3 centre = draft.point[0];
    UNROLLED for (int i = 1; i < MANIFOLD_POINTS; i++) centre =
        add_scaled(centre, sub(draft.point[i], draft.point[0]), share[i]);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        x[i] = draft.point[i].x - centre.x;
        y[i] = draft.point[i].y - centre.y;
        twist_radius += share[i] * wide_sqrt(x[i] * x[i] + y[i] * y[i]);
    }

    Wide3 normal = meeting->gap.normal, arm_b = to_world(&draft.frame, centre);
    Wide twist = draft.twist - dot(cross(arm_b, draft.friction_force), normal);
    wide_scatter(ROWS(manifolds, normal, slots), xyzw(normal, meeting->friction));
    wide_scatter(ROWS(manifolds, arm_a, slots), xyzw(add(arm_b, flight->shapes.offset), wide(0)));
    wide_scatter(ROWS(manifolds, arm_b, slots), xyzw(arm_b, twist_radius));
    scatter_points(ROWS(manifolds, x, slots), x);
    scatter_points(ROWS(manifolds, y, slots), y);
    scatter_points(ROWS(manifolds, gap, slots), draft.start_gap);
    scatter_points(ROWS(manifolds, force, slots), draft.force);
    wide_scatter(ROWS(manifolds, friction_force, slots), xyzw(draft.friction_force, twist));
    return outcome;
}
