#include "client/render/surfaces/surfaces.h"

#include "client/render/surfaces/edges.h"
#include "common/base/memory.h"
#include "common/geometry/triangle.h"

Surfaces *surfaces_retain(Surfaces *surfaces) {
    if (surfaces) surfaces->references++;
    return surfaces;
}

void surfaces_release(Surfaces *surfaces) {
    if (!surfaces || --surfaces->references > 0) return;
    for (size_t id = 0; id < surfaces->shapes.count; id++) {
        array_free(&surfaces->shapes.items[id].pieces);
        corner_index_free(&surfaces->shapes.items[id].corners);
    }
    array_free(&surfaces->shapes);
    array_free(&surfaces->texels);
    array_free(&surfaces->changes);
    free(surfaces);
}

static SurfacePiece *piece_of(const Surface *surface, uint32_t triangle) {
    SurfacePiece *pieces = surface->pieces.items;
    size_t low = 0, high = surface->pieces.count - 1;
    if (triangle >= pieces[high].first_triangle) return &pieces[high];
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(pieces[middle].first_triangle <= triangle ? &low : &high) = middle;
    }
    return &pieces[low];
}

/// For the newest piece, and the corners of earlier ones that it touches.
static void smooth(Surfaces *surfaces, Surface *surface, const ShapeData *shape,
                   const ShapePiece *piece) {
    uint32_t newest = piece_of(surface, piece->first)->first_texel;
    corner_index_add(&surface->corners, shape, piece);
    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        CornerNormal normals[MAX_SHARED_CORNERS];
        Vec3 vertex = shape->vertices.items[piece->first_vertex + i];
        size_t count = normals_at(&surface->corners, shape, vertex, normals);
        for (const CornerNormal *each = normals; each < normals + count; each++) {
            SurfacePiece *owner = piece_of(surface, each->corner / 3);
            uint32_t texel = owner->first_texel + each->corner - 3 * owner->first_triangle;
            surfaces->texels.items[texel].normal = texel_pack_normal(each->normal);
            if (owner->changed_by == newest) continue;
            owner->changed_by = newest;
            array_push(&surfaces->changes,
                       (TexelRange){owner->first_texel, 3 * owner->triangle_count});
        }
    }
}

static void add_piece(Surfaces *surfaces, Surface *surface, const ShapeData *shape,
                      const ShapePiece *piece) {
    uint32_t first = (uint32_t)surfaces->texels.count, corners = 3 * piece->count;
    Bounds bounds = {piece->low, piece->high};
    array_push(&surface->pieces,
               (SurfacePiece){bounds_centre(bounds), vec3_length(bounds_half_extents(bounds)),
                              first, piece->first, piece->count, .changed_by = first});
    array_resize(&surfaces->texels, first + (shape->kind == SHAPE_HULL ? 2 * corners : corners));
    Texel *next = &surfaces->texels.items[first];
    for (uint32_t i = 0; i < piece->count; i++) {
        Triangle triangle = shape_triangle(shape, piece->first + i);
        uint32_t normal = texel_pack_normal(triangle_normal(triangle.corners));
        for (int k = 0; k < 3; k++) *next++ = (Texel){{triangle.corners[k], normal}};
    }
    if (shape->kind == SHAPE_HULL) edges_measure(shape, next);
    smooth(surfaces, surface, shape, piece);
}

static void follow_shape(Surfaces *surfaces, Surface *surface, const ShapeData *shape) {
    if (shape->kind == SHAPE_COMPOUND || surface->pieces.count == shape->pieces.count) return;
    surface->serial = shape->serial;
    surface->origin = shape->origin;
    while (surface->pieces.count < shape->pieces.count)
        add_piece(surfaces, surface, shape, &shape->pieces.items[surface->pieces.count]);
    if (shape_data_is_whole(shape)) corner_index_free(&surface->corners);
}

static bool has_lost_a_shape(const Surfaces *surfaces, const ShapeTable *table) {
    for (size_t id = 0; id < surfaces->shapes.count; id++) {
        uint64_t serial = surfaces->shapes.items[id].serial;
        if (serial && (id >= table->shapes.count || table->shapes.items[id].serial != serial))
            return true;
    }
    return false;
}

Surfaces *surfaces_follow(Surfaces *surfaces, const ShapeTable *table) {
    bool is_empty = !table || table->triangle_count == 0;
    if (surfaces && !is_empty && surfaces->revision == table->revision) return surfaces;
    if (is_empty || (surfaces && has_lost_a_shape(surfaces, table))) {
        surfaces_release(surfaces);
        surfaces = NULL;
    }
    if (is_empty) return NULL;
    if (!surfaces) {
        static uint64_t last_serial;
        surfaces = memory_allocate(1, sizeof *surfaces);
        *surfaces = (Surfaces){++last_serial, .references = 1};
    }
    surfaces->revision = table->revision;
    array_resize(&surfaces->shapes, table->shapes.count);
    for (size_t id = 0; id < table->shapes.count; id++)
        follow_shape(surfaces, &surfaces->shapes.items[id], &table->shapes.items[id]);
    return surfaces;
}
