#include "server/scene/arch.h"

/// A prism along Z, whose face has a level bottom and top.
typedef struct {
    float height;
    float bottom[2], top[2];  // the x at which each begins and ends
} Trapezium;

static tp_problem make_stone(Trapezium face, float depth, ShapeLibrary *shapes, tp_shape *stone) {
    tp_vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (tp_vec3){(i & 2 ? face.top : face.bottom)[i & 1],
                              (i & 2 ? 0.5f : -0.5f) * face.height, (i & 4 ? 0.5f : -0.5f) * depth};
    tp_problem problem = tp_hull_create(points, 8, stone);
    if (!problem.field) *stone = shape_library_share(shapes, *stone);
    return problem;
}

/// Of the joint that is so many stones from the springing.
static SinCos bearing(const Arch *arch, double stones) {
    DoubleSinCos exact = degrees_sin_cos(180 * stones / arch->stones);
    return (SinCos){(float)exact.sin, (float)exact.cos};
}

/// The x of the middle of a pier, counted from 0, or at a half that of an opening.
static float pier_x(const Arch *arch, float pier) {
    return (pier - (float)arch->count / 2) * (arch->span + arch->pier);
}

static tp_problem lay_rings(const Arch *arch, ShapeLibrary *shapes, Stones *stones) {
    SinCos half = bearing(arch, 0.5);
    float inner = arch->span / 2, outer = inner + arch->thickness;
    float middle = (inner + outer) / 2 * half.cos;
    Trapezium face = {arch->thickness * half.cos,
                      {-inner * half.sin, inner * half.sin},
                      {-outer * half.sin, outer * half.sin}};
    tp_shape wedge;
    tp_problem problem = make_stone(face, arch->depth, shapes, &wedge);
    for (uint32_t bay = 0; bay < arch->count && !problem.field; bay++)
        for (uint32_t i = 0; i < arch->stones; i++) {
            SinCos at = bearing(arch, i + 0.5);
            SinCos lean = bearing(arch, (arch->stones / 2.0 - (i + 0.5)) / 2);  // half of the turn
            Vec3 position =
                vec3(pier_x(arch, (float)bay + 0.5f) - middle * at.cos, middle * at.sin, 0);
            array_push(stones, (Stone){wedge, {position, {0, 0, lean.sin, lean.cos}}});
        }
    return problem;
}

/// `face` has its x from the middle of the pier. The stone's origin is in the middle of its top's.
static tp_problem lay_block(const Arch *arch, Trapezium face, Vec3 position, ShapeLibrary *shapes,
                            Stones *stones) {
    float middle = (face.top[0] + face.top[1]) / 2;
    for (int i = 0; i < 2; i++) face.bottom[i] -= middle, face.top[i] -= middle;
    position.x += middle;
    Stone stone = {.pose = {position, quat_identity()}};
    tp_problem problem = make_stone(face, arch->depth, shapes, &stone.shape);
    if (!problem.field) array_push(stones, stone);
    return problem;
}

/// A course lies against one wedge on each side. Every second one has a joint over each inner pier.
static tp_problem lay_course(const Arch *arch, uint32_t course, ShapeLibrary *shapes,
                             Stones *stones) {
    float outer = arch->span / 2 + arch->thickness, half_bay = (arch->span + arch->pier) / 2;
    SinCos low = bearing(arch, course), high = bearing(arch, course + 1);
    float bottom = float_max(half_bay - outer * low.cos, 0), top = half_bay - outer * high.cos;
    float height = outer * (high.sin - low.sin), end = arch->pier / 2;
    tp_problem problem = {0};
    for (uint32_t pier = 0; pier <= arch->count && !problem.field; pier++) {
        Vec3 position = vec3(pier_x(arch, (float)pier), outer * (low.sin + high.sin) / 2, 0);
        Trapezium face = {height, {-bottom, bottom}, {-top, top}};
        if (pier == 0) {
            face.bottom[0] = face.top[0] = -end;
        } else if (pier == arch->count) {
            face.bottom[1] = face.top[1] = end;
        } else if (course % 2) {
            problem = lay_block(arch, (Trapezium){height, {-bottom, 0}, {-top, 0}}, position,
                                shapes, stones);
            face.bottom[0] = face.top[0] = 0;
        }
        if (!problem.field) problem = lay_block(arch, face, position, shapes, stones);
    }
    return problem;
}

static uint32_t course_count(const Arch *arch) {
    return arch->has_spandrels ? arch->stones / 2 : 0;
}

uint64_t arch_stone_count(const Arch *arch) {
    uint64_t count = arch->count, courses = course_count(arch);
    return count * arch->stones + courses * (count + 1) + courses / 2 * (count - 1);
}

tp_problem arch_lay(const Arch *arch, ShapeLibrary *shapes, Stones *stones) {
    tp_problem problem = lay_rings(arch, shapes, stones);
    for (uint32_t course = 0; course < course_count(arch) && !problem.field; course++)
        problem = lay_course(arch, course, shapes, stones);
    return problem;
}
