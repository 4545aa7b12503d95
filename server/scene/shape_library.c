#include "server/scene/shape_library.h"

#include <search.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "server/scene/names.h"

// ---- By content ----

typedef struct {
    uint64_t hash;
    tp_shape shape;
} SharedShape;

static int compare_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {
    if (a_size != b_size) return a_size < b_size ? -1 : 1;
    return a_size == 0 ? 0 : memcmp(a, b, a_size);
}

static int compare_surfaces(tp_shape a, tp_shape b) {
    size_t m, n;
    const tp_vec3 *a_vertices = tp_shape_vertices(a, &m), *b_vertices = tp_shape_vertices(b, &n);
    int order = compare_bytes(a_vertices, m * sizeof(tp_vec3), b_vertices, n * sizeof(tp_vec3));
    if (order != 0) return order;
    const tp_triangle *a_faces = tp_shape_triangles(a, &m), *b_faces = tp_shape_triangles(b, &n);
    return compare_bytes(a_faces, m * sizeof(tp_triangle), b_faces, n * sizeof(tp_triangle));
}

/// Without the padding of a tp_part.
typedef struct {
    tp_shape_kind kind;
    tp_vec3 size, position;
    tp_quat orientation;
    float radius, length, density, friction, restitution;
    uint32_t user_data;
} PartKey;

static PartKey key_of(const tp_part *part) {
    const tp_shape *shape = &part->shape;
    return (PartKey){shape->kind,       shape->size,    part->position, part->orientation,
                     shape->radius,     shape->length,  part->density,  part->friction,
                     part->restitution, part->user_data};
}

static int compare_parts(tp_shape a, tp_shape b) {
    size_t m, n;
    const tp_part *a_parts = tp_shape_parts(a, &m), *b_parts = tp_shape_parts(b, &n);
    int order = (m > n) - (m < n);
    for (size_t i = 0; order == 0 && i < m; i++) {
        PartKey first = key_of(&a_parts[i]), second = key_of(&b_parts[i]);
        order = compare_bytes(&first, sizeof first, &second, sizeof second);
        if (order == 0) order = compare_surfaces(a_parts[i].shape, b_parts[i].shape);
    }
    return order;
}

static int by_content(const void *first, const void *second) {
    const SharedShape *a = first, *b = second;
    if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
    if (a->shape.kind != b->shape.kind) return a->shape.kind < b->shape.kind ? -1 : 1;
    return (a->shape.kind == TP_COMPOUND ? compare_parts : compare_surfaces)(a->shape, b->shape);
}

tp_shape shape_library_share(ShapeLibrary *library, tp_shape made) {
    SharedShape *entry = memory_allocate(1, sizeof *entry);
    *entry = (SharedShape){tp_shape_get_details(made).hash, made};
    SharedShape **found = (SharedShape **)tsearch(entry, &library->by_content, by_content);
    bool is_new = !found || *found == entry;
    if (!found || !is_new) free(entry);
    if (is_new) {
        array_push(&library->geometries, made);
        return made;
    }
    tp_shape_release(made);
    return (*found)->shape;
}

// ---- By name ----

typedef struct {
    char name[SCENE_MAX_NAME + 1];
    tp_shape shape;
} NamedShape;

static int by_name(const void *first, const void *second) {
    return strcasecmp(((const NamedShape *)first)->name, ((const NamedShape *)second)->name);
}

/// Returns false for one that is too long.
static bool set_name(NamedShape *entry, const char *name) {
    name += strspn(name, " ");
    size_t size = strlen(name);
    while (size > 0 && name[size - 1] == ' ') size--;
    if (size > SCENE_MAX_NAME) return false;
    *(char *)mempcpy(entry->name, name, size) = '\0';
    return true;
}

bool shape_library_add_name(ShapeLibrary *library, const char *name, tp_shape shape) {
    NamedShape *entry = memory_allocate(1, sizeof *entry);
    entry->shape = shape;
    NamedShape **found =
        set_name(entry, name) ? (NamedShape **)tsearch(entry, &library->by_name, by_name) : NULL;
    if (!found || *found != entry) {
        free(entry);
        return false;
    }
    array_push(&library->names, entry->name);
    return true;
}

const tp_shape *shape_library_find(const ShapeLibrary *library, const char *name) {
    NamedShape wanted;
    if (!library->by_name || !set_name(&wanted, name)) return NULL;
    NamedShape **found = (NamedShape **)tfind(&wanted, &library->by_name, by_name);
    return found ? &(*found)->shape : NULL;
}

Geometries shape_library_finish(ShapeLibrary *library) {
    Geometries geometries = library->geometries;
    tdestroy(library->by_content, free);
    tdestroy(library->by_name, free);
    array_free(&library->names);
    *library = (ShapeLibrary){0};
    return geometries;
}
