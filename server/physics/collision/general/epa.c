// A polytope grows inside the Minkowski difference, always at the face that is nearest to the
// origin, until that face is one of the difference's own.

#include "server/physics/collision/general/epa.h"

#include "server/physics/collision/general/simplex.h"

enum { MAX_POINTS = 128, MAX_FACES = 2 * MAX_POINTS };

typedef struct {
    Double3 outwards;
    double distance;  // from the origin; negative while that is outside
    uint8_t corners[3];
} Face;

typedef struct {
    uint8_t from, to;
} Side;

typedef struct {
    const Convex *a, *b;
    Double3 points[MAX_POINTS];
    Face faces[MAX_FACES];
    int point_count, face_count;
} Polytope;

static Double3 furthest(const Polytope *polytope, Double3 direction) {
    return difference_lowest(polytope->a, polytope->b, vec3_negate(double3_round(direction))).point;
}

static void add_face(Polytope *polytope, uint8_t i, uint8_t j, uint8_t k) {
    const Double3 *points = polytope->points;
    Double3 across =
        double3_cross(double3_sub(points[j], points[i]), double3_sub(points[k], points[i]));
    if (double3_length(across) == 0 || polytope->face_count == MAX_FACES) return;
    across = double3_normalise(across);
    polytope->faces[polytope->face_count++] =
        (Face){across, double3_dot(across, points[i]), {i, j, k}};
}

/// Adds the point that is furthest from the first along a unit axis, either way. Returns false if
/// the difference is flat along it.
static bool add_across(Polytope *polytope, Double3 axis, double tolerance) {
    Double3 high = furthest(polytope, axis), low = furthest(polytope, double3_scale(axis, -1));
    double above = double3_dot(double3_sub(high, polytope->points[0]), axis),
           below = double3_dot(double3_sub(polytope->points[0], low), axis);
    polytope->points[polytope->point_count++] = above > below ? high : low;
    return above + below > 16 * tolerance;
}

/// Returns false, with the axis along which it is flat, for a difference with no volume.
static bool make_tetrahedron(Polytope *polytope, double tolerance, Double3 *axis) {
    const Double3 *points = polytope->points;
    *axis = (Double3){0, 1, 0};
    polytope->points[polytope->point_count++] = furthest(polytope, *axis);
    if (!add_across(polytope, *axis, tolerance)) return false;
    Double3 edge = double3_sub(points[1], points[0]);
    *axis = double3_normalise(double3_cross(edge, (Double3){0, 0, 1}));
    if (!add_across(polytope, *axis, tolerance)) return false;
    *axis = double3_normalise(double3_cross(edge, double3_sub(points[2], points[0])));
    if (!add_across(polytope, *axis, tolerance)) return false;

    bool is_above = double3_dot(double3_sub(points[3], points[0]), *axis) > 0;
    const uint8_t i = is_above ? 2 : 1, j = is_above ? 1 : 2;
    add_face(polytope, 0, i, j);
    add_face(polytope, i, 0, 3);
    add_face(polytope, j, i, 3);
    add_face(polytope, 0, j, 3);
    return true;
}

/// Replaces the faces that can see the point by a cone from their outline.
static void expand(Polytope *polytope, Double3 point, double tolerance) {
    Side outline[3 * MAX_FACES];
    int sides = 0, kept = 0;
    for (const Face *face = polytope->faces; face < polytope->faces + polytope->face_count;
         face++) {
        if (double3_dot(face->outwards, point) - face->distance <= 1e-3 * tolerance) {
            polytope->faces[kept++] = *face;
            continue;
        }
        for (int i = 0; i < 3; i++) {
            Side side = {face->corners[i], face->corners[(i + 1) % 3]};
            int twin = 0;
            while (twin < sides && (outline[twin].from != side.to || outline[twin].to != side.from))
                twin++;
            if (twin < sides)
                outline[twin] = outline[--sides];
            else
                outline[sides++] = side;
        }
    }
    polytope->face_count = kept;
    const uint8_t tip = (uint8_t)polytope->point_count++;
    polytope->points[tip] = point;
    for (int i = 0; i < sides; i++) add_face(polytope, outline[i].from, outline[i].to, tip);
}

Double3 epa_normal(const Convex *a, const Convex *b, double tolerance) {
    Polytope polytope;
    polytope.a = a;
    polytope.b = b;
    polytope.point_count = polytope.face_count = 0;
    Double3 best;
    if (!make_tetrahedron(&polytope, tolerance, &best)) return best;

    double least = (double)INFINITY;
    while (polytope.point_count < MAX_POINTS && polytope.face_count > 0) {
        const Face *nearest = polytope.faces;
        for (int i = 1; i < polytope.face_count; i++)
            if (polytope.faces[i].distance < nearest->distance) nearest = &polytope.faces[i];
        Double3 point = furthest(&polytope, nearest->outwards);
        double depth = double3_dot(point, nearest->outwards);
        if (depth < least) {
            least = depth;
            best = nearest->outwards;
        }
        if (least - nearest->distance <= tolerance) break;
        expand(&polytope, point, tolerance);
    }
    return double3_scale(best, -1);
}
