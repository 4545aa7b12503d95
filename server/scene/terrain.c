#include "server/scene/terrain.h"

#include "common/base/memory.h"
#include "common/math/random.h"

enum { OCTAVES = 3 };

#define ROUGHNESS 0.35f  // the height of an octave, against that of the one before

// ---- Heights ----

/// From 0 to 1, and level at both ends.
static float smoothstep(float t) {
    t = float_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/// The height at (x, z) of the plane of random slope through the lattice point (i, j).
static float lattice_plane(uint64_t seed, float i, float j, float x, float z) {
    Random random = {seed ^ ((uint64_t)(uint32_t)(int32_t)i << 32 | (uint32_t)(int32_t)j)};
    float slope_x = random_between(&random, -1, 1), slope_z = random_between(&random, -1, 1);
    return slope_x * (x - i) + slope_z * (z - j);
}

/// Gradient noise, on a lattice of unit squares.
static float noise(uint64_t seed, float x, float z) {
    float i = floorf(x), j = floorf(z), u = smoothstep(x - i), v = smoothstep(z - j);
    float near =
        (1 - u) * lattice_plane(seed, i, j, x, z) + u * lattice_plane(seed, i + 1, j, x, z);
    float far =
        (1 - u) * lattice_plane(seed, i, j + 1, x, z) + u * lattice_plane(seed, i + 1, j + 1, x, z);
    return (1 - v) * near + v * far;
}

/// Each octave is turned against the last, which hides the lattice.
static float hills(const Terrain *terrain, float x, float z) {
    Random random = {terrain->seed};
    float sum = 0, weight = 1, scale = 1.5f / terrain->wavelength;
    for (int octave = 0; octave < OCTAVES; octave++) {
        float turned = scale * (0.8f * x - 0.6f * z);
        z = scale * (0.6f * x + 0.8f * z);
        x = turned;
        sum += weight * noise(random_bits(&random), x, z);
        weight *= ROUGHNESS;
        scale = 2;
    }
    return sum;
}

/// 0 at the edges, and 1 from half a wavelength in.
static float taper(const Terrain *terrain, tp_vec3 point) {
    float width = float_min(terrain->wavelength, float_min(terrain->size.x, terrain->size.z)) / 2;
    return smoothstep((terrain->size.x / 2 - fabsf(point.x)) / width)
           * smoothstep((terrain->size.z / 2 - fabsf(point.z)) / width);
}

static float levelled(const Flat *flat, tp_vec3 point) {
    Vec3 way = vec3(flat->to.x - flat->from.x, 0, flat->to.z - flat->from.z);
    Vec3 offset = vec3(point.x - flat->from.x, 0, point.z - flat->from.z);
    float along = float_clamp(vec3_dot(offset, way) / float_max(vec3_dot(way, way), 1e-9f), 0, 1);
    float beyond = vec3_length(vec3_add_scaled(offset, way, -along)) - flat->radius;
    float height = vec3_lerp(flat->from, flat->to, along).y;
    if (beyond >= flat->blend) return point.y;
    return beyond <= 0 ? height : height + (point.y - height) * smoothstep(beyond / flat->blend);
}

static void set_heights(const Terrain *terrain, tp_vec3 *points, size_t count) {
    float low = INFINITY, high = -INFINITY;
    for (tp_vec3 *point = points; point < points + count; point++) {
        point->y = hills(terrain, point->x, point->z);
        low = float_min(low, point->y);
        high = float_max(high, point->y);
    }
    for (tp_vec3 *point = points; point < points + count; point++) {
        float share = high > low ? (point->y - low) / (high - low) : 0;
        point->y = terrain->size.y * share * taper(terrain, *point);
        for (uint32_t i = 0; i < terrain->flat_count; i++)
            point->y = levelled(&terrain->flats[i], *point);
    }
}

// ---- The mesh ----

static uint32_t cells_along(const Terrain *terrain, float length) {
    return (uint32_t)float_max(ceilf(length / terrain->cell - 1e-3f), 1);
}

uint64_t terrain_triangle_count(const Terrain *terrain) {
    return 2 * (uint64_t)cells_along(terrain, terrain->size.x)
           * cells_along(terrain, terrain->size.z);
}

tp_problem terrain_create(const Terrain *terrain, tp_shape *mesh) {
    uint32_t columns = cells_along(terrain, terrain->size.x);
    uint32_t rows = cells_along(terrain, terrain->size.z), stride = rows + 1;
    size_t count = (size_t)(columns + 1) * stride;
    tp_vec3 *points = memory_allocate(count, sizeof *points);
    for (uint32_t i = 0; i <= columns; i++)
        for (uint32_t j = 0; j <= rows; j++)
            points[i * stride + j] =
                (tp_vec3){terrain->size.x * ((float)i / (float)columns - 0.5f), 0,
                          terrain->size.z * ((float)j / (float)rows - 0.5f)};
    set_heights(terrain, points, count);

    tp_triangle *triangles = memory_allocate(terrain_triangle_count(terrain), sizeof *triangles);
    tp_triangle *next = triangles;
    for (uint32_t i = 0; i < columns; i++)
        for (uint32_t j = 0; j < rows; j++) {
            // Anticlockwise from above. The diagonals alternate, so that no way is favoured.
            uint32_t first = i * stride + j, k = (i + j) % 2;
            const uint32_t corners[] = {first, first + 1, first + stride + 1, first + stride,
                                        first};
            *next++ = (tp_triangle){{corners[k], corners[k + 1], corners[k + 2]}};
            *next++ = (tp_triangle){{corners[k + 2], corners[k + 3], corners[k]}};
        }
    tp_problem problem = tp_mesh_create(points, count, triangles, (size_t)(next - triangles), mesh);
    free(points);
    free(triangles);
    return problem;
}
