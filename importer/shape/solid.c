#include "importer/shape/solid.h"

#include "common/base/memory.h"
#include "importer/shape/decompose.h"
#include "importer/shape/primitive.h"

#define CUP_OPENING 0.05f  // the least, as a share of its area

enum { MAX_PIECES = 256, SAMPLES = 512 };

/// Gives a cup that has no thickness an inner side, so that its hollow counts as one.
static void line_cup(Pieces *pieces, Vec3 up) {
    Piece *largest = pieces->items;
    float area = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        float own = surface_area(&pieces->items[i].triangles);
        if (own > area) largest = &pieces->items[i];
        area = float_max(area, own);
    }
    Triangles *outside = &largest->triangles;
    if (largest->is_closed || -vec3_dot(surface_vector_area(outside), up) < CUP_OPENING * area)
        return;
    float thickness = bounds_longest_side(surface_bounds(outside, NULL)) / 1000;
    for (size_t i = outside->count; i-- > 0;) {
        Triangle inner = triangle_reversed(outside->items[i]);
        Vec3 inwards = vec3_scale(triangle_normal(inner), thickness);
        for (size_t j = 0; j < 3; j++) inner.corners[j] = vec3_add(inner.corners[j], inwards);
        array_push(outside, inner);
    }
}

// ---- Volume ----

typedef struct {
    SurfaceHull hull;
    size_t piece;
    float share;  // of its volume that is in no larger part
} Part;

typedef ARRAY(Part) Parts;

static int by_falling_volume(const void *first, const void *second) {
    const Part *a = first, *b = second;
    return (a->hull.volume < b->hull.volume) - (a->hull.volume > b->hull.volume);
}

/// Points that spread evenly through the bounds, however many are taken.
static Vec3 spread_point(Bounds bounds, size_t index) {
    float n = (float)index + 0.5f;
    Vec3 at = vec3(fmodf(0.8191725f * n, 1), fmodf(0.6710436f * n, 1), fmodf(0.5497005f * n, 1));
    return vec3_add(bounds.low, vec3_mul(at, vec3_sub(bounds.high, bounds.low)));
}

/// The parts are in order of falling volume. Those of one piece do not overlap.
static float share_outside(const Parts *parts, size_t index) {
    const Part *part = &parts->items[index];
    size_t inside = 0, covered = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        Vec3 point = spread_point(part->hull.bounds, i);
        if (!surface_hull_contains(&part->hull, point)) continue;
        bool is_covered = false;
        for (const Part *other = parts->items; other < part && !is_covered; other++)
            is_covered = other->piece != part->piece
                         && bounds_meet(other->hull.bounds, (Bounds){point, point})
                         && surface_hull_contains(&other->hull, point);
        inside++;
        covered += is_covered;
    }
    return inside < SAMPLES / 32 ? 1 : 1 - (float)covered / (float)inside;
}

/// Where pieces overlap it counts once. A piece that faces inwards within another is a cavity.
static float volume_of(const Pieces *pieces, const Parts *parts) {
    float total = 0;
    size_t outermost = parts->items[0].piece;
    for (size_t i = 0; i < pieces->count; i++) {
        const Piece *piece = &pieces->items[i];
        float hulls = 0, outside = 0;
        for (const Part *part = parts->items; part < parts->items + parts->count; part++) {
            if (part->piece != i) continue;
            hulls += part->hull.volume;
            outside += part->hull.volume * part->share;
        }
        float own = fabsf(piece->volume);
        // A sheet with two sides is closed too, but holds nothing.
        if (!piece->is_closed || own > hulls * 1.1f || own < hulls / 1000) own = hulls;
        if (outside > 0) total += own * outside / hulls;
        if (outside == 0 && piece->is_closed && piece->volume * pieces->items[outermost].volume < 0)
            total -= own;
    }
    return total;
}

// ---- The shape ----

static Parts make_parts(const Fragments *fragments, Solid *solid) {
    Parts parts = {0};
    for (size_t i = 0; i < fragments->count; i++) {
        Part part = {.piece = fragments->items[i].piece};
        if (!surface_hull_create(&part.hull, &fragments->items[i].triangles)) continue;
        solid->depth = float_max(solid->depth, fragments->items[i].depth);
        array_push(&parts, part);
    }
    if (parts.count > 0) qsort(parts.items, parts.count, sizeof(Part), by_falling_volume);
    for (size_t i = 0; i < parts.count; i++) parts.items[i].share = share_outside(&parts, i);
    return parts;
}

/// It leaves out the parts that are hidden in others.
static bool assemble(Solid *solid, const Parts *parts, const Triangles *surface) {
    ARRAY(tp_part) kept = {0};
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].share > 0)
            array_push(&kept, tp_part_default(parts->items[i].hull.shape));
    const SurfaceHull *largest = &parts->items[0].hull;
    solid->growth = largest->growth;
    bool is_made = true;
    if (kept.count > 1)
        is_made = !tp_compound_create(kept.items, kept.count, &solid->shape).field;
    else if (!primitive_recognise(surface, largest, &solid->shape, &solid->pose))
        solid->shape = tp_shape_retain(largest->shape);
    array_free(&kept);
    return is_made;
}

bool solid_create(Solid *solid, const Triangles *surface, Vec3 up, size_t max_parts) {
    *solid = (Solid){.pose.orientation = quat_identity()};
    Pieces pieces = surface_pieces_find(surface, max_parts > 1 ? MAX_PIECES : 1);
    bool is_made = false;
    if (pieces.count > 0) {
        line_cup(&pieces, up);
        Fragments fragments = decompose(&pieces, max_parts - 1);
        Parts parts = make_parts(&fragments, solid);
        is_made = parts.count > 0 && assemble(solid, &parts, surface);
        if (is_made) solid->volume = volume_of(&pieces, &parts);
        for (size_t i = 0; i < parts.count; i++) surface_hull_free(&parts.items[i].hull);
        array_free(&parts);
        fragments_free(&fragments);
    }
    surface_pieces_free(&pieces);
    return is_made;
}
