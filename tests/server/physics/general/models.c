#include "tests/server/physics/general/models.h"

#include "common/base/array.h"

static ARRAY(tp_shape) made;

int models_release(void **state) {
    (void)state;
    while (made.count > 0) tp_shape_release(array_pop(&made));
    array_free(&made);
    return 0;
}

static tp_shape keep(tp_problem problem, const tp_shape *shape) {
    if (problem.field) fail_msg("%s %s", problem.field, problem.reason);
    array_push(&made, *shape);
    return *shape;
}

tp_shape model_hull(const Vec3 *points, size_t count) {
    tp_vec3 copies[TP_MAX_HULL_VERTICES];
    for (size_t i = 0; i < count; i++) copies[i] = to_tp(points[i]);
    tp_shape hull = {0};
    return keep(tp_hull_create(copies, count, &hull), &hull);
}

tp_shape model_compound(const tp_part *parts, size_t count) {
    tp_shape compound = {0};
    return keep(tp_compound_create(parts, count, &compound), &compound);
}

tp_part part_at(tp_shape shape, Vec3 position, Quat turn) {
    tp_part part = tp_part_default(shape);
    part.position = to_tp(position);
    part.orientation = quat_to_tp(turn);
    return part;
}

tp_shape box_hull(float x, float y, float z) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vec3_scale(vec3(i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z), 0.5f);
    return model_hull(corners, 8);
}

tp_shape rock(Random *random, float radius, size_t points) {
    Vec3 cloud[TP_MAX_HULL_VERTICES];
    for (size_t i = 0; i < points; i++) cloud[i] = vec3_scale(random_direction(random), radius);
    return model_hull(cloud, points);
}

tp_shape dumbbell(float radius) {
    const tp_part parts[] = {part_at(tp_sphere(radius), vec3(0, 2 * radius, 0), quat_identity()),
                             part_at(tp_sphere(radius), vec3(0, -2 * radius, 0), quat_identity()),
                             tp_part_default(tp_cylinder(0.2f * radius, 2 * radius))};
    return model_compound(parts, COUNT_OF(parts));
}

tp_shape solid_of_kind(int kind, float size) {
    const tp_part halves[] = {
        part_at(tp_box(size, size, size / 2), vec3(0, 0, size / 4), quat_identity()),
        part_at(tp_box(size, size, size / 2), vec3(0, 0, -size / 4), quat_identity())};
    switch (kind) {
    case 0: return tp_box(size, size, size);
    case 1: return tp_sphere(size / 2);
    case 2: return tp_capsule(size / 2, size / 100);
    case 3: return tp_cylinder(size / 2, size);
    case 4: return box_hull(size, size, size);
    default: return model_compound(halves, 2);
    }
}

typedef struct {
    ARRAY(tp_vec3) vertices;
    ARRAY(tp_triangle) triangles;
    Height *height;
} Surface;

static tp_shape keep_surface(Surface *surface) {
    tp_shape mesh = {0};
    keep(tp_mesh_create(surface->vertices.items, surface->vertices.count, surface->triangles.items,
                        surface->triangles.count, &mesh),
         &mesh);
    array_free(&surface->vertices);
    array_free(&surface->triangles);
    return mesh;
}

static void add_cell(Surface *surface, const float x[2], const float z[2]) {
    const uint32_t first = (uint32_t)surface->vertices.count;
    for (int i = 0; i < 4; i++)
        array_push(&surface->vertices,
                   (tp_vec3){x[i / 2], surface->height(x[i / 2], z[i % 2]), z[i % 2]});
    array_push(&surface->triangles, (tp_triangle){{first, first + 1, first + 2}});
    array_push(&surface->triangles, (tp_triangle){{first + 1, first + 3, first + 2}});
}

static void spoil_last_cell(Surface *surface) {
    tp_triangle *last = &surface->triangles.items[surface->triangles.count - 1];
    const tp_triangle flipped = {{last->vertex[1], last->vertex[0], last->vertex[2]}};
    *last = flipped;
    array_push(&surface->triangles, flipped);
    array_push(&surface->triangles, (tp_triangle){{flipped.vertex[0], flipped.vertex[0], 0}});
}

static Surface sheet(float width, int cells, MeshStyle style, Height *height) {
    Surface surface = {.height = height};
    const float size = width / (float)cells;
    for (int cell = 0; cell < cells * cells; cell++) {
        const int column = cell / cells, row = cell % cells;
        const float x = size * (float)column - width / 2, z = size * (float)row - width / 2,
                    next_x = size * (float)(column + 1) - width / 2,
                    next_z = size * (float)(row + 1) - width / 2;
        if (style == REGULAR || style == UNTIDY || (column + row) % 2) {
            add_cell(&surface, (float[]){x, next_x}, (float[]){z, next_z});
            if (style == UNTIDY) spoil_last_cell(&surface);
            continue;
        }
        const float share = style == SLIVERS ? 1e-4f : 0.37f;
        const float xs[] = {x, x + share * size, next_x}, zs[] = {z, z + share * size, next_z};
        for (int i = 0; i < 4; i++) add_cell(&surface, &xs[i / 2], &zs[i % 2]);
    }
    return surface;
}

tp_shape terrain(float width, int cells, MeshStyle style, Height *height) {
    Surface surface = sheet(width, cells, style, height);
    return keep_surface(&surface);
}

tp_shape double_sheet(float width, int cells, float thickness, Height *height) {
    Surface surface = sheet(width, cells, REGULAR, height);
    const uint32_t vertices = (uint32_t)surface.vertices.count;
    for (uint32_t i = 0; i < vertices; i++) {
        const tp_vec3 top = surface.vertices.items[i];
        array_push(&surface.vertices, (tp_vec3){top.x, top.y - thickness, top.z});
    }
    for (size_t i = 0, count = surface.triangles.count; i < count; i++) {
        tp_triangle lower = surface.triangles.items[i];
        for (int j = 0; j < 3; j++) lower.vertex[j] += vertices;
        array_push(&surface.triangles, lower);
    }
    return keep_surface(&surface);
}

tp_shape band(int sides, float low_radius, float high_radius, float height) {
    Surface surface = {0};
    const uint32_t count = 2 * (uint32_t)sides;
    for (uint32_t i = 0; i < count; i++) {
        const float angle = PI * (float)(i - i % 2) / (float)sides,
                    radius = i % 2 ? high_radius : low_radius;
        array_push(&surface.vertices,
                   (tp_vec3){radius * cosf(angle), i % 2 ? height : 0, radius * sinf(angle)});
        array_push(&surface.triangles, (tp_triangle){{i, (i + 1) % count, (i + 2) % count}});
    }
    return keep_surface(&surface);
}

float level(float x, float z) {
    return 0 * (x + z);
}

tp_world_def groundless(void) {
    tp_world_def def = earth();
    def.has_ground = false;
    return def;
}
