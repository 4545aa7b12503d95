// Turns the jointed bodies in each substep, since a joint's rows must follow them exactly. Other
// bodies only sum their rotation, and turn once at the end of the step.
//
// Between impulses a spin follows Euler's equations. In the body's axes, dw/dt = I^-1 (I w x w),
// which is (cx wy wz, cy wz wx, cz wx wy). The constraints act on the mean spin over the substep,
// which is more than that at its start by (h / 2) dw/dt.

#include "server/physics/dynamics/spin.h"
#include "server/physics/wide/constraint.h"
#include "server/physics/wide/kernels.h"

/// (h / 2) c. A body that turns by over SPIN_PIECE in a substep wobbles as if it did not.
WIDE_INLINE Wide3 half_step_coupling(const Batch *batch, const uint32_t *rows, Wide3 spin) {
    Wide seconds = SPIN_PIECE / wide_max(length(spin), wide(SPIN_PIECE / batch->substep));
    return scale(xyz(wide_gather(ROWS(batch->attitude, coupling, rows))), 0.5f * seconds);
}

WIDE_INLINE Wide3 euler_change(Wide3 coupling, Wide3 own) {
    return mul(coupling, (Wide3){own.y * own.z, own.z * own.x, own.x * own.y});
}

/// The warm start must not take this for a constraint's doing, and repeat it.
WIDE_INLINE void set_spin(const Batch *batch, const uint32_t *rows, Wide3 old, Wide3 spin,
                          Wide3 gyroscopic) {
    Wide3 mean = add(spin, gyroscopic);
    Wide3 predicted = xyz(wide_gather(ROWS(batch->predicted, angular, rows)));
    wide_scatter(ROWS(batch->predicted, angular, rows),
                 xyzw(add(predicted, sub(mean, old)), wide(0)));
    wide_scatter(ROWS(batch->velocity, angular, rows), xyzw(mean, wide(0)));
    wide_scatter(ROWS(batch->attitude, gyroscopic, rows), xyzw(gyroscopic, wide(0)));
}

void WIDE(add_gyroscopic)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end && i < batch->jointed_count; i += LANES) {
        uint32_t rows[LANES];
        fill_lanes(rows, &batch->jointed_rows[i], batch->jointed_count - i);
        Frame frame = frame_from_quat(wide_gather(ROWS(batch->attitude, orientation, rows)));
        Wide3 spin = xyz(wide_gather(ROWS(batch->velocity, angular, rows)));
        Wide3 change = euler_change(half_step_coupling(batch, rows, spin), to_local(&frame, spin));
        set_spin(batch, rows, spin, spin, to_world(&frame, change));
    }
}

/// By the series of the half angle's sine and cosine, which hold up to half a turn.
WIDE_INLINE WideQuat quat_from_rotation(Wide3 rotation) {
    Wide x = wide_min(0.25f * dot(rotation, rotation), wide(PI * PI / 4));
    Wide sine = 1.0f - x * (1.0f / 6 - x * (1.0f / 120 - x * (1.0f / 5040))),
         cosine = 1.0f - x * (0.5f - x * (1.0f / 24 - x * (1.0f / 720 - x * (1.0f / 40320))));
    return xyzw(scale(rotation, 0.5f * sine), cosine);
}

/// What the substep added to one part of the velocities. A change that is large beside the velocity
/// is a jerk, and foretells nothing.
WIDE_INLINE Wide4 steady_gain(Wide3 velocity, Rows predicted, Rows warm_delta) {
    Wide3 gain = add(xyz(wide_gather(warm_delta)), sub(velocity, xyz(wide_gather(predicted))));
    Wide most = STEADY_SHARE * STEADY_SHARE * dot(velocity, velocity);
    return xyzw(select3(wide_less(dot(gain, gain), most), gain, wide3(0, 0, 0)), wide(0));
}

WIDE_INLINE void note_gain(const Batch *batch, const uint32_t *rows, Wide3 spin) {
    wide_scatter(ROWS(batch->attitude, gain.angular, rows),
                 steady_gain(spin, ROWS(batch->predicted, angular, rows),
                             ROWS(batch->warm_delta, angular, rows)));
    if (!batch->has_sliding_joints) return;
    wide_scatter(ROWS(batch->attitude, gain.linear, rows),
                 steady_gain(xyz(wide_gather(ROWS(batch->velocity, linear, rows))),
                             ROWS(batch->predicted, linear, rows),
                             ROWS(batch->warm_delta, linear, rows)));
}

/// The implicit midpoint rule keeps the spin's energy, and the size of its momentum.
void WIDE(turn_jointed)(const Batch *batch, size_t first, size_t end) {
    const bool is_last = batch->now > batch->step_seconds - 1.5f * batch->substep;
    for (size_t i = first; i < end && i < batch->jointed_count; i += LANES) {
        uint32_t rows[LANES];
        fill_lanes(rows, &batch->jointed_rows[i], batch->jointed_count - i);
        WideQuat orientation = wide_gather(ROWS(batch->attitude, orientation, rows));
        Wide3 mean = xyz(wide_gather(ROWS(batch->velocity, angular, rows)));
        Wide3 foreseen = xyz(wide_gather(ROWS(batch->attitude, gyroscopic, rows))),
              spin = sub(mean, foreseen);
        Wide3 coupling = half_step_coupling(batch, rows, spin), start = unrotate(orientation, spin);
        Wide3 change = euler_change(coupling, start);
        UNROLLED for (int j = 1; j < SPIN_ROUNDS; j++) change =
            euler_change(coupling, add(start, change));
        Wide3 own = add(start, add(change, change));

        WideSpatial moved = gather_spatial(batch->delta_pose, rows);
        Wide3 turn =
            sub(moved.angular, xyz(wide_gather(ROWS(batch->attitude, delta_pose.angular, rows))));
        // The true mean spin, and not the one that was foreseen, keeps the angular momentum.
        turn = add_scaled(turn, sub(rotate(orientation, change), foreseen), wide(batch->substep));
        orientation =
            renormalise_quat(normalise_quat(compose(quat_from_rotation(turn), orientation)));
        wide_scatter(ROWS(batch->attitude, orientation, rows), orientation);
        wide_scatter(ROWS(batch->attitude, delta_pose.linear, rows), xyzw(moved.linear, wide(0)));
        wide_scatter(ROWS(batch->attitude, delta_pose.angular, rows), xyzw(moved.angular, wide(0)));

        note_gain(batch, rows, mean);
        Frame frame = frame_from_quat(orientation);
        set_spin(batch, rows, mean, to_world(&frame, own),
                 is_last ? wide3(0, 0, 0) : to_world(&frame, euler_change(coupling, own)));
        Wide4 inverse = wide_gather(ROWS(batch->attitude, inverse_inertia, rows));
        store_inverse_mass(batch, rows, inverse.w, xyz(inverse), &frame, wide(0));
    }
}
