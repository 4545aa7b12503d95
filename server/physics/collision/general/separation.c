#include "server/physics/collision/general/separation.h"

#include "server/physics/collision/general/epa.h"
#include "server/physics/collision/general/simplex.h"

enum { MAX_ITERATIONS = 40, MAX_ROUNDS = 8 };

/// m for each m of slop: a search ends when it could gain no more.
static const double TOLERANCE = 2e-4;

/// An axis, with the cores' gap along it and the point that has that gap.
typedef struct {
    Double3 normal;
    double gap;
    Difference lowest;
} Probe;

typedef struct {
    const Convex *a, *b;
    double tolerance, enough;
    Simplex simplex;
    Probe last;
    Double3 normal;  // the best so far
    double gap;
} Search;

static void probe(Search *search, Double3 normal) {
    Probe *last = &search->last;
    Double3 turn = double3_sub(normal, last->normal);
    if (double3_dot(turn, turn) > 1e-13)  // or else it is the same to a float's precision
        last->lowest = difference_lowest(search->a, search->b, double3_round(normal));
    last->normal = normal;
    last->gap = double3_dot(last->lowest.point, normal);
    if (last->gap < search->gap - search->tolerance) return;
    search->normal = normal;
    search->gap = last->gap;
}

/// Finds the point of the difference that is nearest to `target`, or returns false if that is
/// inside it.
static bool approach(Search *search, Double3 target) {
    Simplex *simplex = &search->simplex;
    double before = (double)INFINITY;
    for (int i = 1;; i++) {
        Double3 way = simplex_nearest(simplex, target);
        double length = double3_length(way);
        if (length <= 16 * search->tolerance) return false;
        probe(search, double3_scale(way, 1 / length));
        double least = search->last.gap - double3_dot(target, search->last.normal);
        if (length - least <= search->tolerance || search->gap > search->enough) return true;
        if (length >= before || i == MAX_ITERATIONS) return least > 0;
        before = length;
        simplex->corners[simplex->count++] = search->last.lowest;
    }
}

/// Each round draws the cores `clearance` apart along the best axis, and cannot lessen the gap.
static void approach_from_outside(Search *search, double clearance) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
        double before = search->gap, shift = before < clearance ? before - clearance : 0;
        approach(search, double3_scale(search->normal, shift));
        if (shift == 0 || search->gap - before <= search->tolerance || search->gap > search->enough)
            return;
    }
}

/// The last simplex is mostly still the right one, and then its own normal is the answer.
static Double3 resume(Search *search, const SeparationCache *cache) {
    Simplex *simplex = &search->simplex;
    for (; simplex->count < cache->count; simplex->count++) {
        int a = cache->ids_a[simplex->count], b = cache->ids_b[simplex->count];
        simplex->corners[simplex->count] = difference_of((Vertex){convex_vertex(search->a, a), a},
                                                         (Vertex){convex_vertex(search->b, b), b});
    }
    Double3 last = double3_from(cache->normal);
    if (cache->count < 3) return last;
    const Difference *corners = simplex->corners;
    Double3 across = double3_cross(double3_sub(corners[1].point, corners[0].point),
                                   double3_sub(corners[2].point, corners[0].point));
    double length = double3_length(across), along = double3_dot(across, last);
    return fabs(along) > 0.7 * length ? double3_scale(across, copysign(1 / length, along)) : last;
}

static void begin(Search *search, const SeparationCache *cache) {
    const Convex *a = search->a, *b = search->b;
    Simplex *simplex = &search->simplex;
    if (vec3_dot(cache->normal, cache->normal) > 0) {
        probe(search, resume(search, cache));
    } else if (a->kind == MESH_SHAPE) {
        probe(search, double3_from(triangle_normal(a, vec3_sub(b->centre, a->corners[0]))));
        Vertex lowest = {search->last.lowest.on_b, search->last.lowest.id_b};
        for (int i = 0; i < 3; i++)
            simplex->corners[simplex->count++] = difference_of((Vertex){a->corners[i], i}, lowest);
    } else {
        probe(search,
              double3_from(vec3_normalise_or(vec3_sub(b->centre, a->centre), vec3(0, 1, 0))));
    }
    if (simplex->count == 0) simplex->corners[simplex->count++] = search->last.lowest;
}

static void remember(const Search *search, SeparationCache *cache) {
    bool has_ids = search->a->kind != CYLINDER_SHAPE && search->b->kind != CYLINDER_SHAPE;
    cache->normal = double3_round(search->normal);
    cache->count = has_ids ? (uint8_t)search->simplex.count : 0;
    for (int i = 0; i < cache->count; i++) {
        cache->ids_a[i] = search->simplex.corners[i].id_a;
        cache->ids_b[i] = search->simplex.corners[i].id_b;
    }
}

static Separation from_plane(const Convex *plane, const Convex *b) {
    Vec3 lowest = convex_support(b, vec3(0, -1, 0)).point;
    lowest.y -= b->radius;
    return (Separation){vec3(0, 1, 0), lowest.y - plane->centre.y, lowest, false};
}

Separation convex_separation(const Convex *a, const Convex *b, SeparationGoal goal,
                             SeparationCache *cache) {
    if (a->kind == PLANE_SHAPE) return from_plane(a, b);
    const float radii = a->radius + b->radius;
    Search search;
    search.a = a;
    search.b = b;
    search.tolerance = TOLERANCE * (double)goal.slop;
    search.enough = (double)(goal.enough + radii);
    search.gap = -(double)INFINITY;
    search.last.normal = (Double3){0};
    search.simplex.count = 0;
    begin(&search, cache);

    bool is_done = search.gap > search.enough;
    if (search.gap < -(double)goal.shallow) is_done = approach(&search, (Double3){0});
    const bool is_shallow = is_done || search.gap >= -(double)goal.shallow;
    if (!is_shallow) probe(&search, epa_normal(a, b, search.tolerance));
    if (!is_done) approach_from_outside(&search, (double)goal.slop);
    if (is_shallow && goal.is_new && search.gap < -0.25 * (double)goal.slop
        && simplex_inset(&search.simplex) < -search.gap) {
        probe(&search, epa_normal(a, b, search.tolerance));
        approach_from_outside(&search, (double)goal.slop);
    }
    remember(&search, cache);

    Separation found = {.normal = cache->normal,
                        .distance = (float)search.gap - radii,
                        .is_at_edge = search.simplex.count < 3};
    if (search.gap <= search.enough)
        found.point = vec3_add_scaled(simplex_witness(&search.simplex), found.normal, -b->radius);
    return found;
}
