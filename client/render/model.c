#include "client/render/model.h"

#include <stddef.h>

#include "common/base/memory.h"

// ---- Shapes ----

enum { STRUT_SEGMENTS = 8 };

typedef struct {
    Vec3 corner;  // of the core, in half extents
    Vec3 normal;
} Vertex;

typedef struct {
    ARRAY(Vertex) vertices;
    ARRAY(uint16_t) indices;
} Geometry;

// The corners go anticlockwise, seen from outside.
static void geometry_add_quad(Geometry *geometry, size_t a, size_t b, size_t c, size_t d) {
    const size_t corners[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        array_push(&geometry->indices, (uint16_t)corners[i]);
}

static void geometry_add_square(Geometry *geometry, Vec3 centre, Vec3 right, Vec3 up) {
    static const float signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    size_t first = geometry->vertices.count;
    for (int i = 0; i < 4; i++) {
        Vec3 corner = vec3_add_scaled(vec3_add_scaled(centre, right, signs[i][0]), up, signs[i][1]);
        array_push(&geometry->vertices, (Vertex){corner, vec3_cross(right, up)});
    }
    geometry_add_quad(geometry, first, first + 1, first + 2, first + 3);
}

static Geometry square_geometry(void) {
    Geometry geometry = {0};
    geometry_add_square(&geometry, vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0));
    return geometry;
}

// Half a box is the three faces about one corner, which a shader turns to the eye.
static Geometry box_geometry(bool is_whole) {
    static const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Geometry geometry = {0};
    for (int i = 0; i < 3; i++) {
        Vec3 u = axes[(i + 1) % 3], v = axes[(i + 2) % 3];
        geometry_add_square(&geometry, axes[i], u, v);
        if (is_whole) geometry_add_square(&geometry, vec3_negate(axes[i]), v, u);
    }
    return geometry;
}

// Two hemispheres, each with its own ring at the equator. The band between those is a capsule's
// side, and has no area in a sphere.
static Geometry round_geometry(size_t segments) {
    Geometry geometry = {0};
    size_t rings_per_cap = segments / 4 + 1;
    float step = 2 * PI / (float)segments;
    for (size_t ring = 0; ring < 2 * rings_per_cap; ring++) {
        bool is_upper = ring >= rings_per_cap;
        SinCos latitude = float_sin_cos(step * (float)(ring - is_upper) - PI / 2);
        for (size_t i = 0; i < segments; i++) {
            SinCos around = float_sin_cos(step * (float)i);
            Vec3 normal = {latitude.cos * around.sin, latitude.sin, latitude.cos * around.cos};
            array_push(&geometry.vertices, (Vertex){{0, is_upper ? 1 : -1, 0}, normal});
            if (ring == 0) continue;
            size_t here = ring * segments + i, next = ring * segments + (i + 1) % segments;
            geometry_add_quad(&geometry, here - segments, next - segments, next, here);
        }
    }
    return geometry;
}

// Joins an even number of vertices from `first` on, which go around a convex polygon.
static void geometry_fill(Geometry *geometry, size_t first) {
    for (size_t last = geometry->vertices.count - 1; first + 2 < last; first++, last--)
        geometry_add_quad(geometry, first, first + 1, last - 1, last);
}

// The side, and each end with vertices of its own for its own normal.
static Geometry cylinder_geometry(size_t segments) {
    Geometry geometry = {0};
    for (size_t ring = 0; ring < 4; ring++) {
        float y = ring % 2 ? 1 : -1;
        size_t first = geometry.vertices.count;
        bool is_end = ring >= 2;
        for (size_t i = 0; i < segments; i++) {
            SinCos around = float_sin_cos((is_end ? y : 1) * 2 * PI * (float)i / (float)segments);
            Vec3 normal = is_end ? vec3(0, y, 0) : vec3(around.sin, 0, around.cos);
            array_push(&geometry.vertices, (Vertex){{around.sin, y, around.cos}, normal});
            size_t next = (i + 1) % segments;
            if (ring == 1) geometry_add_quad(&geometry, i, next, segments + next, segments + i);
        }
        if (is_end) geometry_fill(&geometry, first);
    }
    return geometry;
}

// The six corners that ring the box, seen from beyond its corner (1, 1, 1).
static Geometry box_outline_geometry(void) {
    static const Vec3 ring[] = {{1, 1, -1},  {1, -1, -1}, {1, -1, 1},
                                {-1, -1, 1}, {-1, 1, 1},  {-1, 1, -1}};
    Geometry geometry = {0};
    for (size_t i = 0; i < COUNT_OF(ring); i++)
        array_push(&geometry.vertices, (Vertex){.corner = ring[i]});
    geometry_fill(&geometry, 0);
    return geometry;
}

// Two half circles, one about each end of the core. A normal's Z tells the shader of a cylinder.
static Geometry round_outline_geometry(int segments, bool is_cylinder) {
    Geometry geometry = {0};
    for (int i = 0; i < segments + 2; i++) {
        bool is_lower = i > segments / 2;
        SinCos turn = float_sin_cos(2 * PI * (float)(i - is_lower) / (float)segments);
        array_push(&geometry.vertices,
                   (Vertex){{0, is_lower ? -1 : 1, 0}, {turn.cos, turn.sin, is_cylinder}});
    }
    geometry_fill(&geometry, 0);
    return geometry;
}

// ---- Vertex arrays ----

typedef struct {
    GLint size;  // 0 ends a list
    GLenum type;
    size_t offset;
} Attribute;

typedef struct {
    GLsizei stride;
    Attribute attributes[8];
} Layout;

static const Layout VERTEX_LAYOUT = {
    sizeof(Vertex),
    {{3, GL_FLOAT, offsetof(Vertex, corner)}, {3, GL_FLOAT, offsetof(Vertex, normal)}}};

static const Layout INSTANCE_LAYOUT = {sizeof(Instance),
                                       {{3, GL_FLOAT, offsetof(Instance, pose.position)},
                                        {4, GL_FLOAT, offsetof(Instance, pose.orientation)},
                                        {4, GL_FLOAT, offsetof(Instance, half_extents)},
                                        {4, GL_UNSIGNED_BYTE, offsetof(Instance, colour)},
                                        {4, GL_UNSIGNED_BYTE, offsetof(Instance, coat)}}};

static const Layout BATCH_LAYOUT = {sizeof(Batch),
                                    {{3, GL_FLOAT, offsetof(Batch, instance.pose.position)},
                                     {4, GL_FLOAT, offsetof(Batch, instance.pose.orientation)},
                                     {3, GL_FLOAT, offsetof(Batch, instance.half_extents)},
                                     {4, GL_UNSIGNED_BYTE, offsetof(Batch, instance.colour)},
                                     {4, GL_UNSIGNED_BYTE, offsetof(Batch, instance.coat)},
                                     {3, GL_UNSIGNED_INT, offsetof(Batch, first_texel)},
                                     {3, GL_FLOAT, offsetof(Batch, origin)}}};

static const Layout PUFF_LAYOUT = {sizeof(Puff),
                                   {{4, GL_FLOAT, offsetof(Puff, position)},
                                    {4, GL_UNSIGNED_BYTE, offsetof(Puff, colour)},
                                    {3, GL_UNSIGNED_BYTE, offsetof(Puff, glow)}}};

static const Layout LINE_LAYOUT = {sizeof(WorldLine),
                                   {{4, GL_FLOAT, offsetof(WorldLine, from.position)},
                                    {4, GL_UNSIGNED_BYTE, offsetof(WorldLine, from.colour)},
                                    {4, GL_FLOAT, offsetof(WorldLine, to.position)},
                                    {4, GL_UNSIGNED_BYTE, offsetof(WorldLine, to.colour)},
                                    {2, GL_FLOAT, offsetof(WorldLine, least_width)}}};

/// Attributes take consecutive locations: a vertex's from 0, and an instance's from 2.
static void attach(GLuint buffer, const Layout *layout, bool is_instance, size_t first) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    GLuint location = is_instance ? 2 : 0;
    for (const Attribute *each = layout->attributes; each->size; each++, location++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
        const void *offset = (const void *)(first * (size_t)layout->stride + each->offset);
        if (each->type == GL_UNSIGNED_INT)
            glVertexAttribIPointer(location, each->size, each->type, layout->stride, offset);
        else
            glVertexAttribPointer(location, each->size, each->type, each->type != GL_FLOAT,
                                  layout->stride, offset);
        glVertexAttribDivisor(location, is_instance);
        glEnableVertexAttribArray(location);
    }
}

static GLuint create_buffer(GLenum target, const void *data, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    return buffer;
}

static Geometry geometry_of(ModelKind kind, const Quality *quality) {
    switch (kind) {
    case MODEL_BOX: return box_geometry(quality->is_fine);
    case MODEL_WHOLE_BOX: return box_geometry(true);
    case MODEL_ROUND: return round_geometry((size_t)quality->round_segments);
    case MODEL_BOX_OUTLINE: return box_outline_geometry();
    case MODEL_ROUND_OUTLINE: return round_outline_geometry(quality->round_segments, false);
    case MODEL_STRUT: return round_geometry(STRUT_SEGMENTS);
    case MODEL_STRUT_OUTLINE: return round_outline_geometry(STRUT_SEGMENTS, false);
    case MODEL_CYLINDER: return cylinder_geometry((size_t)quality->cylinder_segments);
    case MODEL_CYLINDER_OUTLINE: return round_outline_geometry(quality->cylinder_segments, true);
    default: return square_geometry();
    }
}

Model model_create(ModelKind kind, GLuint instances, const Quality *quality) {
    Geometry geometry = geometry_of(kind, quality);
    const Layout *layout = kind == MODEL_PUFF ? &PUFF_LAYOUT : &INSTANCE_LAYOUT;
    if (kind == MODEL_LINE || kind == MODEL_XRAY) layout = &LINE_LAYOUT;
    Model model = {.instances = instances, .index_count = (GLsizei)geometry.indices.count};
    glGenVertexArrays(1, &model.vertex_array);
    glBindVertexArray(model.vertex_array);
    model.vertices = create_buffer(GL_ARRAY_BUFFER, geometry.vertices.items,
                                   geometry.vertices.count * sizeof(Vertex));
    model.indices = create_buffer(GL_ELEMENT_ARRAY_BUFFER, geometry.indices.items,
                                  geometry.indices.count * sizeof(uint16_t));
    attach(model.vertices, &VERTEX_LAYOUT, false, 0);
    attach(instances, layout, true, 0);
    array_free(&geometry.vertices);
    array_free(&geometry.indices);
    return model;
}

void model_destroy(Model *model) {
    glDeleteVertexArrays(1, &model->vertex_array);
    glDeleteBuffers(1, &model->vertices);
    glDeleteBuffers(1, &model->indices);
}

void model_draw(const Model *model, size_t count) {
    if (count == 0) return;
    glBindVertexArray(model->vertex_array);
    glDrawElementsInstanced(GL_TRIANGLES, model->index_count, GL_UNSIGNED_SHORT, NULL,
                            (GLsizei)count);
}

// OpenGL 3.3 cannot start a call at a later instance, so the attributes are moved to it.
void model_draw_range(const Model *model, BatchRange range) {
    if (range.count == 0) return;
    glBindVertexArray(model->vertex_array);
    attach(model->instances, &INSTANCE_LAYOUT, true, range.first);
    model_draw(model, range.count);
}

void model_draw_batches(GLuint vertex_array, GLuint batches, BatchRange range, uint32_t triangles) {
    if (range.count == 0) return;
    glBindVertexArray(vertex_array);
    attach(batches, &BATCH_LAYOUT, true, range.first);
    glDrawArraysInstanced(GL_TRIANGLES, 0, (GLsizei)(3 * triangles), (GLsizei)range.count);
}
