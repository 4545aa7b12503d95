#include "importer/shape/shape_cache.h"

#include <search.h>

#include "common/base/memory.h"

#define ROUNDING 1e-4f  // of a surface's size: what still makes it flat, or the same as another

/// Of an open sheet: its area as seen from the side that shows most, as a share of its whole area.
/// Hills of 45 degrees have this, and half a ball has 0.5.
#define SHEET_FACING 0.7f

// The deepest hollows that are filled with no warning, of a surface's size. Those that a compound
// fills are narrow.
#define HULL_HOLLOW 0.03f
#define COMPOUND_HOLLOW 0.2f

typedef struct {
    Triangles surface;
    Mobility mobility;
    float size;  // m
    Solid solid;
    bool is_made_static;
} Entry;

/// Surfaces that differ only by rounding are equal. A miss costs no more than a second shape.
static int by_surface(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    if (a->mobility != b->mobility) return a->mobility < b->mobility ? -1 : 1;
    if (a->surface.count != b->surface.count) return a->surface.count < b->surface.count ? -1 : 1;
    float tolerance = float_min(ROUNDING * a->size, 1e-4f);
    for (size_t i = 0; i < 3 * a->surface.count; i++) {
        Vec3 gap = vec3_sub(a->surface.items[i / 3].corners[i % 3],
                            b->surface.items[i / 3].corners[i % 3]);
        const float gaps[] = {gap.x, gap.y, gap.z};
        for (size_t j = 0; j < 3; j++)
            if (fabsf(gaps[j]) > tolerance) return gaps[j] < 0 ? -1 : 1;
    }
    return 0;
}

static bool is_flat(const Entry *entry) {
    const Triangles *surface = &entry->surface;
    Vec3 axes[3];
    surface_axes(surface, axes);
    float thickness =
        surface_reach(surface, axes[0]) + surface_reach(surface, vec3_negate(axes[0]));
    return thickness <= ROUNDING * entry->size
           || vec3_length(surface_vector_area(surface)) >= SHEET_FACING * surface_area(surface);
}

static bool make_mesh(Entry *entry, Error *error) {
    IndexedMesh mesh = surface_weld(&entry->surface);
    entry->solid = (Solid){.pose.orientation = quat_identity()};
    tp_problem problem =
        tp_mesh_create(mesh.vertices.items, mesh.vertices.count, mesh.triangles.items,
                       mesh.triangles.count, &entry->solid.shape);
    indexed_mesh_free(&mesh);
    return !problem.field
           || error_fail(error, "cannot be a mesh: its %s %s", problem.field, problem.reason);
}

static void warn_of_fit(const ShapeCache *cache, const Entry *entry, const char *name) {
    const Solid *solid = &entry->solid;
    bool is_compound = solid->shape.kind == TP_COMPOUND;
    if (solid->depth
        > float_max((is_compound ? COMPOUND_HOLLOW : HULL_HOLLOW) * entry->size, TP_MIN_SIZE))
        warnings_add(cache->warnings,
                     "\"%s\" is concave, and its %s hollows of up to %.2g m; raise --parts, or "
                     "make it static",
                     name, is_compound ? "hulls fill" : "hull fills", (double)solid->depth);
}

static bool make_shape(const ShapeCache *cache, Entry *entry, ShapeRequest request, Error *error) {
    if (request.mobility == MOBILITY_STATIC
        || (request.mobility == MOBILITY_BY_SHAPE && is_flat(entry)))
        return make_mesh(entry, error);
    if (solid_create(&entry->solid, &entry->surface, request.up, cache->max_parts)) {
        tp_body_def def = tp_body_def_default();
        def.shape = entry->solid.shape;
        if (!tp_body_def_check(&def).field) {
            warn_of_fit(cache, entry, request.name);
            return true;
        }
        tp_shape_release(def.shape);
    }
    entry->is_made_static = true;
    return make_mesh(entry, error);
}

/// For each object, and not only the first with this shape.
static void warn_of_change(const ShapeCache *cache, const Entry *entry, const char *name) {
    if (entry->is_made_static)
        warnings_add(cache->warnings,
                     "\"%s\" cannot move at a size of %.3g m, and is made static; see --scale",
                     name, (double)entry->size);
    if (entry->solid.growth > 0)
        warnings_add(cache->warnings, "\"%s\" is too thin, and is made %g m thick", name,
                     (double)TP_MIN_SIZE);
}

static void free_entry(void *item) {
    Entry *entry = item;
    tp_shape_release(entry->solid.shape);
    array_free(&entry->surface);
    free(entry);
}

const Solid *shape_cache_get(ShapeCache *cache, Triangles surface, ShapeRequest request,
                             Error *error) {
    Entry *entry = memory_allocate(1, sizeof *entry);
    *entry = (Entry){surface, request.mobility,
                     .size = bounds_longest_side(surface_bounds(&surface, NULL))};
    Entry **found = (Entry **)tsearch(entry, &cache->tree, by_surface);
    bool is_new = found && *found == entry;
    if (!is_new) free_entry(entry);
    if (!found) error_set(error, "is too large for the memory");
    if (!found || (is_new && !make_shape(cache, entry, request, error))) return NULL;
    warn_of_change(cache, *found, request.name);
    return &(*found)->solid;
}

void shape_cache_free(ShapeCache *cache) {
    tdestroy(cache->tree, free_entry);
    cache->tree = NULL;
}
