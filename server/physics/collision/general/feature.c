#include "server/physics/collision/general/feature.h"

#include "server/physics/collision/general/patch.h"
#include "server/physics/collision/general/support.h"

/// Cosines between a face's normal and the contact's. A steeper face than the first gives only an
/// edge. A cylinder gives its side, then from the second a diameter of its end, then from the third
/// the whole end, and from the fourth twice as many points of that.
static const float EDGE_ON = 0.1f, END_ON = 0.707f, NEARLY_FLAT = 0.97f, FLAT = 0.9998f;

static void add_point(Feature *feature, Vec3 point) {
    feature->points[feature->count++] = point;
}

static void add_edge(Feature *feature, Vec3 middle, Vec3 half) {
    add_point(feature, vec3_add(middle, half));
    add_point(feature, vec3_sub(middle, half));
}

static void triangle_feature(Feature *feature, const Convex *triangle, float side) {
    const Vec3 *corners = triangle->corners;
    feature->normal = triangle_normal(triangle, vec3(0, 0, side));
    int skipped = -1;
    if (fabsf(feature->normal.z) < EDGE_ON)
        skipped = convex_support(triangle, vec3(0, 0, -side)).id;
    for (int i = 0; i < 3; i++)
        if (i != skipped) add_point(feature, corners[i]);
}

static void box_feature(Feature *feature, const Convex *box, float side) {
    const Vec3 *axis = box->axes.axis;
    const float half[3] = {box->half.x, box->half.y, box->half.z};
    int i = fabsf(axis[1].z) > fabsf(axis[0].z);
    if (fabsf(axis[2].z) > fabsf(axis[i].z)) i = 2;
    feature->normal = vec3_scale(axis[i], axis[i].z * side < 0 ? -1 : 1);
    Vec3 middle = vec3_add_scaled(box->centre, feature->normal, half[i]),
         u = vec3_scale(axis[(i + 1) % 3], half[(i + 1) % 3]),
         v = vec3_scale(axis[(i + 2) % 3], half[(i + 2) % 3]);
    add_edge(feature, vec3_add(middle, u), v);
    add_edge(feature, vec3_sub(middle, u), vec3_negate(v));
}

/// The unit vector across a cylinder's axis that is nearest to `direction`.
static Vec3 radial(const Axes *axes, Vec3 direction) {
    Vec3 local = axes_to_local(axes, direction);
    return axes_to_world(axes, vec3_normalise_or(vec3(local.x, 0, local.z), vec3(1, 0, 0)));
}

static void cylinder_feature(Feature *feature, const Convex *cylinder, float side) {
    const Vec3 axis = cylinder->axes.axis[1];
    const float radius = cylinder->half.x, upright = fabsf(axis.z);
    const Vec3 outwards = radial(&cylinder->axes, vec3(0, 0, side));
    feature->normal = vec3_scale(axis, axis.z * side < 0 ? -1 : 1);
    const Vec3 to_end = vec3_scale(feature->normal, cylinder->half.y);
    feature->centre = vec3_add(cylinder->centre, to_end);
    if (upright < END_ON) {
        feature->rounding = radius;
        add_edge(feature, vec3_add_scaled(cylinder->centre, outwards, radius), to_end);
    } else if (upright < NEARLY_FLAT) {
        add_edge(feature, feature->centre, vec3_scale(outwards, radius));
    } else {
        // The samples of a level end would otherwise jump about with the rounding of its tilt.
        Vec3 u = vec3_scale(radial(&cylinder->axes, vec3(TIE_X, TIE_Y, side)), radius),
             v = vec3_cross(axis, u);
        feature->disc_radius = radius;
        for (int quarter = 0; quarter < 4; quarter++) {
            add_point(feature, vec3_add(feature->centre, u));
            if (upright > FLAT)
                add_point(feature, vec3_add_scaled(feature->centre, vec3_add(u, v), sqrtf(0.5f)));
            Vec3 opposite = vec3_negate(u);
            u = v;
            v = opposite;
        }
    }
}

/// The square of the sine by which an edge falls away from its first end, against `up`.
static float squared_slope(const Hull *hull, Vec3 from, int to, Vec3 up) {
    Vec3 edge = vec3_sub(hull_vertex(hull, to), from);
    return vec3_dot(edge, up) * vec3_dot(edge, up) / vec3_dot(edge, edge);
}

/// Of the faces at the top vertex, the more level of the two beside its most level edge. The most
/// level of all might lack an edge that the hull is lying on.
static const HullFace *top_face(const Hull *hull, int top, Vec3 up, int *other_end) {
    const Vec3 from = hull_vertex(hull, top);
    const HullFace *best = &hull->faces[hull->adjacent[hull->first_adjacent[top]]];
    float least = INFINITY;
    for (int i = hull->first_adjacent[top]; i < hull->first_adjacent[top + 1]; i++) {
        const HullFace *face = &hull->faces[hull->adjacent[i]];
        const uint8_t *corners = &hull->corners[face->first];
        int at = 0, last = face->count - 1;
        while (corners[at] != top) at++;
        const int ends[2] = {corners[at == last ? 0 : at + 1], corners[at == 0 ? last : at - 1]};
        for (int j = 0; j < 2; j++) {
            float slope = squared_slope(hull, from, ends[j], up);
            if (slope > least
                || (slope == least && vec3_dot(face->normal, up) <= vec3_dot(best->normal, up)))
                continue;
            least = slope;
            best = face;
            *other_end = ends[j];
        }
    }
    return best;
}

static void hull_feature(Feature *feature, const Convex *convex, float side, float reach) {
    const Hull *hull = convex->hull;
    const Vec3 up = axes_to_local(&convex->axes, vec3(0, 0, side));
    uint8_t near[TP_MAX_HULL_VERTICES + 1];
    const int near_count = convex_top_vertices(convex, vec3(0, 0, side), reach, near),
              top = near[0];
    int other_end = top;
    const HullFace *face = top_face(hull, top, up, &other_end);
    feature->normal = axes_to_world(&convex->axes, face->normal);

    const uint8_t edge[2] = {(uint8_t)top, (uint8_t)other_end};
    const bool is_edge_on = feature->normal.z * side < EDGE_ON;
    const uint8_t *outline = is_edge_on ? edge : &hull->corners[face->first];
    uint64_t taken[4] = {0};
    for (int i = 0; i < (is_edge_on ? 2 : face->count); i++) {
        add_point(feature, convex_vertex(convex, outline[i]));
        taken[outline[i] / 64] |= (uint64_t)1 << outline[i] % 64;
    }
    feature->total = feature->count;
    for (const uint8_t *id = near; id < near + near_count; id++)
        if (!(taken[*id / 64] >> *id % 64 & 1))
            feature->points[feature->total++] = convex_vertex(convex, *id);
}

void feature_find(Feature *feature, const Convex *convex, const Axes *contact, float side,
                  float reach) {
    Convex local = *convex;
    local.centre = axes_to_local(contact, convex->centre);
    for (int i = 0; i < 3; i++) local.axes.axis[i] = axes_to_local(contact, convex->axes.axis[i]);
    feature->count = 0;
    feature->disc_radius = 0;
    feature->rounding = convex->radius;
    switch (convex->kind) {
    case HULL_SHAPE: hull_feature(feature, &local, side, reach); return;
    case MESH_SHAPE: triangle_feature(feature, &local, side); break;
    case CYLINDER_SHAPE: cylinder_feature(feature, &local, side); break;
    case BOX_SHAPE: box_feature(feature, &local, side); break;
    case CAPSULE_SHAPE:
        add_edge(feature, local.centre, vec3_scale(local.axes.axis[1], local.half.y));
        break;
    default: add_point(feature, local.centre);
    }
    feature->total = feature->count;
}
