// A batch's bodies, through the substeps.

#include "server/physics/wide/bundle.h"
#include "server/physics/wide/flight.h"
#include "server/physics/wide/kernels.h"
#include "server/physics/wide/spin.h"

enum { TWIST_FLOATS = sizeof(Twist) / sizeof(float) };

/// rad/s: below this, a body's inertia hardly changes within a step.
static const float SLOW_SPIN = 0.5f;

/// R I^-1 R^T, which the solver holds fixed through the step.
WIDE_INLINE void store_inverse_mass(const Batch *batch, const uint32_t *rows, Wide inverse_mass,
                                    Wide3 inverse_inertia, WideQuat orientation) {
    Frame frame = frame_from_quat(orientation);
    const Wide3 *axis = frame.axis;
    Wide3 x = {axis[0].x, axis[1].x, axis[2].x}, y = {axis[0].y, axis[1].y, axis[2].y},
          z = {axis[0].z, axis[1].z, axis[2].z};
    Wide3 scaled_x = mul(x, inverse_inertia), scaled_y = mul(y, inverse_inertia);
    wide_scatter(ROWS(batch->inverse_mass, mass, rows),
                 (Wide4){inverse_mass, dot(scaled_x, x), dot(scaled_x, y), dot(scaled_x, z)});
    wide_scatter(
        ROWS(batch->inverse_mass, yy, rows),
        (Wide4){dot(scaled_y, y), dot(scaled_y, z), dot(mul(z, inverse_inertia), z), wide(0)});
}

/// The rows from `first` on. Spare lanes repeat the batch's last body.
WIDE_INLINE void body_lanes(uint32_t rows[LANES], const Batch *batch, size_t first) {
    count_lanes(rows, first);
    fill_lanes(rows, rows, batch->body_count - first);
}

/// Turns each body at once to where it first touches anything, so that an impact meets the inertia
/// that it has then. What is left of its turn is made at the end of the step. Returns its spin.
WIDE_INLINE Wide3 turn_ahead(Body *bodies, const BodyId *ids, Wide3 inverse_inertia, Wide time,
                             WideQuat *orientation) {
    Wide3 spin = xyz(wide_gather(ROWS(bodies, angular_velocity, ids)));
    time = wide_if(wide_greater(dot(spin, spin), wide(SLOW_SPIN * SLOW_SPIN)), time);
    *orientation = wide_gather(ROWS(bodies, orientation, ids));
    spin_body(orientation, &spin, inverse_inertia, time);
    wide_scatter(ROWS(bodies, orientation, ids), *orientation);
    wide_scatter(ROWS(bodies, turn, ids), xyzw(scale(spin, time), wide(1)));
    return spin;
}

/// Leaves the boost with only the body's acceleration, for the contacts to add their impulses to.
WIDE_INLINE void restart_boost(const Batch *batch, const uint32_t *rows, const BodyId *ids,
                               WideTwist velocity) {
    Wide3 fall =
        scale(xyz(wide_gather(ROWS(batch->bodies, acceleration, ids))), wide(batch->substep));
    scatter_twist(batch->guess, rows, velocity);
    scatter_twist(batch->boost, rows, (WideTwist){fall, wide3(0, 0, 0)});
}

void WIDE(clear_boost)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end && i < batch->body_count; i += LANES) {
        uint32_t rows[LANES];
        body_lanes(rows, batch, i);
        restart_boost(batch, rows, &batch->ids[i], gather_twist(batch->velocity, rows));
    }
}

void WIDE(load_bodies)(const Batch *batch, size_t first, size_t end) {
    Body *bodies = batch->bodies;
    for (size_t i = first; i < end && i < batch->body_count; i += LANES) {
        const BodyId *ids = &batch->ids[i];
        uint32_t rows[LANES];
        body_lanes(rows, batch, i);
        Wide4 linear = wide_gather(ROWS(bodies, velocity, ids)),
              kept = wide_gather(ROWS(bodies, linear_kept, ids));
        Wide3 inverse_inertia = xyz(wide_gather(ROWS(bodies, inverse_inertia, ids)));
        WideQuat orientation;
        Wide3 spin = turn_ahead(bodies, ids, inverse_inertia, wide_load(&batch->first_touch[i]),
                                &orientation);
        store_inverse_mass(batch, rows, linear.w, inverse_inertia, orientation);

        WideTwist velocity = {scale(xyz(linear), kept.x), scale(spin, kept.y)};
        scatter_twist(batch->velocity, rows, velocity);
        restart_boost(batch, rows, ids, velocity);
        scatter_twist(batch->travel, rows, (WideTwist){wide3(0, 0, 0), wide3(0, 0, 0)});
    }
}

/// Gravity and warm starting in one: a body is expected to gain what it gained in the last substep.
void WIDE(kick)(const Batch *batch, size_t first, size_t end) {
    float *velocity = (float *)batch->velocity, *boost = (float *)batch->boost,
          *guess = (float *)batch->guess;
    for (size_t i = first * TWIST_FLOATS; i < end * TWIST_FLOATS; i += LANES) {
        Wide now = wide_load(&velocity[i]),
             gain = wide_load(&boost[i]) + (now - wide_load(&guess[i]));
        wide_store(&boost[i], gain);
        wide_store(&velocity[i], now + gain);
        wide_store(&guess[i], now + gain);
    }
}

void WIDE(drift)(const Batch *batch, size_t first, size_t end) {
    float *velocity = (float *)batch->velocity, *travel = (float *)batch->travel;
    const float substep = batch->substep;
    for (size_t i = first * TWIST_FLOATS; i < end * TWIST_FLOATS; i += LANES)
        wide_store(&travel[i], wide_load(&travel[i]) + wide_load(&velocity[i]) * substep);
}

/// Whether the last substep gave the body nothing but its `fall`.
WIDE_INLINE Mask is_falling(const Batch *batch, const uint32_t *rows, Wide3 velocity, Wide3 fall) {
    Wide3 correction = sub(velocity, xyz(wide_gather(ROWS(batch->guess, linear, rows))));
    Wide3 pressed = sub(add(xyz(wide_gather(ROWS(batch->boost, linear, rows))), correction), fall);
    return wide_less(dot(pressed, pressed), 1e-6f * dot(fall, fall));
}

/// A ball at the top of its climb is slow for long, but is not at rest. Returns the lanes that are
/// about to sleep, and have had this step's acceleration for all of their `still_time`.
WIDE_INLINE Mask follow_acceleration(Body *bodies, const BodyId *ids, Wide3 before, Wide3 now,
                                     Wide still_time, Wide sleep_speed) {
    Wide3 first = select3(wide_positive(still_time),
                          xyz(wide_gather(ROWS(bodies, still_velocity, ids))), before);
    wide_scatter(ROWS(bodies, still_velocity, ids), xyzw(first, wide(0)));
    Wide3 change = sub(now, first),
          unforeseen = add_scaled(change, sub(now, before), -1.0f - still_time / STEP_SECONDS);
    Wide least = 0.05f * sleep_speed;
    return mask_and(wide_greater(still_time, wide(0.8f * SECONDS_TO_SLEEP)),
                    wide_greater(dot(change, change),
                                 wide_max(25.0f * dot(unforeseen, unforeseen), least * least)));
}

void WIDE(store_bodies)(const Batch *batch, size_t first, size_t end) {
    Body *bodies = batch->bodies;
    for (size_t i = first; i < end && i < batch->body_count; i += LANES) {
        const BodyId *ids = &batch->ids[i];
        uint32_t rows[LANES];
        body_lanes(rows, batch, i);
        WideTwist velocity = gather_twist(batch->velocity, rows),
                  travel = gather_twist(batch->travel, rows);
        Wide4 linear = wide_gather(ROWS(bodies, velocity, ids)),
              angular = wide_gather(ROWS(bodies, angular_velocity, ids));
        Wide4 kept = wide_gather(ROWS(bodies, linear_kept, ids)),
              acceleration = wide_gather(ROWS(bodies, acceleration, ids));

        Wide3 turned = xyz(wide_gather(ROWS(bodies, turn, ids)));
        Wide3 turn =
            limit_length(add_scaled(travel.angular, turned, -kept.y), TP_MAX_SPIN * STEP_SECONDS);
        Wide3 fall = scale(xyz(acceleration), wide(batch->substep));
        Mask falling = is_falling(batch, rows, velocity.linear, fall);
        // Moving by each substep's final velocity falls too far. For a body that nothing pressed
        // on, the excess is known, and taking it back gives the exact parabola.
        Wide3 shift = add_scaled(
            travel.linear, fall,
            wide_if(falling, -0.5f * STEP_SECONDS * wide_load(&batch->airborne[rows[0]])));
        wide_scatter(ROWS(bodies, fall, ids),
                     xyzw(scale(xyz(acceleration), wide_if(falling, wide(0.5f * STEP_SECONDS))),
                          wide_load(&batch->bent_at[rows[0]])));
        shift = limit_length(shift, 2 * TP_MAX_SPEED * STEP_SECONDS);

        Wide4 size = wide_gather(ROWS(bodies, half, ids));
        Wide corner = length(xyz(size));
        Wide solved = length(shift) + length(turn) * corner;
        Wide planned = STEP_SECONDS * (length(xyz(linear)) + length(xyz(angular)) * corner);
        Wide speed = length(velocity.linear) + length(velocity.angular) * (corner + size.w);
        Mask still = wide_less(wide_max(speed, solved * (0.5f / STEP_SECONDS)), kept.w);
        // What has only just begun to topple is slow, but getting faster.
        Wide speed_before = length(xyz(linear)) + length(xyz(angular)) * (corner + size.w);
        Mask steady = wide_less(speed, wide_max(1.005f * speed_before, 0.1f * kept.w));
        still = mask_and(still, mask_not(follow_acceleration(bodies, ids, xyz(linear),
                                                             scale(velocity.linear, kept.x),
                                                             acceleration.w, kept.w)));
        acceleration.w = wide_if(still, acceleration.w + wide_if(steady, wide(STEP_SECONDS)));

        wide_scatter(ROWS(bodies, velocity, ids), xyzw(scale(velocity.linear, kept.x), linear.w));
        wide_scatter(ROWS(bodies, angular_velocity, ids),
                     xyzw(limit_length(scale(velocity.angular, kept.y), TP_MAX_SPIN), angular.w));
        wide_scatter(ROWS(bodies, acceleration, ids), acceleration);
        wide_scatter(ROWS(bodies, shift, ids), xyzw(shift, wide_max(solved, planned)));
        wide_scatter(ROWS(bodies, turn, ids), xyzw(turn, wide(1)));
    }
}
