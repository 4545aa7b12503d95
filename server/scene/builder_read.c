#include "server/scene/builder.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

#define DEFAULT_GAP 0.02f             // m
#define JOINTED_ANGULAR_DAMPING 0.5f  // or links and limbs would swing for ever
#define MIN_ROUND_COLUMNS 6           // with fewer, a brick would not lie on the two below it

static const char MASONRY[] = "a wall, a tower or a pyramid", COURSED[] = "a wall or a tower";

static bool is_masonry(BuilderKind kind) {
    return kind == BUILD_WALL || kind == BUILD_TOWER || kind == BUILD_PYRAMID;
}

static JsonField count_field(const char *key, uint32_t *count, bool required) {
    return (JsonField){key, .whole = count, .min = 1, .max = SCENE_MAX_BODIES,
                       .required = required};
}

static bool read_body(const Json *object, Builder *builder, Error *error) {
    const Json *body = json_member(object, "body");
    if (!body) return field_fail_missing(object, "body", "add the body to build with", error);
    if (!scene_body_read(body, BODY_WITHOUT_POSE, &builder->body, error))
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
    if (colouring->variation < 0 || colouring->variation > 1)
        return error_fail(error, ".colour_variation: must be from 0 to 1");
    if (gradient && palette)
        return error_fail(error, ": has both \"gradient\" and \"palette\"; keep one");
    colouring->is_gradient = gradient != NULL;
    if (gradient)
        return read_colours(gradient, colouring, error) || field_fail_in("gradient", error);
    return !palette || read_colours(palette, colouring, error) || field_fail_in("palette", error);
}

static bool read_keys(const Json *object, Builder *builder, Error *error) {
    BuilderKind kind = builder->kind;
    bool has_courses = kind == BUILD_WALL || kind == BUILD_TOWER;
    bool is_grid = kind == BUILD_GRID, is_triangle = kind == BUILD_TRIANGLE;
    tp_vec3 position = {0}, spacing = vec3_to_physics(shape_extent(builder->body.def.shape));
    tp_quat orientation = {0, 0, 0, 1};
    uint32_t counts[3] = {1, 1, 1};
    const Json *already_read, *gradient = NULL, *palette = NULL;
    const JsonField grid_spacing = {"spacing", .vector = &spacing};
    const JsonField even_spacing = {"spacing", .number = &spacing.x, .required = is_triangle};
    const JsonField grid_count = {"count", .wholes = counts, .min = 1, .max = SCENE_MAX_BODIES,
                                  .required = true};
    const JsonField fields[] = {
        {"build", .other = &already_read},
        {"body", .other = &already_read},
        {"name", .other = &already_read},
        {"position", .vector = &position},
        {"orientation", .rotation = &orientation},
        {"colour_variation", .number = &builder->colouring.variation},
        {"gradient", .other = &gradient},
        {"palette", .other = &palette},
        count_field("around", &builder->copies, false),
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
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    builder->pose = (Pose){vec3_from_physics(position), quat_from_physics(orientation)};
    builder->spacing = vec3_from_physics(spacing);
    builder->columns = counts[0];
    builder->courses = counts[1];
    builder->rows = counts[2];
    return colouring_read(gradient, palette, &builder->colouring, error);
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
    bool is_box = triangle->body.def.shape.kind == TP_BOX;
    float least = is_box ? float_min(size.z / sqrtf(0.75f), 2 * size.x) : 0;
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

static bool read_jointed(const Json *object, Names *names, Builder *builder, Error *error) {
    static const Json empty = {.kind = JSON_KIND_OBJECT};
    const Json *body = json_member(object, "body");
    if (!body) body = &empty;
    if (!scene_body_read(body, BODY_WITHOUT_SHAPE, &builder->body, error))
        return field_fail_in("body", error);
    tp_body_def *def = &builder->body.def;
    if (!json_member(body, "angular_damping")) def->angular_damping = JOINTED_ANGULAR_DAMPING;
    if (builder_is_span(builder)) {
        builder->span.is_bridge = builder->kind == BUILD_ROPE_BRIDGE;
        return span_read(object, names, &builder->span, error);
    }
    if (!json_member(body, "mass")) def->mass = RAGDOLL_USUAL_MASS;
    return ragdoll_read(object, &builder->ragdoll, error);
}

bool builder_read(const Json *object, Names *names, Builder *builder, Error *error) {
    static const char *const kinds[] = {
        [BUILD_WALL] = "wall",       [BUILD_TOWER] = "tower",
        [BUILD_PYRAMID] = "pyramid", [BUILD_ROW] = "row",
        [BUILD_GRID] = "grid",       [BUILD_TRIANGLE] = "triangle",
        [BUILD_CHAIN] = "chain",     [BUILD_ROPE_BRIDGE] = "rope_bridge",
        [BUILD_RAGDOLL] = "ragdoll"};
    size_t kind;
    if (!field_read_choice(object, "build", (Choices){"a builder", kinds, COUNT_OF(kinds)}, &kind,
                           error))
        return false;
    *builder = (Builder){.kind = (BuilderKind)kind, .copies = 1};
    if (kind >= BUILD_CHAIN) return read_jointed(object, names, builder, error);
    if (!read_body(object, builder, error)) return false;
    builder->gap = float_min(DEFAULT_GAP, shape_extent(builder->body.def.shape).x / 10);
    return read_keys(object, builder, error) && check_layout(builder, error);
}
