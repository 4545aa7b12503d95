#include "server/physics/dynamics/bodies.h"

#include <assert.h>

static const BodyExtra PLAIN = {.filter = {TP_DEFAULT_CATEGORY, TP_ALL_CATEGORIES, 0}};

void bodies_init(Bodies *bodies, const Body *ground) {
    *bodies = (Bodies){0};
    array_push_aligned(bodies, *ground);
    array_push(&bodies->flags, MOTION_STATIC);
    array_push(&bodies->extras, PLAIN);
    Shape plane = shape_plane();
    bodies->items[GROUND].shape = shapes_acquire(&bodies->shapes, &plane);
}

void bodies_free(Bodies *bodies) {
    array_free(bodies);
    array_free(&bodies->flags);
    array_free(&bodies->extras);
    shapes_free(&bodies->shapes);
    joints_free(&bodies->joints);
    array_free(&bodies->free_ids);
    array_free(&bodies->retired_ids);
    array_free(&bodies->awake);
    array_free(&bodies->kinematic);
    array_free(&bodies->fell_asleep);
    array_free(&bodies->placed);
}

tp_body bodies_handle(const Bodies *bodies, BodyId id) {
    return id == GROUND ? (tp_body){0} : (tp_body){id - 1, bodies->items[id].generation};
}

BodyId bodies_find(const Bodies *bodies, tp_body handle) {
    if (handle.index >= bodies->count - 1) return GROUND;
    BodyId id = handle.index + 1;
    bool live =
        !(bodies->flags.items[id] & BODY_GONE) && bodies->items[id].generation == handle.generation;
    return live ? id : GROUND;
}

static BodyId take_id(Bodies *bodies) {
    if (bodies->free_ids.count > 0) return array_pop(&bodies->free_ids);
    if (bodies->count > TP_MAX_BODIES) return GROUND;
    array_reserve_aligned(bodies, bodies->count + 1);
    bodies->items[bodies->count].generation = 0;
    bodies->count++;
    array_resize(&bodies->flags, bodies->count);
    array_resize(&bodies->extras, bodies->count);
    return (BodyId)bodies->count - 1;
}

BodyId bodies_add(Bodies *bodies, const Body *body, const Shape *shape, BodyFlags flags) {
    BodyId id = take_id(bodies);
    if (id == GROUND) return GROUND;
    uint32_t generation = bodies->items[id].generation % UINT32_MAX + 1;
    bodies->items[id] = *body;
    bodies->items[id].generation = generation;
    bodies->items[id].shape = shapes_acquire(&bodies->shapes, shape);
    bodies->flags.items[id] = flags;
    bodies->extras.items[id] = PLAIN;
    bodies->live_count++;
    Ids *list = flags & MOTION_KINEMATIC ? &bodies->kinematic : &bodies->awake;
    if (flags & BODY_AWAKE) array_push(list, id);
    return id;
}

void bodies_remove(Bodies *bodies, BodyId id) {
    assert(id != GROUND && !(bodies->flags.items[id] & BODY_GONE));
    bodies->flags.items[id] = BODY_GONE | BODY_NEW_BOUNDS;
    bodies->live_count--;
    shapes_release(&bodies->shapes, bodies->items[id].shape);
    array_push(&bodies->retired_ids, id);
}

void bodies_free_retired_ids(Bodies *bodies) {
    while (bodies->retired_ids.count > 0)
        array_push(&bodies->free_ids, array_pop(&bodies->retired_ids));
}

void bodies_tidy_awake(Bodies *bodies) {
    size_t kept = 0;
    for (size_t i = 0; i < bodies->awake.count; i++) {
        bodies->awake.items[kept] = bodies->awake.items[i];
        kept += bodies->flags.items[bodies->awake.items[i]] & BODY_AWAKE;
    }
    bodies->awake.count = bodies->still_awake = kept;
}

void bodies_report_placed(Bodies *bodies) {
    for (size_t i = 0; i < bodies->placed.count; i++) {
        BodyId id = bodies->placed.items[i];
        bodies->extras.items[id].is_placed = false;
        if (bodies->flags.items[id] & MOTION_STATIC) array_push(&bodies->fell_asleep, id);
    }
    array_clear(&bodies->placed);
}
