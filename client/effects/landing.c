#include "client/effects/landing.h"

// The path is taken as chords, which stay within 2 cm of the artillery's curve.
enum { CHORD_TICKS = 5, CHORDS = SHOT_LIFETIME_TICKS / CHORD_TICKS, MAX_STEPS = 48 };
#define TOUCH 0.005f  // m

typedef struct {
    Vec3 points[CHORDS + 1];
    Vec3 side;  // across the upright plane that holds the path
    float radius;
} Path;

static void keep_sooner(Landing *landing, float chords, Vec3 point, Vec3 normal) {
    float ticks = chords * CHORD_TICKS;
    if (ticks < landing->ticks)
        *landing = (Landing){true, .ticks = ticks, .point = point, .normal = normal};
}

static void meet_ground(const Path *path, Landing *landing) {
    for (int i = 0; i < CHORDS; i++) {
        Vec3 from = path->points[i], to = path->points[i + 1];
        if (to.y > path->radius || to.y >= from.y) continue;
        float fraction = float_max((from.y - path->radius) / (from.y - to.y), 0);
        Vec3 point = vec3_lerp(from, to, fraction);
        keep_sooner(landing, (float)i + fraction, vec3(point.x, 0, point.z), vec3(0, 1, 0));
        return;
    }
}

// The shape is convex, so the shot can safely go as far as the plane through its nearest point.
static void meet_on_chord(const Path *path, int chord, const Instance *body, Landing *landing) {
    Pose pose = body->pose;
    Vec3 from = quat_unrotate(pose.orientation, vec3_sub(path->points[chord], pose.position));
    Vec3 way =
        quat_unrotate(pose.orientation, vec3_sub(path->points[chord + 1], path->points[chord]));
    float fraction = 0;
    for (int step = 0; step < MAX_STEPS && fraction <= 1; step++) {
        Vec3 at = vec3_add_scaled(from, way, fraction);
        Vec3 core = vec3_min(vec3_max(at, vec3_negate(body->half_extents)), body->half_extents);
        Vec3 normal = vec3_normalise_or(vec3_sub(at, core), vec3(0, 1, 0));
        float gap = vec3_distance(at, core) - body->radius - path->radius;
        if (gap < TOUCH) {
            Vec3 point = quat_rotate(pose.orientation, vec3_add_scaled(core, normal, body->radius));
            keep_sooner(landing, (float)chord + fraction, vec3_add(pose.position, point),
                        quat_rotate(pose.orientation, normal));
            return;
        }
        float closing = -vec3_dot(way, normal);
        if (closing <= 0) return;
        fraction += gap / closing;
    }
}

static void meet_bodies(const Path *path, const Instances *bodies, Landing *landing) {
    for (const Instance *body = bodies->items; body != NULL && body < bodies->items + bodies->count;
         body++) {
        Vec3 half = body->half_extents, centre = body->pose.position;
        float reach = half.x + half.y + half.z + body->radius + path->radius;
        if (fabsf(vec3_dot(vec3_sub(centre, path->points[0]), path->side)) > reach) continue;

        for (int i = 0; i < CHORDS && (float)(i * CHORD_TICKS) < landing->ticks; i++) {
            Vec3 from = path->points[i], to = path->points[i + 1];
            Vec3 nearest = vec3_min(vec3_max(centre, vec3_min(from, to)), vec3_max(from, to));
            Vec3 offset = vec3_sub(nearest, centre);
            if (vec3_dot(offset, offset) <= reach * reach) meet_on_chord(path, i, body, landing);
        }
    }
}

static Vec3 side_of(Vec3 direction) {
    return vec3_normalise_or(vec3_cross(direction, vec3(0, 1, 0)), vec3(1, 0, 0));
}

static bool is_in_sight(const Picture *picture, Vec3 point) {
    Vec3 eye = picture->camera.position;
    Path line = {.points = {eye, point}, .side = side_of(vec3_sub(point, eye))};
    Landing obstacle = {.ticks = CHORD_TICKS};
    meet_bodies(&line, &picture->boxes, &obstacle);
    meet_bodies(&line, &picture->rounds, &obstacle);
    return !obstacle.is_hit;
}

Landing landing_find(const Picture *picture, ShotType type) {
    Vec3 velocity = shot_muzzle_velocity(type, picture->camera.orientation);
    Path path = {.side = side_of(velocity), .radius = shot_spec(type)->radius};
    for (int i = 0; i <= CHORDS; i++)
        path.points[i] = shot_position_after(type, picture->camera, (float)(i * CHORD_TICKS));

    Landing landing = {.ticks = SHOT_LIFETIME_TICKS};
    if (picture->has_ground) meet_ground(&path, &landing);
    meet_bodies(&path, &picture->boxes, &landing);
    meet_bodies(&path, &picture->rounds, &landing);
    Vec3 ball = vec3_add_scaled(landing.point, landing.normal, path.radius);
    landing.is_hidden = landing.is_hit && !is_in_sight(picture, ball);
    return landing;
}
