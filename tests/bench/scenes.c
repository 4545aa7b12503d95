#include "tests/bench/scenes.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/math/random.h"
#include "common/protocol/limits.h"
#include "common/protocol/shots.h"
#include "tests/support/angles.h"

// ---- Writing JSON ----

/// Streams the text, so that a large scene takes no memory.
typedef struct {
    FILE *file;
    bool list_is_empty;
    Random random;
} Writer;

static void put_list(Writer *writer, const char *key, void (*put_items)(Writer *writer)) {
    if (!put_items) return;
    fprintf(writer->file, ",\n\"%s\": [", key);
    writer->list_is_empty = true;
    put_items(writer);
    fputs("]", writer->file);
}

static void begin_item(Writer *writer) {
    fputs(writer->list_is_empty ? "\n{" : ",\n{", writer->file);
    writer->list_is_empty = false;
}

/// Writes an object that has the pose, and the members that `format` gives.
__attribute__((format(printf, 3, 4))) static void put_item(Writer *writer, Pose pose,
                                                           const char *format, ...) {
    begin_item(writer);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(writer->file, format, arguments);
    va_end(arguments);

    Vec3 p = pose.position;
    Quat q = pose.orientation;
    fprintf(writer->file, ", \"position\": [%.9g, %.9g, %.9g]", (double)p.x, (double)p.y,
            (double)p.z);
    if (q.w != 1)
        fprintf(writer->file, ", \"orientation\": [%.9g, %.9g, %.9g, %.9g]", (double)q.x,
                (double)q.y, (double)q.z, (double)q.w);
    fputs("}", writer->file);
}

static void put_box(Writer *writer, Pose pose, Vec3 size, float mass) {
    put_item(writer, pose, "\"shape\": \"box\", \"size\": [%g, %g, %g], \"mass\": %g",
             (double)size.x, (double)size.y, (double)size.z, (double)mass);
}

static void put_shot(Writer *writer, Pose camera, ShotType type, int tick) {
    put_item(writer, camera, "\"type\": \"%s\", \"tick\": %d", SHOT_NAMES[type], tick);
}

// ---- Pyramids ----

static Pose unturned(Vec3 position) {
    return (Pose){position, quat_identity()};
}

/// The place of one of `count` points, `spacing` apart and centred on zero.
static float centred(int index, int count, float spacing) {
    return spacing * ((float)index - 0.5f * (float)(count - 1));
}

/// Flat pyramids of unit cubes, in a grid.
static void put_pyramids(Writer *writer, int base, int columns, int rows) {
    for (int i = 0; i < columns * rows; i++) {
        float x = centred(i / rows, columns, (float)base + 2), z = centred(i % rows, rows, 4);
        for (int width = base; width > 0; width--) {
            for (int cube = 0; cube < width; cube++) {
                Vec3 centre = vec3(x + centred(cube, width, 1), (float)(base - width) + 0.5f, z);
                put_box(writer, unturned(centre), vec3(1, 1, 1), 1);
            }
        }
    }
}

static void put_pyramid(Writer *writer) {
    put_pyramids(writer, 60, 1, 1);
}

static void put_islands(Writer *writer) {
    put_pyramids(writer, 10, 14, 14);
}

static void put_10k_cubes(Writer *writer) {
    put_pyramids(writer, 4, 25, 40);
}

static void put_100k_cubes(Writer *writer) {
    put_pyramids(writer, 4, 100, 100);
}

/// A laser flies level, down the aisle between two columns of pyramids.
static void put_aisle_shots(Writer *writer) {
    for (int tick = 0; tick < ASLEEP_TICKS; tick += SHOT_LIFETIME_TICKS)
        put_shot(writer, unturned(vec3(0, 1, 240)), SHOT_LASER, tick);
}

// ---- The pile ----

static void put_loose_body(Writer *writer, Vec3 position) {
    Random *random = &writer->random;
    Pose pose = {position, random_orientation(random)};
    float mass = random_between(random, 1, 4), edges[3];
    switch (random_below(random, 4)) {
    case 0:
        for (size_t i = 0; i < COUNT_OF(edges); i++) edges[i] = random_between(random, 0.5f, 0.8f);
        put_box(writer, pose, vec3(edges[0], edges[1], edges[2]), mass);
        break;
    case 1: put_box(writer, pose, vec3(1, 0.3f, 0.6f), mass); break;
    case 2:
        put_item(writer, pose, "\"shape\": \"sphere\", \"radius\": %g, \"mass\": %g",
                 (double)random_between(random, 0.3f, 0.5f), (double)mass);
        break;
    default:
        put_item(writer, pose,
                 "\"shape\": \"capsule\", \"radius\": 0.25, \"length\": 0.7, \"mass\": %g",
                 (double)mass);
    }
}

static void put_wall(Writer *writer, float x, float z, float width, float depth) {
    put_item(writer, unturned(vec3(x, 20, z)),
             "\"shape\": \"box\", \"size\": [%g, 40, %g], \"static\": true", (double)width,
             (double)depth);
}

static void put_pile(Writer *writer) {
    enum { BODIES = 5000, SIDE = 20 };
    for (int side = 0; side < 2; side++) {
        float middle = centred(side, 2, 2 * PIT_HALF_WIDTH + 2);
        put_wall(writer, middle, 0, 2, 2 * PIT_HALF_WIDTH + 4);
        put_wall(writer, 0, middle, 2 * PIT_HALF_WIDTH, 2);
    }
    for (int i = 0; i < BODIES; i++) {
        int layer = i / (SIDE * SIDE);
        put_loose_body(writer, vec3(centred(i % SIDE, SIDE, 1.45f), 1 + 1.6f * (float)layer,
                                    centred(i / SIDE % SIDE, SIDE, 1.45f)));
    }
}

// ---- The siege ----

enum { TOWERS_PER_SIDE = 10, TOWERS = TOWERS_PER_SIDE * TOWERS_PER_SIDE };

static Vec3 tower_site(int tower) {
    return vec3(centred(tower / TOWERS_PER_SIDE, TOWERS_PER_SIDE, 9), 0,
                centred(tower % TOWERS_PER_SIDE, TOWERS_PER_SIDE, 9));
}

static Quat turn_about_y(float angle) {
    return quat_from_axis_angle(vec3(0, 1, 0), angle);
}

/// Two sides of three bricks, and two of two between them.
static void put_course(Writer *writer, Vec3 centre, bool is_turned, const char *brick) {
    static const struct {
        float x, z;
        bool across;
    } bricks[] = {
        {-1, -1.25f, false},  {-1, 1.25f, false},  {0, -1.25f, false},    {0, 1.25f, false},
        {1, -1.25f, false},   {1, 1.25f, false},   {-1.25f, -0.5f, true}, {-1.25f, 0.5f, true},
        {1.25f, -0.5f, true}, {1.25f, 0.5f, true},
    };
    for (size_t i = 0; i < COUNT_OF(bricks); i++) {
        float x = bricks[i].x, z = bricks[i].z;
        Pose pose = {vec3_add(centre, is_turned ? vec3(z, 0, -x) : vec3(x, 0, z)),
                     turn_about_y(0.5f * PI * (float)(is_turned + bricks[i].across))};
        put_item(writer, pose, "\"shape\": \"box\", \"size\": [0.98, 0.5, 0.5], %s", brick);
    }
}

/// Every second course is turned, which bonds the corners.
static void put_towers_of(Writer *writer, const char *brick) {
    for (int tower = 0; tower < TOWERS; tower++)
        for (int course = 0; course < 10; course++)
            put_course(writer,
                       vec3_add(tower_site(tower), vec3(0, 0.25f + 0.5f * (float)course, 0)),
                       course % 2, brick);
}

static void put_towers(Writer *writer) {
    put_towers_of(writer, "\"mass\": 3");
}

#define BONDED_BRICK "\"mass\": 100, \"mortar\": 30000"

static void put_bonded_towers(Writer *writer) {
    put_towers_of(writer, BONDED_BRICK);
}

/// The turn about X that takes -Z to `way`, which has no X.
static Quat pitch_towards(Vec3 way) {
    return quat_normalise((Quat){way.y, 0, 0, vec3_length(way) - way.z});
}

/// From 9 m away and 7 to 10 m up, at a point 1 to 4 m up a tower.
static void put_shot_at_a_tower(Writer *writer, int tick) {
    static const ShotType types[] = {SHOT_PISTOL, SHOT_PISTOL, SHOT_ARTILLERY, SHOT_FIREBALL,
                                     SHOT_LASER};
    Random *random = &writer->random;
    Vec3 site = tower_site((int)random_below(random, TOWERS));
    Quat yaw = turn_about_y(random_between(random, -PI, PI));
    float height = random_between(random, 7, 10), aim = random_between(random, 1, 4);
    ShotType type = types[random_below(random, COUNT_OF(types))];

    Quat pitch = pitch_towards(vec3(0, aim - height, -9));
    if (type == SHOT_ARTILLERY)  // its muzzle points well above the view
        pitch = quat_mul(pitch, quat_conjugate(pitch_towards(shot_default(type)->muzzle_velocity)));
    Pose camera = {vec3_add(site, quat_rotate(yaw, vec3(0, height, 9))), quat_mul(yaw, pitch)};
    put_shot(writer, camera, type, tick);
}

static void put_siege_shots(Writer *writer) {
    enum { SHOOTERS = 64, RELOAD_TICKS = TICKS_PER_SECOND / 2 };
    for (int tick = TICKS_PER_SECOND; tick < 10 * TICKS_PER_SECOND; tick++)
        for (int shooter = 0; shooter < SHOOTERS; shooter++)
            if ((tick + shooter) % RELOAD_TICKS == 0) put_shot_at_a_tower(writer, tick);
}

static void put_building(Writer *writer) {
    put_item(writer, unturned(vec3(0, 0, 0)),
             "\"build\": \"masonry\", \"length\": 50.5, \"width\": 50.5, \"height\": 25, "
             "\"body\": {" BONDED_BRICK "}");
}

/// Nearly level, from 45 m away on any side.
static void put_shells(Writer *writer) {
    const Quat pitch = quat_conjugate(pitch_towards(shot_default(SHOT_ARTILLERY)->muzzle_velocity));
    for (int tick = TICKS_PER_SECOND; tick < 10 * TICKS_PER_SECOND; tick += 10) {
        const Quat yaw = turn_about_y(random_between(&writer->random, -PI, PI));
        const Vec3 from = quat_rotate(yaw, vec3(0, random_between(&writer->random, 3, 24), 45));
        put_shot(writer, (Pose){from, quat_mul(yaw, pitch)}, SHOT_ARTILLERY, tick);
    }
}

// ---- Joints ----

/// Four deep over each of 100 spots, turned at random about their hips.
static void put_ragdolls(Writer *writer) {
    enum { SIDE = 10, DEPTH = 4 };
    for (int i = 0; i < SIDE * SIDE * DEPTH; i++) {
        int layer = i / (SIDE * SIDE);
        Vec3 hips = vec3(centred(i % SIDE, SIDE, 5), 1.5f + 2.2f * (float)layer,
                         centred(i / SIDE % SIDE, SIDE, 5));
        Quat turn = random_orientation(&writer->random);
        put_item(writer, (Pose){vec3_sub(hips, quat_rotate(turn, vec3(0, 1, 0))), turn},
                 "\"build\": \"ragdoll\", \"arms\": 0");
    }
}

enum { NET_SIDE = 64, NET_BALLS = NET_SIDE * NET_SIDE };

/// Level, 1 m apart, and high enough to swing clear of the ground.
static Vec3 net_ball(int id) {
    return vec3(centred(id / NET_SIDE, NET_SIDE, 1), 70, (float)(id % NET_SIDE));
}

static void put_net_balls(Writer *writer) {
    for (int id = 0; id < NET_BALLS; id++)
        put_item(writer, unturned(net_ball(id)), "\"shape\": \"sphere\", \"radius\": 0.2");
}

/// `a` is negative for the world.
static void put_ball_joint(Writer *writer, int a, int b, Vec3 from_b) {
    Vec3 anchor = vec3_add(net_ball(b), from_b);
    begin_item(writer);
    if (a >= 0) fprintf(writer->file, "\"a\": %d, ", a);
    fprintf(writer->file, "\"b\": %d, \"type\": \"ball\", \"anchor\": [%g, %g, %g]}", b,
            (double)anchor.x, (double)anchor.y, (double)anchor.z);
}

static void put_net_joints(Writer *writer) {
    for (int id = 0; id < NET_BALLS; id++)
        put_ball_joint(writer, id % NET_SIDE ? id - 1 : -1, id, vec3(0, 0, -0.5f));
    for (int id = NET_SIDE; id < NET_BALLS; id++)
        put_ball_joint(writer, id - NET_SIDE, id, vec3(-0.5f, 0, 0));
}

// ---- The rocks ----

float bench_valley_height(float x, float z) {
    return (x * x + z * z) / 150 + 0.5f * float_sin_cos(x / 2).sin * float_sin_cos(z / 3).cos;
}

static void put_point(Writer *writer, bool is_first, Vec3 point) {
    fprintf(writer->file, "%s[%.9g, %.9g, %.9g]", is_first ? "" : ", ", (double)point.x,
            (double)point.y, (double)point.z);
}

static void put_rock(Writer *writer, Vec3 position) {
    float radius = random_between(&writer->random, 0.4f, 0.65f);
    begin_item(writer);
    fputs("\"shape\": \"hull\", \"mass\": 20, \"points\": [", writer->file);
    for (int i = 0; i < 16; i++)
        put_point(writer, i == 0, vec3_scale(random_direction(&writer->random), radius));
    fputs("], \"position\": ", writer->file);
    put_point(writer, true, position);
    fputs("}", writer->file);
}

static void put_valley(Writer *writer) {
    enum { CELLS = 100, SIDE = CELLS + 1 };
    begin_item(writer);
    fputs("\"shape\": \"mesh\", \"static\": true, \"vertices\": [", writer->file);
    for (int i = 0; i < SIDE * SIDE; i++) {
        float x = centred(i / SIDE, SIDE, 1), z = centred(i % SIDE, SIDE, 1);
        put_point(writer, i == 0, vec3(x, bench_valley_height(x, z), z));
    }
    fputs("], \"triangles\": [", writer->file);
    for (int i = 0; i < CELLS * CELLS; i++) {
        int first = i / CELLS * SIDE + i % CELLS;
        fprintf(writer->file, "%s[%d, %d, %d], [%d, %d, %d]", i == 0 ? "" : ", ", first, first + 1,
                first + SIDE, first + 1, first + SIDE + 1, first + SIDE);
    }
    fputs("]}", writer->file);
}

static void put_rocks(Writer *writer) {
    enum { ROCKS = 3000, SIDE = 25 };
    for (int i = 0; i < ROCKS; i++) {
        int layer = i / (SIDE * SIDE);
        put_rock(writer, vec3(centred(i % SIDE, SIDE, 1.4f), 6 + 1.4f * (float)layer,
                              centred(i / SIDE % SIDE, SIDE, 1.4f)));
    }
    put_valley(writer);
}

// ---- Files ----

typedef struct {
    const char *name;
    bool sleep, lacks_ground;
    void (*put_bodies)(Writer *writer);  // any of these may be NULL
    void (*put_shots)(Writer *writer);
    void (*put_builders)(Writer *writer);
    void (*put_joints)(Writer *writer);
} Design;

static const Design DESIGNS[] = {
    [BENCH_PYRAMID] = {"pyramid", false, .put_bodies = put_pyramid},
    [BENCH_ISLANDS] = {"islands", false, .put_bodies = put_islands},
    [BENCH_PILE] = {"pile", false, .put_bodies = put_pile},
    [BENCH_SIEGE] = {"siege", true, .put_bodies = put_towers, .put_shots = put_siege_shots},
    [BENCH_RAGDOLLS] = {"ragdolls", false, .put_builders = put_ragdolls},
    [BENCH_NET] = {"net", false, .put_bodies = put_net_balls, .put_joints = put_net_joints},
    [BENCH_ROCKS] = {"rocks", false, .put_bodies = put_rocks, .lacks_ground = true},
    [BENCH_CUBES_10K] = {"cubes-10k", false, .put_bodies = put_10k_cubes},
    [BENCH_CUBES_100K] = {"cubes-100k", false, .put_bodies = put_100k_cubes},
    [BENCH_ASLEEP_100K] = {"asleep-100k", true, .put_bodies = put_100k_cubes,
                           .put_shots = put_aisle_shots},
    [BENCH_MORTARED_SIEGE] = {"mortared-siege", true, .put_bodies = put_bonded_towers,
                              .put_shots = put_siege_shots},
    [BENCH_BUILDING] = {"building", true, .put_builders = put_building, .put_shots = put_shells},
};

static void put_scene(Writer *writer, const Design *design) {
    fprintf(writer->file, "{\"format\": 1, \"sleep\": %s", design->sleep ? "true" : "false");
    if (design->lacks_ground) fputs(", \"ground\": false", writer->file);
    put_list(writer, "bodies", design->put_bodies);
    put_list(writer, "builders", design->put_builders);
    put_list(writer, "joints", design->put_joints);
    put_list(writer, "shots", design->put_shots);
    fputs("}\n", writer->file);
}

const char *bench_scene_name(BenchScene scene) {
    return DESIGNS[scene].name;
}

bool bench_scene_write(BenchScene scene, const char *folder, Path *path, Error *error) {
    snprintf(path->text, sizeof path->text, "%s/%s.json", folder, DESIGNS[scene].name);
    Writer writer = {.file = fopen(path->text, "we"), .random = {1}};
    if (writer.file) {
        put_scene(&writer, &DESIGNS[scene]);
        bool complete = !ferror(writer.file);
        if (fclose(writer.file) == 0 && complete) return true;
    }
    return error_fail(error, "%s: cannot write the scene: %s", path->text, strerror(errno));
}
