#include "server/physics/collision/casts.h"

#include "server/physics/collision/pairs.h"

static CastResult cast_general(Solid a, Solid b, float seconds, CastGoal goal) {
    Flight flight;
    flight_begin(&flight, a.body, a.shape, b.body, b.shape, seconds);
    return general_cast(&flight, goal);
}

CastResult cast_solids(const Step *step, Solid first, Solid second, CastGoal goal) {
    bool swap;
    PairKind kind = pair_kind(first.shape, second.shape, &swap);
    CastResult result;
    if (pair_is_general(kind)) {
        result = cast_general(swap ? second : first, swap ? first : second, step->seconds, goal);
    } else {
        Body two[2];
        Body *inset = &two[!swap];
        two[swap] = *first.body;
        *inset = *second.body;
        if (inset->radius > 0)
            inset->radius -= goal.inset;
        else
            inset->half = vec3_sub(inset->half, vec3(goal.inset, goal.inset, goal.inset));
        step->collision->cast(step, kind, two, goal.tolerance, &result);
    }
    if (swap) result.normal = vec3_negate(result.normal);
    return result;
}

bool solid_contains(Solid solid, Vec3 point) {
    const Body *body = solid.body;
    Vec3 local = vec3_abs(quat_unrotate(body->orientation, vec3_sub(point, body->position)));
    if (vec3_length(vec3_max(vec3_sub(local, body->half), vec3(0, 0, 0))) > body->radius)
        return false;
    if (shape_is_primitive(solid.shape)) return true;
    const Body dot = {.position = point, .orientation = quat_identity(), .slop = LINEAR_SLOP};
    const Solid other = {&dot, &(Shape){.kind = SPHERE_SHAPE}};
    return cast_general(solid, other, 0, (CastGoal){0}).distance < 0;
}

void find_times_of_impact(const Step *step, PairKind kind, const Bodies *bodies, const Pair *pairs,
                          size_t count, float *times) {
    if (!pair_is_general(kind)) {
        step->collision->find_times_of_impact(step, kind, bodies->items, pairs, count, times);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const BodyId a = pairs[i].a, b = pairs[i].b;
        Flight flight;
        flight_begin(&flight, &bodies->items[a], bodies_shape(bodies, a), &bodies->items[b],
                     bodies_shape(bodies, b), step->seconds);
        times[i] = general_time_of_impact(&flight);
    }
}
