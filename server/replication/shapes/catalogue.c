#include "server/replication/shapes/catalogue.h"

#include "common/base/memory.h"
#include "server/replication/shapes/partition.h"
#include "server/scene/convert.h"
#include "server/scene/shape.h"

/// The shape that is being coded.
typedef struct {
    tp_shape shape;
    Vec3 centre;
    float reach;  // from the centre, along any axis
    ShapeHead head;
} Subject;

static void end_piece(ShapeCatalogue *catalogue, uint32_t shape, Vec3 low, Vec3 high) {
    array_push(&catalogue->pieces, (CodedPiece){low, high, shape, (uint32_t)catalogue->bytes.count,
                                                (uint32_t)catalogue->needs.count});
}

// ---- Hulls and meshes ----

static float mean_edge(const tp_vec3 *vertices, const tp_triangle *triangles, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += (double)vec3_distance(vec3_from_physics(vertices[triangles[i].vertex[i % 3]]),
                                     vec3_from_physics(vertices[triangles[i].vertex[(i + 1) % 3]]));
    return (float)(sum / (double)count);
}

/// Leaves out those that rounding has closed up, and returns how many are left.
static uint32_t locate_triangles(const Steps *points, const tp_triangle *triangles, size_t count,
                                 Located *located) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *v = triangles[i].vertex;
        Steps a = points[v[0]], b = points[v[1]], c = points[v[2]];
        if (!steps_are_same(a, b) && !steps_are_same(b, c) && !steps_are_same(c, a))
            located[kept++] = (Located){from_steps(steps_add(steps_add(a, b), c), 1), i};
    }
    return kept;
}

static void code_triangles(ShapeCatalogue *catalogue, const ShapeHead *head, uint32_t piece,
                           const Steps *corners, uint32_t count) {
    shape_record_write_surface(&catalogue->bytes, head, piece, corners, count);
    float step = shape_step(head->fineness);
    Vec3 low = from_steps(corners[0], step), high = low;
    for (uint32_t i = 1; i < 3 * count; i++) {
        low = vec3_min(low, from_steps(corners[i], step));
        high = vec3_max(high, from_steps(corners[i], step));
    }
    end_piece(catalogue, head->id, low, high);
}

static void code_surface(ShapeCatalogue *catalogue, Subject *subject) {
    size_t vertex_count, triangle_count;
    const tp_vec3 *vertices = tp_shape_vertices(subject->shape, &vertex_count);
    const tp_triangle *triangles = tp_shape_triangles(subject->shape, &triangle_count);
    ShapeHead *head = &subject->head;
    head->fineness = shape_fineness(mean_edge(vertices, triangles, triangle_count), subject->reach);
    Steps *points = memory_allocate(vertex_count, sizeof *points);
    for (size_t i = 0; i < vertex_count; i++)
        points[i] = shape_point_encode(vec3_sub(vec3_from_physics(vertices[i]), subject->centre),
                                       head->fineness);

    Located *located = memory_allocate(triangle_count, sizeof *located);
    uint32_t count = locate_triangles(points, triangles, triangle_count, located);
    head->piece_total = (count + MAX_PIECE_TRIANGLES - 1) / MAX_PIECE_TRIANGLES;
    partition(located, count, head->piece_total);
    for (uint32_t piece = 0, next = 0; piece < head->piece_total; piece++) {
        Steps corners[3 * MAX_PIECE_TRIANGLES];
        uint32_t taken = 0;
        do {
            for (uint32_t i = 0; i < 3; i++)
                corners[3 * taken + i] = points[triangles[located[next].id].vertex[i]];
            taken++;
        } while (++next < partition_start(count, head->piece_total, piece + 1));
        code_triangles(catalogue, head, piece, corners, taken);
    }
    free(located);
    free(points);
}

// ---- Compounds ----

static ShapePart part_of(const ShapeCatalogue *catalogue, const tp_part *part, Vec3 centre) {
    Quat turn = quat_normalise(quat_from_physics(part->orientation));
    Vec3 own = quat_rotate(turn, vec3_from_physics(tp_shape_get_details(part->shape).centre));
    ShapeDesc desc = shape_list_describe(&catalogue->list, part->shape);
    desc.look = (uint8_t)part_material(part);
    desc.has_colour = part_colour(part) != NO_COLOUR;
    if (desc.has_colour) desc.colour = part_colour(part);
    return (ShapePart){{vec3_add(vec3_sub(vec3_from_physics(part->position), centre), own), turn},
                       desc};
}

static int by_id(const void *a, const void *b) {
    uint32_t first = ((const Located *)a)->id, second = ((const Located *)b)->id;
    return (first > second) - (first < second);
}

static void code_parts(ShapeCatalogue *catalogue, const ShapeHead *head, uint32_t piece,
                       const ShapePart *all, Located *located, uint32_t count) {
    // Parts that were listed together tend to be alike.
    qsort(located, count, sizeof *located, by_id);
    ShapePart parts[MAX_PIECE_PARTS];
    Vec3 low = located[0].point, high = low;
    for (uint32_t i = 0; i < count; i++) {
        ShapePart *part = &parts[i];
        *part = all[located[i].id];
        low = vec3_min(low, vec3_sub(part->pose.position, shape_part_half_size(part)));
        high = vec3_max(high, vec3_add(part->pose.position, shape_part_half_size(part)));
        if (part->desc.shape == SHAPE_HULL)
            array_push(&catalogue->needs,
                       shape_catalogue_first_piece(catalogue, part->desc.data_id));
    }
    shape_record_write_parts(&catalogue->bytes, head, piece, parts, count);
    end_piece(catalogue, head->id, low, high);
}

static void code_compound(ShapeCatalogue *catalogue, Subject *subject) {
    size_t part_count;
    const tp_part *given = tp_shape_parts(subject->shape, &part_count);
    uint32_t count = (uint32_t)part_count;
    ShapePart *parts = memory_allocate(count, sizeof *parts);
    Located *located = memory_allocate(count, sizeof *located);
    float mean_size = 0;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = part_of(catalogue, &given[i], subject->centre);
        located[i] = (Located){parts[i].pose.position, i};
        mean_size += vec3_length(shape_desc_half_size(&parts[i].desc)) / (float)count;
    }
    ShapeHead *head = &subject->head;
    head->fineness = shape_fineness(mean_size, subject->reach);
    head->piece_total = (count + MAX_PIECE_PARTS - 1) / MAX_PIECE_PARTS;
    partition(located, count, head->piece_total);
    for (uint32_t piece = 0; piece < head->piece_total; piece++) {
        uint32_t first = partition_start(count, head->piece_total, piece);
        code_parts(catalogue, head, piece, parts, located + first,
                   partition_start(count, head->piece_total, piece + 1) - first);
    }
    free(located);
    free(parts);
}

// ---- The catalogue ----

static void code_shape(ShapeCatalogue *catalogue, uint32_t id) {
    tp_shape shape = catalogue->list.shapes.items[id].shape;
    ShapeDesc desc = shape_list_describe(&catalogue->list, shape);
    Vec3 centre = vec3_from_physics(tp_shape_get_details(shape).centre);
    Subject subject = {shape, centre,
                       0.5f * float_max(desc.size.x, float_max(desc.size.y, desc.size.z)),
                       .head = {id, desc.shape, .origin = vec3_negate(centre)}};
    (desc.shape == SHAPE_COMPOUND ? code_compound : code_surface)(catalogue, &subject);
    array_push(&catalogue->piece_ends, (uint32_t)catalogue->pieces.count);
}

void shape_catalogue_follow(ShapeCatalogue *catalogue, const Game *game) {
    ShapeList last = catalogue->list;
    const ShapeList *list = &catalogue->list;
    shape_list_create(&catalogue->list, game);
    uint32_t kept = 0;
    while (kept < last.shapes.count && kept < list->shapes.count
           && last.shapes.items[kept].hash == list->shapes.items[kept].hash)
        kept++;
    shape_list_destroy(&last);

    uint32_t pieces = shape_catalogue_first_piece(catalogue, kept);
    catalogue->piece_ends.count = catalogue->kept_count = kept;
    catalogue->pieces.count = pieces;
    catalogue->bytes.count = shape_catalogue_first_byte(catalogue, pieces);
    catalogue->needs.count = shape_catalogue_first_need(catalogue, pieces);
    for (uint32_t id = kept; id < list->shapes.count; id++) code_shape(catalogue, id);
}

void shape_catalogue_free(ShapeCatalogue *catalogue) {
    shape_list_destroy(&catalogue->list);
    array_free(&catalogue->piece_ends);
    array_free(&catalogue->pieces);
    array_free(&catalogue->bytes);
    array_free(&catalogue->needs);
}
