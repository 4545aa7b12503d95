#include "client/render/surfaces/normals.h"

#include <string.h>

#include "common/geometry/triangle.h"

enum { CORNERS_PER_BUCKET = 4, LONGEST_SEARCH = 2 * MAX_SHARED_CORNERS };

static Vec3 position_of(const ShapeData *shape, size_t corner) {
    return shape->vertices.items[shape->triangles.items[corner / 3].vertex[corner % 3]];
}

static uint32_t *bucket_of(const CornerIndex *index, Vec3 point) {
    uint32_t words[3];
    memcpy(words, &point, sizeof words);
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) hash = (hash ^ hash >> 32 ^ words[i]) * 0x9e3779b97f4a7c15U;
    return &index->buckets.items[(hash >> 32) * index->buckets.count >> 32];
}

void corner_index_add(CornerIndex *index, const ShapeData *shape, const ShapePiece *piece) {
    size_t first = 3 * (size_t)piece->first, end = first + 3 * (size_t)piece->count;
    if (end > CORNERS_PER_BUCKET * index->buckets.count) {
        array_clear(&index->buckets);
        array_resize(&index->buckets, end);
        first = 0;
    }
    array_resize(&index->earlier, end);
    for (size_t corner = first; corner < end; corner++) {
        uint32_t *bucket = bucket_of(index, position_of(shape, corner));
        index->earlier.items[corner] = *bucket;
        *bucket = (uint32_t)corner + 1;
    }
}

void corner_index_free(CornerIndex *index) {
    array_free(&index->buckets);
    array_free(&index->earlier);
}

/// A triangle counts by its area, so that a small bevel does not bend a large wall, and by its
/// angle at the corner, so that it does not matter which way a quad was split.
static Vec3 weighted_normal(const Triangle *triangle, uint32_t k) {
    Vec3 front = triangle_front(triangle->corners), at = triangle->corners[k];
    Vec3 a = vec3_sub(triangle->corners[(k + 1) % 3], at);
    Vec3 b = vec3_sub(triangle->corners[(k + 2) % 3], at);
    return vec3_scale(front, atan2f(vec3_length(front), vec3_dot(a, b)));
}

size_t normals_at(const CornerIndex *index, const ShapeData *shape, Vec3 point,
                  CornerNormal normals[MAX_SHARED_CORNERS]) {
    Vec3 flat[MAX_SHARED_CORNERS], weighted[MAX_SHARED_CORNERS];
    size_t count = 0;
    uint32_t link = *bucket_of(index, point);
    for (int i = 0; link && i < LONGEST_SEARCH && count < MAX_SHARED_CORNERS; i++) {
        uint32_t corner = link - 1;
        link = index->earlier.items[corner];
        Vec3 at = position_of(shape, corner);
        if (at.x != point.x || at.y != point.y || at.z != point.z) continue;
        Triangle triangle = shape_triangle(shape, corner / 3);
        flat[count] = triangle_normal(triangle.corners);
        weighted[count] = weighted_normal(&triangle, corner % 3);
        normals[count++].corner = corner;
    }
    for (size_t i = 0; i < count; i++) {
        Vec3 sum = {0};
        for (size_t k = 0; k < count; k++)
            if (vec3_dot(flat[i], flat[k]) >= CREASE_COSINE) sum = vec3_add(sum, weighted[k]);
        normals[i].normal = vec3_normalise_or(sum, vec3(0, 1, 0));
    }
    return count;
}
