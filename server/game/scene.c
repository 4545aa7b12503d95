#include "server/game/scene.h"

#include <string.h>

#include "common/base/memory.h"
#include "server/game/builder.h"
#include "server/game/fields.h"
#include "server/game/json_stream.h"
#include "server/game/lesson_read.h"
#include "server/game/scene_body.h"
#include "server/game/scene_shots.h"
#include "server/game/start_view.h"

typedef struct {
    Scene *scene;
    ARRAY(Builder) builders;  // expanded last, so that a body's id is its index in "bodies"
    uint64_t body_total;      // with those of the builders
    unsigned keys_seen;       // one bit each
    bool has_camera;
    uint32_t format;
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
    if (loader->body_total <= SCENE_MAX_BODIES) return true;
    return error_fail(error, ": brings the scene to %llu bodies, and the limit is %d",
                      (unsigned long long)loader->body_total, SCENE_MAX_BODIES);
}

static bool read_format(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    Field field = {.whole = &loader->format, .min = 1, .max = INT32_MAX};
    if (!field_read(item, &field, error)) return false;
    if (loader->format <= SCENE_FORMAT) return true;
    return error_fail(error, ": is %u, but this release reads only up to %d; use a newer Topple",
                      loader->format, SCENE_FORMAT);
}

static bool read_gravity(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    return field_read(item, &(Field){.vector = &loader->scene->world.gravity}, error)
           && check_world(loader, error);
}

static bool read_ground(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    tp_world_def *world = &loader->scene->world;
    world->has_ground = !json_is_false(item);
    if (json_is_boolean(item)) return true;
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
    if (json_is_false(item)) return true;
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
    if (!count_bodies(loader, 1, error) || !scene_body_read(item, BODY_WITH_POSE, &body, error))
        return false;
    array_push(&loader->scene->bodies, body);
    return true;
}

static bool read_builder(json_t *item, void *context, Error *error) {
    Loader *loader = context;
    Builder builder;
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
    };
    const char *keys[COUNT_OF(members)];
    for (size_t i = 0; i < COUNT_OF(members); i++) keys[i] = members[i].key;
    size_t row;
    if (!choices_find((Choices){"key of a scene", keys, COUNT_OF(keys)}, key, &row, error))
        return false;

    Loader *loader = context;
    if (loader->keys_seen & 1u << row)
        return error_fail(error, "%s: is given twice; keep one", key);
    loader->keys_seen |= 1u << row;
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

static bool ignore_item(json_t *item, void *context, Error *error) {
    (void)item, (void)context, (void)error;
    return true;
}

static bool read_only_format(JsonStream *stream, const char *key, void *context, Error *error) {
    if (strcmp(key, "format") == 0)
        return json_stream_read_item(stream, read_format, context, error) || blame_key(key, error);
    return json_stream_is_at_array(stream)
               ? json_stream_read_array(stream, ignore_item, NULL, error)
               : json_stream_read_item(stream, ignore_item, NULL, error);
}

/// A newer format explains whatever else was refused, even when it is the file's last key.
static void prefer_newer_format(JsonStream stream, Error *error) {
    Loader loader = {0};
    Error found;
    json_stream_read_document(&stream, read_only_format, &loader, &found);
    if (loader.format > SCENE_FORMAT) *error = found;
}

static bool load(Loader *loader, const char *text, size_t size, Error *error) {
    if (size > SCENE_MAX_BYTES)
        return error_fail(error,
                          "is larger than the limit of %d MiB; builders make a scene smaller",
                          SCENE_MAX_BYTES >> 20);
    const JsonStream start = json_stream_open(text, size, SCENE_MAX_ITEM_BYTES);
    JsonStream stream = start;
    if (!json_stream_read_document(&stream, read_member, loader, error)) {
        if (loader->format == 0) prefer_newer_format(start, error);
        return false;
    }
    if (!scene_shots_finish(loader->scene, error)) return blame_key("shots", error);
    if (!expand_builders(loader, error)) return false;
    if (!lesson_finish(loader->scene, error)) return blame_key("lesson", error);
    if (!loader->has_camera) loader->scene->start_view = start_view_around(&loader->scene->bodies);
    return true;
}

bool scene_parse(Scene *scene, const char *name, const char *text, size_t size, Error *error) {
    *scene = (Scene){.world = tp_world_def_default(), .challenge.goal = SCENE_DEFAULT_GOAL};
    Loader loader = {.scene = scene};
    bool loaded = load(&loader, text, size, error);
    array_free(&loader.builders);
    if (loaded) return true;
    scene_free(scene);
    error_prefix(error, "%s: ", name);
    return false;
}

void scene_free(Scene *scene) {
    array_free(&scene->bodies);
    array_free(&scene->shots);
}
