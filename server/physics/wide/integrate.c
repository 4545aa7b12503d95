// A batch's bodies, through the substeps.

#include "server/physics/dynamics/spin.h"
#include "server/physics/wide/constraint.h"
#include "server/physics/wide/kernels.h"
#include "server/physics/wide/moving_pair.h"

enum { SPATIAL_FLOATS = sizeof(Spatial) / sizeof(float) };

/// The rows from `first` on. Spare lanes repeat the batch's last body.
WIDE_INLINE void body_lanes(uint32_t rows[LANES], const Batch *batch, size_t first) {
    count_lanes(rows, first);
    fill_lanes(rows, rows, batch->body_count - first);
}

/// Turns each body at once to where it first touches anything, so that an impact meets the inertia
/// that it has then. What is left of its turn is made at the end of the step. Returns its spin.
WIDE_INLINE Wide3 rotate_ahead(Body *bodies, const BodyId *ids, Wide3 inverse_inertia, Wide time,
                               WideQuat *orientation) {
    Wide3 spin = xyz(wide_gather(ROWS(bodies, angular_velocity, ids)));
    time = wide_if(wide_greater(dot(spin, spin), wide(SLOW_SPIN * SLOW_SPIN)), time);
    *orientation = wide_gather(ROWS(bodies, orientation, ids));
    spin_body(orientation, &spin, inverse_inertia, time);
    wide_scatter(ROWS(bodies, orientation, ids), *orientation);
    wide_scatter(ROWS(bodies, rotation, ids), xyzw(scale(spin, time), wide(1)));
    return spin;
}

/// Leaves the warm-start delta with only the body's acceleration, for the contacts to add their
/// impulses to.
WIDE_INLINE void restart_warm_delta(const Batch *batch, const uint32_t *rows, const BodyId *ids,
                                    WideSpatial velocity) {
    Wide3 gravity_delta =
        scale(xyz(wide_gather(ROWS(batch->bodies, acceleration, ids))), wide(batch->substep));
    scatter_spatial(batch->predicted, rows, velocity);
    scatter_spatial(batch->warm_delta, rows, (WideSpatial){gravity_delta, wide3(0, 0, 0)});
}

void WIDE(clear_warm_start)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end && i < batch->body_count; i += LANES) {
        uint32_t rows[LANES];
        body_lanes(rows, batch, i);
        restart_warm_delta(batch, rows, &batch->ids[i], gather_spatial(batch->velocity, rows));
    }
}

void WIDE(load_bodies)(const Batch *batch, size_t first, size_t end) {
    Body *bodies = batch->bodies;
    for (size_t i = first; i < end && i < batch->body_count; i += LANES) {
        const BodyId *ids = &batch->ids[i];
        uint32_t rows[LANES];
        body_lanes(rows, batch, i);
        Wide4 linear = wide_gather(ROWS(bodies, velocity, ids)),
              kept = wide_gather(ROWS(bodies, linear_decay, ids));
        Wide3 inverse_inertia = xyz(wide_gather(ROWS(bodies, inverse_inertia, ids)));
        WideQuat orientation;
        Wide3 spin = rotate_ahead(bodies, ids, inverse_inertia, wide_load(&batch->first_touch[i]),
                                  &orientation);
        Frame frame = frame_from_quat(orientation);
        store_inverse_mass(batch, rows, linear.w, inverse_inertia, &frame,
                           wide_gather(ROWS(bodies, half, ids)).w);

        WideSpatial velocity = {scale(xyz(linear), kept.x), scale(spin, kept.y)};
        scatter_spatial(batch->velocity, rows, velocity);
        restart_warm_delta(batch, rows, ids, velocity);
        scatter_spatial(batch->delta_pose, rows, (WideSpatial){wide3(0, 0, 0), wide3(0, 0, 0)});
    }
}

// Acceleration and warm start in one.  v += d,  where  d = h a + M^-1 J^T p
//
// The warm-start delta d is summed over the constraints' impulses p once. Whatever the passes then
// add to v, they add to M^-1 J^T p, so each substep needs only  d += v - predicted.
void WIDE(integrate_velocities)(const Batch *batch, size_t first, size_t end) {
    float *velocity = (float *)batch->velocity, *warm_delta = (float *)batch->warm_delta,
          *predicted = (float *)batch->predicted;
    for (size_t i = first * SPATIAL_FLOATS; i < end * SPATIAL_FLOATS; i += LANES) {
        Wide now = wide_load(&velocity[i]),
             gain = wide_load(&warm_delta[i]) + (now - wide_load(&predicted[i]));
        wide_store(&warm_delta[i], gain);
        wide_store(&velocity[i], now + gain);
        wide_store(&predicted[i], now + gain);
    }
}

/// delta pose += h v. Its angular part is a sum of rotation vectors.
void WIDE(integrate_positions)(const Batch *batch, size_t first, size_t end) {
    float *velocity = (float *)batch->velocity, *delta_pose = (float *)batch->delta_pose;
    const float substep = batch->substep;
    for (size_t i = first * SPATIAL_FLOATS; i < end * SPATIAL_FLOATS; i += LANES)
        wide_store(&delta_pose[i], wide_load(&delta_pose[i]) + wide_load(&velocity[i]) * substep);
}

/// Whether the last substep gave the body nothing but its own acceleration.
WIDE_INLINE Mask is_falling(const Batch *batch, const uint32_t *rows, Wide3 velocity,
                            Wide3 gravity_delta) {
    Wide3 correction = sub(velocity, xyz(wide_gather(ROWS(batch->predicted, linear, rows))));
    Wide3 from_contacts = sub(
        add(xyz(wide_gather(ROWS(batch->warm_delta, linear, rows))), correction), gravity_delta);
    return wide_less(dot(from_contacts, from_contacts), 1e-6f * dot(gravity_delta, gravity_delta));
}

/// A ball at the top of its climb is slow for long, but is not at rest. Returns the lanes that are
/// about to sleep, and have had this step's acceleration for all of their `sleep_time`.
WIDE_INLINE Mask follow_acceleration(Body *bodies, const BodyId *ids, Wide3 before, Wide3 now,
                                     Wide sleep_time, Wide sleep_threshold, float seconds) {
    Wide4 stored = wide_gather(ROWS(bodies, sleep_velocity, ids));
    Wide3 first = select3(wide_positive(sleep_time), xyz(stored), before);
    wide_scatter(ROWS(bodies, sleep_velocity, ids), xyzw(first, stored.w));
    Wide3 change = sub(now, first),
          unforeseen = add_scaled(change, sub(now, before), -1.0f - sleep_time / seconds);
    Wide least = 0.5f * SLEEP_NOISE_SHARE * sleep_threshold;
    return mask_and(wide_greater(sleep_time, wide(ANTICIPATION * SECONDS_TO_SLEEP)),
                    wide_greater(dot(change, change),
                                 wide_max(25.0f * dot(unforeseen, unforeseen), least * least)));
}

void WIDE(store_bodies)(const Batch *batch, size_t first, size_t end) {
    const float seconds = batch->step_seconds;
    Body *bodies = batch->bodies;
    for (size_t i = first; i < end && i < batch->body_count; i += LANES) {
        const BodyId *ids = &batch->ids[i];
        uint32_t rows[LANES];
        body_lanes(rows, batch, i);
        WideSpatial velocity = gather_spatial(batch->velocity, rows),
                    delta_pose = gather_spatial(batch->delta_pose, rows);
        Wide4 linear = wide_gather(ROWS(bodies, velocity, ids)),
              angular = wide_gather(ROWS(bodies, angular_velocity, ids));
        Wide4 kept = wide_gather(ROWS(bodies, linear_decay, ids)),
              acceleration = wide_gather(ROWS(bodies, acceleration, ids));

        Wide3 turned = xyz(wide_gather(ROWS(bodies, rotation, ids)));
        Wide3 rotation =
            limit_length(add_scaled(delta_pose.angular, turned, -kept.y), TP_MAX_SPIN * seconds);
        Wide3 gravity_delta = scale(xyz(acceleration), wide(batch->substep));
        Mask falling = is_falling(batch, rows, velocity.linear, gravity_delta);
        // Moving by each substep's final velocity falls too far. For a body that nothing pressed
        // on, the excess is known, and taking it back gives the exact parabola.
        Wide3 translation =
            add_scaled(delta_pose.linear, gravity_delta,
                       wide_if(falling, -0.5f * seconds * wide_load(&batch->airborne[rows[0]])));
        wide_scatter(ROWS(bodies, midpoint_delta, ids),
                     xyzw(scale(xyz(acceleration), wide_if(falling, wide(0.5f * seconds))),
                          wide_load(&batch->deflected_at[rows[0]])));
        translation = limit_length(translation, 2 * TP_MAX_SPEED * seconds);

        Wide4 size = wide_gather(ROWS(bodies, half, ids));
        Wide corner = length(xyz(size));
        Wide solved = length(translation) + length(rotation) * corner;
        Wide planned = seconds * (length(xyz(linear)) + length(xyz(angular)) * corner);
        Wide speed = length(velocity.linear) + length(velocity.angular) * (corner + size.w);
        Mask still = wide_less(wide_max(speed, solved * (0.5f / seconds)), kept.w);
        // What has only just begun to topple is slow, but getting faster.
        Wide speed_before = length(xyz(linear)) + length(xyz(angular)) * (corner + size.w);
        Mask steady = wide_less(speed, wide_max((1 + SLEEP_SPEED_GROWTH * seconds) * speed_before,
                                                SLEEP_NOISE_SHARE * kept.w));
        still = mask_and(still, mask_not(follow_acceleration(bodies, ids, xyz(linear),
                                                             scale(velocity.linear, kept.x),
                                                             acceleration.w, kept.w, seconds)));
        acceleration.w = wide_if(still, acceleration.w + wide_if(steady, wide(seconds)));

        wide_scatter(ROWS(bodies, velocity, ids), xyzw(scale(velocity.linear, kept.x), linear.w));
        wide_scatter(ROWS(bodies, angular_velocity, ids),
                     xyzw(limit_length(scale(velocity.angular, kept.y), TP_MAX_SPIN), angular.w));
        wide_scatter(ROWS(bodies, acceleration, ids), acceleration);
        wide_scatter(ROWS(bodies, translation, ids), xyzw(translation, wide_max(solved, planned)));
        wide_scatter(ROWS(bodies, rotation, ids), xyzw(rotation, wide(1)));
    }
}
