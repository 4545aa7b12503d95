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
    array_free(&bodies->members);
    array_free(&bodies->carried);
    array_free(&bodies->crushed.keys);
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
    bool live = !(bodies->flags.items[id] & (BODY_GONE | BODY_CARRIER))
                && bodies->items[id].generation == handle.generation;
    return live ? id : GROUND;
}

/// Carriers may have ids past those that a handle may name, and only they use those again.
static BodyId take_id(Bodies *bodies, bool is_carrier) {
    Ids *spare = &bodies->free_ids;
    for (size_t i = spare->count; i-- > 0;) {
        const BodyId id = spare->items[i];
        if (id > TP_MAX_BODIES && !is_carrier) continue;
        spare->items[i] = array_pop(spare);
        return id;
    }
    if (bodies->count > TP_MAX_BODIES && !is_carrier) return GROUND;
    array_reserve_aligned(bodies, bodies->count + 1);
    bodies->items[bodies->count].generation = 0;
    bodies->count++;
    array_resize(&bodies->flags, bodies->count);
    array_resize(&bodies->extras, bodies->count);
    return (BodyId)bodies->count - 1;
}

BodyId bodies_add(Bodies *bodies, const Body *body, const Shape *shape, BodyFlags flags) {
    BodyId id = take_id(bodies, flags & BODY_CARRIER);
    if (id == GROUND) return GROUND;
    uint32_t generation = bodies->items[id].generation % UINT32_MAX + 1;
    bodies->items[id] = *body;
    bodies->items[id].generation = generation;
    bodies->items[id].shape = shapes_acquire(&bodies->shapes, shape);
    bodies->flags.items[id] = flags;
    bodies->extras.items[id] = PLAIN;
    bodies->live_count += !(flags & BODY_CARRIER);
    Ids *list = flags & MOTION_KINEMATIC ? &bodies->kinematic : &bodies->awake;
    if (flags & BODY_AWAKE) array_push(list, id);
    return id;
}

void bodies_remove(Bodies *bodies, BodyId id) {
    assert(id != GROUND && !(bodies->flags.items[id] & BODY_GONE));
    const bool is_carrier = bodies->flags.items[id] & BODY_CARRIER;
    bodies->flags.items[id] = is_carrier ? BODY_GONE : BODY_GONE | BODY_NEW_BOUNDS;
    bodies->live_count -= !is_carrier;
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

void bodies_drop_bonded_from_awake(Bodies *bodies) {
    size_t kept = 0, moved = 0;
    for (size_t i = 0; i < bodies->awake.count; i++) {
        if (bodies->flags.items[bodies->awake.items[i]] & BODY_BONDED) continue;
        bodies->awake.items[kept++] = bodies->awake.items[i];
        moved += i < bodies->still_awake;
    }
    bodies->awake.count = kept;
    bodies->still_awake = moved;
}

void bodies_report_placed(Bodies *bodies) {
    for (size_t i = 0; i < bodies->placed.count; i++) {
        BodyId id = bodies->placed.items[i];
        bodies->extras.items[id].is_placed = false;
        if (bodies->flags.items[id] & MOTION_STATIC) array_push(&bodies->fell_asleep, id);
    }
    array_clear(&bodies->placed);
}
