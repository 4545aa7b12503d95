#include "common/protocol/shape_record.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/math/random.h"
#include "tests/support/test.h"

// Packed from the tables of docs/protocol.md without this code: a hull, a piece of a mesh, and a
// compound.
static const uint8_t RECORDS[] = {
    0x1c, 0x00, 0x01, 0x94, 0xfb, 0x3f, 0x01, 0x00, 0x00, 0x64, 0x80, 0x97, 0xe0, 0x52, 0x40,
    0x00, 0x10, 0x80, 0x26, 0x00, 0xf2, 0x7f, 0x2e, 0x00, 0xe2, 0xff, 0x00, 0x80, 0x01, 0x00,
    0x2d, 0x00, 0x22, 0xe9, 0x82, 0x01, 0x8e, 0x01, 0x44, 0x44, 0xcd, 0x00, 0xf0, 0xff, 0x01,
    0x00, 0x18, 0x1c, 0x00, 0x03, 0x10, 0x01, 0x00, 0x00, 0x60, 0xfc, 0x3f, 0x00, 0x80, 0x80,
    0x08, 0x04, 0x00, 0x00, 0x80, 0x11, 0x00, 0x03, 0x00, 0x00, 0x10, 0x00, 0x11, 0x00, 0x00,
    0x00, 0x00, 0x32, 0x00, 0x03, 0xbd, 0x00, 0xf0, 0x7f, 0x00, 0x08, 0x1f, 0x00, 0x00, 0x00,
    0x7e, 0x00, 0x00, 0x00, 0x80, 0x86, 0x01, 0x81, 0x60, 0x00, 0x08, 0x00, 0x00, 0x40, 0x1f,
    0x01, 0x54, 0x58, 0x50, 0xd2, 0x00, 0x00, 0x00, 0x04, 0x00, 0x27, 0x00, 0x00, 0x00, 0x00,
    0x08, 0x00, 0x00, 0x5d, 0xff, 0x07, 0xc0, 0xff, 0x00};

enum { MESH_ID = 200 };

static void assert_surface(const ShapeData *shape, const Vec3 *vertices, size_t vertex_count,
                           const ShapeTriangle triangles[4]) {
    assert_int_equal(shape->vertices.count, vertex_count);
    assert_memory_equal(shape->vertices.items, vertices, vertex_count * sizeof *vertices);
    assert_int_equal(shape->triangles.count, 4);
    assert_memory_equal(shape->triangles.items, triangles, 4 * sizeof *triangles);
}

static void the_stored_records_are_read_as_the_protocol_says(void **state) {
    (void)state;
    ShapeTable table = {0};
    assert_int_equal(shape_records_read(&table, RECORDS, sizeof RECORDS), sizeof RECORDS);
    const ShapeData *hull = shape_table_find(&table, &(ShapeDesc){SHAPE_HULL, .data_id = 0});
    assert_surface(hull, (Vec3[]){{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}}, 4,
                   (ShapeTriangle[]){{{0, 1, 2}}, {{1, 0, 3}}, {{1, 3, 2}}, {{2, 3, 0}}});
    assert_vec3_near(hull->origin, vec3(-5, 0, 1), 0);
    assert_true(shape_data_is_whole(hull));

    const ShapeData *mesh = shape_table_find(&table, &(ShapeDesc){SHAPE_MESH, .data_id = MESH_ID});
    const Vec3 points[] = {{1, -2, 0},     {2, -2, 0},    {2, -2, -1},
                           {3, -1.5f, -1}, {3, -1.5f, 2}, {2, -1.5f, 2}};
    assert_surface(mesh, points, 6,
                   (ShapeTriangle[]){{{0, 1, 2}}, {{2, 1, 3}}, {{2, 3, 0}}, {{1, 4, 5}}});
    assert_vec3_near(mesh->low, vec3(1, -2, -1), 0);
    assert_vec3_near(mesh->high, vec3(3, -1.5f, 2), 0);
    assert_false(shape_data_is_whole(mesh));
    assert_null(shape_table_find(&table, &(ShapeDesc){SHAPE_HULL, .data_id = MESH_ID}));

    const ShapeData *compound =
        shape_table_find(&table, &(ShapeDesc){SHAPE_COMPOUND, .data_id = 1});
    assert_int_equal(compound->parts.count, 3);
    const ShapePart *parts = compound->parts.items;
    ShapeDesc drum = {SHAPE_CYLINDER, .radius = 0.5f, .length = 2};
    assert_true(shape_desc_has_same_shape(&parts[0].desc, &drum));
    assert_true(parts[0].desc.has_colour && parts[0].desc.colour == 0x102030);
    assert_true(parts[0].pose.position.x == 1 && parts[0].pose.orientation.w == 1);
    assert_true(shape_desc_is_same(&parts[1].desc, &(ShapeDesc){SHAPE_HULL, .size = {1.5f, 2, 1}}));
    assert_true(shape_desc_is_same(&parts[2].desc, &drum) && parts[2].pose.orientation.y == 1);
    assert_vec3_near(parts[2].pose.position, vec3(0, 2, -0.5f), 0);
    shape_table_free(&table);
}

static void a_record_waits_until_it_is_whole_and_counts_only_once(void **state) {
    (void)state;
    ShapeTable table = {0};
    size_t first = 2 + (size_t)RECORDS[0];
    for (size_t size = 0; size < first; size++)
        assert_int_equal(shape_records_read(&table, RECORDS, size), 0);
    assert_int_equal(table.revision, 0);
    assert_int_equal(shape_records_read(&table, RECORDS, first + 3), first);
    uint64_t serial = table.shapes.items[0].serial;
    shape_records_read(&table, RECORDS, sizeof RECORDS);
    uint64_t revision = table.revision;
    shape_records_read(&table, RECORDS, sizeof RECORDS);
    assert_true(table.revision == revision && table.shapes.items[0].serial == serial);
    assert_true(table.triangle_count == 8 && table.part_count == 3);

    shape_table_truncate(&table, 0);
    assert_true(table.triangle_count + table.part_count + table.piece_total == 0);
    shape_records_read(&table, RECORDS, sizeof RECORDS);
    assert_int_not_equal(table.shapes.items[0].serial, serial);
    shape_table_free(&table);
}

// ---- Surfaces ----

typedef struct {
    Vec3 corners[3];
} Face;

/// It begins at the corner that comes first as bytes, which keeps its winding.
static Face face_of(Vec3 a, Vec3 b, Vec3 c) {
    Face faces[] = {{{a, b, c}}, {{b, c, a}}, {{c, a, b}}};
    Face *first = faces;
    for (Face *face = faces; face < faces + 3; face++)
        if (memcmp((char *)face, (char *)first, sizeof *face) < 0) first = face;
    return *first;
}

static int compare_faces(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Face));
}

/// Returns the size of the record.
static size_t assert_survives(const Steps *corners, uint32_t count) {
    ShapeBytes bytes = {0};
    shape_record_write_surface(&bytes, &(ShapeHead){0, SHAPE_MESH, .piece_total = 1}, 0, corners,
                               count);
    ShapeTable table = {0};
    size_t size = shape_records_read(&table, bytes.items, bytes.count);
    assert_int_equal(table.triangle_count, count);

    Face sent[MAX_PIECE_TRIANGLES], read[MAX_PIECE_TRIANGLES];
    const Vec3 *points = table.shapes.items[0].vertices.items;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *v = table.shapes.items[0].triangles.items[i].vertex;
        read[i] = face_of(points[v[0]], points[v[1]], points[v[2]]);
        sent[i] = face_of(from_steps(corners[3 * i], FINEST_STEP),
                          from_steps(corners[3 * i + 1], FINEST_STEP),
                          from_steps(corners[3 * i + 2], FINEST_STEP));
    }
    qsort(sent, count, sizeof(Face), compare_faces);
    qsort(read, count, sizeof(Face), compare_faces);
    assert_memory_equal(sent, read, count * sizeof(Face));
    shape_table_free(&table);
    array_free(&bytes);
    return size;
}

static Steps hill_point(int x, int z) {
    float height = 8 * sinf(0.11f * (float)x) * cosf(0.07f * (float)z);
    return shape_point_encode(vec3((float)x + 300, height, (float)z), 0);
}

/// Leaves out about `holes` percent of the triangles, and returns how many are left.
static uint32_t make_hill(Steps *corners, bool alternates, uint32_t holes, Random *random) {
    Steps *at = corners;
    for (int cell = 0; cell < MAX_PIECE_TRIANGLES / 2; cell++) {
        int x = cell % 32, z = cell / 32;
        const Steps ring[] = {hill_point(x, z), hill_point(x, z + 1), hill_point(x + 1, z + 1),
                              hill_point(x + 1, z), hill_point(x, z)};
        const Steps *p = ring + (alternates && (x + z) % 2);
        const Steps faces[2][3] = {{p[0], p[1], p[2]}, {p[2], p[3], p[0]}};
        for (int i = 0; i < 2; i++)
            if (random_below(random, 100) >= holes) at = mempcpy(at, faces[i], sizeof faces[i]);
    }
    return (uint32_t)(at - corners) / 3;
}

static void a_hill_takes_about_a_byte_a_triangle_and_may_have_holes(void **state) {
    (void)state;
    Steps corners[3 * MAX_PIECE_TRIANGLES];
    Random random = {1};
    assert_at_most(assert_survives(corners, make_hill(corners, false, 0, &random)), 1200);
    assert_at_most(assert_survives(corners, make_hill(corners, true, 0, &random)), 1200);
    for (uint32_t holes = 1; holes < 95; holes += 3)
        assert_survives(corners, make_hill(corners, holes % 2, holes, &random));
}

static void any_soup_of_triangles_survives_however_they_share_points(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 200; round++) {
        enum { MOST = 3 * MAX_PIECE_TRIANGLES };
        Steps points[MOST], corners[MOST];
        uint32_t point_count = 3 + random_below(&random, round % 2 ? 20 : MOST - 2);
        int32_t reach = 1 << (12 + round % 14);
        for (uint32_t i = 0; i < point_count; i++)
            points[i] = (Steps){i % 2 ? reach - 4 * (int32_t)i / 2 : 4 * (int32_t)i / 2 - reach,
                                (int32_t)random_below(&random, 2) * 2 * reach - reach,
                                (int32_t)random_below(&random, (uint32_t)reach)};
        uint32_t count = round < 4 ? 1 : MAX_PIECE_TRIANGLES - random_below(&random, 3) * 400;
        for (size_t i = 0; i < count; i++) {
            uint32_t a = random_below(&random, point_count), gap = (point_count - 1) / 2;
            uint32_t b = a + 1 + random_below(&random, gap), c = b + 1 + random_below(&random, gap);
            corners[3 * i] = points[a];
            corners[3 * i + 1] = points[b < point_count ? b : b - point_count];
            corners[3 * i + 2] = points[c < point_count ? c : c - point_count];
        }
        assert_survives(corners, count);
    }
}

// ---- What is refused ----

static bool is_taken(ShapeTable *table, ShapeBytes *bytes) {
    size_t before = table->triangle_count + table->part_count;
    assert_int_equal(shape_records_read(table, bytes->items, bytes->count), bytes->count);
    array_free(bytes);
    return table->triangle_count + table->part_count > before;
}

static bool takes_triangle(ShapeTable *table, ShapeHead head, uint32_t piece) {
    ShapeBytes bytes = {0};
    shape_record_write_surface(&bytes, &head, piece, (Steps[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 1);
    return is_taken(table, &bytes);
}

static bool takes_part(ShapeTable *table, uint32_t id, ShapeDesc desc) {
    ShapeBytes bytes = {0};
    shape_record_write_parts(&bytes, &(ShapeHead){id, SHAPE_COMPOUND, .piece_total = 1}, 0,
                             &(ShapePart){{.orientation = quat_identity()}, desc}, 1);
    return is_taken(table, &bytes);
}

static void a_part_names_only_a_hull_that_came_before_its_compound(void **state) {
    (void)state;
    ShapeTable table = {0};
    assert_true(takes_triangle(&table, (ShapeHead){0, SHAPE_MESH, .piece_total = 1}, 0));
    assert_true(takes_triangle(&table, (ShapeHead){1, SHAPE_HULL, .piece_total = 1}, 0));
    assert_true(takes_triangle(&table, (ShapeHead){9, SHAPE_HULL, .piece_total = 1}, 0));
    assert_true(takes_part(&table, 3, (ShapeDesc){SHAPE_HULL, .data_id = 1}));
    for (uint32_t id = 0; id < 12; id++)
        if (id != 1) assert_false(takes_part(&table, 5, (ShapeDesc){SHAPE_HULL, .data_id = id}));
    shape_table_free(&table);
}

static void a_piece_must_agree_with_its_shapes_first(void **state) {
    (void)state;
    ShapeTable table = {0};
    assert_true(takes_triangle(&table, (ShapeHead){0, SHAPE_MESH, .piece_total = 2}, 1));
    assert_false(takes_triangle(&table, (ShapeHead){0, SHAPE_MESH, .piece_total = 9}, 8));
    assert_false(takes_triangle(&table, (ShapeHead){0, SHAPE_HULL, .piece_total = 1}, 0));
    assert_false(takes_part(&table, 0, (ShapeDesc){SHAPE_SPHERE, .radius = 1}));
    assert_true(takes_triangle(&table, (ShapeHead){0, SHAPE_MESH, .piece_total = 2}, 0));
    shape_table_free(&table);
}

static void nothing_is_taken_past_the_limits_on_memory(void **state) {
    (void)state;
    ShapeTable table = {.triangle_count = MAX_SHAPE_TRIANGLES - 2,
                        .part_count = MAX_SHAPE_PARTS - 1};
    const ShapeDesc ball = {SHAPE_SPHERE, .radius = 1};
    assert_true(takes_part(&table, 0, ball));
    assert_false(takes_part(&table, 1, ball));

    ShapeHead head = {2, SHAPE_MESH, .piece_total = MAX_SHAPE_PIECES};
    assert_false(takes_triangle(&table, head, 0));
    head.piece_total--;
    assert_true(takes_triangle(&table, head, 0));
    assert_true(takes_triangle(&table, head, 1));
    assert_false(takes_triangle(&table, head, 2));
    shape_table_free(&table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stored_records_are_read_as_the_protocol_says),
        cmocka_unit_test(a_record_waits_until_it_is_whole_and_counts_only_once),
        cmocka_unit_test(a_hill_takes_about_a_byte_a_triangle_and_may_have_holes),
        cmocka_unit_test(any_soup_of_triangles_survives_however_they_share_points),
        cmocka_unit_test(a_part_names_only_a_hull_that_came_before_its_compound),
        cmocka_unit_test(a_piece_must_agree_with_its_shapes_first),
        cmocka_unit_test(nothing_is_taken_past_the_limits_on_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
