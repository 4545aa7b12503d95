#include "server/scene/scene.h"

#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/json/format.h"
#include "common/json/stream.h"
#include "server/scene/body.h"
#include "server/scene/builder.h"
#include "server/scene/fields.h"
#include "server/scene/lesson_read.h"
#include "server/scene/shots.h"
#include "server/scene/start_view.h"

enum { MAX_KEYS = 16, MAX_KEY_BYTES = 32 };

typedef struct {
    Scene *scene;
    ARRAY(Builder) builders;  // expanded last, so that a body's id is its index in "bodies"
    uint64_t body_total;      // with those of the builders
    uint32_t max_hosted;      // or 0
    char keys_seen[MAX_KEYS][MAX_KEY_BYTES];  // as they were typed, by their rows
    bool has_camera;
} Loader;

/// The physics' "ground_friction" is the scene's "ground.friction".
static bool check_world(const Loader *loader, Error *error) {
    tp_problem problem = tp_world_def_check(&loader->scene->world);
    if (!problem.field) return true;
    const char *inner = strchr(problem.field, '_');
    if (!inner) return error_fail(error, ": %s", problem.reason);
    return error_fail(error, ".%s: %s", inner + 1, problem.reason);
}

static bool count_bodies(Loader *loader, uint64_t more, Error *error) {
    loader->body_total += more;
    if (loader->max_hosted > 0 && loader->body_total > loader->max_hosted)
        return error_fail(error,
                          ": brings the scene to %llu bodies, which are too many to host or show; "
                          "use at most %u",
                          (unsigned long long)loader->body_total, loader->max_hosted);
    if (loader->body_total <= SCENE_MAX_BODIES) return true;
    return error_fail(error, ": brings the scene to %llu bodies, and the limit is %d",
                      (unsigned long long)loader->body_total, SCENE_MAX_BODIES);
}

static bool read_format(json_t *item, void *context, Error *error) {
    (void)context;
    uint32_t format;
    return field_read(item, &(Field){.whole = &format, .min = 1, .max = SCENE_FORMAT}, error);
}

/// It tells an editor where the schema is.
static bool read_schema(json_t *item, void *context, Error *error) {
    (void)context;
    return json_is_string(item) || error_fail(error, ": must be text");
}

static bool read_gravity(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    return field_read(item, &(Field){.vector = &loader->scene->world.gravity}, error)
           && check_world(loader, error);
}

static bool read_ground(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    tp_world_def *world = &loader->scene->world;
    if (json_to_flag(item, &world->has_ground)) return true;
    if (!json_is_object(item)) return error_fail(error, ": must be an object, or false for none");
    const Field fields[] = {
        {"friction", .number = &world->ground_friction},
        {"restitution", .number = &world->ground_restitution},
    };
    return fields_read(item, fields, COUNT_OF(fields), error) && check_world(loader, error);
}

static bool read_sleep(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    return field_read(item, &(Field){.flag = &loader->scene->world.sleep}, error);
}

static bool read_iterations(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    uint32_t iterations = 0;
    if (!field_read(item, &(Field){.whole = &iterations, .min = 1, .max = TP_MAX_ITERATIONS},
                    error))
        return false;
    loader->scene->world.iterations = (int)iterations;
    return true;
}

static bool read_camera(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    loader->has_camera = true;
    return start_view_read(item, &loader->scene->start_view, error);
}

static bool read_description(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    return field_read_line(item, loader->scene->challenge.description, SCENE_MAX_DESCRIPTION,
                           error);
}

static bool read_par(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    Field field = {.whole = &loader->scene->challenge.par, .min = 1, .max = SCENE_MAX_PAR};
    return field_read(item, &field, error);
}

static bool read_goal(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    float *goal = &loader->scene->challenge.goal;
    if (!field_read(item, &(Field){.number = goal}, error)) return false;
    if (*goal > 0 && *goal <= 1) return true;
    return error_fail(error, ": must be above 0 and at most 1, such as 0.5 for half of the bodies");
}

static bool read_blast(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    BlastSpec *blast = &loader->scene->blast;
    bool is_on;
    if (json_to_flag(item, &is_on) && !is_on) return true;
    if (!json_is_object(item))
        return error_fail(error, ": must be an object with a radius and an impulse, or false");
    const Field fields[] = {
        {"radius", .number = &blast->radius, .required = true},
        {"impulse", .number = &blast->impulse, .required = true},
    };
    if (!fields_read(item, fields, COUNT_OF(fields), error)) return false;
    float least = shot_spec(SHOT_FIREBALL)->radius;
    if (blast->radius < least || blast->radius > SCENE_MAX_BLAST_RADIUS)
        return error_fail(error, ".radius: must be from %g m, the fireball's own, to %g m",
                          (double)least, (double)SCENE_MAX_BLAST_RADIUS);
    if (blast->impulse > 0 && blast->impulse <= SCENE_MAX_BLAST_IMPULSE) return true;
    return error_fail(error, ".impulse: must be above 0 and at most %.0f N s",
                      (double)SCENE_MAX_BLAST_IMPULSE);
}

static bool read_body(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    SceneBody body;
    if (json_member(item, "build"))
        return error_fail(error, ": is a builder, and belongs in \"builders\"");
    if (!count_bodies(loader, 1, error) || !scene_body_read(item, BODY_WITH_POSE, &body, error))
        return false;
    array_push(&loader->scene->bodies, body);
    return true;
}

static bool read_builder(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    Builder builder;
    if (json_member(item, "shape") && !json_member(item, "build"))
        return error_fail(error, ": is a body, and belongs in \"bodies\" or a builder's \"body\"");
    if (!builder_read(item, &builder, error)
        || !count_bodies(loader, builder_count(&builder), error))
        return false;
    array_push(&loader->builders, builder);
    return true;
}

static bool read_shot(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    return scene_shots_add(&loader->scene->shots, item, error);
}

static bool read_lesson_part(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    return lesson_add_part(&loader->scene->lesson, item, error);
}

static bool blame_key(const char *key, Error *error) {
    error_prefix(error, "%s", key);
    return false;
}

static bool read_member(JsonStream *stream, const char *key, void *context, Error *error) {
    static const struct {
        const char *key;
        JsonItemReader *read;
        bool is_list;
    } members[] = {
        {"format", read_format, false},
        {"gravity", read_gravity, false},
        {"ground", read_ground, false},
        {"sleep", read_sleep, false},
        {"camera", read_camera, false},
        {"bodies", read_body, true},
        {"builders", read_builder, true},
        {"shots", read_shot, true},
        {"description", read_description, false},
        {"par", read_par, false},
        {"goal", read_goal, false},
        {"blast", read_blast, false},
        {"iterations", read_iterations, false},
        {"lesson", read_lesson_part, true},
        {"$schema", read_schema, false},
    };
    _Static_assert(COUNT_OF(members) <= MAX_KEYS, "each is noted once seen");
    const char *keys[COUNT_OF(members)];
    for (size_t i = 0; i < COUNT_OF(members); i++) keys[i] = members[i].key;
    size_t row;
    if (!choices_find((Choices){"a key of a scene", keys, COUNT_OF(keys)}, key, &row, error))
        return false;

    Loader *loader = context;
    if (loader->keys_seen[row][0]) {
        json_fail_twice(key, loader->keys_seen[row], error);
        return json_locate(stream->start, stream->at - 1, error);
    }
    snprintf(loader->keys_seen[row], MAX_KEY_BYTES, "%s", key);
    bool accepted = members[row].is_list
                        ? json_stream_read_array(stream, members[row].read, loader, error)
                        : json_stream_read_item(stream, members[row].read, loader, error);
    return accepted || blame_key(key, error);
}

static bool expand_builders(const Loader *loader, Error *error) {
    SceneBodies *bodies = &loader->scene->bodies;
    array_reserve(bodies, loader->body_total);
    for (size_t i = 0; i < loader->builders.count; i++) {
        size_t first = bodies->count;
        array_push(&loader->scene->builder_starts, (uint32_t)first);
        builder_expand(&loader->builders.items[i], bodies);
        for (size_t made = first; made < bodies->count; made++) {
            tp_problem problem = tp_body_def_check(&bodies->items[made].def);
            if (problem.field)
                return error_fail(error, "builders[%zu]: makes a body out of range: its %s %s", i,
                                  problem.field, problem.reason);
        }
    }
    return true;
}

static bool read_source(Loader *loader, const JsonSource *source, Error *error) {
    JsonStream stream = json_stream_open(source, SCENE_MAX_ITEM_BYTES);
    if (json_stream_is_at_end(&stream))
        return error_fail(error, "is empty; a scene is a JSON object, such as {\"bodies\": "
                                 "[{\"shape\": \"sphere\", \"radius\": 1}]}");
    if (json_stream_read_object(&stream, read_member, loader, error)
        && json_stream_finish(&stream, error))
        return true;
    size_t line = stream.refused_item ? json_place(stream.start, stream.refused_item).line : 1;
    if (line > 1) error_prefix(error, "line %zu: ", line);
    // A newer format explains whatever else was refused, even when it is the file's last key.
    double format = json_find_format(source);
    if (format <= SCENE_FORMAT) return false;
    return error_fail(error,
                      "format: is %.12g, but this release reads only up to %d; use a newer Topple",
                      format, SCENE_FORMAT);
}

bool scene_check_size(size_t size, Error *error) {
    if (size <= SCENE_MAX_BYTES) return true;
    return error_fail(error, "is larger than the limit of %d MiB; builders make a scene smaller",
                      SCENE_MAX_BYTES >> 20);
}

static bool load(Loader *loader, const char *text, size_t size, Error *error) {
    JsonSource source;
    if (!scene_check_size(size, error) || !json_source_open(&source, text, size, error))
        return false;
    bool is_read = read_source(loader, &source, error);
    json_source_free(&source);
    if (!is_read) return false;
    if (!scene_shots_finish(loader->scene, error)) return blame_key("shots", error);
    if (!expand_builders(loader, error)) return false;
    if (!lesson_finish(loader->scene, error)) return blame_key("lesson", error);
    if (!loader->has_camera) loader->scene->start_view = start_view_around(&loader->scene->bodies);
    return true;
}

bool scene_parse(Scene *scene, const char *name, const char *text, size_t size, Error *error) {
    return scene_parse_within(scene, name, text, size, 0, error);
}

bool scene_parse_within(Scene *scene, const char *name, const char *text, size_t size,
                        uint32_t max_hosted, Error *error) {
    *scene = (Scene){.world = tp_world_def_default(), .challenge.goal = SCENE_DEFAULT_GOAL};
    Loader loader = {.scene = scene, .max_hosted = max_hosted};
    bool loaded = load(&loader, text, size, error);
    array_free(&loader.builders);
    if (loaded) return true;
    scene_free(scene);
    error_prefix(error, "%s: ", name);
    return false;
}

void scene_free(Scene *scene) {
    array_free(&scene->bodies);
    array_free(&scene->builder_starts);
    array_free(&scene->shots);
}
