#include "tests/server/physics/reference.h"

typedef struct {
    double x, y, z;
} Exact;

/// Each shape is a ball swept along three edges, so the difference of two is one swept along six.
typedef struct {
    Exact offset, axis[6];
    double half[6], radius;
} Difference;

static Exact exact(Vec3 v) {
    return (Exact){(double)v.x, (double)v.y, (double)v.z};
}

static double dot(Exact a, Exact b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Exact cross(Exact a, Exact b) {
    return (Exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static Exact plus(Exact a, Exact b, double factor) {
    return (Exact){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static Vec3 core_of(tp_shape shape) {
    if (shape.kind == TP_BOX) return vec3_scale(from_tp(shape.size), 0.5f);
    return vec3(0, shape.kind == TP_CAPSULE ? shape.length / 2 : 0, 0);
}

static float rounding_of(tp_shape shape) {
    return shape.kind == TP_BOX ? 0 : shape.radius;
}

static void add_edges(Solid solid, Exact axis[3], double half[3]) {
    Quat q = solid_turn(solid);
    Exact v = exact(vec3(q.x, q.y, q.z)), core = exact(core_of(solid.shape));
    double w = (double)q.w, twice = 2 / (dot(v, v) + w * w);
    for (int i = 0; i < 3; i++) {
        Exact unit = {i == 0, i == 1, i == 2};
        axis[i] = plus(unit, plus(cross(v, cross(v, unit)), cross(v, unit), w), twice);
        half[i] = dot(core, unit);
    }
}

static Difference difference_of(Solid a, Solid b) {
    Difference difference = {.offset = plus(exact(b.at), exact(a.at), -1),
                             .radius = (double)rounding_of(a.shape) + (double)rounding_of(b.shape)};
    add_edges(a, difference.axis, difference.half);
    add_edges(b, &difference.axis[3], &difference.half[3]);
    return difference;
}

static double gap_of(const Difference *difference, Exact direction) {
    double gap = dot(difference->offset, direction);
    for (int i = 0; i < 6; i++)
        gap -= difference->half[i] * fabs(dot(difference->axis[i], direction));
    return gap / sqrt(dot(direction, direction)) - difference->radius;
}

double gap_along(Solid a, Solid b, Vec3 direction) {
    Difference difference = difference_of(a, b);
    return gap_of(&difference, exact(direction));
}

static void try_line(Separation *best, const Difference *difference, Exact line) {
    if (dot(line, line) < 1e-24) return;
    double sign = dot(line, difference->offset) < 0 ? -1 : 1;
    Exact n = plus((Exact){0}, line, sign / sqrt(dot(line, line)));
    double gap = gap_of(difference, n);
    if (gap > best->distance) *best = (Separation){gap, {(float)n.x, (float)n.y, (float)n.z}};
}

/// The best direction leaves a face, an edge or a corner of the difference, so this tries them all.
Separation separation(Solid a, Solid b) {
    const Difference difference = difference_of(a, b);
    const Exact *axis = difference.axis;
    Separation best = {.distance = -HUGE_VAL};
    int flat = 0;
    for (int i = 0; i < 6; i++) {
        flat |= (difference.half[i] == 0) << i;
        for (int j = 0; j < i; j++) try_line(&best, &difference, cross(axis[i], axis[j]));
    }
    for (int corner = 0; corner < 64; corner++) {
        if (corner & flat) continue;
        Exact line = difference.offset;
        for (int i = 0; i < 6; i++)
            line = plus(line, axis[i], corner >> i & 1 ? difference.half[i] : -difference.half[i]);
        try_line(&best, &difference, line);
        for (int i = 0; i < 6; i++)
            if (corner >> i & 1)
                try_line(&best, &difference, plus(line, axis[i], -dot(line, axis[i])));
    }
    return best;
}

double distance_to_point(Solid solid, Vec3 point) {
    const Difference difference = difference_of(solid, (Solid){.at = point});
    double outside = 0, inside = -HUGE_VAL;
    for (int i = 0; i < 3; i++) {
        double excess = fabs(dot(difference.offset, difference.axis[i])) - difference.half[i];
        outside += excess > 0 ? excess * excess : 0;
        inside = fmax(inside, excess);
    }
    return sqrt(outside) + fmin(inside, 0) - difference.radius;
}

float reach_along(Solid solid, Vec3 direction) {
    return (float)-gap_along(solid, (Solid){.at = solid.at}, direction);
}

float outer_radius(tp_shape shape) {
    return vec3_length(core_of(shape)) + rounding_of(shape);
}

float inner_radius(tp_shape shape) {
    Vec3 core = core_of(shape);
    return float_min(core.x, float_min(core.y, core.z)) + rounding_of(shape);
}

/// Slices across Y are rectangles or discs. Each adds its area, and its area times x^2, y^2 and
/// z^2.
Vec3 moments_of(Solid solid) {
    enum { SLICES = 2000 };
    const Exact core = exact(core_of(solid.shape));
    const double radius = (double)rounding_of(solid.shape);
    double volume = 0;
    Exact sum = {0};
    for (int i = 0; i < SLICES; i++) {
        double y = (core.y + radius) * (i + 0.5) / SLICES, into_cap = fmax(y - core.y, 0);
        double disc = radius * radius - into_cap * into_cap, area = radius > 0 ? disc : 1;
        Exact squares = {core.x * core.x / 3 + disc / 4, y * y, core.z * core.z / 3 + disc / 4};
        sum = plus(sum, squares, area);
        volume += area;
    }
    return vec3_scale(vec3((float)(sum.y + sum.z), (float)(sum.z + sum.x), (float)(sum.x + sum.y)),
                      solid_def(solid).mass / (float)volume);
}

static Vec3 scale_in_own_axes(Solid solid, Vec3 v, Vec3 factors) {
    Exact axis[3], sum = {0};
    double half[3];
    add_edges(solid, axis, half);
    const float factor[3] = {factors.x, factors.y, factors.z};
    for (int i = 0; i < 3; i++)
        sum = plus(sum, axis[i], (double)factor[i] * dot(axis[i], exact(v)));
    return vec3((float)sum.x, (float)sum.y, (float)sum.z);
}

Vec3 apply_inertia(Solid solid, Vec3 spin) {
    return scale_in_own_axes(solid, spin, moments_of(solid));
}

Vec3 apply_inverse_inertia(Solid solid, Vec3 angular_momentum) {
    Vec3 moments = moments_of(solid);
    return scale_in_own_axes(solid, angular_momentum,
                             vec3(1 / moments.x, 1 / moments.y, 1 / moments.z));
}

Vec3 angular_momentum_of(Solid solid) {
    return vec3_add_scaled(apply_inertia(solid, solid.spin), vec3_cross(solid.at, solid.velocity),
                           solid_def(solid).mass);
}

double kinetic_energy_of(Solid solid) {
    Exact velocity = exact(solid.velocity);
    return 0.5 * (double)solid_def(solid).mass * dot(velocity, velocity)
           + 0.5 * dot(exact(solid.spin), exact(apply_inertia(solid, solid.spin)));
}
