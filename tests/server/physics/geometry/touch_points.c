#include "tests/server/physics/geometry/touch_points.h"

#include "server/physics/api/world.h"
#include "server/physics/collision/general/touches.h"

int touch_points(const tp_world *world, tp_body a, tp_body b, TouchPoint *points, int capacity) {
    const Bodies *bodies = &world->bodies;
    const BodyId first = bodies_find(bodies, a), second = bodies_find(bodies, b);
    Flight flight;
    flight_begin(&flight, &bodies->items[first], bodies_shape(bodies, first),
                 &bodies->items[second], bodies_shape(bodies, second), world->step.seconds);
    TouchSearch search = {0};
    SeparationCache cache = {0};
    touches_find(&search, &flight, &(TouchHistory){.cache = &cache});
    int count = 0;
    for (const Touch *touch = search.touches; touch < search.touches + search.count; touch++)
        for (int i = 0; i < MANIFOLD_POINTS && touch->points[i].gap < NO_GAP && count < capacity;
             i++)
            points[count++] =
                (TouchPoint){vec3_add(bodies->items[second].position, touch->points[i].point),
                             touch->normal, touch->points[i].gap};
    array_free(&search.candidates);
    return count;
}
