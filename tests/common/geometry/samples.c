#include "tests/common/geometry/samples.h"

static ShapeDesc begin(ShapeTable *table, ShapeKind kind, uint32_t pieces) {
    ShapeDesc desc = {kind, .data_id = (uint32_t)table->shapes.count};
    shape_table_begin(table, desc.data_id, kind, vec3(0, 0, 0), pieces);
    return desc;
}

static ShapeDesc with_size(const ShapeTable *table, ShapeDesc desc) {
    const ShapeData *shape = &table->shapes.items[desc.data_id];
    desc.size = vec3_scale(vec3_max(vec3_abs(shape->low), vec3_abs(shape->high)), 2);
    return desc;
}

ShapeDesc sample_prism(ShapeTable *table, uint32_t sides, float apothem, float length) {
    ARRAY(Vec3) vertices = {0};
    ARRAY(ShapeTriangle) triangles = {0};
    float step = 2 * PI / (float)sides, radius = apothem / cosf(step / 2);
    for (uint32_t i = 0; i < sides; i++) {
        SinCos turn = float_sin_cos(step * ((float)i + 0.5f));
        array_push(&vertices, vec3(radius * turn.sin, -length / 2, radius * turn.cos));
        array_push(&vertices, vec3(radius * turn.sin, length / 2, radius * turn.cos));
        uint32_t here = 2 * i, next = 2 * ((i + 1) % sides);
        array_push(&triangles, (ShapeTriangle){{here, next, next + 1}});
        array_push(&triangles, (ShapeTriangle){{here, next + 1, here + 1}});
        if (here == 0 || next == 0) continue;
        array_push(&triangles, (ShapeTriangle){{0, next, here}});
        array_push(&triangles, (ShapeTriangle){{1, here + 1, next + 1}});
    }
    ShapeDesc desc = begin(table, SHAPE_HULL, 1);
    shape_table_add_surface(table, desc.data_id, vertices.items, (uint32_t)vertices.count,
                            triangles.items, (uint32_t)triangles.count);
    array_free(&vertices);
    array_free(&triangles);
    return with_size(table, desc);
}

ShapeDesc sample_compound(ShapeTable *table, const ShapePart *parts, uint32_t count) {
    ShapeDesc desc = begin(table, SHAPE_COMPOUND, (count - 1) / MAX_PIECE_PARTS + 1);
    for (uint32_t done = 0; done < count; done += MAX_PIECE_PARTS)
        shape_table_add_parts(table, desc.data_id, parts + done,
                              count - done < MAX_PIECE_PARTS ? count - done : MAX_PIECE_PARTS);
    return with_size(table, desc);
}

ShapeDesc sample_terrain_begin(ShapeTable *table, SampleTerrain terrain) {
    ShapeDesc desc = begin(table, SHAPE_MESH, terrain.pieces * terrain.pieces);
    float width = (float)(terrain.pieces * terrain.cells) * terrain.cell;
    desc.size = vec3(width, width, width);
    desc.is_static = true;
    return desc;
}

void sample_terrain_add_piece(ShapeTable *table, uint32_t id, SampleTerrain terrain) {
    static Vec3 vertices[MAX_PIECE_TRIANGLES];
    static ShapeTriangle triangles[MAX_PIECE_TRIANGLES];
    uint32_t piece = (uint32_t)table->shapes.items[id].pieces.count, row = terrain.cells + 1,
             count = 0;
    float middle = 0.5f * (float)(terrain.pieces * terrain.cells);
    for (uint32_t i = 0; i / row < row; i++) {
        uint32_t across = piece % terrain.pieces * terrain.cells + i % row;
        uint32_t along = piece / terrain.pieces * terrain.cells + i / row;
        float x = ((float)across - middle) * terrain.cell,
              z = ((float)along - middle) * terrain.cell;
        vertices[i] = vec3(x, terrain.height ? terrain.height(x, z) : 0, z);
        if (i % row == 0 || i < row) continue;
        triangles[count++] = (ShapeTriangle){{i, i - row, i - row - 1}};
        triangles[count++] = (ShapeTriangle){{i, i - row - 1, i - 1}};
    }
    shape_table_add_surface(table, id, vertices, row * row, triangles, count);
}

ShapeDesc sample_terrain(ShapeTable *table, SampleTerrain terrain) {
    ShapeDesc desc = sample_terrain_begin(table, terrain);
    for (uint32_t i = 0; i < terrain.pieces * terrain.pieces; i++)
        sample_terrain_add_piece(table, desc.data_id, terrain);
    return with_size(table, desc);
}
