// Turns the jointed bodies in each substep, since a joint's rows must follow them exactly. Other
// bodies only sum their rotation, and turn once at the end of the step.

#include "server/physics/wide/constraint.h"
#include "server/physics/wide/kernels.h"
#include "server/physics/wide/spin.h"

/// The warm start must not take this for a constraint's doing, and repeat it.
WIDE_INLINE void change_spin(const Batch *batch, const uint32_t *rows, Wide3 from, Wide3 to) {
    Wide3 predicted = xyz(wide_gather(ROWS(batch->predicted, angular, rows)));
    wide_scatter(ROWS(batch->predicted, angular, rows),
                 xyzw(add(predicted, sub(to, from)), wide(0)));
    wide_scatter(ROWS(batch->velocity, angular, rows), xyzw(to, wide(0)));
}

/// A kinematic body turns steadily, as a ball does.
WIDE_INLINE Wide3 effective_inverse_inertia(Wide4 inverse) {
    return select3(wide_positive(inverse.w), xyz(inverse), wide3(1, 1, 1));
}

// The constraints act on the mean spin over the substep, which by Euler's equations is more by
//
//     (h / 2) I^-1 (I w x w)
void WIDE(add_gyroscopic)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end && i < batch->jointed_count; i += LANES) {
        uint32_t rows[LANES];
        fill_lanes(rows, &batch->jointed_rows[i], batch->jointed_count - i);
        WideQuat orientation = wide_gather(ROWS(batch->attitude, orientation, rows));
        Wide3 inverse =
            effective_inverse_inertia(wide_gather(ROWS(batch->attitude, inverse_inertia, rows)));
        Wide3 spin = xyz(wide_gather(ROWS(batch->velocity, angular, rows)));
        Wide3 own = unrotate(orientation, spin);
        Wide3 rate = mul(cross(divide3(own, inverse), own), inverse);
        Wide seconds = wide_min(wide(batch->substep), SPIN_PIECE * wide_invert(length(spin)));
        Wide3 more = rotate(orientation, scale(rate, 0.5f * seconds));
        wide_scatter(ROWS(batch->attitude, gyroscopic, rows), xyzw(more, wide(0)));
        change_spin(batch, rows, spin, add(spin, more));
    }
}

/// A free rotation, which keeps the energy and the angular momentum, and then the little by which
/// the soft pass and the impacts asked for more.
void WIDE(turn_jointed)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end && i < batch->jointed_count; i += LANES) {
        uint32_t rows[LANES];
        fill_lanes(rows, &batch->jointed_rows[i], batch->jointed_count - i);
        WideQuat orientation = wide_gather(ROWS(batch->attitude, orientation, rows));
        Wide4 inverse = wide_gather(ROWS(batch->attitude, inverse_inertia, rows));
        Wide3 mean = xyz(wide_gather(ROWS(batch->velocity, angular, rows))),
              rotation = xyz(wide_gather(ROWS(batch->delta_pose, angular, rows)));
        Wide3 more =
            add_scaled(sub(rotation, xyz(wide_gather(ROWS(batch->attitude, turned, rows)))), mean,
                       wide(-batch->substep));
        Wide3 spin = limit_length(
            sub(mean, xyz(wide_gather(ROWS(batch->attitude, gyroscopic, rows)))), TP_MAX_SPIN);

        spin_body(&orientation, &spin, effective_inverse_inertia(inverse), wide(batch->substep));
        WideQuat nudge = xyzw(scale(more, wide(0.5f)), wide(1));
        orientation = renormalise_quat(normalise_quat(compose(nudge, orientation)));
        spin = rotate(normalise_quat(nudge), spin);

        wide_scatter(ROWS(batch->attitude, orientation, rows), orientation);
        wide_scatter(ROWS(batch->attitude, turned, rows), xyzw(rotation, wide(0)));
        change_spin(batch, rows, mean, spin);
        store_inverse_mass(batch, rows, inverse.w, xyz(inverse), orientation,
                           wide_gather(ROWS(batch->inverse_mass, yy, rows)).w);
    }
}
