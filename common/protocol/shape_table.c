#include "common/protocol/shape_table.h"

#include <stdatomic.h>

#include "common/base/memory.h"

/// For the whole process, since what draws a table outlasts the sessions that own one.
static uint64_t next_serial(void) {
    static atomic_uint_least64_t last;
    return ++last;
}

void shape_table_begin(ShapeTable *table, uint32_t id, ShapeKind kind, Vec3 origin,
                       uint32_t piece_total) {
    if (id >= table->shapes.count) array_resize(&table->shapes, id + 1);
    table->revision = next_serial();
    table->shapes.items[id] = (ShapeData){table->revision, kind, origin, .piece_total = piece_total,
                                          .has_piece = memory_allocate(piece_total, sizeof(bool))};
    table->piece_total += piece_total;
}

static void add_piece(ShapeTable *table, ShapeData *shape, ShapePiece piece) {
    bool is_first = shape->pieces.count == 0;
    shape->low = is_first ? piece.low : vec3_min(shape->low, piece.low);
    shape->high = is_first ? piece.high : vec3_max(shape->high, piece.high);
    array_push(&shape->pieces, piece);
    table->revision = next_serial();
}

void shape_table_add_surface(ShapeTable *table, uint32_t id, const Vec3 *vertices,
                             uint32_t vertex_count, const ShapeTriangle *triangles,
                             uint32_t count) {
    ShapeData *shape = &table->shapes.items[id];
    uint32_t base = (uint32_t)shape->vertices.count;
    ShapePiece piece = {vertices[0], vertices[0], (uint32_t)shape->triangles.count,
                        count,       base,        vertex_count};
    array_reserve(&shape->vertices, base + vertex_count);
    for (uint32_t i = 0; i < vertex_count; i++) {
        piece.low = vec3_min(piece.low, vertices[i]);
        piece.high = vec3_max(piece.high, vertices[i]);
        shape->vertices.items[shape->vertices.count++] = vertices[i];
    }
    array_reserve(&shape->triangles, piece.first + count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *v = triangles[i].vertex;
        shape->triangles.items[shape->triangles.count++] =
            (ShapeTriangle){{base + v[0], base + v[1], base + v[2]}};
    }
    table->triangle_count += count;
    add_piece(table, shape, piece);
}

Vec3 shape_part_half_size(const ShapePart *part) {
    Vec3 half = shape_desc_half_size(&part->desc);
    Quat turn = part->pose.orientation;
    return vec3_add(vec3_add(vec3_abs(quat_rotate(turn, vec3(half.x, 0, 0))),
                             vec3_abs(quat_rotate(turn, vec3(0, half.y, 0)))),
                    vec3_abs(quat_rotate(turn, vec3(0, 0, half.z))));
}

void shape_table_add_parts(ShapeTable *table, uint32_t id, const ShapePart *parts, uint32_t count) {
    ShapeData *shape = &table->shapes.items[id];
    ShapePiece piece = {parts[0].pose.position, parts[0].pose.position,
                        .first = (uint32_t)shape->parts.count, .count = count};
    for (const ShapePart *part = parts; part < parts + count; part++) {
        Vec3 half = shape_part_half_size(part);
        piece.low = vec3_min(piece.low, vec3_sub(part->pose.position, half));
        piece.high = vec3_max(piece.high, vec3_add(part->pose.position, half));
        array_push(&shape->parts, *part);
    }
    table->part_count += count;
    add_piece(table, shape, piece);
}

void shape_table_truncate(ShapeTable *table, uint32_t count) {
    while (table->shapes.count > count) {
        ShapeData *shape = &table->shapes.items[--table->shapes.count];
        table->triangle_count -= shape->triangles.count;
        table->part_count -= shape->parts.count;
        table->piece_total -= shape->piece_total;
        free(shape->has_piece);
        array_free(&shape->pieces);
        array_free(&shape->vertices);
        array_free(&shape->triangles);
        array_free(&shape->parts);
        table->revision = next_serial();
    }
}

void shape_table_free(ShapeTable *table) {
    shape_table_truncate(table, 0);
    array_free(&table->shapes);
}
