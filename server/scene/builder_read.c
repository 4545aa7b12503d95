#include "server/scene/builder.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"
#include "server/scene/masonry_read.h"
#include "server/scene/terrain.h"

#define DEFAULT_GAP 0.02f             // m
#define JOINTED_ANGULAR_DAMPING 0.5f  // or links and limbs would swing for ever
#define MIN_ROUND_COLUMNS 6           // with fewer, a brick would not lie on the two below it
#define MAX_SIZE_VARIATION 0.9f
#define DEFAULT_ARCH_STONES 11
#define MAX_ARCH_STONES 999
#define DEFAULT_PIECES 24
#define SHATTER_MORTAR 1e6f  // Pa: about that of weak concrete

static const char MASONRY[] = "a wall, a tower or a pyramid", COURSED[] = "a wall or a tower";

static bool is_masonry(BuilderKind kind) {
    return kind == BUILD_WALL || kind == BUILD_TOWER || kind == BUILD_PYRAMID;
}

static JsonField count_field(const char *key, uint32_t *count, bool required) {
    return (JsonField){key, .whole = count, .min = 1, .max = SCENE_MAX_BODIES,
                       .required = required};
}

static bool read_body(const Json *object, ShapeLibrary *shapes, Builder *builder, Error *error) {
    const Json *body = json_member(object, "body");
    if (!body) return field_fail_missing(object, "body", "add the body to build with", error);
    if (!scene_body_read(body, BODY_WITHOUT_POSE, shapes, &builder->body, error))
        return field_fail_in(body->key, error);
    if (is_masonry(builder->kind) && builder->body.def.shape.kind != TP_BOX)
        return error_fail(
            error, ".body.shape: must be box; only a row, a grid or a triangle takes the others");
    return true;
}

static bool read_colours(const Json *list, Colouring *colouring, Error *error) {
    size_t count = list->count;
    if (list->kind != JSON_KIND_LIST || count < 2 || count > MAX_BUILDER_COLOURS)
        return error_fail(error, ": must be a list of 2 to %d colours", MAX_BUILDER_COLOURS);
    for (size_t i = 0; i < count; i++)
        if (!field_read(&list->items[i], &(JsonField){.colour = &colouring->colours[i]}, error))
            return field_fail_at(i, error);
    colouring->count = (uint32_t)count;
    return true;
}

/// Reads a builder's "gradient" or "palette"; either may be NULL.
static bool colouring_read(const Json *gradient, const Json *palette, Colouring *colouring,
                           Error *error) {
    if (gradient && palette)
        return error_fail(error, ": has both \"gradient\" and \"palette\"; keep one");
    colouring->is_gradient = gradient != NULL;
    if (gradient)
        return read_colours(gradient, colouring, error) || field_fail_in("gradient", error);
    return !palette || read_colours(palette, colouring, error) || field_fail_in("palette", error);
}

/// Reads the keys that every builder has but the jointed ones, and its `own`.
static bool read_placing(const Json *object, Builder *builder, const JsonField *own, size_t count,
                         Error *error) {
    tp_vec3 position = {0};
    tp_quat orientation = {0, 0, 0, 1};
    const Json *already_read, *gradient = NULL, *palette = NULL;
    const JsonField shared[] = {
        {"build", .other = &already_read},
        {"body", .other = &already_read},
        {"name", .other = &already_read},
        {"position", .vector = &position},
        {"orientation", .rotation = &orientation},
        {"colour_variation", .number = &builder->colouring.variation, .alias = "color_variation"},
        {"gradient", .other = &gradient},
        {"palette", .other = &palette},
        count_field("around", &builder->copies, false),
    };
    JsonField fields[MAX_FIELDS];
    assert(COUNT_OF(shared) + count <= MAX_FIELDS);
    memcpy(mempcpy(fields, shared, sizeof shared), own, count * sizeof *own);
    if (!fields_read(object, fields, COUNT_OF(shared) + count, error)) return false;
    builder->pose = (Pose){vec3_from_physics(position), quat_from_physics(orientation)};
    if (builder->colouring.variation < 0 || builder->colouring.variation > 1)
        return error_fail(error, ".%s_variation: must be from 0 to 1",
                          json_member(object, "color_variation") ? "color" : "colour");
    return colouring_read(gradient, palette, &builder->colouring, error);
}

static void set_grid(Builder *builder, const uint32_t counts[3], tp_vec3 spacing) {
    builder->spacing = vec3_from_physics(spacing);
    builder->columns = counts[0];
    builder->courses = counts[1];
    builder->rows = counts[2];
}

// ---- Copies of one body ----

static bool read_keys(const Json *object, Builder *builder, Error *error) {
    BuilderKind kind = builder->kind;
    bool has_courses = kind == BUILD_WALL || kind == BUILD_TOWER;
    bool is_grid = kind == BUILD_GRID, is_triangle = kind == BUILD_TRIANGLE;
    tp_vec3 spacing = vec3_to_physics(shape_extent(builder->body.def.shape));
    uint32_t counts[3] = {1, 1, 1};
    const JsonField grid_spacing = {"spacing", .vector = &spacing};
    const JsonField even_spacing = {"spacing", .number = &spacing.x, .required = is_triangle};
    const JsonField grid_count = {"count", .wholes = counts, .min = 1, .max = SCENE_MAX_BODIES,
                                  .required = true};
    const JsonField fields[] = {
        field_if(is_masonry(kind), MASONRY, count_field("columns", &counts[0], true)),
        field_if(is_masonry(kind), MASONRY, (JsonField){"gap", .number = &builder->gap}),
        field_if(has_courses, COURSED, count_field("courses", &counts[1], true)),
        field_if(has_courses, COURSED, (JsonField){"battlements", .flag = &builder->battlements}),
        field_if(kind == BUILD_TOWER, "a tower", (JsonField){"round", .flag = &builder->is_round}),
        field_if(kind == BUILD_PYRAMID || is_triangle,
                 has_courses ? "a pyramid or a triangle, and this has \"courses\""
                             : "a pyramid or a triangle",
                 count_field("rows", &counts[2], is_triangle)),
        field_if(is_grid || kind == BUILD_ROW, "a row or a grid",
                 is_grid ? grid_count : count_field("count", &counts[0], true)),
        field_if(!is_masonry(kind), "a row, a grid or a triangle; bricks have a \"gap\"",
                 is_grid ? grid_spacing : even_spacing),
        field_if(kind == BUILD_ROW, "a row", (JsonField){"radius", .number = &builder->radius}),
        field_if(is_grid, "a grid", (JsonField){"crossed", .flag = &builder->is_crossed}),
    };
    if (!read_placing(object, builder, fields, COUNT_OF(fields), error)) return false;
    set_grid(builder, counts, spacing);
    return true;
}

/// Neighbours are nearest at their inner edges, and so are the two ends of a full circle.
static bool check_arc(const Builder *row, Vec3 size, Error *error) {
    if (row->radius == 0) return true;
    if (row->radius < 0 || row->radius > TP_WORLD_EXTENT)
        return error_fail(error, ".radius: must be from 0, for a straight row, to %g m",
                          (double)TP_WORLD_EXTENT);
    float angle = row->spacing.x / row->radius;
    float closing = 2 * PI - angle * (float)(row->columns - 1);
    if (float_min(angle, closing) * (row->radius - size.z / 2) >= size.x) return true;
    return error_fail(error, ".radius: would make the bodies overlap; widen it%s",
                      closing < angle ? ", or lower the count" : " or the spacing");
}

static bool check_triangle(const Builder *triangle, Vec3 size, Error *error) {
    // What is as deep as it is wide, and not a box, is taken to be round.
    bool is_round = triangle->body.def.shape.kind != TP_BOX && size.z <= 1.1f * size.x;
    float least = is_round ? 0 : float_min(size.z / sqrtf(0.75f), 2 * size.x);
    if (triangle->spacing.x >= least) return true;
    return error_fail(error, ".spacing: would make the rows overlap; they need %g m",
                      (double)least);
}

static bool check_layout(const Builder *builder, Error *error) {
    Vec3 size = shape_extent(builder->body.def.shape), spacing = builder->spacing;
    if (builder->gap < 0 || builder->gap > size.x / 2)
        return error_fail(error, ".gap: must be from 0 to %g m, which is half of a brick's length",
                          (double)size.x / 2);
    if (spacing.x < size.x || spacing.y < size.y || spacing.z < size.z)
        return error_fail(error,
                          ".spacing: would make the bodies overlap; they measure [%g, %g, %g] m",
                          (double)size.x, (double)size.y, (double)size.z);
    if (builder->kind == BUILD_TOWER && size.z > size.x)
        return error_fail(error, ".body.size: a tower's brick must be at least as long (x) as it "
                                 "is thick (z)");
    if (builder->is_round && builder->columns < MIN_ROUND_COLUMNS)
        return error_fail(error, ".columns: a round tower needs at least %d", MIN_ROUND_COLUMNS);
    if (builder->kind == BUILD_TRIANGLE) return check_triangle(builder, size, error);
    return check_arc(builder, size, error);
}

// ---- Builders that shape their own bodies ----

static JsonField seed_field(uint32_t *seed) {
    *seed = 1;
    return (JsonField){"seed", .whole = seed, .max = UINT32_MAX};
}

static bool read_rocks(const Json *object, Builder *builder, Error *error) {
    tp_vec3 *size = &builder->body.def.shape.size, spacing = {0};
    uint32_t counts[3] = {1, 1, 1};
    Rocks *rocks = &builder->rocks;
    const JsonField fields[] = {
        {"size", .vector = size, .required = true},
        {"size_variation", .number = &rocks->size_variation},
        seed_field(&rocks->seed),
        {"count", .wholes = counts, .min = 1, .max = SCENE_MAX_BODIES},
        {"spacing", .vector = &spacing},
    };
    if (!read_placing(object, builder, fields, COUNT_OF(fields), error)) return false;
    set_grid(builder, counts, json_member(object, "spacing") ? spacing : *size);
    if (rocks->size_variation < 0 || rocks->size_variation > MAX_SIZE_VARIATION)
        return error_fail(error, ".size_variation: must be from 0 to %g",
                          (double)MAX_SIZE_VARIATION);
    tp_problem problem = tp_body_def_check(&builder->body.def);
    if (problem.field) return error_fail(error, ".%s: %s", problem.field, problem.reason);
    return check_layout(builder, error);
}

static bool read_arch(const Json *object, Builder *builder, Error *error) {
    Arch *arch = &builder->arch;
    *arch = (Arch){.count = 1, .stones = DEFAULT_ARCH_STONES, .depth = 1};
    const JsonField fields[] = {
        {"span", .number = &arch->span, .required = true},
        {"thickness", .number = &arch->thickness},
        {"depth", .number = &arch->depth},
        {"stones", .whole = &arch->stones, .min = 3, .max = MAX_ARCH_STONES},
        count_field("count", &arch->count, false),
        {"pier", .number = &arch->pier},
        {"spandrels", .flag = &arch->has_spandrels},
    };
    if (!read_placing(object, builder, fields, COUNT_OF(fields), error)) return false;
    if (!json_member(object, "thickness")) arch->thickness = arch->span / 8;
    if (!json_member(object, "pier")) arch->pier = 2 * arch->thickness;
    if (arch->has_spandrels && arch->stones % 2 == 0)
        return error_fail(error, ".stones: must be odd with \"spandrels\", for a level keystone");
    return field_check_length("span", arch->span, 10 * TP_MIN_SIZE, TP_MAX_SIZE, error)
           && field_check_length("thickness", arch->thickness, TP_MIN_SIZE, TP_MAX_SIZE / 2, error)
           && field_check_length("depth", arch->depth, TP_MIN_SIZE, TP_MAX_SIZE, error)
           && field_check_length("pier", arch->pier, 2 * arch->thickness, TP_MAX_SIZE, error);
}

/// Unless the body has a density, its mass is that of a box of this size.
static void weigh_as_box(SceneBody *body, tp_vec3 size) {
    if (body->density == 0) body->density = body->def.mass / (size.x * size.y * size.z);
}

static bool read_masonry(const Json *object, Builder *builder, Error *error) {
    MasonryKeys keys;
    JsonField fields[MASONRY_FIELDS];
    masonry_list_fields(&keys, fields);
    if (!read_placing(object, builder, fields, COUNT_OF(fields), error)
        || !masonry_fit(object, &keys, error))
        return false;
    builder->masonry = keys.masonry;
    weigh_as_box(&builder->body, keys.stone);
    return true;
}

static bool read_shatter(const Json *object, const Json *body, Builder *builder, Error *error) {
    Shatter *shatter = &builder->shatter;
    tp_vec3 size = {0};
    const JsonField fields[] = {
        {"size", .vector = &size, .required = true},
        {"pieces", .whole = &shatter->pieces, .min = 1, .max = SHATTER_MAX_PIECES},
        seed_field(&shatter->seed),
    };
    if (!read_placing(object, builder, fields, COUNT_OF(fields), error)
        || !field_check_length("size[0]", size.x, TP_MIN_SIZE, TP_MAX_SIZE, error)
        || !field_check_length("size[1]", size.y, TP_MIN_SIZE, TP_MAX_SIZE, error)
        || !field_check_length("size[2]", size.z, TP_MIN_SIZE, TP_MAX_SIZE, error))
        return false;
    shatter->size = vec3_from_physics(size);
    weigh_as_box(&builder->body, size);
    if (!json_member(body, "mortar")) builder->body.def.mortar = SHATTER_MORTAR;
    if (!json_member(body, "seamless")) builder->body.finish.is_seamless = true;
    uint32_t room = shatter_room(shatter->size);
    if (!json_member(object, "pieces"))
        shatter->pieces = room < DEFAULT_PIECES ? room : DEFAULT_PIECES;
    return shatter->pieces <= room
           || error_fail(error, ".pieces: would be too small; this box has room for %u", room);
}

static bool read_flat(const Json *object, Flat *flat, Error *error) {
    tp_vec3 from = {0}, to = {0};
    const JsonField fields[] = {
        {"position", .vector = &from, .required = true},
        {"to", .vector = &to},
        {"radius", .number = &flat->radius, .required = true},
        {"blend", .number = &flat->blend},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    flat->from = vec3_from_physics(from);
    flat->to = json_member(object, "to") ? vec3_from_physics(to) : flat->from;
    if (!json_member(object, "blend")) flat->blend = flat->radius;
    bool is_from_far = !(vec3_length(flat->from) <= TP_WORLD_EXTENT);
    if (is_from_far || !(vec3_length(flat->to) <= TP_WORLD_EXTENT))
        return error_fail(error, ".%s: must be within %g m of the terrain's middle",
                          is_from_far ? "position" : "to", (double)TP_WORLD_EXTENT);
    return field_check_length("radius", flat->radius, 0, TP_WORLD_EXTENT, error)
           && field_check_length("blend", flat->blend, 0, TP_WORLD_EXTENT, error);
}

static bool read_flats(const Json *list, Terrain *terrain, Error *error) {
    if (list->kind != JSON_KIND_LIST || list->count > MAX_FLATS)
        return error_fail(error, ": must be a list of at most %d places", MAX_FLATS);
    for (size_t i = 0; i < list->count; i++)
        if (!read_flat(&list->items[i], &terrain->flats[terrain->flat_count++], error))
            return field_fail_at(i, error);
    return true;
}

static bool make_terrain(const Terrain *terrain, ShapeLibrary *shapes, tp_shape *mesh,
                         Error *error) {
    shapes->terrain_triangles += terrain_triangle_count(terrain);
    if (shapes->terrain_triangles > TP_MAX_TRIANGLES)
        return error_fail(
            error,
            ".cell: brings the scene's terrain to %llu triangles, and the limit is %d; "
            "make it larger",
            (unsigned long long)shapes->terrain_triangles, TP_MAX_TRIANGLES);
    tp_problem problem = terrain_create(terrain, mesh);
    if (problem.field)
        return error_fail(error, ": makes a mesh out of range: its %s %s", problem.field,
                          problem.reason);
    *mesh = shape_library_share(shapes, *mesh);
    return true;
}

/// It is made at once, and the builder only places it.
static bool read_terrain(const Json *object, ShapeLibrary *shapes, Builder *builder, Error *error) {
    Terrain terrain = {0};
    tp_vec3 size = {0};
    const Json *flats = NULL, *body = json_member(object, "body");
    const JsonField fields[] = {
        {"size", .vector = &size, .required = true},
        {"cell", .number = &terrain.cell},
        {"wavelength", .number = &terrain.wavelength},
        seed_field(&terrain.seed),
        {"flats", .other = &flats},
    };
    if (!read_placing(object, builder, fields, COUNT_OF(fields), error)) return false;
    if (flats && !read_flats(flats, &terrain, error)) return field_fail_in(flats->key, error);
    terrain.size = vec3_from_physics(size);
    float longest = float_max(size.x, size.z);
    if (!json_member(object, "cell")) terrain.cell = longest / 100;
    if (!json_member(object, "wavelength")) terrain.wavelength = longest / 4;
    tp_body_def *def = &builder->body.def;
    if (body_is_dynamic(def) && body && json_member(body, "static"))
        return error_fail(error, ".body.static: terrain is a mesh, which cannot be pushed; leave "
                                 "this out, or add \"kinematic\": true to move it");
    def->is_static = !def->is_kinematic;
    return field_check_length("size[0]", size.x, 1, TP_MAX_STATIC_SIZE, error)
           && field_check_length("size[1]", size.y, 0, TP_MAX_STATIC_SIZE, error)
           && field_check_length("size[2]", size.z, 1, TP_MAX_STATIC_SIZE, error)
           && field_check_length("cell", terrain.cell, TP_MIN_SIZE, TP_MAX_STATIC_SIZE, error)
           && field_check_length("wavelength", terrain.wavelength, TP_MIN_SIZE, TP_MAX_STATIC_SIZE,
                                 error)
           && make_terrain(&terrain, shapes, &def->shape, error);
}

static bool read_jointed(const Json *object, const Json *body, Names *names, Builder *builder,
                         Error *error) {
    tp_body_def *def = &builder->body.def;
    if (!json_member(body, "angular_damping")) def->angular_damping = JOINTED_ANGULAR_DAMPING;
    if (builder_is_span(builder)) {
        builder->span.is_bridge = builder->kind == BUILD_ROPE_BRIDGE;
        return span_read(object, names, &builder->span, error);
    }
    if (!json_member(body, "mass")) def->mass = RAGDOLL_USUAL_MASS;
    return ragdoll_read(object, &builder->ragdoll, error);
}

static bool read_shaping(const Json *object, Names *names, ShapeLibrary *shapes, Builder *builder,
                         Error *error) {
    static const Json empty = {.kind = JSON_KIND_OBJECT};
    const Json *body = json_member(object, "body");
    if (!body) body = &empty;
    if (!scene_body_read(body, BODY_WITHOUT_SHAPE, shapes, &builder->body, error))
        return field_fail_in("body", error);
    switch (builder->kind) {
    case BUILD_ROCKS: return read_rocks(object, builder, error);
    case BUILD_ARCH: return read_arch(object, builder, error);
    case BUILD_MASONRY: return read_masonry(object, builder, error);
    case BUILD_SHATTER: return read_shatter(object, body, builder, error);
    case BUILD_TERRAIN: return read_terrain(object, shapes, builder, error);
    default: return read_jointed(object, body, names, builder, error);
    }
}

static bool read_placed_group(const Json *object, Builder *builder, Error *error) {
    tp_vec3 position = {0};
    tp_quat orientation = {0, 0, 0, 1};
    const Json *read_elsewhere;
    const JsonField fields[] = {
        {"build", .other = &read_elsewhere},
        {"group", .other = &read_elsewhere, .required = true},
        {"name", .other = &read_elsewhere},
        {"position", .vector = &position},
        {"orientation", .rotation = &orientation},
        count_field("around", &builder->copies, false),
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    builder->pose = (Pose){vec3_from_physics(position), quat_from_physics(orientation)};
    return true;
}

bool builder_read(const Json *object, Names *names, ShapeLibrary *shapes, Builder *builder,
                  Error *error) {
    static const char *const kinds[] = {[BUILD_WALL] = "wall",
                                        [BUILD_TOWER] = "tower",
                                        [BUILD_PYRAMID] = "pyramid",
                                        [BUILD_ROW] = "row",
                                        [BUILD_GRID] = "grid",
                                        [BUILD_TRIANGLE] = "triangle",
                                        [BUILD_ROCKS] = "rocks",
                                        [BUILD_ARCH] = "arch",
                                        [BUILD_MASONRY] = "masonry",
                                        [BUILD_SHATTER] = "shatter",
                                        [BUILD_TERRAIN] = "terrain",
                                        [BUILD_CHAIN] = "chain",
                                        [BUILD_ROPE_BRIDGE] = "rope_bridge",
                                        [BUILD_RAGDOLL] = "ragdoll",
                                        [BUILD_GROUP] = "group"};
    size_t kind;
    if (!field_read_choice(object, "build", (Choices){"a builder", kinds, COUNT_OF(kinds)}, &kind,
                           error))
        return false;
    *builder =
        (Builder){.kind = (BuilderKind)kind, .columns = 1, .courses = 1, .rows = 1, .copies = 1};
    if (kind == BUILD_GROUP) return read_placed_group(object, builder, error);
    if (kind >= BUILD_ROCKS) return read_shaping(object, names, shapes, builder, error);
    if (!read_body(object, shapes, builder, error)) return false;
    builder->gap = float_min(DEFAULT_GAP, shape_extent(builder->body.def.shape).x / 10);
    return read_keys(object, builder, error) && check_layout(builder, error);
}
