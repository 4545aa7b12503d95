#include "importer/shape/surface.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"

Affine affine_scaling(float factor) {
    return (Affine){{{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}}, {0, 0, 0}};
}

static Vec3 affine_vector(const Affine *transform, Vec3 v) {
    Vec3 sum = vec3_add_scaled(vec3_scale(transform->axes[0], v.x), transform->axes[1], v.y);
    return vec3_add_scaled(sum, transform->axes[2], v.z);
}

Vec3 affine_point(const Affine *transform, Vec3 point) {
    return vec3_add(affine_vector(transform, point), transform->origin);
}

Affine affine_join(const Affine *outer, const Affine *inner) {
    Affine joined = {.origin = affine_point(outer, inner->origin)};
    for (size_t i = 0; i < 3; i++) joined.axes[i] = affine_vector(outer, inner->axes[i]);
    return joined;
}

static bool is_mirroring(const Affine *transform) {
    return vec3_dot(vec3_cross(transform->axes[0], transform->axes[1]), transform->axes[2]) < 0;
}

Quat rotation_to(const Vec3 axes[3]) {
    Vec3 x = axes[0], y = axes[1], z = axes[2];
    // Each is the answer times one of its own components, and the longest is the most exact.
    const Quat multiples[] = {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                              {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                              {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                              {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
    Quat best = multiples[0];
    for (size_t i = 1; i < COUNT_OF(multiples); i++)
        if (quat_dot(multiples[i], multiples[i]) > quat_dot(best, best)) best = multiples[i];
    return quat_normalise(best);
}

/// Right-handed axes, the first along `x`, and the second as near to `y` as can be.
static void make_axes(Vec3 x, Vec3 y, Vec3 axes[3]) {
    axes[0] = vec3_normalise_or(x, vec3(1, 0, 0));
    Vec3 z = vec3_cross(axes[0], vec3_normalise_or(y, vec3(0, 1, 0)));
    if (vec3_length(z) < 1e-4f)
        z = vec3_cross(axes[0], fabsf(axes[0].y) < 0.7f ? vec3(0, 1, 0) : vec3(1, 0, 0));
    axes[1] = vec3_normalise_or(vec3_cross(z, axes[0]), y);
    axes[2] = vec3_cross(axes[0], axes[1]);
}

Pose affine_split(const Affine *whole, Affine *deformation) {
    Vec3 x = whole->axes[0], y = whole->axes[1], axes[3];
    // Any axis could be the mirrored one. This choice leaves the least turn.
    if (is_mirroring(whole)) {
        float kept_x = vec3_normalise_or(x, x).x, kept_y = vec3_normalise_or(y, y).y;
        float kept_z = vec3_normalise_or(whole->axes[2], x).z;
        if (kept_x <= kept_y && kept_x <= kept_z)
            x = vec3_negate(x);
        else if (kept_y <= kept_z)
            y = vec3_negate(y);
    }
    make_axes(x, y, axes);
    *deformation = affine_scaling(1);
    for (size_t i = 0; i < 3; i++) {
        Vec3 axis = whole->axes[i];
        deformation->axes[i] = vec3(vec3_dot(axis, axes[0]), i > 0 ? vec3_dot(axis, axes[1]) : 0,
                                    i > 1 ? vec3_dot(axis, axes[2]) : 0);
    }
    return (Pose){whole->origin, rotation_to(axes)};
}

Triangles surface_transform(const Triangles *surface, const Affine *transform) {
    Triangles copy = {0};
    array_assign(&copy, surface);
    bool is_mirrored = is_mirroring(transform);
    for (size_t i = 0; i < copy.count; i++) {
        Triangle *t = &copy.items[i];
        for (size_t j = 0; j < 3; j++) t->corners[j] = affine_point(transform, t->corners[j]);
        if (is_mirrored) *t = triangle_reversed(*t);
    }
    return copy;
}

Bounds surface_bounds(const Triangles *surface, const Affine *transform) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < 3 * surface->count; i++) {
        Vec3 point = surface->items[i / 3].corners[i % 3];
        if (transform) point = affine_point(transform, point);
        bounds = bounds_join(bounds, (Bounds){point, point});
    }
    return bounds;
}

float surface_area(const Triangles *surface) {
    double sum = 0;
    for (size_t i = 0; i < surface->count; i++) sum += (double)triangle_area(surface->items[i]);
    return (float)sum;
}

Vec3 surface_vector_area(const Triangles *surface) {
    Vec3 sum = {0};
    for (size_t i = 0; i < surface->count; i++)
        sum = vec3_add(sum, triangle_vector_area(surface->items[i]));
    return sum;
}

void surface_axes(const Triangles *surface, Vec3 axes[3]) {
    Triangle largest = surface->items[0];
    for (size_t i = 1; i < surface->count; i++)
        if (triangle_area(surface->items[i]) > triangle_area(largest)) largest = surface->items[i];
    Vec3 longest = {0};
    for (size_t i = 0; i < 3; i++) {
        Vec3 edge = vec3_sub(largest.corners[(i + 1) % 3], largest.corners[i]);
        if (vec3_length(edge) > vec3_length(longest)) longest = edge;
    }
    make_axes(triangle_normal(largest), longest, axes);
}

float surface_reach(const Triangles *surface, Vec3 direction) {
    float reach = -INFINITY;
    for (size_t i = 0; i < 3 * surface->count; i++)
        reach = float_max(reach, vec3_dot(surface->items[i / 3].corners[i % 3], direction));
    return reach;
}

// ---- Welding ----

enum { CELL_BITS = 21 };

/// Its cell in a grid that begins a little before `low`, which keeps round numbers off the lines.
static uint64_t cell_of(Vec3 point, Vec3 low, float cells_per_metre) {
    Vec3 at = vec3_scale(vec3_sub(point, low), cells_per_metre);
    return (uint64_t)(at.x + 0.4f) << 2 * CELL_BITS | (uint64_t)(at.y + 0.4f) << CELL_BITS
           | (uint64_t)(at.z + 0.4f);
}

IndexedMesh surface_weld(const Triangles *surface) {
    Bounds bounds = surface_bounds(surface, NULL);
    float fineness = (float)(1 << (CELL_BITS - 1)) / float_max(bounds_longest_side(bounds), 1e-9f);
    size_t size = 4 * surface->count + 1;
    uint32_t *table = memory_allocate(size, sizeof *table);  // of a vertex's index + 1
    IndexedMesh mesh = {0};
    for (size_t i = 0; i < surface->count; i++) {
        uint32_t found[3];
        for (size_t j = 0; j < 3; j++) {
            Vec3 corner = surface->items[i].corners[j];
            uint64_t cell = cell_of(corner, bounds.low, fineness);
            size_t slot = ((cell ^ cell >> 29) * 0x9e3779b97f4a7c15U >> 32) % size;
            while (table[slot]
                   && cell
                          != cell_of(vec3_from_physics(mesh.vertices.items[table[slot] - 1]),
                                     bounds.low, fineness))
                slot = (slot + 1) % size;
            if (!table[slot]) {
                array_push(&mesh.vertices, vec3_to_physics(corner));
                table[slot] = (uint32_t)mesh.vertices.count;
            }
            found[j] = table[slot] - 1;
        }
        if (found[0] != found[1] && found[1] != found[2] && found[2] != found[0])
            array_push(&mesh.triangles, (tp_triangle){{found[0], found[1], found[2]}});
    }
    free(table);
    return mesh;
}

Triangle triangle_from(const tp_vec3 *vertices, tp_triangle indices) {
    Triangle t;
    for (size_t i = 0; i < 3; i++) t.corners[i] = vec3_from_physics(vertices[indices.vertex[i]]);
    return t;
}

void indexed_mesh_free(IndexedMesh *mesh) {
    array_free(&mesh->vertices);
    array_free(&mesh->triangles);
}
