#include "server/replication/shapes/list.h"

#include "common/protocol/quantise.h"
#include "server/scene/convert.h"

static const ShapeKind KINDS[] = {
    [TP_BOX] = SHAPE_BOX,           [TP_SPHERE] = SHAPE_SPHERE, [TP_CAPSULE] = SHAPE_CAPSULE,
    [TP_CYLINDER] = SHAPE_CYLINDER, [TP_HULL] = SHAPE_HULL,     [TP_COMPOUND] = SHAPE_COMPOUND,
    [TP_MESH] = SHAPE_MESH};

static ListedShape listed(tp_shape shape) {
    shape.offset = (tp_vec3){0, 0, 0};
    return (ListedShape){tp_shape_get_details(shape).hash, shape};
}

/// The place in the index that holds the shape, or else is free for it.
static uint32_t *place_of(const ShapeList *list, const ListedShape *wanted) {
    for (uint64_t at = wanted->hash;; at++) {
        uint32_t *place = &list->index.items[at % list->index.count];
        if (*place == 0 || list->shapes.items[*place - 1].hash == wanted->hash) return place;
    }
}

static void make_room(ShapeList *list) {
    if (2 * list->shapes.count < list->index.count) return;
    array_clear(&list->index);
    array_resize(&list->index, 4 * list->shapes.count + 15);
    for (uint32_t id = 0; id < list->shapes.count; id++)
        *place_of(list, &list->shapes.items[id]) = id + 1;
}

static bool has(const ShapeList *list, const ListedShape *shape) {
    return *place_of(list, shape) != 0;
}

static void add(ShapeList *list, ListedShape shape) {
    size_t triangles = 0, parts = 0;
    if (has(list, &shape)) return;
    tp_shape_triangles(shape.shape, &triangles);
    tp_shape_parts(shape.shape, &parts);
    list->is_cut_short |= list->shapes.count == MAX_SHAPES
                          || list->triangle_count + triangles > MAX_SHAPE_TRIANGLES
                          || list->part_count + parts > MAX_SHAPE_PARTS;
    if (list->is_cut_short) return;
    list->triangle_count += triangles;
    list->part_count += parts;
    array_push(&list->shapes, shape);
    *place_of(list, &shape) = (uint32_t)list->shapes.count;
    make_room(list);
}

static void add_with_parts(ShapeList *list, ListedShape shape) {
    if (list->is_cut_short || has(list, &shape)) return;
    size_t count = 0;
    const tp_part *parts = tp_shape_parts(shape.shape, &count);
    for (size_t i = 0; i < count; i++)
        if (parts[i].shape.kind == TP_HULL) add(list, listed(parts[i].shape));
    add(list, shape);
}

void shape_list_create(ShapeList *list, const Game *game) {
    *list = (ShapeList){0};
    make_room(list);
    const Entity *bodies = game->entities.items;
    for (EntityId id = 0; id < game->body_count; id++)
        if (bodies[id].shape.kind == TP_MESH) add(list, listed(bodies[id].shape));
    for (EntityId id = 0; id < game->body_count; id++)
        if (shape_kind_has_data(KINDS[bodies[id].shape.kind]))
            add_with_parts(list, listed(bodies[id].shape));
}

void shape_list_destroy(ShapeList *list) {
    array_free(&list->shapes);
    array_free(&list->index);
}

static float extent_for(float reach) {
    return extent_decode(extent_encode(2 * reach));
}

ShapeDesc shape_list_describe(const ShapeList *list, tp_shape shape) {
    ShapeKind kind = KINDS[shape.kind];
    if (kind == SHAPE_BOX) return (ShapeDesc){kind, .size = vec3_from_physics(shape.size)};
    if (!shape_kind_has_data(kind))
        return (ShapeDesc){kind, .radius = shape.radius,
                           .length = kind == SHAPE_SPHERE ? 0 : shape.length};

    tp_shape_details details = tp_shape_get_details(shape);
    Vec3 centre = vec3_from_physics(details.centre);
    Vec3 reach = vec3_max(vec3_sub(vec3_from_physics(details.high), centre),
                          vec3_sub(centre, vec3_from_physics(details.low)));
    Vec3 size = {extent_for(reach.x), extent_for(reach.y), extent_for(reach.z)};
    ListedShape wanted = listed(shape);
    if (has(list, &wanted)) return (ShapeDesc){kind, size, .data_id = *place_of(list, &wanted) - 1};
    Vec3 least = {MIN_SHAPE_SIZE, MIN_SHAPE_SIZE, MIN_SHAPE_SIZE};
    Vec3 most = {MAX_SHAPE_SIZE, MAX_SHAPE_SIZE, MAX_SHAPE_SIZE};
    return (ShapeDesc){SHAPE_BOX, .size = vec3_min(vec3_max(size, least), most)};
}

bool shape_list_check(const Game *game, Error *error) {
    ShapeList list;
    shape_list_create(&list, game);
    bool fits = !list.is_cut_short;
    shape_list_destroy(&list);
    return fits
           || error_fail(error,
                         "has too many shapes to send to players: the most are %d different ones, "
                         "of %d triangles and %d parts in all; simplify them, or use one for "
                         "several bodies",
                         MAX_SHAPES, MAX_SHAPE_TRIANGLES, MAX_SHAPE_PARTS);
}
