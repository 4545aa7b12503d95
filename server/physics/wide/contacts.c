// The narrow phase: sorts pairs by their gap, sweeps the fast ones, and makes manifolds for those
// that touch or will. Each stage packs what is left into full lanes for the next.

#include "server/physics/wide/lanes.h"
#include "server/physics/wide/manifold.h"
#include "server/physics/wide/sweep.h"

/// What the stages have found out about one pair.
typedef struct {
    Vec3 normal;
    float distance;
} Finding;

typedef struct {
    PairKind kind;
    const Collider *collider;
    const Body *bodies;
    Manifold *manifolds;
    Pair *pairs;
    Finding findings[CHUNK];
    float times[CHUNK];  // of the hit; 0 if the pair was not swept, NEVER if the sweep missed
    Shortlist all, near, fast, hit;
    bool touched[CHUNK];
} Chunk;

WIDE_INLINE Gap load_gap(const Chunk *chunk, const Lanes *lanes) {
    Wide4 finding = wide_gather(ROWS(chunk->findings, normal, lanes->items));
    return (Gap){xyz(finding), finding.w};
}

WIDE_INLINE void store_gap(Chunk *chunk, const Lanes *lanes, Gap gap) {
    wide_scatter(ROWS(chunk->findings, normal, lanes->items), xyzw(gap.normal, gap.distance));
}

/// The lanes, among those given, whose bodies pressed on each other in the last step.
WIDE_INLINE uint32_t pressing_lanes(const Chunk *chunk, const Lanes *lanes, uint32_t lane_bits) {
    uint32_t pressing = 0;
    for (; lane_bits; lane_bits &= lane_bits - 1) {
        int lane = __builtin_ctz(lane_bits) % LANES;
        const Pair *pair = &chunk->pairs[lanes->items[lane]];
        if (pair->touched && manifold_is_pressing(&chunk->manifolds[pair->slot]))
            pressing |= 1U << lane;
    }
    return pressing;
}

/// A spinning body that hovers just short of another makes slow progress, so that counts as a hit.
WIDE_INLINE SweepGoal first_touch(const Flight *flight) {
    Wide graze = flight->shapes.graze,
         turning = flight_motion(flight) - STEP_SECONDS * length(flight->velocity);
    return (SweepGoal){graze, graze, wide_min(6.0f * graze, 0.02f * turning)};
}

/// A slow pair's present normal holds for the whole step, and so does that of a pair which is in
/// lasting contact. Any other would meet ghosts, unless it is swept.
static void sort_by_gap(Chunk *chunk) {
    Lanes lanes = {0};
    for (size_t first = 0; first < chunk->all.count; first += LANES) {
        load_lanes(&lanes, chunk->bodies, chunk->pairs, &chunk->all, first);
        const Flight *flight = &lanes.flight;
        Gap gap = chunk->collider->gap(&flight->shapes);
        store_gap(chunk, &lanes, gap);

        Wide motion = flight_motion(flight);
        Mask near = wide_less(gap.distance, flight->margin);
        Mask fast = mask_and(wide_greater(motion, wide_min(0.5f * flight->margin,
                                                           SWEPT_SLOPS * flight->shapes.graze)),
                             mask_or(near, wide_less(gap.distance, motion)));
        Mask touching = wide_less(gap.distance, 4.0f * flight->shapes.graze);
        uint32_t swept =
            mask_bits(fast) & ~pressing_lanes(chunk, &lanes, mask_bits(mask_and(fast, touching)));
        uint32_t clear =
            swept ? swept & mask_bits(WIDE(sweep_is_needless)(flight, &gap, first_touch(flight)))
                  : 0;
        for (size_t lane = 0; lane < LANES; lane++)
            chunk->times[first + lane] = clear >> lane & 1 ? NEVER : 0;
        swept &= ~clear;
        shortlist_add(&chunk->fast, &lanes, swept);
        shortlist_add(&chunk->near, &lanes, mask_bits(near) & ~swept);
    }
}

/// On a curved surface the normal turns quickly with depth, so a hit is traced back to the surface.
static Wide sweep_to_surface(const Chunk *chunk, const Flight *start, Gap *gap) {
    Flight flight = *start;
    Gap surface = *gap;
    SweepGoal goal = first_touch(start);
    Wide time = WIDE(sweep)(&flight, chunk->collider, gap, goal);
    Mask hit = wide_less(time, wide(NEVER));
    if (chunk->kind <= BOX_BOX || !mask_any(hit)) return time;

    flight = *start;
    goal.depth = wide(0);
    goal.deeper *= 0.02f;
    Wide surface_time = WIDE(sweep)(&flight, chunk->collider, &surface, goal);
    Mask sooner = mask_and(hit, wide_less(surface_time, time));
    gap_replace(gap, sooner, surface.normal, surface.distance);
    return wide_select(sooner, surface_time, time);
}

static void sweep_fast_pairs(Chunk *chunk) {
    Lanes lanes = {0};
    for (size_t first = 0; first < chunk->fast.count; first += LANES) {
        load_lanes(&lanes, chunk->bodies, chunk->pairs, &chunk->fast, first);
        Flight *flight = &lanes.flight;
        WIDE(flight_load_inertia)(flight, chunk->bodies, lanes.a, lanes.b);
        Gap start = load_gap(chunk, &lanes), gap = start;
        Wide time = sweep_to_surface(chunk, flight, &gap);

        Mask hit = wide_less(time, wide(NEVER));
        shortlist_add(&chunk->hit, &lanes, mask_bits(hit));
        shortlist_add(
            &chunk->near, &lanes,
            mask_bits(mask_and(mask_not(hit), wide_less(start.distance, flight->margin))));
        gap_replace(&start, hit, gap.normal, gap.distance);
        store_gap(chunk, &lanes, start);
        float times[LANES];
        wide_store(times, time);
        for (size_t lane = 0; lane < LANES; lane++) chunk->times[lanes.items[lane]] = times[lane];
    }
}

/// m/s^2: the load that a much heavier body's weight will bring. Below that ratio of masses, there
/// is time to wait until the load is measured.
static inline float sudden_load(const Body *a, const Body *b, const Manifold *manifold) {
    const float sudden_ratio = 20, heavy = float_min(a->inverse_mass, b->inverse_mass),
                light = float_max(a->inverse_mass, b->inverse_mass);
    if (light < sudden_ratio * heavy || heavy == 0) return 0;
    float weight = float_max(vec3_dot(a->acceleration, manifold->normal) / a->inverse_mass,
                             -vec3_dot(b->acceleration, manifold->normal) / b->inverse_mass);
    return FORESIGHT * weight * (a->inverse_mass + b->inverse_mass);
}

/// Takes a contact whose loads are still forces, in N.
static inline Contact finish_contact(const Chunk *chunk, Contact contact) {
    const Body *a = &chunk->bodies[contact.a], *b = &chunk->bodies[contact.b];
    float inverse_mass = a->inverse_mass + b->inverse_mass;
    contact.load *= inverse_mass;
    // A bounce that the load would undo within a step is no impact.
    if (contact.speed < float_min(0.8f * IMPACT_SPEED, contact.load * STEP_SECONDS))
        contact.speed = 0;
    contact.coming_load = float_max(contact.speed > 0 ? 0 : contact.coming_load * inverse_mass,
                                    sudden_load(a, b, &chunk->manifolds[contact.slot]));
    return contact;
}

/// Returns the end of the contacts that it wrote.
static Contact *make_manifolds(Chunk *chunk, const Shortlist *list, Contact *contact) {
    Lanes lanes = {0};
    for (size_t first = 0; first < list->count; first += LANES) {
        load_lanes(&lanes, chunk->bodies, chunk->pairs, list, first);
        uint32_t slots[LANES];
        float times[LANES], touched[LANES], loads[LANES], points[LANES], speeds[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const Pair *pair = &chunk->pairs[lanes.items[lane]];
            slots[lane] = pair->slot;
            touched[lane] = pair->touched;
            times[lane] = chunk->times[lanes.items[lane]];
            __builtin_prefetch(&chunk->manifolds[pair->slot].normal);
            __builtin_prefetch(&chunk->manifolds[pair->slot].force);
        }
        Meeting meeting = {.flight = &lanes.flight,
                           .gap = load_gap(chunk, &lanes),
                           .was_touching = wide_positive(wide_load(touched))};
        meeting.missed = mask_not(wide_less(wide_load(times), wide(NEVER)));
        meeting.time = wide_if(mask_not(meeting.missed), wide_load(times));
        Mask deep = wide_less(meeting.gap.distance, -10.0f * lanes.flight.shapes.graze);
        if (list == &chunk->hit) {
            // A sweep ends at half a graze, and the patch must not take that for a graze.
            lanes.flight.shapes.graze *= 0.25f;
            WIDE(flight_load_inertia)(&lanes.flight, chunk->bodies, lanes.a, lanes.b);
            WIDE(flight_advance)(&lanes.flight, meeting.time);
        }
        meeting.friction =
            wide_sqrt(wide_gather(ROWS(chunk->bodies, angular_velocity, lanes.a)).w
                      * wide_gather(ROWS(chunk->bodies, angular_velocity, lanes.b)).w);
        meeting.bounces =
            wide_positive(wide_gather(ROWS(chunk->bodies, inverse_inertia, lanes.a)).w
                          + wide_gather(ROWS(chunk->bodies, inverse_inertia, lanes.b)).w);
        Outcome outcome =
            WIDE(update_manifolds)(&meeting, chunk->collider, chunk->manifolds, slots);

        wide_store(times, meeting.time);
        wide_store(loads, outcome.force);
        // A load that lies on some of the points makes those sag by more.
        float peaks[LANES];
        wide_store(peaks, outcome.peak * outcome.points);
        wide_store(points, outcome.points);
        wide_store(speeds, outcome.speed);
        for (size_t lane = 0; lane < LANES && lane < lanes.count; lane++) {
            if (points[lane] == 0) continue;
            *contact++ =
                finish_contact(chunk, (Contact){.a = lanes.a[lane],
                                                .b = lanes.b[lane],
                                                .slot = slots[lane],
                                                .time = times[lane],
                                                .load = loads[lane],
                                                .speed = speeds[lane],
                                                .coming_load = peaks[lane],
                                                .bounces = mask_lane(meeting.bounces, lane),
                                                .deep = mask_lane(deep, lane),
                                                .points = (uint8_t)points[lane]});
            chunk->touched[lanes.items[lane]] = true;
        }
    }
    return contact;
}

size_t WIDE(find_contacts)(PairKind kind, const Body *bodies, Manifold *manifolds, Pair *pairs,
                           size_t count, Contact *contacts) {
    Chunk chunk = {.kind = kind,
                   .collider = collider_for(kind),
                   .bodies = bodies,
                   .manifolds = manifolds,
                   .pairs = pairs};
    shortlist_all(&chunk.all, count);
    sort_by_gap(&chunk);
    sweep_fast_pairs(&chunk);
    Contact *end = make_manifolds(&chunk, &chunk.near, contacts);
    end = make_manifolds(&chunk, &chunk.hit, end);
    for (size_t i = 0; i < count; i++) pairs[i].touched = chunk.touched[i];
    return (size_t)(end - contacts);
}
