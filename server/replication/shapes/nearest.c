#include "server/replication/shapes/nearest.h"

#include "server/replication/choose.h"

// A ranking looks at every piece, so with many it keeps more of them and lasts longer.
enum { LEAST_TICKS = TICKS_PER_SECOND / 4, PIECES_PER_TICK = 512 };

enum { RANKED_PER_TICK = 16 };  // more than the default cap can send

static float distance_to_box(Vec3 point, Vec3 low, Vec3 high) {
    return vec3_distance(point, vec3_min(vec3_max(point, low), high));
}

static Vec3 in_axes_of(const NetSnapshot *snapshot, uint32_t body, Vec3 point) {
    Pose pose = snapshot_body_pose(snapshot, body);
    return quat_unrotate(pose.orientation, vec3_sub(point, pose.position));
}

/// INFINITY for one that is gone.
static float distance_to_body(const NetSnapshot *snapshot, uint32_t body, Vec3 eye) {
    if (snapshot->states[FIRST_BODY_SLOT + body].motion.mode == MOTION_GONE) return INFINITY;
    Vec3 half = shape_desc_half_size(&snapshot->shapes[body]);
    return distance_to_box(in_axes_of(snapshot, body, eye), vec3_negate(half), half);
}

static void find_nearest_bodies(const NetSnapshot *snapshot, Vec3 eye, NearestScratch *scratch) {
    array_resize(&scratch->bodies, snapshot->catalogue->piece_ends.count);
    for (size_t shape = 0; shape < scratch->bodies.count; shape++)
        scratch->bodies.items[shape].distance = INFINITY;
    for (size_t i = 0; i < snapshot->shaped_bodies.count; i++) {
        uint32_t body = snapshot->shaped_bodies.items[i];
        NearestBody *nearest = &scratch->bodies.items[snapshot->shapes[body].data_id];
        float distance = distance_to_body(snapshot, body, eye);
        if (distance < nearest->distance) *nearest = (NearestBody){distance, body};
    }
}

static int farthest_first(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    if (a->error != b->error) return a->error < b->error ? 1 : -1;
    return a->slot < b->slot ? 1 : -1;
}

/// A shape that several bodies share counts as being where the nearest of them is.
static void rank(NearestPieces *nearest, const ShapeOutflow *outflow, const NetSnapshot *snapshot,
                 Vec3 eye, NearestScratch *scratch) {
    const ShapeCatalogue *catalogue = snapshot->catalogue;
    find_nearest_bodies(snapshot, eye, scratch);
    array_clear(&scratch->pieces);
    for (uint32_t id = 0; id < catalogue->pieces.count; id++) {
        const CodedPiece *piece = &catalogue->pieces.items[id];
        const NearestBody *body = &scratch->bodies.items[piece->shape];
        if (outflow->has_piece.items[id] || isinf(body->distance)) continue;
        float distance =
            distance_to_box(in_axes_of(snapshot, body->body, eye), piece->low, piece->high);
        array_push(&scratch->pieces, (Candidate){id, distance, 1 / (1 + distance)});
    }
    uint64_t ticks = LEAST_TICKS + catalogue->pieces.count / PIECES_PER_TICK;
    candidates_keep_best(&scratch->pieces, RANKED_PER_TICK * ticks);
    array_assign(&nearest->pieces, &scratch->pieces);
    qsort(nearest->pieces.items, nearest->pieces.count, sizeof(Candidate), farthest_first);
    nearest->rank_at = snapshot->tick + ticks - (snapshot->tick + nearest->phase) % ticks;
}

void nearest_queue_pieces(NearestPieces *nearest, ShapeOutflow *outflow,
                          const NetSnapshot *snapshot, Vec3 eye, NearestScratch *scratch) {
    while (outflow->owed_count > 0 && shape_outflow_unsent(outflow) < MAX_MESSAGE_BYTES) {
        if (snapshot->tick >= nearest->rank_at) rank(nearest, outflow, snapshot, eye, scratch);
        if (nearest->pieces.count == 0) return;
        Candidate piece = array_pop(&nearest->pieces);
        shape_outflow_queue(outflow, snapshot->catalogue, piece.slot);
        nearest->distance = piece.error;
        if (nearest->pieces.count == 0) nearest->rank_at = 0;
    }
}

void nearest_promote_wide_body(ClientEstimate *estimate, const NetSnapshot *snapshot, Vec3 eye) {
    NearestBody nearest = {.distance = INFINITY};
    for (size_t i = 0; i < snapshot->wide_bodies.count; i++) {
        uint32_t body = snapshot->wide_bodies.items[i];
        if (estimate_has(estimate, FIRST_BODY_SLOT + body)) continue;
        float distance = distance_to_body(snapshot, body, eye);
        if (distance < nearest.distance) nearest = (NearestBody){distance, body};
    }
    if (!isinf(nearest.distance)) estimate_promote_slot(estimate, FIRST_BODY_SLOT + nearest.body);
}
