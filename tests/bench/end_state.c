#include "tests/bench/end_state.h"

#include <errno.h>
#include <string.h>

#include <jansson.h>

#include "common/base/array.h"
#include "server/scene/convert.h"
#include "server/scene/scene_file.h"

/// A body that is missing from the last line has left the world, and ends infinitely far away.
typedef struct {
    Vec3 start, end;
    float speed;       // at the end
    Quat orientation;  // the same
} Journey;

typedef ARRAY(Journey) Journeys;

static bool read_line(json_t *line, bool is_first, Journeys *journeys) {
    json_t *bodies = json_object_get(line, "bodies");
    if (is_first) array_resize(journeys, json_array_size(bodies));
    for (size_t i = 0; i < journeys->count; i++)
        journeys->items[i].end = vec3(INFINITY, INFINITY, INFINITY);

    for (size_t i = 0; i < json_array_size(bodies); i++) {
        int id;
        double p[3], v[3];
        if (json_unpack(json_array_get(bodies, i), "{s:i, s:[FFF], s:[FFF]}", "id", &id, "position",
                        &p[0], &p[1], &p[2], "velocity", &v[0], &v[1], &v[2])
            || (size_t)id >= journeys->count)
            return false;
        Journey *journey = &journeys->items[id];
        journey->end = vec3((float)p[0], (float)p[1], (float)p[2]);
        journey->speed = vec3_length(vec3((float)v[0], (float)v[1], (float)v[2]));
        double q[4] = {0, 0, 0, 1};
        json_unpack(json_array_get(bodies, i), "{s:[FFFF]}", "orientation", &q[0], &q[1], &q[2],
                    &q[3]);
        journey->orientation = (Quat){(float)q[0], (float)q[1], (float)q[2], (float)q[3]};
        if (is_first) journey->start = journey->end;
    }
    return json_is_array(bodies);
}

static bool read_journeys(Journeys *journeys, const char *path, Error *error) {
    FILE *file = fopen(path, "re");
    if (!file) return error_fail(error, "%s: cannot read the trace: %s", path, strerror(errno));
    char *text = NULL;
    size_t capacity = 0, lines = 0;
    bool valid = true;
    for (; valid && getline(&text, &capacity, file) > 0; lines++) {
        json_t *line = json_loads(text, 0, NULL);
        valid = read_line(line, lines == 0, journeys);
        json_decref(line);
    }
    free(text);
    fclose(file);
    if (valid && lines >= 2) return true;
    return error_fail(error, "%s: the trace needs a first and a last line, with finite bodies",
                      path);
}

static EndState judge_stacks(const Journeys *journeys) {
    float furthest = 0;
    for (size_t i = 0; i < journeys->count; i++)
        furthest =
            float_max(furthest, vec3_distance(journeys->items[i].start, journeys->items[i].end));
    return (EndState){{{"furthest move (m)", (double)furthest, 1.25, 0.01}}, 1};
}

static bool is_in_the_pit(Vec3 point) {
    return fabsf(point.x) <= PIT_HALF_WIDTH && fabsf(point.z) <= PIT_HALF_WIDTH && point.y >= 0.1f;
}

static EndState judge_pile(const Journeys *journeys) {
    double loose = 0, escaped = 0, speeds = 0;
    for (size_t i = 0; i < journeys->count; i++) {
        const Journey *journey = &journeys->items[i];
        if (!is_in_the_pit(journey->start)) continue;  // a wall
        loose++;
        escaped += !is_in_the_pit(journey->end);
        speeds += (double)journey->speed;
    }
    return (EndState){
        {{"escaped", escaped, 1, 0}, {"mean speed (m/s)", speeds / fmax(loose, 1), 1.25, 0.005}},
        2};
}

static EndState judge_siege(const Journeys *journeys) {
    const float ground_reach = 250;  // m; beyond it a peer's ground may have ended
    double sunk = 0, fallen = 0;
    for (size_t i = 0; i < journeys->count; i++) {
        const Journey *journey = &journeys->items[i];
        sunk += journey->end.y < 0 && vec3_length(journey->end) < ground_reach;
        fallen += vec3_distance(journey->start, journey->end) > 0.25f;
    }
    return (EndState){{{"sunk", sunk, 1, 0}, {"fallen", fallen, 0.9, 0}}, 2};
}

static EndState judge_rocks(const Journeys *journeys) {
    double sunk = 0;
    for (size_t i = 0; i < journeys->count; i++) {
        Vec3 end = journeys->items[i].end;
        sunk += !vec3_is_finite(end) || end.y < bench_valley_height(end.x, end.z) - 0.3f;
    }
    return (EndState){{{"sunk", sunk, 1, 0}}, 1};
}

/// Where a point that is fixed to a body has gone.
static Vec3 carried(const Scene *scene, const Journeys *journeys, BodyRef body, tp_vec3 point) {
    if (body == SCENE_WORLD) return vec3_from_physics(point);
    if (body >= journeys->count) return vec3(INFINITY, INFINITY, INFINITY);
    const Journey *journey = &journeys->items[body];
    Vec3 arm = quat_unrotate(quat_from_physics(scene->bodies.items[body].def.orientation),
                             vec3_sub(vec3_from_physics(point), journey->start));
    return vec3_add(journey->end, quat_rotate(journey->orientation, arm));
}

/// Of balls and hinges.
static bool judge_joints(EndState *state, const Journeys *journeys, const char *path,
                         Error *error) {
    Scene scene;
    if (!scene_file_load(&scene, path, error)) return false;
    double widest = 0, sum = 0;
    for (size_t i = 0; i < scene.joints.count; i++) {
        const SceneJoint *joint = &scene.joints.items[i];
        double gap =
            (double)vec3_distance(carried(&scene, journeys, joint->a, joint->def.anchor_a),
                                  carried(&scene, journeys, joint->b, joint->def.anchor_b));
        if (isnan(gap)) gap = INFINITY;  // both bodies have left the world
        widest = fmax(widest, gap);
        sum += gap;
    }
    *state = (EndState){{{"widest joint (m)", widest, 1.25, 0.005},
                         {"mean joint (m)", sum / (double)scene.joints.count, 1.25, 0.001}},
                        2};
    scene_free(&scene);
    return true;
}

bool end_state_read(EndState *state, BenchScene scene, const char *path, const char *trace,
                    Error *error) {
    Journeys journeys = {0};
    bool valid = read_journeys(&journeys, trace, error);
    if (valid) {
        switch (scene) {
        case BENCH_PILE: *state = judge_pile(&journeys); break;
        case BENCH_SIEGE: *state = judge_siege(&journeys); break;
        case BENCH_ROCKS: *state = judge_rocks(&journeys); break;
        case BENCH_RAGDOLLS:
        case BENCH_NET: valid = judge_joints(state, &journeys, path, error); break;
        default: *state = judge_stacks(&journeys);
        }
    }
    array_free(&journeys);
    return valid;
}

bool measure_is_worse(Measure ours, Measure peer) {
    double limit = ours.factor * peer.value;
    return ours.factor < 1 ? ours.value < limit : ours.value > fmax(limit, ours.floor);
}
