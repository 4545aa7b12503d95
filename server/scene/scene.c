#include "server/scene/scene.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/json/reader.h"
#include "common/protocol/limits.h"
#include "server/scene/convert.h"
#include "server/scene/expand.h"
#include "server/scene/fields.h"
#include "server/scene/group.h"
#include "server/scene/shape_read.h"

typedef struct {
    Scene *scene;
    Group root;
    ShapeLibrary shapes;
    GroupLibrary groups;
    ShotReader shots;
    const char *shapes_end, *groups_end;  // in the text, once they have been read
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

/// The same, after the shapes.
static bool read_groups(SceneParser *parser, JsonReader *reader, Error *error) {
    if (parser->groups_end) {
        reader->at = parser->groups_end;
        return true;
    }
    bool is_read = groups_read(&parser->groups, reader, error);
    parser->groups_end = reader->at;
    return is_read || fail_in_key("groups", error);
}

static bool read_member(JsonReader *reader, Json *member, void *context, Error *error) {
    SceneParser *parser = context;
    Scene *scene = parser->scene;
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
        {"groups", NULL, &parser->groups, false},
        {"bodies", group_add_body, &parser->root, true},
        {"builders", group_add_builder, &parser->root, true},
        {"joints", group_add_joint, &parser->root, true},
        {"bonds", bond_list_add_row, &scene->bonds, true},
        {"cracks", bond_list_add_row, &scene->cracks, true},
        {"shots", scene_shots_add, &parser->shots, true},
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
    if (!rows[i].read) return (rows[i].context ? read_groups : read_shapes)(parser, reader, error);
    return (rows[i].is_list ? json_read_list : json_read_item)(reader, rows[i].read,
                                                               rows[i].context, error)
           || fail_in_key(member->key, error);
}

/// The scene takes over what it lists, and its builders add to that.
static bool expand(SceneParser *parser, Error *error) {
    Scene *scene = parser->scene;
    Group *root = &parser->root;
    if (!group_resolve(root, error)) return false;
    scene->bodies = root->bodies, scene->joints = root->joints, scene->paths = root->paths;
    root->bodies = (SceneBodies){0}, root->joints = (SceneJoints){0}, root->paths = (BodyPaths){0};
    array_reserve(&scene->bodies, root->body_total);
    const Expansion into = {&parser->shapes, &scene->bodies,   &scene->joints,
                            &scene->paths,   &scene->terrains, &scene->origins};
    for (size_t i = 0; i < root->builders.count; i++) {
        array_push(&scene->builder_starts, (uint32_t)scene->bodies.count);
        if (!expand_builder(&root->builders.items[i], &into, error))
            return field_fail_at(i, error) || fail_in_key("builders", error);
    }
    return true;
}

static bool read_root(SceneParser *parser, JsonReader *reader, Error *error) {
    if (json_is_at_end(reader))
        return error_fail(error, "is empty; a scene is a JSON object, such as {\"bodies\": "
                                 "[{\"shape\": \"sphere\", \"radius\": 1}]}");
    bool is_read = !json_seek_member(reader, "shapes") || read_shapes(parser, reader, error);
    reader->at = reader->start;
    is_read =
        is_read && (!json_seek_member(reader, "groups") || read_groups(parser, reader, error));
    reader->at = reader->start;
    if (is_read && json_read_members(reader, read_member, parser, error)) return true;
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
    if (!scene_shots_aim(&parser->shots, &scene->tunings, scene->world.has_ground, error)
        || !scene_shots_finish(&scene->shots, error))
        return fail_in_key("shots", error);
    if (!expand(parser, error) || !finish_bonds(scene, error)) return false;
    if (!lesson_finish(&scene->lesson, scene->bodies.count, error))
        return fail_in_key("lesson", error);
    if (!parser->has_camera) scene->start_view = start_view_around(&scene->bodies);
    return true;
}

bool scene_parse(Scene *scene, const char *name, const char *text, size_t size, Error *error) {
    return scene_parse_within(scene, name, text, size, 0, error);
}

bool scene_parse_within(Scene *scene, const char *name, const char *text, size_t size,
                        uint32_t max_hosted, Error *error) {
    *scene = (Scene){.world = tp_world_def_default(), .challenge.goal = SCENE_DEFAULT_GOAL};
    SceneParser parser = {.scene = scene, .shots.shots = &scene->shots};
    parser.groups.shapes = &parser.shapes;
    parser.root = (Group){.library = &parser.groups, .max_hosted = max_hosted};
    bool loaded = load(&parser, text, size, error);
    scene->names = parser.root.names;
    scene->groups = parser.groups.by_name;
    parser.root.names = (Names){0};
    parser.groups.by_name = NULL;
    group_free(&parser.root);
    groups_free(&parser.groups);
    array_free(&parser.shots.targets);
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
    array_free(&scene->origins);
    array_free(&scene->joints);
    array_free(&scene->bonds);
    array_free(&scene->cracks);
    array_free(&scene->paths);
    array_free(&scene->shots);
    names_free(&scene->names);
    groups_free(&(GroupLibrary){.by_name = scene->groups});
    scene->groups = NULL;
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
