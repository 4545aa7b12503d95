#include "importer/shape/decompose.h"

#include "common/base/memory.h"
#include "importer/shape/surface_hull.h"
#include "server/scene/convert.h"

// The work is done at this size, so that the physics' least thickness is of no account.
#define WORKING_SIZE 100.0f
#define ON_PLANE (2e-5f * WORKING_SIZE)

// A hull fits when either is met.
#define FITTING_DEPTH 0.01f       // of the whole shape's longest side
#define FITTING_CONCAVITY 0.001f  // of the volume of its piece's hull

enum { MAX_SAMPLES = 400, PROBES = 5, CUTS = 9 + 3 * PROBES };

// ---- Cutting ----

static void add_fan(Triangles *out, const Vec3 *corners, size_t count) {
    for (size_t i = 2; i < count; i++)
        array_push(out, (Triangle){{corners[0], corners[i - 1], corners[i]}});
}

static void cut_triangle(Triangle triangle, Plane plane, Triangles sides[2]) {
    float heights[3], least = 0, most = 0;
    for (size_t i = 0; i < 3; i++) {
        heights[i] = plane_height(plane, triangle.corners[i]);
        if (fabsf(heights[i]) < ON_PLANE) heights[i] = 0;
        least = float_min(least, heights[i]);
        most = float_max(most, heights[i]);
    }
    if (least == 0 || most == 0) {
        // One that lies in the plane goes with the solid behind it.
        bool is_above =
            least == most ? vec3_dot(triangle_vector_area(triangle), plane.normal) < 0 : most > 0;
        array_push(&sides[is_above], triangle);
        return;
    }
    Vec3 below[4], above[4];
    size_t below_count = 0, above_count = 0;
    for (size_t i = 0; i < 3; i++) {
        float here = heights[i], next = heights[(i + 1) % 3];
        if (here <= 0) below[below_count++] = triangle.corners[i];
        if (here >= 0) above[above_count++] = triangle.corners[i];
        if (here * next < 0)
            below[below_count++] = above[above_count++] =
                vec3_lerp(triangle.corners[i], triangle.corners[(i + 1) % 3], here / (here - next));
    }
    add_fan(&sides[0], below, below_count);
    add_fan(&sides[1], above, above_count);
}

/// Returns whether both sides have something.
static bool cut(const Triangles *surface, Plane plane, Triangles sides[2]) {
    array_clear(&sides[0]);
    array_clear(&sides[1]);
    for (size_t i = 0; i < surface->count; i++) cut_triangle(surface->items[i], plane, sides);
    return sides[0].count > 0 && sides[1].count > 0;
}

// ---- Measuring ----

static float depth_of(Triangle triangle, const SurfaceHull *hull) {
    return surface_hull_exit_distance(hull, triangle_centre(triangle), triangle_normal(triangle));
}

/// Returns the volume of its hull.
static float measure(Fragment *fragment) {
    fragment->concavity = fragment->depth = 0;
    SurfaceHull hull;
    if (!surface_hull_create(&hull, &fragment->triangles)) return 0;
    float least_area = ON_PLANE * WORKING_SIZE / 100;  // a sliver may face any way
    for (size_t i = 0; i < fragment->triangles.count; i++) {
        Triangle triangle = fragment->triangles.items[i];
        float depth = depth_of(triangle, &hull), area = triangle_area(triangle);
        fragment->concavity += depth * area;
        if (area > least_area) fragment->depth = float_max(fragment->depth, depth);
    }
    float volume = hull.volume;
    surface_hull_free(&hull);
    return volume;
}

/// Enough of its triangles to judge a cut by: the large ones, and an even share of the others.
static Triangles sample(const Triangles *surface) {
    Triangles kept = {0};
    float step = surface->count > MAX_SAMPLES ? surface_area(surface) / MAX_SAMPLES : 0, due = 0;
    for (size_t i = 0; i < surface->count; i++) {
        float area = triangle_area(surface->items[i]);
        if (area < step) due += area;
        if (area < step && due < step) continue;
        // Uneven steps, lest they keep time with the rows of a regular mesh.
        if (area < step) due -= step * (0.5f + fmodf(0.618034f * (float)kept.count, 1));
        array_push(&kept, surface->items[i]);
    }
    return kept;
}

// ---- Choosing a cut ----

static Plane plane_through(Vec3 point, Vec3 normal) {
    return (Plane){normal, vec3_dot(normal, point)};
}

/// Sums the area of each triangle times how far the surface reaches in front of it, which is
/// nothing for a convex one. `sums` may be NULL, or takes the sum so far at each triangle.
static float overhang(const Triangles *surface, float *sums) {
    IndexedMesh mesh = surface_weld(surface);
    float sum = 0;
    for (size_t i = 0; i < surface->count; i++) {
        Vec3 area = triangle_vector_area(surface->items[i]);
        float own = vec3_dot(area, surface->items[i].corners[0]), most = own;
        for (size_t j = 0; j < mesh.vertices.count; j++)
            most = float_max(most, vec3_dot(area, vec3_from_physics(mesh.vertices.items[j])));
        sum += most - own;
        if (sums) sums[i] = sum;
    }
    indexed_mesh_free(&mesh);
    return sum;
}

/// Triangles in its hollows, each as likely as its share of the overhang.
static void find_probes(const Triangles *surface, Triangle probes[PROBES]) {
    float *sums = memory_allocate(surface->count, sizeof *sums), sum = overhang(surface, sums);
    for (size_t i = 0, at = 0; i < PROBES; i++) {
        while (at + 1 < surface->count && sums[at] < sum * ((float)i + 0.5f) / PROBES) at++;
        probes[i] = surface->items[at];
    }
    free(sums);
}

/// At right angles to the triangle, through edge 0 or 1. Those are the two that are not the
/// longest, which is most often the diagonal of a quadrilateral.
static Plane plane_across(Triangle triangle, size_t edge) {
    Vec3 edges[3];
    for (size_t i = 0; i < 3; i++)
        edges[i] = vec3_sub(triangle.corners[(i + 1) % 3], triangle.corners[i]);
    size_t longest = 0;
    for (size_t i = 1; i < 3; i++)
        if (vec3_length(edges[i]) > vec3_length(edges[longest])) longest = i;
    size_t i = (longest + 1 + edge) % 3;
    Vec3 normal = vec3_cross(triangle_normal(triangle), edges[i]);
    return plane_through(triangle.corners[i], vec3_normalise_or(normal, vec3(1, 0, 0)));
}

/// Across each axis; and along each probe, which parts a leg from a table, and across it, which
/// parts a curved wall at a crease.
static void propose_cuts(const Triangles *surface, Plane cuts[CUTS]) {
    Bounds bounds = surface_bounds(surface, NULL);
    Affine unit = affine_scaling(1);
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 1; j <= 3; j++)
            *cuts++ = plane_through(vec3_lerp(bounds.low, bounds.high, (float)j / 4), unit.axes[i]);
    Triangle probes[PROBES];
    find_probes(surface, probes);
    for (size_t i = 0; i < PROBES; i++) {
        *cuts++ = plane_through(triangle_centre(probes[i]), triangle_normal(probes[i]));
        *cuts++ = plane_across(probes[i], 0);
        *cuts++ = plane_across(probes[i], 1);
    }
}

static bool choose_cut(const Triangles *surface, Plane *best) {
    Triangles few = sample(surface), sides[2] = {0};
    Plane cuts[CUTS];
    propose_cuts(&few, cuts);
    float least = INFINITY;
    for (size_t i = 0; i < CUTS; i++) {
        if (!cut(&few, cuts[i], sides)) continue;
        float cost = overhang(&sides[0], NULL) + overhang(&sides[1], NULL);
        if (cost < least) *best = cuts[i];
        least = float_min(least, cost);
    }
    array_free(&few);
    array_free(&sides[0]);
    array_free(&sides[1]);
    return isfinite(least);
}

// ---- The whole ----

static void split(Fragments *fragments, size_t index) {
    Fragment *fragment = &fragments->items[index];
    Plane plane = {0};
    Triangles sides[2] = {0};
    if (!choose_cut(&fragment->triangles, &plane) || !cut(&fragment->triangles, plane, sides)) {
        fragment->concavity = 0;
        array_free(&sides[0]);
        array_free(&sides[1]);
        return;
    }
    array_free(&fragment->triangles);
    fragment->triangles = sides[0];
    Fragment other = {.triangles = sides[1], .piece = fragment->piece};
    measure(fragment);
    measure(&other);
    array_push(fragments, other);
}

static bool fits(const Fragment *fragment, const float *volumes, float fitting_depth) {
    return fragment->depth <= fitting_depth
           || fragment->concavity <= FITTING_CONCAVITY * volumes[fragment->piece];
}

/// Returns the count of the fragments if all fit.
static size_t find_worst(const Fragments *fragments, const float *volumes, float fitting_depth) {
    size_t worst = fragments->count;
    float most = 0;
    for (size_t i = 0; i < fragments->count; i++) {
        const Fragment *fragment = &fragments->items[i];
        if (fits(fragment, volumes, fitting_depth) || fragment->concavity <= most) continue;
        most = fragment->concavity;
        worst = i;
    }
    return worst;
}

Fragments decompose(const Pieces *pieces, size_t max_cuts) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < pieces->count; i++)
        bounds = bounds_join(bounds, surface_bounds(&pieces->items[i].triangles, NULL));
    float factor = WORKING_SIZE / bounds_longest_side(bounds);
    Affine to_work = affine_scaling(factor), back = affine_scaling(1 / factor);
    Fragments fragments = {0};
    float *volumes = memory_allocate(pieces->count, sizeof *volumes);
    for (size_t i = 0; i < pieces->count; i++) {
        Fragment whole = {surface_transform(&pieces->items[i].triangles, &to_work), .piece = i};
        volumes[i] = measure(&whole);
        // Blocks that were joined into one still have faces between them, which are no hollows.
        float spare = volumes[i] - fabsf(pieces->items[i].volume) * factor * factor * factor;
        if (pieces->items[i].is_closed && fabsf(spare) < FITTING_CONCAVITY * volumes[i])
            whole.concavity = 0;
        array_push(&fragments, whole);
    }
    // The physics has no use for a hollow that is much finer than its least size.
    float fitting_depth = float_max(FITTING_DEPTH * WORKING_SIZE, TP_MIN_SIZE / 4 * factor);
    while (fragments.count < pieces->count + max_cuts) {
        size_t worst = find_worst(&fragments, volumes, fitting_depth);
        if (worst == fragments.count) break;
        split(&fragments, worst);
    }
    for (size_t i = 0; i < fragments.count; i++) {
        Fragment *fragment = &fragments.items[i];
        Triangles worked = fragment->triangles;
        fragment->triangles = surface_transform(&worked, &back);
        fragment->depth = fits(fragment, volumes, fitting_depth) ? 0 : fragment->depth / factor;
        fragment->concavity /= factor * factor * factor;
        array_free(&worked);
    }
    free(volumes);
    return fragments;
}

void fragments_free(Fragments *fragments) {
    for (size_t i = 0; i < fragments->count; i++) array_free(&fragments->items[i].triangles);
    array_free(fragments);
}
