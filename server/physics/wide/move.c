// Makes the moves that the solver chose, and bounds the next ones.

#include "server/physics/dynamics/spin.h"
#include "server/physics/wide/kernels.h"
#include "server/physics/wide/moving_pair.h"

/// Adds to a position that is held as a sum of two floats (Kahan, 1965).
WIDE_INLINE void translate(Body *bodies, const BodyId *ids, Wide3 translation) {
    Wide4 position = wide_gather(ROWS(bodies, position, ids)),
          remainder = wide_gather(ROWS(bodies, remainder, ids));
    Wide3 step = add(translation, xyz(remainder)), moved = add(xyz(position), step);
    wide_scatter(ROWS(bodies, position, ids), xyzw(flush3(moved), position.w));
    wide_scatter(ROWS(bodies, remainder, ids),
                 xyzw(flush3(sub(step, sub(moved, xyz(position)))), remainder.w));
}

/// A body that is stopped short has not fallen or climbed as far as its speed says.
WIDE_INLINE Wide3 restore_energy(Wide3 velocity, Wide3 acceleration, Wide3 lost_translation) {
    Wide change =
        -2.0f * dot(acceleration, lost_translation) * wide_invert(dot(velocity, velocity));
    return scale(velocity, wide_sqrt(wide_clamp(1.0f + change, wide(0), wide(2))));
}

/// Twice the energy of a spin, or that product for two; momenta are in the body's axes.
WIDE_INLINE Wide energy_product(Wide3 a, Wide3 b, Wide3 inverse_inertia) {
    return dot(mul(a, inverse_inertia), b);
}

/// Turns the body freely with its mean angular momentum over the step, and keeps its final one.
WIDE_INLINE void rotate_bodies(Body *bodies, const BodyId *ids, Wide3 mean_spin, Wide time) {
    Wide3 inverse = xyz(wide_gather(ROWS(bodies, inverse_inertia, ids)));
    Wide4 angular = wide_gather(ROWS(bodies, angular_velocity, ids));
    WideQuat orientation = wide_gather(ROWS(bodies, orientation, ids));
    Wide3 mean = divide3(unrotate(orientation, mean_spin), inverse),
          last = divide3(unrotate(orientation, xyz(angular)), inverse);

    // The part of the final momentum that lies along the mean is carried exactly.
    Wide share = energy_product(last, mean, inverse)
                 / wide_max(energy_product(mean, mean, inverse), wide(1e-30f));
    Wide3 rest = add_scaled(last, mean, -share);
    WideQuat rotation = renormalise_quat(spin_freely(&mean, inverse, time));

    // The rest stays put in the world, unless that would spin a thin body up about its length.
    Wide3 left_behind = unrotate(rotation, rest);
    Mask spins_up = wide_greater(energy_product(left_behind, left_behind, inverse),
                                 2.0f * energy_product(rest, rest, inverse));
    Wide3 momentum = add_scaled(select3(spins_up, rest, left_behind), mean, share);
    Wide before = energy_product(last, last, inverse),
         after = energy_product(momentum, momentum, inverse);
    // Its inertia has turned since the solver saw it, and that may neither make nor take energy.
    Mask differs = wide_greater(wide_abs(after - before), 1e-5f * before + 1e-28f);
    momentum = select3(differs, scale(momentum, wide_sqrt(before / wide_max(after, wide(1e-30f)))),
                       momentum);

    orientation = renormalise_quat(compose(orientation, rotation));
    wide_scatter(ROWS(bodies, orientation, ids),
                 xyzw(flush3(xyz(orientation)), flush(orientation.w)));
    wide_scatter(ROWS(bodies, angular_velocity, ids),
                 xyzw(flush3(rotate(orientation, mul(momentum, inverse))), angular.w));
}

void WIDE(move_bodies)(const Step *step, Body *bodies, const BodyId *all_ids, size_t count) {
    for (size_t first = 0; first < count; first += LANES) {
        BodyId ids[LANES];
        fill_lanes(ids, &all_ids[first], count - first);
        Wide3 translation = xyz(wide_gather(ROWS(bodies, translation, ids)));
        Wide4 rotation = wide_gather(ROWS(bodies, rotation, ids));
        Wide move_fraction = rotation.w;
        translate(bodies, ids, scale(translation, move_fraction));
        rotate_bodies(bodies, ids, scale(xyz(rotation), wide(step->rate)),
                      step->seconds * move_fraction);

        Wide4 linear = wide_gather(ROWS(bodies, velocity, ids));
        Wide3 acceleration = xyz(wide_gather(ROWS(bodies, acceleration, ids)));
        Wide3 velocity = limit_length(
            restore_energy(xyz(linear), acceleration, scale(translation, 1.0f - move_fraction)),
            TP_MAX_SPEED);
        wide_scatter(ROWS(bodies, velocity, ids), xyzw(flush3(velocity), linear.w));
    }
}

void WIDE(bound_paths)(const Step *step, const Body *bodies, const BodyId *all_ids, size_t count,
                       bool solved, Bounds *bounds) {
    for (size_t first = 0; first < count; first += LANES) {
        uint32_t ids[LANES], rows[LANES];
        fill_lanes(ids, &all_ids[first], count - first);
        count_lanes(rows, first);
        Wide4 place = wide_gather(ROWS(bodies, position, ids)),
              size = wide_gather(ROWS(bodies, half, ids));
        WideShape shape = {frame_from_quat(wide_gather(ROWS(bodies, orientation, ids))), xyz(size),
                           size.w};
        Wide unit = wide(solved ? 1 : step->seconds);
        Wide3 translation = scale(
            xyz(wide_gather(solved ? ROWS(bodies, translation, ids) : ROWS(bodies, velocity, ids))),
            unit);
        Wide3 rotation = scale(xyz(wide_gather(solved ? ROWS(bodies, rotation, ids)
                                                      : ROWS(bodies, angular_velocity, ids))),
                               unit);

        const Wide3 *axis = shape.frame.axis, ones = wide3(1, 1, 1), zero = wide3(0, 0, 0);
        Wide3 extent = add_scaled(add_scaled(scale(abs3(axis[0]), size.x), abs3(axis[1]), size.y),
                                  abs3(axis[2]), size.z);
        extent = min3(add_scaled(extent, ones, tip_speed(&shape, rotation)),
                      scale(ones, wide_gather(ROWS(bodies, sleep_velocity, ids)).w));
        extent = add_scaled(extent, ones, shape.radius + place.w);
        wide_scatter(ROWS(bounds, low, rows),
                     xyzw(add(xyz(place), sub(min3(translation, zero), extent)), wide(0)));
        wide_scatter(ROWS(bounds, high, rows),
                     xyzw(add(xyz(place), add(max3(translation, zero), extent)), wide(0)));
    }
}
