#include "tests/server/physics/geometry/hull_check.h"

#include <float.h>
#include <string.h>

#include "server/physics/geometry/double3.h"
#include "server/physics/geometry/hull.h"

#define MOST_WARP 5e-4  // m, as the header promises

typedef struct {
    const tp_vec3 *points, *vertices;
    const tp_triangle *triangles;
    size_t point_count, vertex_count, triangle_count;
    tp_shape shape;
    tp_shape_details details;
    double size, rounding;  // m
} Subject;

static void corners_of(const Subject *subject, size_t triangle, Double3 from, Double3 corner[3]) {
    for (int k = 0; k < 3; k++)
        corner[k] = double3_sub(
            double3_from_public(subject->vertices[subject->triangles[triangle].vertex[k]]), from);
}

static Double3 normal_of(const Double3 corner[3]) {
    return double3_cross(double3_sub(corner[1], corner[0]), double3_sub(corner[2], corner[0]));
}

static const char *check_surface(const Subject *subject) {
    static uint8_t edges[TP_MAX_HULL_VERTICES][TP_MAX_HULL_VERTICES];
    if (subject->vertex_count < 4 || subject->vertex_count > TP_MAX_HULL_VERTICES)
        return "it has too few vertices, or too many";
    memset(edges, 0, subject->vertex_count * sizeof *edges);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < 3 * subject->triangle_count; i++) {
            const uint32_t *vertex = subject->triangles[i / 3].vertex;
            uint32_t from = vertex[i % 3], to = vertex[(i + 1) % 3];
            if (from >= subject->vertex_count || to >= subject->vertex_count || from == to)
                return "a triangle has a wrong vertex";
            if (pass == 0 ? edges[from][to]++ : !edges[to][from]) return "it is not closed";
        }
    }
    return NULL;
}

static const char *check_vertices(const Subject *subject) {
    for (size_t v = 0; v < subject->vertex_count; v++) {
        Vec3 vertex = vec3_from_public(subject->vertices[v]);
        size_t i = 0;
        while (i < subject->point_count
               && vec3_distance(vertex, vec3_from_public(subject->points[i])) > 0)
            i++;
        if (i == subject->point_count) return "a vertex is none of the points";
        for (size_t t = 0; t < subject->triangle_count; t++) {
            Double3 corner[3];
            corners_of(subject, t, double3_from(vertex), corner);
            if (double3_dot(normal_of(corner), corner[0]) < -3e-8 * subject->size * subject->size)
                return "it is not convex";
        }
    }
    return NULL;
}

/// From the origin.
static double distance_to_triangle(const Double3 corner[3]) {
    Double3 normal = double3_normalise(normal_of(corner));
    double least = HUGE_VAL;
    int inside = 0;
    for (int k = 0; k < 3; k++) {
        Double3 from = corner[k], edge = double3_sub(corner[(k + 1) % 3], from);
        double along = fmin(fmax(-double3_dot(from, edge) / double3_dot(edge, edge), 0), 1);
        least = fmin(least, double3_length(double3_add(from, double3_scale(edge, along))));
        inside += double3_dot(double3_cross(from, edge), normal) > 0;
    }
    return inside == 3 ? fabs(double3_dot(normal, corner[0])) : least;
}

static const char *check_error(const Subject *subject) {
    double worst = 0;
    for (size_t i = 0; i < subject->point_count; i++) {
        Double3 point = double3_from_public(subject->points[i]), corner[3];
        bool is_outside = false;
        for (size_t t = 0; !is_outside && t < subject->triangle_count; t++) {
            corners_of(subject, t, point, corner);
            is_outside = double3_dot(normal_of(corner), corner[0]) < 0;
        }
        double least = is_outside ? HUGE_VAL : 0;
        for (size_t t = 0; least > worst && t < subject->triangle_count; t++) {
            corners_of(subject, t, point, corner);
            least = fmin(least, distance_to_triangle(corner));
        }
        worst = fmax(worst, least);
    }
    if (fabs(worst - (double)subject->details.error) > subject->rounding)
        return "its error is not the furthest that a point is outside";
    if (subject->point_count <= TP_MAX_HULL_VERTICES && worst > 4 * (MOST_WARP + subject->rounding))
        return "it has left out a point that stands out";
    return NULL;
}

/// By the divergence theorem, with a rule of four points that is exact for cubics on a triangle.
static const char *check_mass(const Subject *subject) {
    double volume = 0, first[3] = {0}, second[3][3] = {{0}};
    for (size_t t = 0; t < subject->triangle_count; t++) {
        Double3 corner[3];
        corners_of(subject, t, double3_from_public(subject->details.centre), corner);
        Double3 sum = double3_add(corner[0], double3_add(corner[1], corner[2]));
        for (int k = 0; k < 4; k++) {
            Double3 at = k == 3
                             ? double3_scale(sum, 1.0 / 3)
                             : double3_add(double3_scale(sum, 0.2), double3_scale(corner[k], 0.4));
            const double flux = (k == 3 ? -27.0 : 25.0) / 96 * double3_dot(at, normal_of(corner)),
                         r[3] = {at.x, at.y, at.z};
            volume += flux / 3;
            for (int i = 0; i < 3; i++) first[i] += flux * r[i] / 4;
            for (int i = 0; i < 9; i++) second[i / 3][i % 3] += flux * r[i / 3] * r[i % 3] / 5;
        }
    }
    if (!(fabs((double)subject->details.volume / volume - 1) < 1e-6)) return "its volume is wrong";
    for (int i = 0; i < 3; i++)
        if (!(fabs(first[i] / volume) < subject->rounding)) return "its centre is wrong";
    for (int i = 0; i < 9; i++) second[i / 3][i % 3] -= first[i / 3] * first[i % 3] / volume;
    double trace = second[0][0] + second[1][1] + second[2][2];
    for (int i = 0; i < 9; i++) {
        double moment = (i % 4 == 0 ? trace : 0) - second[i / 3][i % 3];
        if (!(fabs((double)subject->details.inertia.m[i / 3][i % 3] * volume - moment)
              < 2e-6 * trace))
            return "its inertia is wrong";
    }
    return NULL;
}

static const char *check_face(const Subject *subject, const Hull *hull, int index) {
    const HullFace *face = &hull->faces[index];
    const uint8_t *corners = &hull->corners[face->first];
    const Double3 normal = double3_from(face->normal);
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int i = 0; i < face->count; i++) {
        Double3 corner[3];
        for (int k = 0; k < 3; k++)
            corner[k] = double3_from(hull_vertex(hull, corners[(i + k) % face->count]));
        if (double3_dot(normal_of(corner), normal) < -subject->rounding * subject->size)
            return "a face is not convex";
        low = fmin(low, double3_dot(corner[0], normal));
        high = fmax(high, double3_dot(corner[0], normal));
        int listed = 0;
        for (int k = hull->first_adjacent[corners[i]]; k < hull->first_adjacent[corners[i] + 1];
             k++)
            listed += hull->adjacent[k] == index;
        if (listed != 1) return "a vertex does not list its face";
    }
    if (!(high - low < MOST_WARP + 2 * subject->rounding)) return "a face is not flat";
    for (int i = 0; i < hull->vertex_count; i++)
        if (double3_dot(double3_from(hull_vertex(hull, i)), normal)
            > high + MOST_WARP + 2 * subject->rounding)
            return "a vertex is in front of a face";
    return NULL;
}

static const char *check_layout(const Subject *subject) {
    const Shape shape = shape_from_def(subject->shape);
    const Hull *hull = shape_hull(&shape);
    int edges = hull->first_adjacent[hull->vertex_count] / 2;
    if (hull->vertex_count - edges + hull->face_count != 2) return "Euler's formula does not hold";
    for (int i = 0; i < (hull->vertex_count + 3) / 4 * 4; i++) {
        Vec3 local = hull_vertex(hull, i), spare = vec3_sub(shape.half, vec3_abs(local));
        tp_vec3 given = subject->vertices[i < hull->vertex_count ? i : hull->vertex_count - 1];
        Double3 own = double3_add(double3_rotate(shape.axes, double3_from(local)),
                                  double3_from(shape.centre));
        if (!(double3_length(double3_sub(own, double3_from_public(given))) < subject->rounding))
            return "a vertex has moved";
        if (spare.x < 0 || spare.y < 0 || spare.z < 0 || vec3_length(local) > shape.outer_radius)
            return "a vertex is outside its bounds";
    }
    if (!(shape.inner_radius > 0.15f * TP_MIN_SIZE)) return "it is too thin";
    const char *fault = NULL;
    for (int i = 0; !fault && i < hull->face_count; i++) fault = check_face(subject, hull, i);
    return fault;
}

static bool have_same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/// From its vertices in reverse.
static const char *check_remade(const Subject *subject) {
    tp_vec3 reversed[TP_MAX_HULL_VERTICES];
    for (size_t i = 0; i < subject->vertex_count; i++)
        reversed[i] = subject->vertices[subject->vertex_count - 1 - i];
    tp_shape again;
    if (tp_hull_create(reversed, subject->vertex_count, &again).field)
        return "its own vertices are refused";
    const HullGeometry *a = (void *)subject->shape.geometry, *b = (void *)again.geometry;
    const char *start = (const char *)a->hull.blocks,
               *end = (const char *)(a->triangles + subject->triangle_count);
    bool is_same = a->geometry.hash == b->geometry.hash && b->geometry.error == 0
                   && a->hull.face_count == b->hull.face_count
                   && have_same_bytes(&a->geometry.shape.kind, &b->geometry.shape.kind,
                                      sizeof(Shape) - offsetof(Shape, kind))
                   && have_same_bytes(start, b->hull.blocks, (size_t)(end - start));
    tp_shape_release(again);
    return is_same ? NULL : "its own vertices give other bits";
}

const char *hull_fault(const tp_vec3 *points, size_t count, tp_shape hull) {
    Subject subject = {.points = points,
                       .point_count = count,
                       .shape = hull,
                       .details = tp_shape_get_details(hull)};
    subject.vertices = tp_shape_vertices(hull, &subject.vertex_count);
    subject.triangles = tp_shape_triangles(hull, &subject.triangle_count);
    Vec3 low = vec3_from_public(subject.details.low), high = vec3_from_public(subject.details.high);
    subject.size = (double)vec3_distance(low, high);
    subject.rounding =
        3e-8 + 3 * (double)(FLT_EPSILON * vec3_length(vec3_max(vec3_abs(low), vec3_abs(high))));
    const char *(*const checks[])(const Subject *) = {check_surface, check_vertices, check_error,
                                                      check_mass,    check_layout,   check_remade};
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < sizeof checks / sizeof *checks; i++)
        fault = checks[i](&subject);
    return fault;
}
