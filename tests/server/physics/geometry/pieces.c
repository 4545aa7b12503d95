#include "tests/server/physics/geometry/pieces.h"

static Double3 plus(Double3 a, Double3 b, double factor) {
    return double3_add(a, double3_scale(b, factor));
}

static Double3 negative(Double3 v) {
    return double3_scale(v, -1);
}

static void add_face(Piece *piece, const tp_triangle *triangle) {
    const Double3 *points = piece->points, first = points[triangle->vertex[0]];
    piece->normals[piece->normal_count++] =
        double3_normalise(double3_cross(double3_sub(points[triangle->vertex[1]], first),
                                        double3_sub(points[triangle->vertex[2]], first)));
}

/// In the shape's own axes, without its offset.
static Piece piece_of(tp_shape shape) {
    static const Double3 faces[6] = {{0, 1, 0},  {0, -1, 0}, {1, 0, 0},
                                     {-1, 0, 0}, {0, 0, 1},  {0, 0, -1}};
    Piece piece = {.axis = {0, 1, 0}};
    if (shape.kind == TP_HULL) {
        size_t vertex_count, triangle_count;
        const tp_vec3 *vertices = tp_shape_vertices(shape, &vertex_count);
        const tp_triangle *triangles = tp_shape_triangles(shape, &triangle_count);
        assert_at_most(vertex_count, MAX_PIECE_POINTS);
        for (size_t i = 0; i < vertex_count; i++)
            piece.points[piece.point_count++] = double3_from_public(vertices[i]);
        for (size_t i = 0; i < triangle_count; i++) add_face(&piece, &triangles[i]);
        return piece;
    }
    Double3 half = {0, shape.kind == TP_SPHERE ? 0 : (double)shape.length / 2, 0};
    piece.point_count = 2;
    if (shape.kind == TP_BOX) {
        half = double3_scale(double3_from_public(shape.size), 0.5);
        piece.point_count = 8;
        piece.normal_count = 6;
    } else if (shape.kind == TP_CYLINDER) {
        piece.disc = (double)shape.radius;
        piece.normal_count = 2;
    } else {
        piece.radius = (double)shape.radius;
    }
    for (int i = 0; i < piece.point_count; i++)
        piece.points[i] =
            (Double3){i & 2 ? half.x : -half.x, i & 1 ? half.y : -half.y, i & 4 ? half.z : -half.z};
    for (int i = 0; i < piece.normal_count; i++) piece.normals[i] = faces[i];
    return piece;
}

static void place(Piece *piece, tp_vec3 offset, Quat turn, Vec3 at) {
    piece->middle = (Double3){0};
    for (int i = 0; i < piece->point_count; i++) {
        Double3 own = double3_add(piece->points[i], double3_from_public(offset));
        piece->points[i] = double3_add(double3_rotate(turn, own), double3_from(at));
        piece->middle = plus(piece->middle, piece->points[i], 1.0 / piece->point_count);
    }
    for (int i = 0; i < piece->normal_count; i++)
        piece->normals[i] = double3_rotate(turn, piece->normals[i]);
    piece->axis = double3_rotate(turn, piece->axis);
    piece->reach = 0;
    for (int i = 0; i < piece->point_count; i++)
        piece->reach =
            fmax(piece->reach, double3_length(double3_sub(piece->points[i], piece->middle)));
    piece->reach += piece->disc + piece->radius;
}

void pieces_of(Pieces *pieces, Solid solid) {
    array_clear(pieces);
    size_t count, vertex_count;
    const tp_part *parts = tp_shape_parts(solid.shape, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!tp_shape_has_part(solid.shape, i)) continue;
        Piece piece = piece_of(parts[i].shape);
        place(&piece, parts[i].shape.offset, quat_from_public(parts[i].orientation),
              from_tp(parts[i].position));
        array_push(pieces, piece);
    }
    const tp_vec3 *vertices = tp_shape_vertices(solid.shape, &vertex_count);
    const tp_triangle *triangles = tp_shape_triangles(solid.shape, &count);
    for (size_t i = 0; solid.shape.kind == TP_MESH && i < count; i++) {
        Piece piece = {.point_count = 3};
        for (int k = 0; k < 3; k++)
            piece.points[k] = double3_from_public(vertices[triangles[i].vertex[k]]);
        add_face(&piece, &(tp_triangle){{0, 1, 2}});
        add_face(&piece, &(tp_triangle){{0, 2, 1}});
        if (isfinite(piece.normals[0].x)) array_push(pieces, piece);
    }
    if (pieces->count == 0) array_push(pieces, piece_of(solid.shape));
    for (size_t i = 0; i < pieces->count; i++)
        place(&pieces->items[i], solid.shape.offset, solid_turn(solid), solid.at);
}

/// Zero if `v` is along the axis.
static Double3 unit_across(Double3 axis, Double3 v) {
    Double3 across = double3_cross(axis, double3_cross(v, axis));
    return double3_length(across) > 1e-14 ? double3_normalise(across) : (Double3){0};
}

/// Without its radius.
static Double3 furthest(const Piece *piece, Double3 direction) {
    int best = 0;
    for (int i = 1; i < piece->point_count; i++)
        if (double3_dot(double3_sub(piece->points[i], piece->points[best]), direction) > 0)
            best = i;
    if (piece->disc == 0) return piece->points[best];
    return plus(piece->points[best], unit_across(piece->axis, direction), piece->disc);
}

/// The point of the difference b - a that is least far along the direction.
static Double3 hindmost(const Piece *a, const Piece *b, Double3 direction) {
    return double3_sub(furthest(b, negative(direction)), furthest(a, direction));
}

static double piece_gap_along(const Piece *a, const Piece *b, Double3 direction) {
    return double3_dot(hindmost(a, b, direction), direction) - a->radius - b->radius;
}

/// To the origin, of the points of the triangle that are not on the edge from `b` to `c`.
static Double3 nearest_beside(Double3 a, Double3 b, Double3 c) {
    Double3 normal = double3_cross(double3_sub(b, a), double3_sub(c, a));
    if (double3_dot(double3_cross(a, b), normal) > 0 && double3_dot(double3_cross(b, c), normal) > 0
        && double3_dot(double3_cross(c, a), normal) > 0)
        return double3_scale(normal, double3_dot(a, normal) / double3_dot(normal, normal));
    Double3 best = a;
    for (int i = 0; i < 2; i++) {
        Double3 edge = double3_sub(i ? b : c, a);
        if (double3_dot(a, edge) >= 0) continue;
        Double3 point = plus(a, edge, fmin(-double3_dot(a, edge) / double3_dot(edge, edge), 1));
        if (double3_dot(point, point) < double3_dot(best, best)) best = point;
    }
    return best;
}

typedef struct {
    double gap;
    Double3 direction;
} Axis;

static void try_axis(Axis *best, const Piece *a, const Piece *b, Double3 direction) {
    if (double3_length(direction) < 1e-12) return;
    direction = double3_normalise(direction);
    double gap = piece_gap_along(a, b, direction);
    if (gap > best->gap) *best = (Axis){gap, direction};
}

/// Walks a triangle of the difference towards the origin, as if `b` had moved by `shift`, and tries
/// each direction on the way. The last is the true one if their cores are then apart.
static void descend(Axis *best, const Piece *a, const Piece *b, Double3 shift) {
    Double3 nearest = double3_add(hindmost(a, b, best->direction), shift),
            corner[3] = {nearest, nearest, nearest};
    for (int step = 0; step < 200 && double3_length(nearest) > 1e-12; step++) {
        Double3 direction = double3_normalise(nearest), next = hindmost(a, b, direction);
        double gap = double3_dot(next, direction) - a->radius - b->radius;
        if (gap > best->gap) *best = (Axis){gap, direction};
        next = double3_add(next, shift);
        if (double3_dot(double3_sub(nearest, next), direction) < 1e-9) return;
        int dropped = -1;
        for (int i = 0; i < 3; i++) {
            Double3 point = nearest_beside(next, corner[(i + 1) % 3], corner[(i + 2) % 3]);
            if (double3_dot(point, point) >= double3_dot(nearest, nearest)) continue;
            nearest = point;
            dropped = i;
        }
        if (dropped < 0) return;
        corner[dropped] = next;
    }
}

static Axis best_axis(const Piece *a, const Piece *b, const Vec3 *hints, int hint_count) {
    Axis best = {.gap = -HUGE_VAL};
    const Double3 between = double3_sub(b->middle, a->middle);
    try_axis(&best, a, b, a->point_count == 2 ? unit_across(a->axis, between) : between);
    try_axis(&best, a, b, (Double3){0, 1, 0});
    descend(&best, a, b, (Double3){0});
    const double radii = a->radius + b->radius;
    if (best.gap + radii > 1e-7) return best;

    for (int i = 0; i < hint_count; i++) try_axis(&best, a, b, double3_from(hints[i]));
    for (int i = 0; i < a->normal_count; i++) try_axis(&best, a, b, a->normals[i]);
    for (int i = 0; i < b->normal_count; i++) try_axis(&best, a, b, negative(b->normals[i]));
    // Once they are pulled just apart along the best axis, the way between them is a better one.
    for (double before = -HUGE_VAL; best.gap > before + 1e-6;) {
        before = best.gap;
        descend(&best, a, b, double3_scale(best.direction, 1e-5 - best.gap - radii));
    }
    return best;
}

static double least_distance(const Piece *a, const Piece *b) {
    return double3_length(double3_sub(a->middle, b->middle)) - a->reach - b->reach;
}

Separation pieces_separation(const Pieces *a, const Pieces *b, const Vec3 *hints, int hint_count) {
    Axis least = {.gap = HUGE_VAL};
    for (const Piece *first = a->items; first < a->items + a->count; first++) {
        for (const Piece *second = b->items; second < b->items + b->count; second++) {
            if (least_distance(first, second) > least.gap) continue;
            if (isfinite(least.gap) && piece_gap_along(first, second, least.direction) >= least.gap)
                continue;
            Axis axis = best_axis(first, second, hints, hint_count);
            if (axis.gap < least.gap) least = axis;
        }
    }
    return (Separation){least.gap, double3_round(least.direction)};
}

static Piece point_piece(Vec3 point) {
    return (Piece){
        .point_count = 1, .points = {double3_from(point)}, .middle = double3_from(point)};
}

Separation pieces_to_point(const Pieces *pieces, Vec3 point) {
    Piece piece = point_piece(point);
    return pieces_separation(pieces, &(Pieces){&piece, 1, 1}, NULL, 0);
}

double pieces_off_surface(const Pieces *pieces, Vec3 point, double height) {
    const Piece piece = point_piece(point);
    double least = HUGE_VAL;
    for (const Piece *each = pieces->items; each < pieces->items + pieces->count; each++)
        if (least_distance(each, &piece) - height < least)
            least = fmin(least, fabs(best_axis(each, &piece, NULL, 0).gap - height));
    return least;
}

double piece_off_axis(const Piece *piece, Vec3 point) {
    Double3 from = double3_sub(piece->points[0], double3_from(point)),
            to = double3_sub(piece->points[1], double3_from(point));
    return double3_length(nearest_beside(from, to, to));
}

double pieces_gap_along(const Pieces *a, const Pieces *b, Vec3 normal, double gap) {
    double best = HUGE_VAL;
    for (size_t i = 0; i < a->count * b->count; i++) {
        double each =
            piece_gap_along(&a->items[i / b->count], &b->items[i % b->count], double3_from(normal));
        if (fabs(each - gap) < fabs(best - gap)) best = each;
    }
    return best;
}
