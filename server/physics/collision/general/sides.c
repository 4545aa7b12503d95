#include "server/physics/collision/general/sides.h"

#include "server/physics/collision/general/support.h"

/// The cosine below which one surface is too steep to another to say which way that faces.
static const float ACROSS = 0.25f;

enum { SOLID_SAMPLES = 8 };

/// A part goes by its body's centre if the mesh cuts solid that joins the two, and by its own if
/// there is a gap between them, as under a hook.
static Vec3 viewpoint(const Flight *flight, const Convex *other) {
    const Vec3 centre = flight->side[1].centre;
    MeshCrossing crossing;
    if (flight->side[1].shape->kind != COMPOUND_SHAPE
        || !flight_crosses_mesh(flight, centre, other->centre, &crossing))
        return other->centre;
    for (int i = 0; i < SOLID_SAMPLES; i++)
        if (!flight_is_near(flight, 1, vec3_lerp(crossing.point, centre, (float)i / SOLID_SAMPLES),
                            flight->slop))
            return other->centre;
    return centre;
}

/// Well within the triangle, since its border can be seen over the ridge that hides the rest.
static Vec3 point_to_look_at(const Child children[2], const Separation *separation) {
    const Vec3 *corners = children[0].convex.corners;
    const Vec3 nearest =
                   vec3_add_scaled(separation->point, separation->normal, -separation->distance),
               middle =
                   vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
    const float inset = children[1].inner_radius;
    return vec3_lerp(nearest, middle, inset / float_max(vec3_distance(nearest, middle), 2 * inset));
}

Side side_of_triangle(const Flight *flight, const Child children[2], const Separation *separation) {
    const Convex *triangle = &children[0].convex;
    const Vec3 eye = viewpoint(flight, &children[1].convex),
               face = triangle_normal(triangle, vec3_sub(eye, triangle->centre)),
               target = vec3_add_scaled(point_to_look_at(children, separation), face,
                                        FINE_SLOPS * flight->slop);
    MeshCrossing crossing;
    if (!flight_crosses_mesh(flight, eye, target, &crossing)
        || fabsf(vec3_dot(crossing.face, face)) < ACROSS)
        return (Side){face, false};
    return (Side){triangle_normal(triangle, crossing.face), true};
}
