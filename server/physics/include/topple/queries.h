// Casts and overlaps. None allocates memory. They pass over sensors, unless a filter asks for them.
#ifndef TOPPLE_QUERIES_H
#define TOPPLE_QUERIES_H

#include <topple/bodies.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    tp_body body;  // null for the ground
    uint64_t user_data;
    float distance;         // travelled before the hit; 0 when the cast began inside the body
    tp_vec3 point, normal;  // on the body's surface, and out of it
    uint32_t reserved[5];
} tp_hit;

/// Finds the first thing within `range` along `direction`, which may have any length but zero.
/// Returns false when there is none, or when an argument is not finite; `range` may be INFINITY.
bool tp_world_cast_ray(const tp_world *world, tp_vec3 origin, tp_vec3 direction, float range,
                       tp_hit *hit);

/// The same for a ball whose centre starts at `origin`.
bool tp_world_cast_sphere(const tp_world *world, tp_vec3 origin, float radius, tp_vec3 direction,
                          float range, tp_hit *hit);

/// Writes up to `capacity` of the bodies that overlap the shape, and returns how many there are.
/// The ground is not among them. Returns 0 for a shape or a pose that a static body may not have.
size_t tp_world_overlap(const tp_world *world, tp_shape shape, tp_vec3 position,
                        tp_quat orientation, tp_body *bodies, size_t capacity);

/// What a query sees. All zeroes is every body but the sensors.
typedef struct {
    uint32_t mask;   // the categories; 0 for all. The ground has TP_DEFAULT_CATEGORY.
    tp_body ignore;  // such as the one that asks; null or stale for none
    bool sensors;    // whether it sees them too
    uint32_t reserved[4];
} tp_query_filter;

/// As the three above, for what the filter sees.
bool tp_world_cast_ray_with(const tp_world *world, tp_vec3 origin, tp_vec3 direction, float range,
                            tp_query_filter filter, tp_hit *hit);
bool tp_world_cast_sphere_with(const tp_world *world, tp_vec3 origin, float radius,
                               tp_vec3 direction, float range, tp_query_filter filter, tp_hit *hit);
size_t tp_world_overlap_with(const tp_world *world, tp_shape shape, tp_vec3 position,
                             tp_quat orientation, tp_query_filter filter, tp_body *bodies,
                             size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
