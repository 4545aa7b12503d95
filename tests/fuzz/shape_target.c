// The client's reader of shapes. An input is a script: a byte for each move, and then its fields.
#include <string.h>

#include "client/session/shape_receiver.h"
#include "tests/fuzz/targets.h"

typedef enum {
    MOVE_RECORD,     // a block, which comes next in the stream with its size
    MOVE_SEGMENT,    // a signed distance from the stream's end, and a block
    MOVE_NEW_WORLD,  // the count of shapes that are kept
    MOVE_COUNT
} Move;

enum { MAX_MOVES = 100 };

typedef struct {
    ShapeTable table;
    ShapeReceiver receiver;
    uint32_t end;
} Client;

static void send_bytes(Client *client, uint32_t offset, Cursor bytes) {
    ShapeSegment segment = {.offset = offset};
    for (; bytes.left > 0; bytes.at += segment.size, bytes.left -= segment.size) {
        segment.offset += segment.size;
        segment.size = (uint32_t)(bytes.left < MAX_MESSAGE_BYTES ? bytes.left : MAX_MESSAGE_BYTES);
        memcpy(segment.bytes, bytes.at, segment.size);
        if (!shape_receiver_can_take(&client->receiver, &segment)) return;
        shape_receiver_take(&client->receiver, &segment, &client->table);
        if (segment.offset <= client->end && segment.offset + segment.size > client->end)
            client->end = segment.offset + segment.size;
    }
    fuzz_require(client->receiver.bytes.count <= SHAPE_WINDOW_BYTES);
}

static void make_move(Client *client, Move move, Cursor *in) {
    if (move == MOVE_NEW_WORLD) {
        shape_table_truncate(&client->table, (uint32_t)cursor_varint(in, UINT32_MAX));
        shape_receiver_free(&client->receiver);
        client->end = 0;
        return;
    }
    uint32_t distance = move == MOVE_SEGMENT ? (uint32_t)cursor_signed(in) : 0;
    Cursor block = cursor_block(in);
    const uint8_t size[] = {(uint8_t)block.left, (uint8_t)(block.left >> 8)};
    if (move == MOVE_RECORD) send_bytes(client, client->end, (Cursor){size, .left = sizeof size});
    send_bytes(client, client->end + distance, block);
}

static void check_point(Vec3 point, const ShapePiece *piece) {
    Vec3 size = vec3_abs(point), held = vec3_min(vec3_max(point, piece->low), piece->high);
    fuzz_require(vec3_is_finite(point) && vec3_distance(point, held) == 0);
    fuzz_require(float_max(size.x, float_max(size.y, size.z)) <= MAX_SHAPE_REACH);
}

static void check_piece(const ShapeTable *table, const ShapeData *shape, const ShapePiece *piece) {
    bool has_parts = shape->kind == SHAPE_COMPOUND;
    fuzz_require(piece->count > 0 && vec3_is_finite(piece->low) && vec3_is_finite(piece->high));
    fuzz_require(piece->first + piece->count
                 <= (has_parts ? shape->parts.count : shape->triangles.count));
    fuzz_require(piece->first_vertex + piece->vertex_count <= shape->vertices.count);
    for (uint32_t i = piece->first; has_parts && i < piece->first + piece->count; i++) {
        const ShapePart *part = &shape->parts.items[i];
        fuzz_require_sound_pose(part->pose);
        check_point(part->pose.position, piece);
        fuzz_require(part->desc.shape < SHAPE_HULL
                     || (part->desc.shape == SHAPE_HULL && shape_table_find(table, &part->desc)));
    }
    for (uint32_t i = 3 * piece->first; !has_parts && i < 3 * (piece->first + piece->count); i++) {
        uint32_t vertex = shape->triangles.items[i / 3].vertex[i % 3];
        fuzz_require(vertex - piece->first_vertex < piece->vertex_count);
        check_point(shape->vertices.items[vertex], piece);
    }
}

void fuzz_require_sound_shapes(const ShapeTable *table) {
    size_t triangles = 0, parts = 0, pieces = 0;
    fuzz_require(table->shapes.count <= MAX_SHAPES);
    for (size_t id = 0; id < table->shapes.count; id++) {
        const ShapeData *shape = &table->shapes.items[id];
        if (shape->serial == 0) continue;
        fuzz_require(shape_kind_has_data(shape->kind) && shape->kind < SHAPE_KIND_COUNT);
        fuzz_require(shape->pieces.count <= shape->piece_total && vec3_is_finite(shape->origin));
        for (size_t i = 0; i < shape->pieces.count; i++)
            check_piece(table, shape, &shape->pieces.items[i]);
        triangles += shape->triangles.count;
        parts += shape->parts.count;
        pieces += shape->piece_total;
    }
    fuzz_require(triangles == table->triangle_count && parts == table->part_count);
    fuzz_require(pieces == table->piece_total && pieces <= MAX_SHAPE_PIECES);
}

static bool run(const uint8_t *data, size_t size) {
    Cursor in = {.at = data, .left = size};
    Client client = {0};
    for (int moves = 0; moves < MAX_MOVES && in.left > 0; moves++)
        make_move(&client, (Move)(cursor_fixed(&in, 1) % MOVE_COUNT), &in);
    fuzz_require_sound_shapes(&client.table);
    bool has_shapes = client.table.triangle_count + client.table.part_count > 0;
    shape_table_free(&client.table);
    shape_receiver_free(&client.receiver);
    return has_shapes;
}

// ---- Seeds ----

static void write_tetrahedron(ShapeBytes *stream) {
    const Steps a = {0, 0, 0}, b = {0, 900, 0}, c = {800, 0, 0}, d = {0, 0, 700};
    shape_record_write_surface(stream, &(ShapeHead){0, SHAPE_HULL, 1, 2, {1, 2, 3}}, 0,
                               (Steps[]){a, b, c, b, a, d, b, d, c, c, d, a}, 4);
}

/// Every seventh triangle is missing.
static void write_hillside(ShapeBytes *stream, uint32_t piece, int32_t side) {
    static const int32_t cell[2][3][2] = {{{0, 0}, {0, 1}, {1, 0}}, {{1, 0}, {0, 1}, {1, 1}}};
    Steps corners[3 * MAX_PIECE_TRIANGLES];
    uint32_t count = 0;
    for (int32_t i = 0; i < 2 * side * side; i++) {
        for (int k = 0; k < 3 && i % 7 != 6; k++) {
            int32_t x = i / 2 % side + cell[i % 2][k][0], z = i / 2 / side + cell[i % 2][k][1];
            corners[count++] = (Steps){1000 * x, x * z * z, 1000 * z};
        }
    }
    shape_record_write_surface(stream, &(ShapeHead){2, SHAPE_MESH, .piece_total = 3}, piece,
                               corners, count / 3);
}

static void write_compound(ShapeBytes *stream) {
    ShapePart parts[2 * (SHAPE_HULL + 1)];
    for (uint32_t i = 0; i < sizeof parts / sizeof *parts; i++)
        parts[i] =
            (ShapePart){{vec3((float)i, 1, 0), quat_from_axis_angle(vec3(0, 1, 0), (float)i)},
                        {i / 2, {1, 2, 3}, 1, 2, .colour = i, .has_colour = true}};
    shape_record_write_parts(stream, &(ShapeHead){1, SHAPE_COMPOUND, .piece_total = 1}, 0, parts,
                             sizeof parts / sizeof *parts);
}

static Bytes as_records(const ShapeBytes *stream) {
    Bytes seed = {0};
    for (Cursor in = {stream->items, .left = stream->count}; in.left > 0;) {
        size_t size = cursor_fixed(&in, 2);
        array_push(&seed, MOVE_RECORD);
        bytes_put_block(&seed, in.at, size);
        in = (Cursor){in.at + size, .left = in.left - size};
    }
    return seed;
}

static Bytes as_swapped_segments(const ShapeBytes *stream) {
    Bytes seed = {0};
    size_t half = stream->count / 2;
    array_push(&seed, MOVE_SEGMENT);
    bytes_put_signed(&seed, (int32_t)half);
    bytes_put_block(&seed, stream->items + half, stream->count - half);
    bytes_put(&seed, (const uint8_t[]){MOVE_SEGMENT, 0}, 2);
    bytes_put_block(&seed, stream->items, half + 5);
    bytes_put(&seed, (const uint8_t[]){MOVE_NEW_WORLD, 2}, 2);
    return seed;
}

static void make_seeds(Seeds *seeds) {
    ShapeBytes stream = {0};
    write_tetrahedron(&stream);
    array_push(seeds, as_records(&stream));
    write_compound(&stream);
    write_hillside(&stream, 2, 3);
    array_push(seeds, as_records(&stream));
    array_push(seeds, as_swapped_segments(&stream));
    write_hillside(&stream, 0, 22);
    array_push(seeds, as_records(&stream));
    array_free(&stream);
}

const FuzzTarget fuzz_shapes = {"shapes", run, make_seeds};
