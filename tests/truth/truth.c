#include "tests/truth/truth.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"

#define TOLERANCE 0.001f  // m

static Vec3 centre_of(tp_shape shape) {
    return vec3_from_physics(tp_shape_get_details(shape).centre);
}

Pose true_pose(const Game *game, EntityId id) {
    Pose pose = game_entity_state(game, id).pose;
    Vec3 centre = centre_of(game->entities.items[id].shape);
    return (Pose){vec3_add(pose.position, quat_rotate(pose.orientation, centre)), pose.orientation};
}

/// A triangle, or a part as its centre and the ends of two axes of 1 m.
typedef struct {
    Vec3 corners[3];
    float key;  // by which they are sorted, so that few need be compared
    uint32_t id;
    bool is_drawn;
} Item;

static Item item_of(Vec3 a, Vec3 b, Vec3 c, size_t id) {
    float key = vec3_dot(vec3_add(vec3_add(a, b), c), vec3(0.2618f, 0.1123f, 0.1707f));
    return (Item){{a, b, c}, key, (uint32_t)id, false};
}

static Item item_at(Pose pose, size_t id) {
    return item_of(pose.position,
                   vec3_add(pose.position, quat_rotate(pose.orientation, vec3(1, 0, 0))),
                   vec3_add(pose.position, quat_rotate(pose.orientation, vec3(0, 1, 0))), id);
}

static int by_key(const void *a, const void *b) {
    float first = ((const Item *)a)->key, second = ((const Item *)b)->key;
    return (first > second) - (first < second);
}

static Item *list_true_items(tp_shape shape, size_t *count) {
    size_t vertex_count, triangle_count, part_count;
    const tp_vec3 *vertices = tp_shape_vertices(shape, &vertex_count);
    const tp_triangle *triangles = tp_shape_triangles(shape, &triangle_count);
    const tp_part *parts = tp_shape_parts(shape, &part_count);
    *count = triangle_count + part_count;
    Item *items = memory_allocate(*count, sizeof *items);
    Vec3 centre = vec3_sub(centre_of(shape), vec3_from_physics(shape.offset));
    for (size_t i = 0; i < triangle_count; i++) {
        Vec3 at[3];
        for (int k = 0; k < 3; k++)
            at[k] = vec3_sub(vec3_from_physics(vertices[triangles[i].vertex[k]]), centre);
        items[i] = item_of(at[0], at[1], at[2], i);
    }
    for (size_t i = 0; i < part_count; i++) {
        Quat turn = quat_from_physics(parts[i].orientation);
        Vec3 at = vec3_add(vec3_sub(vec3_from_physics(parts[i].position), centre),
                           quat_rotate(turn, centre_of(parts[i].shape)));
        items[i] = item_at((Pose){at, turn}, i);
    }
    qsort(items, *count, sizeof *items, by_key);
    return items;
}

static Item drawn_item(const ShapeData *data, size_t i) {
    if (data->kind == SHAPE_COMPOUND) return item_at(data->parts.items[i].pose, i);
    const uint32_t *v = data->triangles.items[i].vertex;
    const Vec3 *points = data->vertices.items;
    return item_of(points[v[0]], points[v[1]], points[v[2]], i);
}

static bool are_alike(const Item *a, const Item *b) {
    for (int first = 0; first < 3; first++) {
        int near = 0;
        for (int k = 0; k < 3; k++)
            near += vec3_distance(a->corners[k], b->corners[(first + k) % 3]) <= TOLERANCE;
        if (near == 3) return true;
    }
    return false;
}

static bool is_sliver(const Item *item) {
    for (int k = 0; k < 3; k++)
        if (vec3_distance(item->corners[k], item->corners[(k + 1) % 3]) < 2 * TOLERANCE)
            return true;
    return false;
}

// NOLINTBEGIN(misc-no-recursion): a part is no compound

/// Marks each true item that drawn item `i` may stand for, and returns whether there is any.
static bool match(const ShapeTable *table, const ShapeData *data, size_t i, tp_shape shape,
                  Item *items, size_t count) {
    Item drawn = drawn_item(data, i);
    size_t first = 0, part_count;
    for (size_t end = count; first < end;) {
        size_t middle = (first + end) / 2;
        if (items[middle].key < drawn.key - 2 * TOLERANCE)
            first = middle + 1;
        else
            end = middle;
    }
    const tp_part *parts = tp_shape_parts(shape, &part_count);
    bool is_found = false;
    for (Item *item = items + first; item < items + count && item->key <= drawn.key + 2 * TOLERANCE;
         item++)
        if (are_alike(item, &drawn)
            && (part_count == 0
                || !shape_fault(table, &data->parts.items[i].desc, parts[item->id].shape)))
            is_found = item->is_drawn = true;
    return is_found;
}

static const char *data_fault(const ShapeTable *table, const ShapeData *data, tp_shape shape) {
    size_t count, drawn_count = data->triangles.count + data->parts.count;
    Item *items = list_true_items(shape, &count);
    const char *fault = drawn_count > count ? "with too many triangles or parts" : NULL;
    for (size_t i = 0; i < drawn_count && !fault; i++)
        if (!match(table, data, i, shape, items, count))
            fault = "with a triangle or a part that is wrong";
    for (size_t i = 0; i < count && !fault; i++)
        if (!items[i].is_drawn && !is_sliver(&items[i])) fault = "without a triangle or a part";
    free(items);
    return fault;
}

const char *shape_fault(const ShapeTable *table, const ShapeDesc *desc, tp_shape shape) {
    static const tp_shape_kind kinds[SHAPE_KIND_COUNT] = {
        TP_BOX, TP_SPHERE, TP_CAPSULE, TP_CYLINDER, TP_HULL, TP_COMPOUND, TP_MESH};
    if (kinds[desc->shape] != shape.kind) return "as another kind of shape";
    if (!shape.geometry) {
        bool is_right = shape.kind == TP_BOX
                            ? vec3_distance(desc->size, vec3_from_physics(shape.size)) == 0
                            : desc->radius == shape.radius
                                  && (shape.kind == TP_SPHERE || desc->length == shape.length);
        return is_right ? NULL : "at the wrong size";
    }
    tp_shape_details details = tp_shape_get_details(shape);
    Vec3 centre = centre_of(shape), half = shape_desc_half_size(desc);
    Vec3 reach = vec3_max(vec3_sub(vec3_from_physics(details.high), centre),
                          vec3_sub(centre, vec3_from_physics(details.low)));
    if (reach.x > half.x || reach.y > half.y || reach.z > half.z) return "in too small a box";
    const ShapeData *data = shape_table_find(table, desc);
    if (!data || !shape_data_is_whole(data)) return "without all of its shape";
    if (vec3_length(vec3_add(data->origin, centre)) > TOLERANCE) return "with the wrong origin";
    return data_fault(table, data, shape);
}

// NOLINTEND(misc-no-recursion)
