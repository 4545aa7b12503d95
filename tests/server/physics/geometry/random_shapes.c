#include "tests/server/physics/geometry/random_shapes.h"

static float edge_of(Random *random, float size) {
    return random_scale(random, 0.1f * size, size);
}

/// A rock, a box, a prism or a pyramid.
static tp_shape random_hull(Random *random, float size) {
    tp_vec3 points[20];
    const Vec3 half =
        vec3_scale(from_tp(random_shape(random, TP_BOX, 0.1f * size, size).size), 0.5f);
    const uint32_t style = random_below(random, 4),
                   sides = style == 1 ? 4 : 3 + random_below(random, 8);
    const size_t count = style == 0 ? 16 : 2 * sides;
    for (size_t i = 0; i < count; i++) {
        float angle = PI * (float)(i - i % 2 + 1) / (float)sides, top = i % 2 ? 1 : -1,
              width = style == 3 && i % 2 ? 0 : 1.4f;
        Vec3 regular = vec3_mul(half, vec3(width * cosf(angle), top, width * sinf(angle)));
        points[i] = to_tp(style == 0 ? vec3_scale(random_direction(random), size / 2) : regular);
    }
    tp_shape hull;
    assert_null(tp_hull_create(points, count, &hull).field);
    return hull;
}

static tp_shape random_convex(Random *random, int kind, float size) {
    if (kind == TP_HULL) return random_hull(random, size);
    if (kind != TP_CYLINDER) return random_shape(random, kind, 0.1f * size, size);
    float radius = edge_of(random, size) / 2;
    return tp_cylinder(radius, edge_of(random, size));
}

static tp_shape random_compound(Random *random, float size) {
    tp_part parts[5];
    const size_t count = 1 + random_below(random, COUNT_OF(parts));
    for (size_t i = 0; i < count; i++) {
        parts[i] =
            tp_part_default(random_convex(random, (int)random_below(random, TP_COMPOUND), size));
        parts[i].position = to_tp(random_point(random, 0.4f * size));
        parts[i].orientation = quat_to_tp(random_turn_near(random, quat_identity()));
    }
    tp_shape compound;
    assert_null(tp_compound_create(parts, count, &compound).field);
    for (size_t i = 0; i < count; i++) tp_shape_release(parts[i].shape);
    return compound;
}

/// A box with four triangles to a side, whose middles may be pushed in or out.
static tp_shape random_mesh(Random *random, float size) {
    static const uint32_t sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    Vec3 half = vec3_add(vec3_abs(random_point(random, 0.4f * size)),
                         vec3_scale(vec3(1, 1, 1), 0.2f * size));
    tp_vec3 vertices[14];
    tp_triangle triangles[24];
    for (int i = 0; i < 8; i++)
        vertices[i] = to_tp(vec3_mul(half, vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    for (uint32_t i = 0; i < 6; i++) {
        const uint32_t *side = sides[i];
        Vec3 middle = vec3_lerp(from_tp(vertices[side[0]]), from_tp(vertices[side[2]]), 0.5f);
        vertices[8 + i] = to_tp(
            vec3_scale(middle, random_below(random, 2) ? 1 : random_between(random, 0.6f, 1.8f)));
        for (uint32_t k = 0; k < 4; k++)
            triangles[4 * i + k] = (tp_triangle){{side[k], side[(k + 1) % 4], 8 + i}};
    }
    tp_shape mesh;
    assert_null(
        tp_mesh_create(vertices, COUNT_OF(vertices), triangles, COUNT_OF(triangles), &mesh).field);
    return mesh;
}

tp_shape random_any_shape(Random *random, int kind, float size) {
    tp_shape shape;
    switch (kind) {
    case TP_MESH: shape = random_mesh(random, size); break;
    case TP_COMPOUND: shape = random_compound(random, size); break;
    default: shape = random_convex(random, kind, size);
    }
    if (random_below(random, 4) == 0) shape.offset = to_tp(random_point(random, 0.3f * size));
    return shape;
}
