#include "common/geometry/outline.h"

#include "common/base/memory.h"
#include "common/geometry/triangle.h"

/// An edge as one of its two triangles has it.
typedef struct {
    uint32_t low, high;  // its vertices
    Vec3 normal;
} HalfEdge;

static int compare_half_edges(const void *first, const void *second) {
    const HalfEdge *a = first, *b = second;
    if (a->low != b->low) return a->low < b->low ? -1 : 1;
    return (a->high > b->high) - (a->high < b->high);
}

void hull_outline(const ShapeData *hull, Vec3 eye, Edges *edges) {
    size_t count = 3 * hull->triangles.count;
    HalfEdge *halves = memory_allocate(count, sizeof *halves);
    for (uint32_t i = 0; i < hull->triangles.count; i++) {
        const uint32_t *vertex = hull->triangles.items[i].vertex;
        Vec3 normal = triangle_normal(shape_triangle(hull, i).corners);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t a = vertex[k], b = vertex[(k + 1) % 3];
            halves[3 * i + k] = (HalfEdge){a < b ? a : b, a < b ? b : a, normal};
        }
    }
    qsort(halves, count, sizeof *halves, compare_half_edges);
    for (const HalfEdge *a = halves, *b = a + 1; b < halves + count; a++, b++) {
        if (compare_half_edges(a, b) != 0) continue;
        Edge edge = {hull->vertices.items[a->low], hull->vertices.items[a->high]};
        Vec3 sight = vec3_sub(edge.from, eye);
        if (vec3_dot(a->normal, b->normal) < CREASE_COSINE
            || vec3_dot(a->normal, sight) * vec3_dot(b->normal, sight) < 0)
            array_push(edges, edge);
    }
    free(halves);
}
