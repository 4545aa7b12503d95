#include "server/scene/shape_read.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/json/reader.h"
#include "server/scene/convert.h"
#include "server/scene/material.h"
#include "server/scene/names.h"

static const char *const LONG_KEYS[] = {"points", "parts", "vertices", "triangles"};
const Choices SHAPE_LONG_KEYS = {"a list", LONG_KEYS, COUNT_OF(LONG_KEYS)};

enum { SHAPE_FIELDS = 8 };

/// The members that are read once all the keys are known to be good.
typedef struct {
    const Json *kind, *points, *parts, *vertices, *triangles;
} ShapeLists;

// ---- Keys ----

/// Returns false for a name that the scene has not given.
static bool find_named(const Json *object, const ShapeLibrary *library, tp_shape *shape) {
    const Json *name = json_member(object, "shape");
    const tp_shape *named = name && name->text ? shape_library_find(library, name->text) : NULL;
    if (named) *shape = *named;
    return named != NULL;
}

static bool is_named_later(const ShapeLibrary *library, const char *name) {
    if (!library->entries || !name) return false;
    JsonReader scan = *library->entries;
    return json_seek_member(&scan, name);
}

static bool read_kind(const Json *object, const ShapeLibrary *library, tp_shape *shape,
                      Error *error) {
    size_t kind;
    if (field_read_choice(object, "shape", SHAPE_KINDS, &kind, error)) {
        *shape = (tp_shape){.kind = (tp_shape_kind)kind};
        return true;
    }
    const Json *name = json_member(object, "shape");
    if (name && is_named_later(library, name->text))
        return error_fail(error,
                          ".shape: \"%.80s\" is not defined until later in \"shapes\"; move it "
                          "above its first use",
                          name->text);
    // It fails again, with the scene's own names in the advice.
    ARRAY(const char *) names = {0};
    for (size_t i = 0; i < SHAPE_KINDS.count; i++) array_push(&names, SHAPE_KINDS.names[i]);
    for (size_t i = 0; i < library->names.count; i++) array_push(&names, library->names.items[i]);
    field_read_choice(object, "shape", (Choices){SHAPE_KINDS.noun, names.items, names.count}, &kind,
                      error);
    array_free(&names);
    return false;
}

static void list_fields(tp_shape *shape, ShapeLists *lists, JsonField fields[SHAPE_FIELDS]) {
    tp_shape_kind kind = shape->kind;
    bool has_length = kind == TP_CAPSULE || kind == TP_CYLINDER;
    bool is_round = has_length || kind == TP_SPHERE;
    const JsonField own[SHAPE_FIELDS] = {
        {"shape", .other = &lists->kind},
        field_if(kind == TP_BOX, is_round ? "a box, and this shape has a \"radius\"" : "a box",
                 (JsonField){"size", .vector = &shape->size, .required = true}),
        field_if(is_round,
                 kind == TP_BOX ? "a sphere, a capsule or a cylinder, and a box has a \"size\""
                                : "a sphere, a capsule or a cylinder",
                 (JsonField){"radius", .number = &shape->radius, .required = true}),
        field_if(has_length, "a capsule or a cylinder",
                 (JsonField){"length", .number = &shape->length, .required = true}),
        field_if(kind == TP_HULL,
                 kind == TP_MESH ? "a hull, and a mesh has \"vertices\"" : "a hull",
                 (JsonField){"points", .other = &lists->points, .required = true}),
        field_if(kind == TP_COMPOUND, "a compound",
                 (JsonField){"parts", .other = &lists->parts, .required = true}),
        field_if(kind == TP_MESH, kind == TP_HULL ? "a mesh, and a hull has \"points\"" : "a mesh",
                 (JsonField){"vertices", .other = &lists->vertices, .required = true}),
        field_if(kind == TP_MESH, "a mesh",
                 (JsonField){"triangles", .other = &lists->triangles, .required = true}),
    };
    memcpy(fields, own, sizeof own);
}

/// `all` begins with the shape's own, and has room for MAX_FIELDS.
static bool read_with(const Json *object, JsonField *all, const JsonField *fields, size_t count,
                      Error *error) {
    static const JsonField foreign[] = {
        {"faces", .only_for = "other formats, and a mesh has \"triangles\""},
        {"scale", .only_for = "other formats; give the lengths or the points at their full size"},
    };
    assert(SHAPE_FIELDS + count + COUNT_OF(foreign) <= MAX_FIELDS);
    for (size_t i = 0; i < count; i++) all[SHAPE_FIELDS + i] = fields[i];
    memcpy(all + SHAPE_FIELDS + count, foreign, sizeof foreign);
    return fields_read(object, all, SHAPE_FIELDS + count + COUNT_OF(foreign), error);
}

bool shapeless_read(const Json *object, const JsonField *fields, size_t count, Error *error) {
    JsonField all[MAX_FIELDS];
    tp_shape shape = {0};
    ShapeLists lists;
    list_fields(&shape, &lists, all);
    for (size_t i = 0; i < SHAPE_FIELDS; i++)
        all[i].only_for = all[i].number == &shape.radius
                              ? "the builder itself, beside \"build\""
                              : "other builders, and this one shapes its own bodies";
    return read_with(object, all, fields, count, error);
}

// ---- Hulls and meshes ----

typedef struct {
    ARRAY(tp_vec3) points;
    size_t max_points;
    ARRAY(tp_triangle) triangles;
} Surface;

static bool check_room(size_t count, size_t limit, Error *error) {
    return count < limit || error_fail(error, ": is past the limit of %zu in this list", limit);
}

static bool add_point(const Json *item, void *context, Error *error) {
    Surface *surface = context;
    tp_vec3 point;
    if (!check_room(surface->points.count, surface->max_points, error)
        || !field_read(item, &(JsonField){.vector = &point}, error))
        return false;
    array_push(&surface->points, point);
    return true;
}

static bool add_triangle(const Json *item, void *context, Error *error) {
    Surface *surface = context;
    tp_triangle triangle;
    if (!check_room(surface->triangles.count, TP_MAX_TRIANGLES, error)) return false;
    if (item->kind != JSON_KIND_LIST || item->count != 3)
        return error_fail(error, ": must be three indices of vertices, such as [0, 1, 2]");
    for (size_t i = 0; i < 3; i++) {
        uint32_t *index = &triangle.vertex[i];
        if (!field_read(&item->items[i], &(JsonField){.whole = index, .max = 3 * TP_MAX_TRIANGLES},
                        error))
            return field_fail_at(i, error);
        if (*index >= surface->points.count)
            return error_fail(error,
                              "[%zu]: there is no vertex %u; the mesh has %zu, counted from 0", i,
                              *index, surface->points.count);
    }
    array_push(&surface->triangles, triangle);
    return true;
}

static bool read_list(const Json *list, JsonItemReader *read, void *context, Error *error) {
    return json_read_long_list(list, read, context, error) || field_fail_in(list->key, error);
}

static bool accept(tp_problem problem, Error *error) {
    return !problem.field || error_fail(error, ".%s: %s", problem.field, problem.reason);
}

static bool read_hull(const Json *points, tp_shape *hull, Error *error) {
    Surface surface = {.max_points = TP_MAX_HULL_POINTS};
    bool is_made =
        read_list(points, add_point, &surface, error)
        && accept(tp_hull_create(surface.points.items, surface.points.count, hull), error);
    array_free(&surface.points);
    return is_made;
}

/// Rounding gives some area to three points in a line, so the test is of the angle between edges.
static bool check_area(const Surface *surface, Error *error) {
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const uint32_t *corners = surface->triangles.items[i].vertex;
        Vec3 a = vec3_from_physics(surface->points.items[corners[0]]);
        Vec3 ab = vec3_sub(vec3_from_physics(surface->points.items[corners[1]]), a);
        Vec3 ac = vec3_sub(vec3_from_physics(surface->points.items[corners[2]]), a);
        if (vec3_length(vec3_cross(ab, ac)) > 1e-6f * vec3_length(ab) * vec3_length(ac))
            return true;
    }
    return error_fail(error, ".triangles: none has an area; give each three vertices that are not "
                             "in a line");
}

static bool read_mesh(const ShapeLists *lists, tp_shape *mesh, Error *error) {
    Surface surface = {.max_points = 3 * (size_t)TP_MAX_TRIANGLES};
    bool is_made = read_list(lists->vertices, add_point, &surface, error)
                   && read_list(lists->triangles, add_triangle, &surface, error)
                   && accept(tp_mesh_create(surface.points.items, surface.points.count,
                                            surface.triangles.items, surface.triangles.count, mesh),
                             error);
    if (is_made && !check_area(&surface, error)) {
        tp_shape_release(*mesh);
        is_made = false;
    }
    array_free(&surface.points);
    array_free(&surface.triangles);
    return is_made;
}

// ---- Compounds ----

typedef struct {
    ShapeLibrary *library;
    ARRAY(tp_part) parts;
    bool has_material, has_bare_part;  // which gives neither a material nor a density
} Assembly;

/// Its material has the ranges of a body's, and not the negative values that stand for that.
static bool check_part(const Json *object, const tp_part *part, Error *error) {
    tp_body_def def = tp_body_def_default();
    if (json_member(object, "friction")) def.friction = part->friction;
    if (json_member(object, "restitution")) def.restitution = part->restitution;
    return accept(tp_body_def_check(&def), error) && accept(tp_part_check(part), error);
}

/// The default density, 1, is only a share, and means nothing beside a material's kg/m^3.
static bool read_part_material(const Json *object, Assembly *assembly, tp_part *part,
                               Error *error) {
    uint8_t material = MATERIAL_NONE;
    if (!material_read(object, "material", &material, error)) return false;
    if (material != MATERIAL_NONE) {
        MaterialSpec spec = material_spec(material);
        part->density = spec.density;
        part->friction = spec.friction;
        part->restitution = spec.restitution;
        part_set_material(part, material);
        assembly->has_material = true;
    } else if (!json_member(object, "density")) {
        assembly->has_bare_part = true;
    }
    return !assembly->has_material || !assembly->has_bare_part
           || error_fail(error, ": once a part has a \"material\", give every part one, or a "
                                "\"density\" in kg/m^3");
}

// NOLINTBEGIN(misc-no-recursion): a part is not a compound

static bool add_part(const Json *item, void *context, Error *error) {
    Assembly *assembly = context;
    tp_part part = tp_part_default((tp_shape){0});
    if (!check_room(assembly->parts.count, TP_MAX_PARTS, error)
        || !(find_named(item, assembly->library, &part.shape)
             || read_kind(item, assembly->library, &part.shape, error)))
        return false;
    if (part.shape.kind == TP_COMPOUND || part.shape.kind == TP_MESH)
        return error_fail(error,
                          ".shape: a part is convex, and cannot be a %s; use box, sphere, capsule, "
                          "cylinder or hull",
                          SHAPE_KINDS.names[part.shape.kind]);
    uint32_t colour = NO_COLOUR;
    const Json *already_read;
    const JsonField fields[] = {
        {"position", .vector = &part.position},
        {"orientation", .rotation = &part.orientation},
        {"material", .other = &already_read},
        {"density", .number = &part.density},
        {"friction", .number = &part.friction},
        {"restitution", .number = &part.restitution},
        {"mass", .only_for = "the whole body, whose parts share it by volume and \"density\""},
        {"mortar", .only_for = "the whole body"},
        {"colour", .colour = &colour, .alias = "color"},
    };
    if (!read_part_material(item, assembly, &part, error)
        || !shape_read(item, fields, COUNT_OF(fields), assembly->library, &part.shape, error)
        || !check_part(item, &part, error))
        return false;
    part_set_colour(&part, colour);
    array_push(&assembly->parts, part);
    return true;
}

static bool read_compound(const Json *parts, ShapeLibrary *library, tp_shape *compound,
                          Error *error) {
    Assembly assembly = {.library = library};
    bool is_made =
        read_list(parts, add_part, &assembly, error)
        && accept(tp_compound_create(assembly.parts.items, assembly.parts.count, compound), error);
    array_free(&assembly.parts);
    return is_made;
}

// ---- Any shape ----

bool shape_read(const Json *object, const JsonField *fields, size_t count, ShapeLibrary *library,
                tp_shape *shape, Error *error) {
    bool is_named = find_named(object, library, shape);
    if (!is_named && !read_kind(object, library, shape, error)) return false;
    JsonField all[MAX_FIELDS];
    ShapeLists lists = {0};
    list_fields(shape, &lists, all);
    for (size_t i = 1; is_named && i < SHAPE_FIELDS; i++)
        all[i].only_for = "a shape that is given in place, and this one comes from \"shapes\"";
    if (!read_with(object, all, fields, count, error)) return false;
    if (!lists.points && !lists.parts && !lists.vertices) return true;

    bool is_made = lists.points  ? read_hull(lists.points, shape, error)
                   : lists.parts ? read_compound(lists.parts, library, shape, error)
                                 : read_mesh(&lists, shape, error);
    if (is_made) *shape = shape_library_share(library, *shape);
    return is_made;
}

// NOLINTEND(misc-no-recursion)

bool named_shape_read(const Json *member, void *library, Error *error) {
    char name[SCENE_MAX_NAME + 1];
    if (!field_read_line(&(Json){JSON_KIND_TEXT, .text = member->key}, name, SCENE_MAX_NAME, error))
        return false;
    for (size_t i = 0; i < SHAPE_KINDS.count; i++)
        if (json_same_word(name, SHAPE_KINDS.names[i]))
            return error_fail(error, ": is a kind of shape; choose another name");
    tp_shape shape;
    if (!shape_read(member, NULL, 0, library, &shape, error)) return false;
    tp_body_def def = tp_body_def_default();
    def.shape = shape;
    def.is_static = true;  // which has the wider limits
    if (!accept(tp_body_def_check(&def), error)) return false;
    return shape_library_add_name(library, name, shape)
           || error_fail(error, ": is given twice; keep one");
}
