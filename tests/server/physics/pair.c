#include "tests/server/physics/pair.h"

#define SIMD_HEADER "server/physics/simd/portable.h"
#define SIMD_SUFFIX portable
#include "server/physics/wide/collide/collider.h"

Couple random_couple(Random *random, int kind_of_pair) {
    enum { SLAB = -1 };
    static const int kinds[][2] = {
        {SLAB, TP_BOX},         {SLAB, TP_SPHERE},       {SLAB, TP_CAPSULE},
        {TP_BOX, TP_BOX},       {TP_BOX, TP_SPHERE},     {TP_BOX, TP_CAPSULE},
        {TP_SPHERE, TP_SPHERE}, {TP_CAPSULE, TP_SPHERE}, {TP_CAPSULE, TP_CAPSULE}};
    const int *kind = kinds[kind_of_pair];
    const float size = random_scale(random, 0.1f, 10);
    Solid a = {.shape = tp_box(2000, 2000, 2000), .at = {0, -1000, 0}, .turn = quat_identity()};
    if (kind[0] != SLAB) {
        a = (Solid){.shape = random_shape(random, kind[0], 0.1f * size, size)};
        a.turn = random_below(random, 4) ? random_orientation(random) : quat_identity();
    }
    Solid b = {.shape = random_shape(random, kind[1], 0.1f * size, size)};
    b.turn = random_turn_near(random, a.turn);
    Vec3 offset = random_point(random, 0.4f * size);
    uint32_t free_axes = random_below(random, 2) ? 7 : random_below(random, 8);
    offset = vec3(free_axes & 1 ? offset.x : 0, free_axes & 2 ? offset.y : 0,
                  free_axes & 4 ? offset.z : 0);
    b.at = quat_rotate(a.turn, offset);
    return (Couple){a, b, kind[0] == SLAB};
}

Couple couple_at_distance(Couple couple, float distance) {
    Separation now = separation(couple.a, couple.b);
    couple.b.at = vec3_add_scaled(couple.b.at, now.normal, distance - (float)now.distance);
    return couple;
}

static PairKind kind_of(Couple couple) {
    tp_shape_kind a = couple.a.shape.kind, b = couple.b.shape.kind;
    if (couple.on_ground) return b == TP_BOX ? GROUND_BOX : GROUND_ROUND;
    if (a != TP_BOX) return b == TP_SPHERE ? ROUND_SPHERE : CAPSULE_CAPSULE;
    if (b == TP_BOX) return BOX_BOX;
    return b == TP_SPHERE ? BOX_SPHERE : BOX_CAPSULE;
}

static Body body_of(Solid solid) {
    tp_body_def def = solid_def(solid);
    Shape shape = shape_from_def(def.shape);
    return body_from_def(&def, &shape, &(Step){.seconds = TICK});
}

static Wide3 widen(Vec3 v) {
    return wide3(v.x, v.y, v.z);
}

static Vec3 narrow(Wide3 v) {
    return vec3(v.x, v.y, v.z);
}

static WideShape shape_of(const Body *body) {
    Quat q = body->orientation;
    return (WideShape){frame_from_quat((WideQuat){q.x, q.y, q.z, q.w}), widen(body->half),
                       body->radius};
}

Collision collide(Couple couple, float reach) {
    const Body a = couple.on_ground ? body_ground(0, 0) : body_of(couple.a), b = body_of(couple.b);
    const ShapePair pair = {.a = shape_of(&a),
                            .b = shape_of(&b),
                            .offset = widen(vec3_sub(b.position, a.position)),
                            .slop = float_min(a.slop, b.slop)};
    const Collider *collider = collider_for(kind_of(couple));
    const Gap gap = collider->gap(&pair);
    const Patch patch = collider->patch(&pair, &gap, reach);

    Collision collision = {.normal = narrow(gap.normal), .distance = gap.distance};
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (patch.gap[i] >= NO_GAP) continue;
        collision.point[collision.count] = vec3_add(b.position, narrow(patch.point[i]));
        collision.gap[collision.count++] = patch.gap[i];
    }
    return collision;
}
