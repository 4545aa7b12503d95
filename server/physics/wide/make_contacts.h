// The narrow phase's last stage: from the patch in each lane to a manifold, and a contact.
#pragma once

#include "server/physics/wide/lanes.h"
#include "server/physics/wide/manifold.h"

/// Leaves the materials to the caller. `time` is that of the hit; 0 if the pair was not swept, and
/// NEVER if the sweep missed.
WIDE_INLINE ManifoldInput manifold_input(const MovingPair *moving, Gap gap, Wide time,
                                         Mask was_touching) {
    Mask missed = mask_not(wide_less(time, wide(NEVER)));
    return (ManifoldInput){.gap = gap,
                           .time = wide_if(mask_not(missed), time),
                           .missed = missed,
                           .deep = wide_less(gap.distance, -DEEP_SLOPS * moving->shapes.slop),
                           .was_touching = was_touching,
                           .moving = moving};
}

/// A sweep ends at half the slop, and the patch must not ignore so small an overlap.
WIDE_INLINE void advance_to_hit(Lanes *lanes, const Body *bodies, Wide time) {
    lanes->moving.shapes.slop *= 0.25f;
    WIDE(moving_pair_load_inertia)(&lanes->moving, bodies, lanes->a, lanes->b);
    WIDE(moving_pair_advance)(&lanes->moving, time);
}

/// Writes a contact for each lane that has a point, and returns those lanes as bits.
uint32_t WIDE(make_contacts)(const ManifoldInput *input, const Patch *patch, const Lanes *lanes,
                             const Body *bodies, Manifold *manifolds, const uint32_t *slots,
                             Contact *contacts);
