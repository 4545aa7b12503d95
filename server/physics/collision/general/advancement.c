#include "server/physics/collision/general/advancement.h"

#include "server/physics/collision/general/support.h"
#include "server/physics/collision/kernels.h"

/// The two children, seen along one normal.
typedef struct {
    const Flight *flight;
    const Child *children;
    Vec3 normal;
    float room;     // m: the gap now, less the one that is sought
    float sought;   // m between the cores
    float closing;  // m/s, of the centres
    float tips;     // m/s: the most that turning adds to that
    float curve;    // m/s^2: a bound on half of their points' acceleration
} Plane;

static Plane plane_along(const Flight *flight, const Child children[2], Vec3 normal, float distance,
                         float sought) {
    Plane plane = {flight,
                   children,
                   normal,
                   distance - sought,
                   sought + children[0].convex.radius + children[1].convex.radius,
                   .closing = -vec3_dot(flight->velocity, normal)};
    for (int i = 0; i < 2; i++) {
        float tip = child_tip_speed(&children[i]);
        plane.tips += tip;
        // A half would do, if the axis of spin did not wander.
        plane.curve += 0.75f * vec3_length(flight->side[i].angular_velocity) * tip;
    }
    return plane;
}

/// How far a child's core reaches towards the other after `time`, to first order in its turning.
static float extent_at(const Plane *plane, int side, float time) {
    const Child *child = &plane->children[side];
    const Vec3 normal = vec3_scale(plane->normal, side ? -1 : 1);
    if (child->convex.kind == PLANE_SHAPE) return child->convex.centre.y;
    Vec3 turn = vec3_scale(vec3_cross(normal, child->spin), time),
         point = convex_support(&child->convex, vec3_add(normal, turn)).point;
    return vec3_dot(point, normal)
           + vec3_dot(vec3_sub(point, plane->flight->side[side].centre), turn);
}

/// A lower bound, and concave in time.
static float room_at(const Plane *plane, float time) {
    return -extent_at(plane, 0, time) - extent_at(plane, 1, time) - plane->sought
           - (plane->closing + plane->curve * time) * time;
}

/// Far from a body that spins fast, it is better to take it for a ball.
static float safe_time_as_balls(const Plane *plane) {
    float room = -plane->sought;
    for (int i = 0; i < 2; i++) {
        const Child *child = &plane->children[i];
        float centre = vec3_dot(plane->flight->side[i].centre, plane->normal);
        room -= child_tip_speed(child) > 0 ? (i ? -centre : centre) + child->outer_radius
                                           : extent_at(plane, i, 0);
    }
    return room / float_max(plane->closing, 1e-15f);
}

/// For how long the plane is sure to hold, or INFINITY if to the end.
static float safe_time(const Plane *plane, int bisections) {
    float early = 0, late = plane->flight->seconds, early_room = plane->room;
    if (early_room > (plane->closing + plane->tips) * late && early_room > 0) return INFINITY;
    if (plane->tips == 0) return plane->closing > 0 ? early_room / plane->closing : INFINITY;
    float late_room = room_at(plane, late);
    if (late_room > 0) return INFINITY;
    if (bisections == 0) return 0;
    float as_balls = safe_time_as_balls(plane);
    if (as_balls > late) return INFINITY;
    for (int i = 0; i < bisections; i++) {
        float time = 0.5f * (early + late), room = room_at(plane, time);
        *(room > 0 ? &early : &late) = time;
        *(room > 0 ? &early_room : &late_room) = room;
    }
    // A chord's zero comes before that of a concave curve.
    float share = float_clamp(early_room / float_max(early_room - late_room, 1e-15f), 0, 1);
    return float_max(early + (late - early) * share, as_balls);
}

bool advancement_is_clear(const Flight *flight, const Child children[2], Vec3 normal,
                          float distance, float sought) {
    Plane plane = plane_along(flight, children, normal, distance, sought);
    return isinf(safe_time(&plane, 0));
}

float advancement_sweep(const Flight *start, ChildIds ids, Separation *separation, Overlap goal) {
    const float sought = float_min(-goal.depth, separation->distance - goal.deeper);
    const SeparationGoal precision = {start->slop, TOUCH_SLOPS * start->slop - 2 * sought, INFINITY,
                                      .is_new = -sought <= 2 * TOUCH_SLOPS * start->slop};
    float near_enough = sought + 0.5f * goal.deeper, time = 0;
    SeparationCache cache = {.normal = separation->normal};
    Flight flight = *start;
    Child children[2];
    flight_children(&flight, ids, children);
    for (int planes = 0; planes < MAX_SWEEP_ITERATIONS; planes++) {
        Plane plane =
            plane_along(&flight, children, separation->normal, separation->distance, sought);
        float advance = safe_time(&plane, 4);
        if (advance > flight.seconds) return NEVER;
        time += advance;
        flight_advance(&flight, advance);
        flight_children(&flight, ids, children);
        *separation =
            convex_separation(&children[0].convex, &children[1].convex, precision, &cache);
        if (planes == PRECISE_SWEEP_ITERATIONS) near_enough += goal.late_tolerance;
        if (separation->distance <= near_enough) break;
    }
    return time;
}
