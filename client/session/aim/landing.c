#include "client/session/aim/landing.h"

// The path is taken as chords, which stay within 2 cm of the artillery's curve.
enum { CHORD_TICKS = 5, CHORDS = SHOT_LIFETIME_TICKS / CHORD_TICKS };
#define SIGHT_RADIUS 0.01f  // m: a line of no width would find no normal on a box

typedef struct {
    Vec3 points[CHORDS + 1];
    int chord_count;
    float radius;
    bool is_sight;
} SweptPath;

static void keep_sooner(Landing *landing, float chords, Vec3 point, Vec3 normal) {
    float ticks = chords * CHORD_TICKS;
    if (ticks < landing->ticks) *landing = (Landing){true, ticks, point, normal};
}

static void meet_ground(const SweptPath *path, Landing *landing) {
    float height = path->is_sight ? 0 : path->radius;
    for (int i = 0; i < path->chord_count; i++) {
        Vec3 from = path->points[i], to = path->points[i + 1];
        if (to.y > height || to.y >= from.y) continue;
        float fraction = float_max((from.y - height) / (from.y - to.y), 0);
        Vec3 point = vec3_lerp(from, to, fraction);
        keep_sooner(landing, (float)i + fraction, vec3(point.x, 0, point.z), vec3(0, 1, 0));
        return;
    }
}

static void meet_on_chord(const SweptPath *path, int chord, const ViewBody *body, Caster *caster,
                          Landing *landing) {
    Vec3 from = path->points[chord];
    Cast cast = {from, vec3_sub(path->points[chord + 1], from), path->radius, path->is_sight};
    CastHit hit = {.fraction = float_min(landing->ticks / CHORD_TICKS - (float)chord, 1)};
    if (cast_at_shape(caster, &cast, body->pose, &body->desc, &hit))
        keep_sooner(landing, (float)chord + hit.fraction, hit.point, hit.normal);
}

static Landing follow(const SweptPath *path, const Obstacles *obstacles) {
    Landing landing = {.ticks = (float)(path->chord_count * CHORD_TICKS)};
    if (obstacles->has_ground) meet_ground(path, &landing);

    // The path lies in an upright plane, and most bodies are well to one side of that.
    Vec3 course = vec3_sub(path->points[path->chord_count], path->points[0]);
    Vec3 side = vec3_normalise_or(vec3_cross(course, vec3(0, 1, 0)), vec3(1, 0, 0));
    Caster caster = obstacles->caster;
    for (size_t index = 0; index < obstacles->body_count; index++) {
        const ViewBody *body = &obstacles->bodies[index];
        Vec3 half = shape_desc_core(&body->desc), centre = body->pose.position;
        float reach = half.x + half.y + half.z + shape_desc_rounding(&body->desc) + path->radius;
        if (fabsf(vec3_dot(vec3_sub(centre, path->points[0]), side)) > reach) continue;

        for (int i = 0; i < path->chord_count && (float)(i * CHORD_TICKS) < landing.ticks; i++) {
            Vec3 from = path->points[i], to = path->points[i + 1];
            Vec3 nearest = vec3_min(vec3_max(centre, vec3_min(from, to)), vec3_max(from, to));
            Vec3 offset = vec3_sub(nearest, centre);
            if (vec3_dot(offset, offset) <= reach * reach)
                meet_on_chord(path, i, body, &caster, &landing);
        }
    }
    return landing;
}

Landing landing_of_shot(const Obstacles *obstacles, const ShotSpec *shot, Pose muzzle) {
    SweptPath path = {.chord_count = CHORDS, .radius = shot->radius};
    for (int i = 0; i <= CHORDS; i++)
        path.points[i] = shot_position_after(shot, muzzle, (float)(i * CHORD_TICKS));
    return follow(&path, obstacles);
}

Landing landing_of_sight(const Obstacles *obstacles, Vec3 eye, Vec3 end) {
    return follow(&(SweptPath){{eye, end}, 1, SIGHT_RADIUS, .is_sight = true}, obstacles);
}
