#include "client/session/aim/landing.h"

// The path is taken as chords, which stay within 2 cm of the artillery's curve.
enum { CHORD_TICKS = 5, CHORDS = SHOT_LIFETIME_TICKS / CHORD_TICKS, MAX_STEPS = 48 };
#define TOUCH 0.001f        // m
#define SIGHT_RADIUS 0.01f  // m: a line of no width would find no normal on a box

typedef struct {
    Vec3 points[CHORDS + 1];
    int chord_count;
    float radius;
    bool is_sight;
} SweptPath;

/// A box-shaped core, grown by a radius.
typedef struct {
    Vec3 half_extents;
    float radius;
} RoundedBox;

static RoundedBox shape_of(const ShapeDesc *desc) {
    if (desc->shape == SHAPE_BOX) return (RoundedBox){vec3_scale(desc->size, 0.5f), 0};
    return (RoundedBox){{0, desc->shape == SHAPE_CAPSULE ? desc->length / 2 : 0, 0}, desc->radius};
}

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

// The shape is convex, so the shot can safely go as far as the plane through its nearest point.
static void meet_on_chord(const SweptPath *path, int chord, Pose pose, RoundedBox shape,
                          Landing *landing) {
    Vec3 from = quat_unrotate(pose.orientation, vec3_sub(path->points[chord], pose.position));
    Vec3 way =
        quat_unrotate(pose.orientation, vec3_sub(path->points[chord + 1], path->points[chord]));
    float fraction = 0;
    for (int step = 0; step < MAX_STEPS && fraction <= 1; step++) {
        Vec3 at = vec3_add_scaled(from, way, fraction);
        Vec3 core = vec3_min(vec3_max(at, vec3_negate(shape.half_extents)), shape.half_extents);
        Vec3 normal = vec3_normalise_or(vec3_sub(at, core), vec3(0, 1, 0));
        float gap = vec3_distance(at, core) - shape.radius - path->radius;
        if (gap < TOUCH) {
            if (step == 0 && path->is_sight) return;
            Vec3 point = quat_rotate(pose.orientation, vec3_add_scaled(core, normal, shape.radius));
            keep_sooner(landing, (float)chord + fraction, vec3_add(pose.position, point),
                        quat_rotate(pose.orientation, normal));
            return;
        }
        float closing = -vec3_dot(way, normal);
        if (closing <= 0) return;
        fraction += gap / closing;
    }
}

static Landing follow(const SweptPath *path, const Obstacles *obstacles) {
    Landing landing = {.ticks = (float)(path->chord_count * CHORD_TICKS)};
    if (obstacles->has_ground) meet_ground(path, &landing);

    // The path lies in an upright plane, and most bodies are well to one side of that.
    Vec3 course = vec3_sub(path->points[path->chord_count], path->points[0]);
    Vec3 side = vec3_normalise_or(vec3_cross(course, vec3(0, 1, 0)), vec3(1, 0, 0));
    for (size_t index = 0; index < obstacles->body_count; index++) {
        const ViewBody *body = &obstacles->bodies[index];
        RoundedBox shape = shape_of(&body->desc);
        Vec3 half = shape.half_extents, centre = body->pose.position;
        float reach = half.x + half.y + half.z + shape.radius + path->radius;
        if (fabsf(vec3_dot(vec3_sub(centre, path->points[0]), side)) > reach) continue;

        for (int i = 0; i < path->chord_count && (float)(i * CHORD_TICKS) < landing.ticks; i++) {
            Vec3 from = path->points[i], to = path->points[i + 1];
            Vec3 nearest = vec3_min(vec3_max(centre, vec3_min(from, to)), vec3_max(from, to));
            Vec3 offset = vec3_sub(nearest, centre);
            if (vec3_dot(offset, offset) <= reach * reach)
                meet_on_chord(path, i, body->pose, shape, &landing);
        }
    }
    return landing;
}

Landing landing_of_shot(const Obstacles *obstacles, ShotType type, Pose muzzle) {
    SweptPath path = {.chord_count = CHORDS, .radius = shot_spec(type)->radius};
    for (int i = 0; i <= CHORDS; i++)
        path.points[i] = shot_position_after(type, muzzle, (float)(i * CHORD_TICKS));
    return follow(&path, obstacles);
}

Landing landing_of_sight(const Obstacles *obstacles, Vec3 eye, Vec3 end) {
    return follow(&(SweptPath){{eye, end}, 1, SIGHT_RADIUS, .is_sight = true}, obstacles);
}
