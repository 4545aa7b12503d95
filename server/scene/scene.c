#include "server/scene/scene.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/json/reader.h"
#include "common/protocol/limits.h"
#include "server/scene/builder.h"
#include "server/scene/convert.h"
#include "server/scene/shape_read.h"

typedef struct {
    Scene *scene;
    ARRAY(Builder) builders;  // expanded last, so that a body's id is its index in "bodies"
    uint64_t body_total, joint_total;  // with those of the builders
    Names names;
    ShapeLibrary shapes;
    const char *shapes_end;  // in the text, once they have been read
    uint32_t max_hosted;     // or 0
    bool has_camera;
} SceneParser;

// ---- Where a player first looks from ----

/// With the horizon level. No simulation depends on it, so libm's atan2f will do.
static Quat looking_along(Vec3 way) {
    float yaw = atan2f(0 - way.x, 0 - way.z), pitch = atan2f(way.y, hypotf(way.x, way.z));
    return quat_mul(quat_from_axis_angle(vec3(0, 1, 0), yaw),
                    quat_from_axis_angle(vec3(1, 0, 0), pitch));
}

static Vec3 within_camera_range(Vec3 point) {
    Vec3 corner = vec3(CAMERA_RANGE, CAMERA_RANGE, CAMERA_RANGE);
    return vec3_min(vec3_max(point, vec3_negate(corner)), corner);
}

static bool read_camera(const Json *object, void *context, Error *error) {
    SceneParser *parser = context;
    Pose *view = &parser->scene->start_view;
    parser->has_camera = true;
    tp_vec3 position = {0}, target = {0};
    tp_quat orientation = {0, 0, 0, 1};
    const JsonField fields[] = {
        {"position", .vector = &position, .required = true},
        {"orientation", .rotation = &orientation},
        {"look_at", .vector = &target},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    *view = (Pose){vec3_from_physics(position), quat_from_physics(orientation)};
    if (vec3_distance(within_camera_range(view->position), view->position) > 0)
        return error_fail(error, ".position: must be within %g m of the origin along each axis",
                          (double)CAMERA_RANGE);
    if (!json_member(object, "look_at")) return true;

    if (json_member(object, "orientation"))
        return error_fail(error, ": has both \"orientation\" and \"look_at\"; keep one");
    Vec3 way = vec3_sub(vec3_from_physics(target), view->position);
    if (vec3_length(way) == 0)
        return error_fail(error, ".look_at: must be another point than \"position\"");
    view->orientation = looking_along(way);
    return true;
}

/// A view from the +Z side, and a little above, of the bodies that can move.
static Pose start_view_around(const SceneBodies *bodies) {
    Vec3 low = vec3(INFINITY, INFINITY, INFINITY), high = vec3_negate(low);
    for (size_t i = 0; i < bodies->count; i++) {
        const tp_body_def *def = &bodies->items[i].def;
        if (def->is_static) continue;
        float reach = vec3_length(shape_extent(def->shape)) / 2;
        Vec3 middle = quat_rotate(quat_from_physics(def->orientation), shape_middle(def->shape));
        Vec3 centre = vec3_add(vec3_from_physics(def->position), middle);
        Vec3 corner = vec3(reach, reach, reach);
        low = vec3_min(low, vec3_sub(centre, corner));
        high = vec3_max(high, vec3_add(centre, corner));
    }
    if (low.x > high.x) return (Pose){vec3(0, 2, 10), quat_identity()};

    // A sphere fills a view of 60 degrees from twice its radius away.
    Vec3 centre = vec3_lerp(low, high, 0.5f), back = vec3(0, 0.28f, 0.96f);
    float distance = float_max(vec3_distance(low, high), 8);
    return (Pose){within_camera_range(vec3_add_scaled(centre, back, distance)),
                  looking_along(vec3_negate(back))};
}

// ---- The other keys ----

/// The physics' "ground_friction" is the scene's "ground.friction".
static bool check_world(const SceneParser *parser, Error *error) {
    tp_problem problem = tp_world_def_check(&parser->scene->world);
    if (!problem.field) return true;
    const char *inner = strchr(problem.field, '_');
    if (!inner) return error_fail(error, ": %s", problem.reason);
    return error_fail(error, ".%s: %s", inner + 1, problem.reason);
}

static bool count_bodies(SceneParser *parser, uint64_t more, Error *error) {
    parser->body_total += more;
    if (parser->max_hosted > 0 && parser->body_total > parser->max_hosted)
        return error_fail(error,
                          ": brings the scene to %llu bodies, which are too many to host or show; "
                          "use at most %u",
                          (unsigned long long)parser->body_total, parser->max_hosted);
    if (parser->body_total <= SCENE_MAX_BODIES) return true;
    return error_fail(error, ": brings the scene to %llu bodies, and the limit is %d",
                      (unsigned long long)parser->body_total, SCENE_MAX_BODIES);
}

static bool count_joints(SceneParser *parser, uint64_t more, Error *error) {
    parser->joint_total += more;
    if (parser->joint_total <= (parser->max_hosted > 0 ? MAX_JOINTS : SCENE_MAX_JOINTS))
        return true;
    return error_fail(error,
                      ": brings the scene to %llu joints; the limit is %d to host or show, and %d "
                      "in sim",
                      (unsigned long long)parser->joint_total, MAX_JOINTS, SCENE_MAX_JOINTS);
}

static bool read_field(const Json *item, void *field, Error *error) {
    return field_read(item, field, error);
}

/// It tells an editor where the schema is.
static bool read_schema(const Json *item, void *context, Error *error) {
    (void)context;
    return item->text || error_fail(error, ": must be text");
}

static bool read_gravity(const Json *item, void *context, Error *error) {
    SceneParser *parser = context;
    return field_read(item, &(JsonField){.vector = &parser->scene->world.gravity}, error)
           && check_world(parser, error);
}

static bool read_ground(const Json *item, void *context, Error *error) {
    SceneParser *parser = context;
    tp_world_def *world = &parser->scene->world;
    if (json_to_flag(item, &world->has_ground)) return true;
    if (item->kind != JSON_KIND_OBJECT)
        return error_fail(error, ": must be an object, or false for none");
    const JsonField fields[] = {
        {"friction", .number = &world->ground_friction},
        {"restitution", .number = &world->ground_restitution},
    };
    return fields_read(item, fields, COUNT_OF(fields), error) && check_world(parser, error);
}

static bool read_description(const Json *item, void *context, Error *error) {
    SceneParser *parser = context;
    return field_read_line(item, parser->scene->challenge.description, SCENE_MAX_DESCRIPTION,
                           error);
}

static bool read_goal(const Json *item, void *context, Error *error) {
    SceneParser *parser = context;
    float *goal = &parser->scene->challenge.goal;
    if (!field_read(item, &(JsonField){.number = goal}, error)) return false;
    if (*goal > 0 && *goal <= 1) return true;
    return error_fail(error, ": must be above 0 and at most 1, such as 0.5 for half of the bodies");
}

static bool read_path(const Json *item, Scene *scene, SceneBody *body, Error *error) {
    BodyPath path = {.body = (uint32_t)scene->bodies.count};
    if (!json_member(item, "path")) return true;
    if (scene->paths.count == SCENE_MAX_PATHS)
        return error_fail(error, ".path: a scene may have at most %d paths", SCENE_MAX_PATHS);
    if (!path_read(item, &body->def, &path, error)) return false;
    array_push(&scene->paths, path);
    return true;
}

static bool read_body(const Json *item, void *context, Error *error) {
    SceneParser *parser = context;
    SceneBody body;
    if (json_member(item, "build"))
        return error_fail(error, ": is a builder, and belongs in \"builders\"");
    uint32_t id = (uint32_t)parser->scene->bodies.count;
    if (!count_bodies(parser, 1, error)
        || !scene_body_read(item, BODY_WITH_POSE, &parser->shapes, &body, error)
        || !read_path(item, parser->scene, &body, error)
        || !names_add(&parser->names, item, (Named){.index = id, .first = id, .count = 1}, error))
        return false;
    array_push(&parser->scene->bodies, body);
    return true;
}

static bool read_builder(const Json *item, void *context, Error *error) {
    SceneParser *parser = context;
    Builder builder;
    if (json_member(item, "shape") && !json_member(item, "build"))
        return error_fail(error, ": is a body, and belongs in \"bodies\" or a builder's \"body\"");
    Named named = {.index = (uint32_t)parser->builders.count,
                   .first = (uint32_t)(parser->body_total - parser->scene->bodies.count),
                   .is_builder = true};
    if (!builder_read(item, &parser->names, &parser->shapes, &builder, error)
        || !count_bodies(parser, builder_count(&builder), error)
        || !count_joints(parser, builder_joint_count(&builder), error))
        return false;
    array_push(&parser->builders, builder);
    named.count = (uint32_t)builder_count(&builder);
    if (builder.kind == BUILD_RAGDOLL) named.parts = &RAGDOLL_PARTS;
    return names_add(&parser->names, item, named, error);
}

static bool read_joint(const Json *item, void *context, Error *error) {
    SceneParser *parser = context;
    SceneJoint joint;
    if (!count_joints(parser, 1, error) || !scene_joint_read(item, &parser->names, &joint, error))
        return false;
    array_push(&parser->scene->joints, joint);
    return true;
}

static bool fail_in_key(const char *key, Error *error) {
    error_prefix(error, "%s", key);
    return false;
}

/// They may be anywhere in the file, and are read before the bodies that name them.
static bool read_shapes(SceneParser *parser, JsonReader *reader, Error *error) {
    if (parser->shapes_end) {
        reader->at = parser->shapes_end;
        return true;
    }
    const JsonReader entries = *reader;
    parser->shapes.entries = &entries;
    bool is_read = json_read_map(reader, named_shape_read, &parser->shapes, error);
    parser->shapes.entries = NULL;
    parser->shapes_end = reader->at;
    return is_read || fail_in_key("shapes", error);
}

static bool read_member(JsonReader *reader, Json *member, void *context, Error *error) {
    Scene *scene = ((SceneParser *)context)->scene;
    uint32_t format, *iterations = (uint32_t *)&scene->world.iterations;
    const struct {
        const char *key;
        JsonItemReader *read;
        void *context;
        bool is_list;
    } rows[] = {
        {"format", read_field, &(JsonField){.whole = &format, .min = 1, .max = SCENE_FORMAT},
         false},
        {"gravity", read_gravity, context, false},
        {"ground", read_ground, context, false},
        {"sleep", read_field, &(JsonField){.flag = &scene->world.sleep}, false},
        {"camera", read_camera, context, false},
        {"shapes", NULL, NULL, false},
        {"bodies", read_body, context, true},
        {"builders", read_builder, context, true},
        {"joints", read_joint, context, true},
        {"bonds", bond_list_add_row, &scene->bonds, true},
        {"cracks", bond_list_add_row, &scene->cracks, true},
        {"shots", scene_shots_add, &scene->shots, true},
        {"description", read_description, context, false},
        {"par", read_field,
         &(JsonField){.whole = &scene->challenge.par, .min = 1, .max = SCENE_MAX_PAR}, false},
        {"goal", read_goal, context, false},
        {"blast", blast_read, &scene->blast, false},
        {"tuning", shot_tunings_read, &scene->tunings, false},
        {"iterations", read_field,
         &(JsonField){.whole = iterations, .min = 1, .max = TP_MAX_ITERATIONS}, false},
        {"lesson", lesson_add_part, &scene->lesson, true},
        {"$schema", read_schema, NULL, false},
    };
    const char *keys[COUNT_OF(rows)];
    for (size_t i = 0; i < COUNT_OF(rows); i++) keys[i] = rows[i].key;
    size_t i;
    if (!choices_find((Choices){"a key of a scene", keys, COUNT_OF(keys)}, member->key, &i, error))
        return false;
    scene->lists_bonds |= rows[i].context == &scene->bonds;
    if (!rows[i].read) return read_shapes(context, reader, error);
    return (rows[i].is_list ? json_read_list : json_read_item)(reader, rows[i].read,
                                                               rows[i].context, error)
           || fail_in_key(member->key, error);
}

static bool resolve_names(SceneParser *parser, Error *error) {
    Scene *scene = parser->scene;
    if (!names_finish(&parser->names, (uint32_t)scene->bodies.count, (uint32_t)parser->body_total,
                      error))
        return false;
    for (size_t i = 0; i < scene->joints.count; i++)
        if (!scene_joint_resolve(&scene->joints.items[i], &parser->names, error))
            return field_fail_at(i, error) || fail_in_key("joints", error);
    return true;
}

static bool expand_builder(SceneParser *parser, Builder *builder, Error *error) {
    Scene *scene = parser->scene;
    size_t first_body = scene->bodies.count, first_joint = scene->joints.count;
    if (builder_is_span(builder) && !span_resolve(&builder->span, &parser->names, error))
        return false;
    array_push(&scene->builder_starts, (uint32_t)first_body);
    tp_problem of_hull = builder_expand(builder, &parser->shapes, &scene->bodies, &scene->joints);
    if (of_hull.field)
        return error_fail(error, ": makes a stone that is too thin or too large: its %s %s",
                          of_hull.field, of_hull.reason);
    for (size_t i = first_body; i < scene->bodies.count; i++) {
        if (builder->kind == BUILD_TERRAIN) array_push(&scene->terrains, (uint32_t)i);
        if (!scene_body_weigh(&scene->bodies.items[i], error)) {
            error_prefix(error, ": makes a body of ");
            return false;
        }
        tp_problem problem = tp_body_def_check(&scene->bodies.items[i].def);
        if (problem.field)
            return error_fail(error, ": makes a body out of range: its %s %s", problem.field,
                              problem.reason);
    }
    for (size_t i = first_joint; i < scene->joints.count; i++) {
        const SceneJoint *joint = &scene->joints.items[i];
        tp_problem problem = tp_joint_def_check(&joint->def);
        if (problem.field)
            return error_fail(error, ": makes a joint out of range: its %s %s", problem.field,
                              problem.reason);
        if (joint->a == joint->b)
            return error_fail(error, ": ties body %u to itself; name another for that end",
                              joint->b);
    }
    return true;
}

static bool expand_builders(SceneParser *parser, Error *error) {
    array_reserve(&parser->scene->bodies, parser->body_total);
    for (size_t i = 0; i < parser->builders.count; i++)
        if (!expand_builder(parser, &parser->builders.items[i], error))
            return field_fail_at(i, error) || fail_in_key("builders", error);
    return true;
}

static bool read_root(SceneParser *parser, JsonReader *reader, Error *error) {
    if (json_is_at_end(reader))
        return error_fail(error, "is empty; a scene is a JSON object, such as {\"bodies\": "
                                 "[{\"shape\": \"sphere\", \"radius\": 1}]}");
    bool are_shapes_read =
        !json_seek_member(reader, "shapes") || read_shapes(parser, reader, error);
    reader->at = reader->start;
    if (are_shapes_read && json_read_members(reader, read_member, parser, error)) return true;
    if (reader->refused_line > 1) error_prefix(error, "line %zu: ", reader->refused_line);
    // A newer format explains whatever else was refused, even when it is the file's last key.
    double format = json_find_format(reader);
    if (format <= SCENE_FORMAT) return false;
    return error_fail(error,
                      "format: is %.12g, but this release reads only up to %d; use a newer Topple",
                      format, SCENE_FORMAT);
}

static bool finish_bonds(Scene *scene, Error *error) {
    bond_list_finish(&scene->bonds);
    bond_list_finish(&scene->cracks);
    return (bond_list_check(&scene->bonds, scene->bodies.count, error)
            || fail_in_key("bonds", error))
           && (bond_list_check(&scene->cracks, scene->bodies.count, error)
               || fail_in_key("cracks", error));
}

bool scene_check_size(size_t size, Error *error) {
    if (size <= SCENE_MAX_BYTES) return true;
    return error_fail(error, "is larger than the limit of %d MiB; builders make a scene smaller",
                      SCENE_MAX_BYTES >> 20);
}

static bool check_blast_reaches(const Scene *scene, Error *error) {
    float least = shot_tuned(&scene->tunings, SHOT_FIREBALL).radius;
    if (scene->blast.radius == 0 || scene->blast.radius >= least) return true;
    return error_fail(error,
                      "blast.radius: would not reach what the tuned fireball hits; use at least "
                      "its radius, %g m",
                      (double)least);
}

static bool load(SceneParser *parser, const char *text, size_t size, Error *error) {
    JsonReader reader;
    if (!scene_check_size(size, error)
        || !json_open(&reader, text, size, SCENE_MAX_ITEM_BYTES, error))
        return false;
    reader.long_keys = SHAPE_LONG_KEYS;
    bool is_read = read_root(parser, &reader, error);
    json_close(&reader);
    if (!is_read || !check_blast_reaches(parser->scene, error)) return false;
    Scene *scene = parser->scene;
    if (!scene_shots_aim(&scene->shots, &scene->tunings, scene->world.has_ground, error)
        || !scene_shots_finish(&scene->shots, error))
        return fail_in_key("shots", error);
    if (!resolve_names(parser, error) || !expand_builders(parser, error)
        || !finish_bonds(parser->scene, error))
        return false;
    if (!lesson_finish(&parser->scene->lesson, parser->scene->bodies.count, error))
        return fail_in_key("lesson", error);
    if (!parser->has_camera) parser->scene->start_view = start_view_around(&parser->scene->bodies);
    return true;
}

bool scene_parse(Scene *scene, const char *name, const char *text, size_t size, Error *error) {
    return scene_parse_within(scene, name, text, size, 0, error);
}

bool scene_parse_within(Scene *scene, const char *name, const char *text, size_t size,
                        uint32_t max_hosted, Error *error) {
    *scene = (Scene){.world = tp_world_def_default(), .challenge.goal = SCENE_DEFAULT_GOAL};
    SceneParser parser = {.scene = scene, .max_hosted = max_hosted};
    bool loaded = load(&parser, text, size, error);
    array_free(&parser.builders);
    names_free(&parser.names);
    scene->geometries = shape_library_finish(&parser.shapes);
    if (loaded) return true;
    scene_free(scene);
    error_prefix(error, "%s: ", name);
    return false;
}

void scene_free(Scene *scene) {
    array_free(&scene->bodies);
    geometries_free(&scene->geometries);
    array_free(&scene->builder_starts);
    array_free(&scene->terrains);
    array_free(&scene->joints);
    array_free(&scene->bonds);
    array_free(&scene->cracks);
    array_free(&scene->paths);
    array_free(&scene->shots);
}

static char *copy(const char *text, size_t size) {
    char *copied = memory_allocate(size + 1, 1);
    return size > 0 ? memcpy(copied, text, size) : copied;
}

SceneText scene_text_copy(const char *name, const char *text, size_t size) {
    return (SceneText){copy(name, strlen(name)), copy(text, size), size};
}

void scene_text_free(SceneText *scene) {
    free(scene->name);
    free(scene->text);
    *scene = (SceneText){0};
}
