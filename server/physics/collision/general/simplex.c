// Each case finds the barycentric coordinates of the origin's projection. Where one is not
// positive, the nearest point may be on the side that lies opposite that corner.

#include "server/physics/collision/general/simplex.h"

typedef struct {
    Double3 point;
    double squared;
    double weights[4];
} Nearest;

static inline void try_edge(Nearest *best, const Double3 *points, int i, int j) {
    Double3 edge = double3_sub(points[j], points[i]);
    double along = -double3_dot(points[i], edge), whole = double3_dot(edge, edge), share = 0;
    if (along > 0) share = along < whole ? along / whole : 1;
    Double3 point = double3_add(points[i], double3_scale(edge, share));
    double squared = double3_dot(point, point);
    if (squared >= best->squared) return;
    *best = (Nearest){.point = point, .squared = squared};
    best->weights[i] = 1 - share;
    best->weights[j] = share;
}

static inline void try_triangle(Nearest *best, const Double3 *points, int i, int j, int k) {
    Double3 u = double3_sub(points[j], points[i]), v = double3_sub(points[k], points[i]);
    Double3 normal = double3_cross(u, v), across = double3_cross(normal, points[i]);
    double whole = double3_dot(normal, normal), of_j = -double3_dot(across, v),
           of_k = double3_dot(across, u), of_i = whole - of_j - of_k;
    if (of_i <= 0) try_edge(best, points, j, k);
    if (of_j <= 0) try_edge(best, points, i, k);
    if (of_k <= 0) try_edge(best, points, i, j);
    if (of_i <= 0 || of_j <= 0 || of_k <= 0) return;

    double inverse = 1 / whole;
    Double3 point = double3_scale(normal, double3_dot(normal, points[i]) * inverse);
    double squared = double3_dot(point, point);
    if (squared >= best->squared) return;
    *best = (Nearest){.point = point, .squared = squared};
    best->weights[i] = of_i * inverse;
    best->weights[j] = of_j * inverse;
    best->weights[k] = of_k * inverse;
}

static void try_tetrahedron(Nearest *best, const Double3 *points) {
    static const int faces[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    double parts[4], whole = 0, unsigned_whole = 0;
    for (int i = 0; i < 4; i++) {
        const int *face = faces[i];
        parts[i] = double3_dot(points[face[0]], double3_cross(points[face[1]], points[face[2]]));
        whole += parts[i];
        unsigned_whole += fabs(parts[i]);
    }
    bool is_flat = fabs(whole) <= 1e-9 * unsigned_whole;
    for (int i = 0; i < 4; i++)
        if (is_flat || parts[i] * whole <= 0)
            try_triangle(best, points, faces[i][0], faces[i][1], faces[i][2]);
    // The last corner makes way for the next.
    if (isinf(best->squared)) *best = (Nearest){.weights = {1.0 / 3, 1.0 / 3, 1.0 / 3}};
}

Double3 simplex_nearest(Simplex *simplex, Double3 target) {
    Double3 points[4] = {0};
    for (int i = 0; i < simplex->count; i++)
        points[i] = double3_sub(simplex->corners[i].point, target);
    Nearest best = {points[0], (double)INFINITY, {1}};
    if (simplex->count == 2) try_edge(&best, points, 0, 1);
    if (simplex->count == 3) try_triangle(&best, points, 0, 1, 2);
    if (simplex->count == 4) try_tetrahedron(&best, points);

    int kept = 0;
    for (int i = 0; i < simplex->count; i++) {
        if (best.weights[i] <= 0) continue;
        if (kept != i) simplex->corners[kept] = simplex->corners[i];
        simplex->weights[kept++] = best.weights[i];
    }
    simplex->count = kept;
    return best.point;
}

double simplex_inset(const Simplex *simplex) {
    if (simplex->count < 3) return 0;
    Double3 sides[3];
    for (int i = 0; i < 3; i++)
        sides[i] =
            double3_sub(simplex->corners[(i + 1) % 3].point, simplex->corners[(i + 2) % 3].point);
    double least = (double)INFINITY;
    for (int i = 0; i < 3; i++) {
        double share = simplex->weights[i] / double3_length(sides[i]);
        if (share < least) least = share;
    }
    return least * double3_length(double3_cross(sides[0], sides[1]));
}

Vec3 simplex_witness(const Simplex *simplex) {
    Vec3 first = simplex->corners[0].on_b, point = first;
    for (int i = 1; i < simplex->count; i++)
        point = vec3_add_scaled(point, vec3_sub(simplex->corners[i].on_b, first),
                                (float)simplex->weights[i]);
    return point;
}
