#include "common/protocol/shape_record.h"

#include "common/base/memory.h"
#include "common/protocol/surface_code.h"
#include "common/protocol/wire/entries.h"

#define STEPS_PER_DETAIL 128
#define PART_TURN_STEP (1.0f / 131072)

enum { SIZE_BYTES = 2, WIRE_PADDING = 8 };

uint32_t shape_fineness(float detail, float reach) {
    uint32_t fineness = 0;
    while (fineness < MAX_FINENESS && STEPS_PER_DETAIL * shape_step(fineness) > detail
           && reach < (float)MAX_POINT_STEPS * shape_step(fineness + 1))
        fineness++;
    return fineness;
}

static Steps rounded(Vec3 v, float step) {
    Vec3 limit = from_steps((Steps){1, 1, 1}, (float)MAX_POINT_STEPS);
    v = vec3_min(vec3_max(vec3_scale(v, 1 / step), vec3_negate(limit)), limit);
    return (Steps){(int32_t)lrintf(v.x), (int32_t)lrintf(v.y), (int32_t)lrintf(v.z)};
}

Steps shape_point_encode(Vec3 point, uint32_t fineness) {
    return rounded(point, shape_step(fineness));
}

// ---- The bits ----

static bool wire_head(Wire *wire, ShapeHead *head, uint32_t *piece) {
    uint32_t kind = wire->is_reading ? 0 : head->kind - SHAPE_HULL, last = head->piece_total - 1;
    Steps origin = rounded(head->origin, FINEST_STEP);
    if (!wire_shape_id(wire, &head->id) || !wire_below(wire, &kind, SHAPE_KIND_COUNT - SHAPE_HULL)
        || !wire_small(wire, &last, 0) || !wire_below(wire, piece, last + 1)
        || !wire_small(wire, &head->fineness, 0) || !wire_triple(wire, &origin))
        return false;
    head->kind = (ShapeKind)(SHAPE_HULL + kind);
    head->piece_total = last + 1;
    head->origin = from_steps(origin, FINEST_STEP);
    return head->fineness <= MAX_FINENESS && is_shape_point(origin)
           && (head->kind != SHAPE_HULL || last == 0);
}

/// The last part's place and turn, and the recent shapes and colours.
typedef struct {
    Steps position, turn;
    EntryContext recent;
} PartContext;

static bool wire_part(Wire *wire, ShapePart *part, uint32_t fineness, PartContext *context) {
    Steps move = steps_sub(shape_point_encode(part->pose.position, fineness), context->position);
    Steps turn = rounded(turn_parameters(part->pose.orientation), PART_TURN_STEP);
    bool has_turned = !steps_are_same(turn, context->turn);
    if (!wire_shape_desc(wire, &part->desc, &context->recent) || !wire_triple(wire, &move)
        || !wire_bool(wire, &has_turned) || (has_turned && !wire_triple(wire, &turn)))
        return false;
    context->position = steps_add(context->position, move);
    if (has_turned) context->turn = turn;
    part->pose = (Pose){from_steps(context->position, shape_step(fineness)),
                        quat_normalise(turn_from_steps(context->turn, PART_TURN_STEP))};
    return is_shape_point(context->position) && part->desc.shape <= SHAPE_HULL;
}

/// When reading, the parts start as zeroes.
static bool wire_parts(Wire *wire, ShapePart *parts, uint32_t *count, uint32_t fineness) {
    uint32_t last = *count - 1;
    if (!wire_below(wire, &last, MAX_PIECE_PARTS)) return false;
    *count = last + 1;
    PartContext context = {0};
    for (uint32_t i = 0; i < *count; i++)
        if (!wire_part(wire, &parts[i], fineness, &context)) return false;
    return true;
}

// ---- Writing ----

static void require_written(bool is_written) {
    assert(is_written);
    (void)is_written;
}

static Wire begin_record(ShapeBytes *bytes, ShapeHead head, uint32_t piece) {
    array_reserve(bytes, bytes->count + MAX_SHAPE_RECORD_BYTES + WIRE_PADDING);
    Wire wire = {bytes->items + bytes->count + SIZE_BYTES, .limit = 8 * UINT16_MAX};
    require_written(wire_head(&wire, &head, &piece));
    return wire;
}

static void end_record(ShapeBytes *bytes, Wire *wire) {
    require_written(wire_end(wire));
    uint32_t size = wire->position / 8;
    bytes->items[bytes->count] = (uint8_t)size;
    bytes->items[bytes->count + 1] = (uint8_t)(size >> 8);
    bytes->count += SIZE_BYTES + size;
}

void shape_record_write_surface(ShapeBytes *bytes, const ShapeHead *head, uint32_t piece,
                                const Steps *corners, uint32_t triangle_count) {
    Wire wire = begin_record(bytes, *head, piece);
    require_written(surface_write(&wire, corners, triangle_count));
    end_record(bytes, &wire);
}

void shape_record_write_parts(ShapeBytes *bytes, const ShapeHead *head, uint32_t piece,
                              const ShapePart *parts, uint32_t count) {
    ShapePart copies[MAX_PIECE_PARTS];
    memcpy(copies, parts, count * sizeof *parts);
    Wire wire = begin_record(bytes, *head, piece);
    require_written(wire_parts(&wire, copies, &count, head->fineness));
    end_record(bytes, &wire);
}

// ---- Reading ----

/// Returns whether the piece is new and fits its shape, which is begun if need be.
static bool admit(ShapeTable *table, const ShapeHead *head, uint32_t piece) {
    if (head->id >= table->shapes.count || table->shapes.items[head->id].serial == 0) {
        if (table->piece_total + head->piece_total > MAX_SHAPE_PIECES) return false;
        shape_table_begin(table, head->id, head->kind, head->origin, head->piece_total);
    }
    ShapeData *shape = &table->shapes.items[head->id];
    if (shape->kind != head->kind || shape->piece_total != head->piece_total
        || shape->has_piece[piece])
        return false;
    shape->has_piece[piece] = true;
    return true;
}

static void read_surface(ShapeTable *table, Wire *wire, const ShapeHead *head, uint32_t piece) {
    Surface surface;
    if (!surface_read(wire, &surface) || !wire_end(wire)
        || table->triangle_count + surface.triangle_count > MAX_SHAPE_TRIANGLES
        || !admit(table, head, piece))
        return;
    Vec3 vertices[MAX_PIECE_VERTICES];
    for (uint32_t i = 0; i < surface.vertex_count; i++)
        vertices[i] = from_steps(surface.points[i], shape_step(head->fineness));
    shape_table_add_surface(table, head->id, vertices, surface.vertex_count, surface.triangles,
                            surface.triangle_count);
}

static void read_parts(ShapeTable *table, Wire *wire, const ShapeHead *head, uint32_t piece) {
    ShapePart parts[MAX_PIECE_PARTS] = {0};
    uint32_t count = 1;
    if (!wire_parts(wire, parts, &count, head->fineness) || !wire_end(wire)
        || table->part_count + count > MAX_SHAPE_PARTS)
        return;
    // So that a hull lasts as long as any compound of it, when a table is truncated.
    for (const ShapePart *part = parts; part < parts + count; part++)
        if (part->desc.shape == SHAPE_HULL
            && (part->desc.data_id >= head->id || !shape_table_find(table, &part->desc)))
            return;
    if (admit(table, head, piece)) shape_table_add_parts(table, head->id, parts, count);
}

static void read_record(ShapeTable *table, const uint8_t *bytes, uint32_t size) {
    uint8_t *padded = memcpy(memory_allocate(size + WIRE_PADDING, 1), bytes, size);
    Wire wire = {padded, .limit = 8 * size, .is_reading = true};
    ShapeHead head = {0};
    uint32_t piece = 0;
    if (wire_head(&wire, &head, &piece))
        (head.kind == SHAPE_COMPOUND ? read_parts : read_surface)(table, &wire, &head, piece);
    free(padded);
}

size_t shape_records_read(ShapeTable *table, const uint8_t *bytes, size_t size) {
    size_t at = 0;
    while (size - at >= SIZE_BYTES) {
        uint32_t length = bytes[at] | (uint32_t)bytes[at + 1] << 8;
        if (size - at - SIZE_BYTES < length) break;
        read_record(table, bytes + at + SIZE_BYTES, length);
        at += SIZE_BYTES + length;
    }
    return at;
}
