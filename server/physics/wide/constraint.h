// What the kernels for contacts and for joints share: their bodies' rows, and their softness.
#pragma once

#include "server/physics/simd/vector.h"
#include "server/physics/solver/batch.h"

typedef struct {
    Wide3 linear, angular;
} WideSpatial;

/// One body's part in a constraint.
typedef struct {
    Wide3 arm;
    Wide inverse_mass, xx, xy, xz, yy, yz, zz;
} BundleBody;

WIDE_INLINE WideSpatial gather_spatial(const Spatial *vectors, const uint32_t *rows) {
    return (WideSpatial){xyz(wide_gather(ROWS(vectors, linear, rows))),
                         xyz(wide_gather(ROWS(vectors, angular, rows)))};
}

WIDE_INLINE void scatter_spatial(Spatial *vectors, const uint32_t *rows, WideSpatial vector) {
    wide_scatter(ROWS(vectors, linear, rows), xyzw(vector.linear, wide(0)));
    wide_scatter(ROWS(vectors, angular, rows), xyzw(vector.angular, wide(0)));
}

WIDE_INLINE WideSpatial add_spatial(WideSpatial a, WideSpatial b) {
    return (WideSpatial){add(a.linear, b.linear), add(a.angular, b.angular)};
}

WIDE_INLINE WideSpatial sub_spatial(WideSpatial a, WideSpatial b) {
    return (WideSpatial){sub(a.linear, b.linear), sub(a.angular, b.angular)};
}

/// R I^-1 R^T.
WIDE_INLINE void store_inverse_mass(const Batch *batch, const uint32_t *rows, Wide inverse_mass,
                                    Wide3 inverse_inertia, const Frame *frame, Wide radius) {
    const Wide3 *axis = frame->axis;
    Wide3 x = {axis[0].x, axis[1].x, axis[2].x}, y = {axis[0].y, axis[1].y, axis[2].y},
          z = {axis[0].z, axis[1].z, axis[2].z};
    Wide3 scaled_x = mul(x, inverse_inertia), scaled_y = mul(y, inverse_inertia);
    wide_scatter(ROWS(batch->inverse_mass, mass, rows),
                 (Wide4){inverse_mass, dot(scaled_x, x), dot(scaled_x, y), dot(scaled_x, z)});
    wide_scatter(
        ROWS(batch->inverse_mass, yy, rows),
        (Wide4){dot(scaled_y, y), dot(scaled_y, z), dot(mul(z, inverse_inertia), z), radius});
}

WIDE_INLINE BundleBody load_bundle_body(const Batch *batch, const uint32_t *rows, Wide3 arm) {
    Wide4 first = wide_gather(ROWS(batch->inverse_mass, mass, rows));
    Wide4 second = wide_gather(ROWS(batch->inverse_mass, yy, rows));
    return (BundleBody){arm, first.x, first.y, first.z, first.w, second.x, second.y, second.z};
}

WIDE_INLINE Wide3 apply_inverse_inertia(const BundleBody *side, Wide3 torque) {
    return (Wide3){side->xx * torque.x + side->xy * torque.y + side->xz * torque.z,
                   side->xy * torque.x + side->yy * torque.y + side->yz * torque.z,
                   side->xz * torque.x + side->yz * torque.y + side->zz * torque.z};
}

typedef struct {
    float per_second;     // substeps
    float bias_rate;      // 1/s
    float impulse_scale;  // the share of its impulse that a spring gives up in each substep
} Softness;

WIDE_INLINE Softness softness_for(float substep) {
    float per_second = 1 / substep,
          bias_rate = float_min(BIAS_RATE, MAX_BIAS_PER_SUBSTEP * per_second);
    return (Softness){per_second, bias_rate,
                      1 / (1 + SPRING_STIFFNESS * SPRING_STIFFNESS * per_second / bias_rate)};
}

/// The change of a body's velocity, for an impulse at its arm and a couple.
WIDE_INLINE WideSpatial response_to(const BundleBody *body, WideSpatial impulse) {
    return (WideSpatial){
        scale(impulse.linear, body->inverse_mass),
        apply_inverse_inertia(body, add(cross(body->arm, impulse.linear), impulse.angular))};
}
