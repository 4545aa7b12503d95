#include "server/physics/wide/make_contacts.h"

#include "server/physics/collision/contact_load.h"

uint32_t WIDE(make_contacts)(const ManifoldInput *input, const Patch *patch, const Lanes *lanes,
                             const Body *bodies, Manifold *manifolds, const uint32_t *slots,
                             Contact *contacts) {
    ManifoldSummary summary = WIDE(update_manifolds)(input, patch, manifolds, slots);
    float times[LANES], loads[LANES], peaks[LANES], points[LANES], speeds[LANES],
        restitutions[LANES];
    wide_store(times, input->time);
    wide_store(loads, summary.force);
    // A load that lies on some of the points makes those sag by more.
    wide_store(peaks, summary.peak * summary.points);
    wide_store(points, summary.points);
    wide_store(speeds, summary.speed);
    wide_store(restitutions, input->restitution);
    uint32_t made = 0;
    for (size_t lane = 0; lane < LANES && lane < lanes->count; lane++) {
        if (points[lane] == 0) continue;
        *contacts++ = contact_with_loads((Contact){.a = lanes->a[lane],
                                                   .b = lanes->b[lane],
                                                   .slot = slots[lane],
                                                   .time = times[lane],
                                                   .force = loads[lane],
                                                   .speed = speeds[lane],
                                                   .expected_load = peaks[lane],
                                                   .restitution = restitutions[lane],
                                                   .deep = mask_lane(input->deep, lane),
                                                   .points = (uint8_t)points[lane]},
                                         bodies, &manifolds[slots[lane]], lanes->moving.seconds);
        made |= 1U << lane;
    }
    return made;
}

/// Returns the end of the contacts that it wrote.
static Contact *adopt_listed(const Step *step, const Body *bodies, Manifold *manifolds,
                             const Touch *touches, const Shortlist *list, bool are_hits,
                             Contact *contact) {
    Lanes lanes = {.moving.seconds = step->seconds};
    for (size_t first = 0; first < list->count; first += LANES) {
        uint32_t slots[LANES];
        lanes.count = chunk_length(first, list->count, LANES);
        fill_lanes(lanes.items, &list->items[first], lanes.count);
        for (size_t lane = 0; lane < LANES; lane++) {
            const Touch *touch = &touches[lanes.items[lane]];
            lanes.a[lane] = touch->a;
            lanes.b[lane] = touch->b;
            slots[lane] = touch->slot;
        }
        WIDE(moving_pair_load)(&lanes.moving, bodies, lanes.a, lanes.b);
        Wide4 gap = wide_gather(ROWS(touches, normal, lanes.items)),
              rest = wide_gather(ROWS(touches, time, lanes.items));
        ManifoldInput input =
            manifold_input(&lanes.moving, (Gap){xyz(gap), gap.w}, rest.x, wide_positive(rest.w));
        input.friction = rest.y;
        input.restitution = rest.z;
        if (are_hits) advance_to_hit(&lanes, bodies, input.time);
        Patch patch;
        UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
            Wide4 point = wide_gather(ROWS(touches, points[i], lanes.items));
            patch.point[i] = xyz(point);
            patch.gap[i] = point.w;
        }
        contact += __builtin_popcount(
            WIDE(make_contacts)(&input, &patch, &lanes, bodies, manifolds, slots, contact));
    }
    return contact;
}

size_t WIDE(adopt_touches)(const Step *step, const Body *bodies, Manifold *manifolds,
                           const Touch *touches, size_t count, Contact *contacts) {
    Shortlist near, hit;
    near.count = hit.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        Shortlist *list = touches[i].time > 0 && touches[i].time < NEVER ? &hit : &near;
        list->items[list->count++] = i;
    }
    Contact *end = adopt_listed(step, bodies, manifolds, touches, &near, false, contacts);
    return (size_t)(adopt_listed(step, bodies, manifolds, touches, &hit, true, end) - contacts);
}
