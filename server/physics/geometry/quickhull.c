// Quickhull, after Barber, Dobkin and Huhdanpaa (1996). The points are put on a grid of 4 nm, where
// the side of a plane that one lies on is known exactly, so no input can tangle the surface.

#include "server/physics/geometry/quickhull.h"

#include <assert.h>

#include "common/base/memory.h"
#include "server/physics/geometry/int128.h"

/// Coordinates are then under 2^40, and a determinant of their differences under 2^126.
#define CELLS_PER_METRE 0x1p28f
#define HEIGHT_ERROR 0.0625  // cells: more than doubles can get a height wrong by
#define FLAT 1024.0          // cells

#define NO_POINT UINT32_MAX

enum { MAX_FACETS = MAX_HULL_TRIANGLES + TP_MAX_HULL_VERTICES };

typedef struct {
    Vec3 at;        // in whole cells
    uint32_t next;  // outside the same facet
} Point;

typedef enum { FACET_FREE, FACET_LIVE, FACET_VISIBLE } FacetState;

typedef struct {
    Double3 origin, normal;  // its first vertex; of unit length
    double twice_area;
    double height;             // of `furthest`, or 0
    uint32_t first, furthest;  // of the points that are outside it
    uint32_t vertex[3];
    uint16_t neighbour[3];
    uint8_t state;
} Facet;

typedef struct {
    uint16_t items[MAX_FACETS];
    int count;
} FacetList;

typedef struct {
    Facet facets[MAX_FACETS];
    int used;  // no facet from here on has ever been
    FacetList spare, visible, fresh;
    Point points[];
} Builder;

static float to_cells(float metres) {
    return (float)(int64_t)(metres * CELLS_PER_METRE);
}

static Double3 place_of(const Builder *builder, uint32_t point) {
    return double3_from(builder->points[point].at);
}

static Int128 multiply(double a, double b) {
    return (Int128)(int64_t)a * (int64_t)b;
}

static void exact_normal(const Builder *builder, const Facet *facet, Int128 normal[3]) {
    Double3 u = double3_sub(place_of(builder, facet->vertex[1]), facet->origin),
            v = double3_sub(place_of(builder, facet->vertex[2]), facet->origin);
    normal[0] = multiply(u.y, v.z) - multiply(u.z, v.y);
    normal[1] = multiply(u.z, v.x) - multiply(u.x, v.z);
    normal[2] = multiply(u.x, v.y) - multiply(u.y, v.x);
}

/// Positive exactly if the point is outside the facet's plane.
static double height_above(const Builder *builder, const Facet *facet, uint32_t point) {
    Double3 way = double3_sub(place_of(builder, point), facet->origin);
    double height = double3_dot(facet->normal, way);
    if (fabs(height) > HEIGHT_ERROR) return height;
    Int128 normal[3];
    exact_normal(builder, facet, normal);
    Int128 volume =
        normal[0] * (int64_t)way.x + normal[1] * (int64_t)way.y + normal[2] * (int64_t)way.z;
    return volume > 0 ? HEIGHT_ERROR : 0;
}

static void push(FacetList *list, int facet) {
    assert(list->count < MAX_FACETS);
    list->items[list->count++] = (uint16_t)facet;
}

static uint16_t add_facet(Builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    FacetList *spare = &builder->spare;
    int index = spare->count > 0 ? spare->items[--spare->count] : builder->used++;
    Facet *facet = &builder->facets[index];
    *facet = (Facet){.origin = place_of(builder, a),
                     .first = NO_POINT,
                     .vertex = {a, b, c},
                     .state = FACET_LIVE};
    Int128 exact[3];
    exact_normal(builder, facet, exact);
    Double3 normal = {(double)exact[0], (double)exact[1], (double)exact[2]};
    facet->twice_area = double3_length(normal);
    facet->normal = double3_scale(normal, 1 / facet->twice_area);
    push(&builder->fresh, index);
    return (uint16_t)index;
}

/// Gives the point to the fresh facet that it is furthest outside, if there is one.
static void assign(Builder *builder, uint32_t point) {
    Facet *best = NULL;
    double most = 0;
    for (int i = 0; i < builder->fresh.count; i++) {
        Facet *facet = &builder->facets[builder->fresh.items[i]];
        double height = height_above(builder, facet, point);
        if (height <= most) continue;
        most = height;
        best = facet;
    }
    if (!best) return;
    builder->points[point].next = best->first;
    best->first = point;
    if (most <= best->height) return;
    best->height = most;
    best->furthest = point;
}

/// The point that is furthest from `origin`, with no heed to the first `known` of the unit `axes`.
/// Writes the next axis, which points towards it. Returns NO_POINT if none is far enough.
static uint32_t furthest_across(const Builder *builder, size_t count, Double3 origin,
                                Double3 axes[3], int known) {
    uint32_t best = NO_POINT;
    double most = FLAT * FLAT;
    for (uint32_t i = 0; i < count; i++) {
        Double3 way = double3_sub(place_of(builder, i), origin);
        for (int k = 0; k < known; k++)
            way = double3_sub(way, double3_scale(axes[k], double3_dot(axes[k], way)));
        if (double3_dot(way, way) <= most) continue;
        most = double3_dot(way, way);
        best = i;
        axes[known] = way;
    }
    if (best == NO_POINT) return best;
    // A short remainder of a long way is not quite at right angles to the others.
    for (int k = 0; k < known; k++)
        axes[known] =
            double3_sub(axes[known], double3_scale(axes[k], double3_dot(axes[k], axes[known])));
    axes[known] = double3_normalise(axes[known]);
    return best;
}

static bool begin_with_tetrahedron(Builder *builder, size_t count) {
    Double3 axes[3] = {{0}};
    uint32_t v[4] = {furthest_across(builder, count, place_of(builder, 0), axes, 0)};
    for (int i = 0; i < 3; i++) {
        if (v[i] == NO_POINT) return false;
        v[i + 1] = furthest_across(builder, count, place_of(builder, v[0]), axes, i);
    }
    if (v[3] == NO_POINT) return false;
    bool is_above = double3_dot(double3_cross(axes[0], axes[1]), axes[2]) > 0;
    const uint32_t corner[4] = {v[0], v[is_above ? 2 : 1], v[is_above ? 1 : 2], v[3]};
    static const uint8_t vertices[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}},
                         neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    for (int i = 0; i < 4; i++) {
        add_facet(builder, corner[vertices[i][0]], corner[vertices[i][1]], corner[vertices[i][2]]);
        for (int edge = 0; edge < 3; edge++)
            builder->facets[i].neighbour[edge] = neighbours[i][edge];
    }
    for (uint32_t i = 0; i < count; i++) assign(builder, i);
    return true;
}

/// Lists the facets that the apex is outside, and joins it to each edge of their horizon.
static void build_cone(Builder *builder, int first, uint32_t apex) {
    Facet *facets = builder->facets;
    builder->visible.count = builder->fresh.count = 0;
    facets[first].state = FACET_VISIBLE;
    push(&builder->visible, first);
    for (int i = 0; i < builder->visible.count; i++) {
        const Facet *facet = &facets[builder->visible.items[i]];
        for (int edge = 0; edge < 3; edge++) {
            Facet *beyond = &facets[facet->neighbour[edge]];
            if (beyond->state == FACET_VISIBLE) continue;
            if (height_above(builder, beyond, apex) > 0) {
                beyond->state = FACET_VISIBLE;
                push(&builder->visible, facet->neighbour[edge]);
                continue;
            }
            uint32_t end = facet->vertex[(edge + 1) % 3];
            uint16_t fresh = add_facet(builder, facet->vertex[edge], end, apex);
            facets[fresh].neighbour[0] = facet->neighbour[edge];
            for (int k = 0; k < 3; k++)
                if (beyond->vertex[k] == end) beyond->neighbour[k] = fresh;
        }
    }
}

static void add_furthest_point(Builder *builder, int facet) {
    Facet *facets = builder->facets;
    const FacetList *fresh = &builder->fresh;
    uint32_t apex = facets[facet].furthest;
    build_cone(builder, facet, apex);
    for (int i = 0; i < fresh->count; i++) {
        int k = 0;
        while (facets[fresh->items[k]].vertex[0] != facets[fresh->items[i]].vertex[1]) k++;
        facets[fresh->items[i]].neighbour[1] = fresh->items[k];
        facets[fresh->items[k]].neighbour[2] = fresh->items[i];
    }
    for (int i = 0; i < builder->visible.count; i++) {
        Facet *old = &facets[builder->visible.items[i]];
        for (uint32_t point = old->first, next; point != NO_POINT; point = next) {
            next = builder->points[point].next;
            if (point != apex) assign(builder, point);
        }
        old->state = FACET_FREE;
        old->height = 0;
        push(&builder->spare, builder->visible.items[i]);
    }
}

/// The place in `sorted` that has the point, or should.
static int place_among(const uint32_t *sorted, int count, uint32_t point) {
    int low = 0;
    for (int high = count; low < high;) {
        int middle = (low + high) / 2;
        if (sorted[middle] < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void write_hull(const Builder *builder, const tp_vec3 *points, Polyhedron *hull) {
    uint32_t vertices[TP_MAX_HULL_VERTICES];
    uint16_t triangle_of[MAX_FACETS];
    int count = hull->triangle_count = 0;
    for (int i = 0; i < builder->used; i++) {
        if (builder->facets[i].state == FACET_FREE) continue;
        triangle_of[i] = (uint16_t)hull->triangle_count++;
        for (int k = 0; k < 3; k++) {
            uint32_t point = builder->facets[i].vertex[k];
            int place = place_among(vertices, count, point);
            if (place < count && vertices[place] == point) continue;
            for (int later = count++; later > place; later--) vertices[later] = vertices[later - 1];
            vertices[place] = point;
        }
    }
    hull->vertex_count = count;
    for (int i = 0; i < count; i++) hull->vertices[i] = points[vertices[i]];

    const double cell_area = 1 / ((double)CELLS_PER_METRE * (double)CELLS_PER_METRE);
    for (int i = 0; i < builder->used; i++) {
        const Facet *facet = &builder->facets[i];
        if (facet->state == FACET_FREE) continue;
        HullTriangle *triangle = &hull->triangles[triangle_of[i]];
        triangle->normal = double3_scale(facet->normal, facet->twice_area * cell_area);
        for (int k = 0; k < 3; k++) {
            triangle->vertex[k] = (uint8_t)place_among(vertices, count, facet->vertex[k]);
            triangle->neighbour[k] = triangle_of[facet->neighbour[k]];
        }
    }
}

static void list_outside(const Builder *builder, Ids *outside) {
    for (const Facet *facet = builder->facets; facet < builder->facets + builder->used; facet++)
        for (uint32_t point = facet->first; facet->height > 0 && point != NO_POINT;
             point = builder->points[point].next)
            array_push(outside, point);
}

bool quickhull(const tp_vec3 *points, size_t count, Polyhedron *hull, Ids *outside) {
    if (count < 4) return false;
    Builder *builder = memory_resize(NULL, 1, sizeof *builder + count * sizeof(Point));
    builder->used = builder->spare.count = builder->fresh.count = 0;
    for (size_t i = 0; i < count; i++)
        builder->points[i].at =
            vec3(to_cells(points[i].x), to_cells(points[i].y), to_cells(points[i].z));
    bool is_solid = begin_with_tetrahedron(builder, count);
    while (is_solid && builder->used - builder->spare.count < MAX_HULL_TRIANGLES) {
        int best = 0;
        for (int i = 1; i < builder->used; i++)
            if (builder->facets[i].height > builder->facets[best].height) best = i;
        if (builder->facets[best].height == 0) break;
        add_furthest_point(builder, best);
    }
    if (is_solid) {
        write_hull(builder, points, hull);
        list_outside(builder, outside);
    }
    free(builder);
    return is_solid;
}
