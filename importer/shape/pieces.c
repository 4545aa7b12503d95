#include "importer/shape/pieces.h"

#include "importer/shape/sets.h"

typedef struct {
    uint64_t ends;  // the lower vertex, and the higher
    uint32_t triangle;
    bool is_rising;  // the triangle goes from the lower to the higher
} Edge;

static int by_ends(const void *first, const void *second) {
    const Edge *a = first, *b = second;
    return (a->ends > b->ends) - (a->ends < b->ends);
}

static Edge *sorted_edges(const IndexedMesh *mesh) {
    Edge *edges = memory_allocate(3 * mesh->triangles.count, sizeof *edges);
    for (uint32_t i = 0; i < 3 * mesh->triangles.count; i++) {
        const uint32_t *vertex = mesh->triangles.items[i / 3].vertex;
        uint64_t from = vertex[i % 3], to = vertex[(i + 1) % 3];
        edges[i] = (Edge){from < to ? from << 32 | to : to << 32 | from, i / 3, from < to};
    }
    qsort(edges, 3 * mesh->triangles.count, sizeof *edges, by_ends);
    return edges;
}

/// Joins the sides of triangles that are one side of the surface: 2t is the front of triangle t,
/// and 2t + 1 its back. An edge with more than two triangles tells nothing of that.
static uint32_t *join_sides(const IndexedMesh *mesh, bool *is_on_border) {
    size_t count = 3 * mesh->triangles.count;
    Edge *edges = sorted_edges(mesh);
    uint32_t *sides = sets_create(2 * mesh->triangles.count);
    for (size_t i = 0, end = 0; i < count; i = end) {
        while (end < count && edges[end].ends == edges[i].ends) end++;
        if ((end - i) % 2 == 1) is_on_border[edges[i].triangle] = true;
        if (end - i != 2) continue;
        uint32_t front = 2 * edges[i].triangle;
        uint32_t next = 2 * edges[i + 1].triangle + (edges[i].is_rising == edges[i + 1].is_rising);
        sets_join(sides, front, next);
        sets_join(sides, front ^ 1, next ^ 1);
    }
    free(edges);
    return sides;
}

/// Reverses the triangles that disagree with most of the surface around them.
static void wind_alike(IndexedMesh *mesh, bool *is_on_border) {
    uint32_t *sides = join_sides(mesh, is_on_border);
    double *votes = memory_allocate(2 * mesh->triangles.count, sizeof *votes);
    for (uint32_t i = 0; i < mesh->triangles.count; i++)
        votes[sets_find(sides, 2 * i)] +=
            (double)triangle_area(triangle_from(mesh->vertices.items, mesh->triangles.items[i]));
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        uint32_t front = sets_find(sides, 2 * i), back = sets_find(sides, 2 * i + 1);
        const uint32_t *v = mesh->triangles.items[i].vertex;
        if (votes[back] > votes[front] || (votes[back] == votes[front] && back < front))
            mesh->triangles.items[i] = (tp_triangle){{v[0], v[2], v[1]}};
    }
    free(votes);
    free(sides);
}

static void face_outwards(Piece *piece) {
    Triangles *triangles = &piece->triangles;
    Vec3 apex = bounds_centre(surface_bounds(triangles, NULL));
    double volume = 0;
    for (size_t i = 0; i < triangles->count; i++)
        volume += (double)vec3_dot(vec3_sub(triangles->items[i].corners[0], apex),
                                   triangle_vector_area(triangles->items[i]));
    piece->volume = (float)(volume / 3);
    for (size_t i = 0; volume < 0 && i < triangles->count; i++)
        triangles->items[i] = triangle_reversed(triangles->items[i]);
}

static uint32_t *join_vertices(const IndexedMesh *mesh, size_t max_count) {
    uint32_t *sets = sets_create(mesh->vertices.count);
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const uint32_t *vertex = mesh->triangles.items[i].vertex;
        sets_join(sets, vertex[0], vertex[1]);
        sets_join(sets, vertex[0], vertex[2]);
    }
    size_t count = 0;
    for (size_t i = 0; i < mesh->vertices.count; i++) count += sets[i] == i;
    for (size_t i = 0; count > max_count && i < mesh->vertices.count; i++) sets[i] = 0;
    return sets;
}

Pieces surface_pieces_find(const Triangles *surface, size_t max_count) {
    IndexedMesh mesh = surface_weld(surface);
    bool *is_on_border = memory_allocate(mesh.triangles.count, sizeof *is_on_border);
    wind_alike(&mesh, is_on_border);
    uint32_t *sets = join_vertices(&mesh, max_count);
    size_t *numbers = memory_allocate(mesh.vertices.count, sizeof *numbers);  // of pieces, from 1
    Pieces pieces = {0};
    array_reserve(&pieces, 1);
    for (size_t i = 0; i < mesh.triangles.count; i++) {
        size_t *number = &numbers[sets_find(sets, mesh.triangles.items[i].vertex[0])];
        if (*number == 0) {
            array_push(&pieces, (Piece){.is_closed = true});
            *number = pieces.count;
        }
        Piece *piece = &pieces.items[*number - 1];
        array_push(&piece->triangles, triangle_from(mesh.vertices.items, mesh.triangles.items[i]));
        piece->is_closed &= !is_on_border[i];
    }
    for (size_t i = 0; i < pieces.count; i++) face_outwards(&pieces.items[i]);
    free(numbers);
    free(sets);
    free(is_on_border);
    indexed_mesh_free(&mesh);
    return pieces;
}

void surface_pieces_free(Pieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++) array_free(&pieces->items[i].triangles);
    array_free(pieces);
}
