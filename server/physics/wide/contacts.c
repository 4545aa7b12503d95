// The narrow phase: sorts pairs by their gap, sweeps the fast ones, and makes manifolds for those
// that touch or will. Each stage packs what is left into full lanes for the next.

#include <assert.h>

#include "server/physics/rows.h"
#include "server/physics/wide/make_contacts.h"
#include "server/physics/wide/sweep.h"

/// What the stages have found out about one pair.
typedef struct {
    Vec3 normal;
    float distance;
} StoredGap;

ASSERT_ROW(StoredGap, normal, distance);

typedef struct {
    PairKind kind;
    float seconds;  // the length of a step
    const Collider *collider;
    const Body *bodies;
    Manifold *manifolds;
    Pair *pairs;
    StoredGap gaps[CHUNK];
    float times[CHUNK];  // of the hit; 0 if the pair was not swept, NEVER if the sweep missed
    Shortlist all, near, fast, hit;
    bool touched[CHUNK];
} Chunk;

WIDE_INLINE Gap load_gap(const Chunk *chunk, const Lanes *lanes) {
    Wide4 stored = wide_gather(ROWS(chunk->gaps, normal, lanes->items));
    return (Gap){xyz(stored), stored.w};
}

WIDE_INLINE void store_gap(Chunk *chunk, const Lanes *lanes, Gap gap) {
    wide_scatter(ROWS(chunk->gaps, normal, lanes->items), xyzw(gap.normal, gap.distance));
}

/// The lanes, among those given, whose bodies bore a load in the last step.
WIDE_INLINE uint32_t loaded_lanes(const Chunk *chunk, const Lanes *lanes, uint32_t lane_bits) {
    uint32_t loaded = 0;
    for (; lane_bits; lane_bits &= lane_bits - 1) {
        int lane = __builtin_ctz(lane_bits) % LANES;
        const Pair *pair = &chunk->pairs[lanes->items[lane]];
        if (pair->touched && manifold_is_loaded(&chunk->manifolds[pair->slot]))
            loaded |= 1U << lane;
    }
    return loaded;
}

/// A spinning body that hovers just short of another makes slow progress, so that counts as a hit.
WIDE_INLINE SweepGoal first_touch(const MovingPair *moving) {
    Wide slop = moving->shapes.slop,
         turning = moving_pair_reach(moving) - moving->seconds * length(moving->velocity);
    return (SweepGoal){slop, slop, wide_min(HOVER_SLOPS * slop, HOVER_SHARE * turning)};
}

/// A slow pair's present normal holds for the whole step, and so does that of a pair which is in
/// lasting contact. Any other would meet ghosts, unless it is swept.
static void sort_by_gap(Chunk *chunk) {
    Lanes lanes = {.moving.seconds = chunk->seconds};
    for (size_t first = 0; first < chunk->all.count; first += LANES) {
        load_lanes(&lanes, chunk->bodies, chunk->pairs, &chunk->all, first);
        const MovingPair *moving = &lanes.moving;
        Gap gap = chunk->collider->gap(&moving->shapes);
        store_gap(chunk, &lanes, gap);

        Wide motion = moving_pair_reach(moving);
        Mask near = wide_less(gap.distance, moving->margin);
        Mask fast = mask_and(wide_greater(motion, wide_min(0.5f * moving->margin,
                                                           SWEPT_SLOPS * moving->shapes.slop)),
                             mask_or(near, wide_less(gap.distance, motion)));
        Mask touching = wide_less(gap.distance, TOUCH_SLOPS * moving->shapes.slop);
        uint32_t swept =
            mask_bits(fast) & ~loaded_lanes(chunk, &lanes, mask_bits(mask_and(fast, touching)));
        uint32_t clear =
            swept ? swept & mask_bits(WIDE(sweep_is_needless)(moving, &gap, first_touch(moving)))
                  : 0;
        for (size_t lane = 0; lane < LANES; lane++)
            chunk->times[first + lane] = clear >> lane & 1 ? NEVER : 0;
        swept &= ~clear;
        shortlist_add(&chunk->fast, &lanes, swept);
        shortlist_add(&chunk->near, &lanes, mask_bits(near) & ~swept);
    }
}

/// On a curved surface the normal turns quickly with depth, so a hit is traced back to the surface.
static Wide sweep_to_surface(const Chunk *chunk, const MovingPair *start, Gap *gap) {
    MovingPair moving = *start;
    Gap surface = *gap;
    SweepGoal goal = first_touch(start);
    Wide time = WIDE(sweep)(&moving, chunk->collider, gap, goal);
    Mask hit = wide_less(time, wide(NEVER));
    if (chunk->kind <= BOX_BOX || !mask_any(hit)) return time;

    moving = *start;
    goal.depth = wide(0);
    goal.deeper *= FINE_SLOPS;
    Wide surface_time = WIDE(sweep)(&moving, chunk->collider, &surface, goal);
    Mask sooner = mask_and(hit, wide_less(surface_time, time));
    gap_replace(gap, sooner, surface.normal, surface.distance);
    return wide_select(sooner, surface_time, time);
}

static void sweep_fast_pairs(Chunk *chunk) {
    Lanes lanes = {.moving.seconds = chunk->seconds};
    for (size_t first = 0; first < chunk->fast.count; first += LANES) {
        load_lanes(&lanes, chunk->bodies, chunk->pairs, &chunk->fast, first);
        MovingPair *moving = &lanes.moving;
        WIDE(moving_pair_load_inertia)(moving, chunk->bodies, lanes.a, lanes.b);
        Gap start = load_gap(chunk, &lanes), gap = start;
        Wide time = sweep_to_surface(chunk, moving, &gap);

        Mask hit = wide_less(time, wide(NEVER));
        shortlist_add(&chunk->hit, &lanes, mask_bits(hit));
        shortlist_add(
            &chunk->near, &lanes,
            mask_bits(mask_and(mask_not(hit), wide_less(start.distance, moving->margin))));
        gap_replace(&start, hit, gap.normal, gap.distance);
        store_gap(chunk, &lanes, start);
        float times[LANES];
        wide_store(times, time);
        for (size_t lane = 0; lane < LANES; lane++) chunk->times[lanes.items[lane]] = times[lane];
    }
}

/// Returns the end of the contacts that it wrote.
static Contact *make_manifolds(Chunk *chunk, const Shortlist *list, Contact *contact) {
    Lanes lanes = {.moving.seconds = chunk->seconds};
    MovingPair *moving = &lanes.moving;
    for (size_t first = 0; first < list->count; first += LANES) {
        load_lanes(&lanes, chunk->bodies, chunk->pairs, list, first);
        uint32_t slots[LANES];
        float times[LANES], touched[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const Pair *pair = &chunk->pairs[lanes.items[lane]];
            slots[lane] = pair->slot;
            touched[lane] = pair->touched;
            times[lane] = chunk->times[lanes.items[lane]];
            __builtin_prefetch(&chunk->manifolds[pair->slot].normal);
            __builtin_prefetch(&chunk->manifolds[pair->slot].force);
        }
        ManifoldInput input = manifold_input(moving, load_gap(chunk, &lanes), wide_load(times),
                                             wide_positive(wide_load(touched)));
        if (list == &chunk->hit) advance_to_hit(&lanes, chunk->bodies, input.time);
        input.friction = wide_sqrt(wide_gather(ROWS(chunk->bodies, angular_velocity, lanes.a)).w
                                   * wide_gather(ROWS(chunk->bodies, angular_velocity, lanes.b)).w);
        input.restitution = wide_max(wide_gather(ROWS(chunk->bodies, inverse_inertia, lanes.a)).w,
                                     wide_gather(ROWS(chunk->bodies, inverse_inertia, lanes.b)).w);
        Patch patch = chunk->collider->patch(&moving->shapes, &input.gap,
                                             moving->margin + moving_pair_reach(moving));
        for (uint32_t made = WIDE(make_contacts)(&input, &patch, &lanes, chunk->bodies,
                                                 chunk->manifolds, slots, contact);
             made; made &= made - 1, contact++)
            chunk->touched[lanes.items[__builtin_ctz(made)]] = true;
    }
    return contact;
}

size_t WIDE(find_contacts)(const Step *step, PairKind kind, const Body *bodies, Manifold *manifolds,
                           Pair *pairs, size_t count, Contact *contacts) {
    Chunk chunk = {.kind = kind,
                   .seconds = step->seconds,
                   .collider = collider_for(kind),
                   .bodies = bodies,
                   .manifolds = manifolds,
                   .pairs = pairs};
    assert(count <= CHUNK);
    shortlist_all(&chunk.all, count);
    sort_by_gap(&chunk);
    sweep_fast_pairs(&chunk);
    Contact *end = make_manifolds(&chunk, &chunk.near, contacts);
    end = make_manifolds(&chunk, &chunk.hit, end);
    for (size_t i = 0; i < count; i++) pairs[i].touched = chunk.touched[i];
    return (size_t)(end - contacts);
}
