#include "client/session/aim/aim.h"

#include "common/protocol/ballistics.h"
#include "common/protocol/quantise.h"

#define SIGHT_RANGE 8000.0f  // m, which spans all that a camera can reach

// A landing counts as on target within the shot's diameter and this share of the distance. A ball
// often brushes the next brick first, and a grazing shot magnifies the rounding of its pose.
#define NEAR_ENOUGH 0.02f

// The landing is that of the pose as the server will decode it.
static Aim fire_with(const Obstacles *obstacles, const ShotSpec *shot, Pose muzzle,
                     AimStatus status) {
    CameraCode code = camera_encode(muzzle);
    Aim aim = {status, *shot, muzzle, .is_landing_hidden = false};
    aim.landing = landing_of_shot(obstacles, shot, camera_decode(&code));
    return aim;
}

static Aim check_sight(const Obstacles *obstacles, Aim aim) {
    Vec3 ball = vec3_add_scaled(aim.landing.point, aim.landing.normal, aim.shot.radius);
    aim.is_landing_hidden =
        aim.landing.is_hit && landing_of_sight(obstacles, aim.muzzle.position, ball).is_hit;
    return aim;
}

static bool lands_near(const Aim *aim, Vec3 point) {
    float tolerance =
        2 * aim->shot.radius + NEAR_ENOUGH * vec3_distance(aim->muzzle.position, point);
    return !aim->landing.is_hit || vec3_distance(aim->landing.point, point) <= tolerance;
}

// A ball can clip an edge that the line of sight just clears. This aims at `offset` again, up to
// the ball's diameter farther from that edge, and returns whether the shot then gets to `point`.
static bool steer_clear(const Obstacles *obstacles, Vec3 offset, Vec3 point, Aim *aim) {
    Vec3 eye = aim->muzzle.position, normal = aim->landing.normal;
    Vec3 away = vec3_normalise_or(vec3_cross(vec3_cross(offset, normal), offset), vec3(0, 1, 0));
    for (int radii = 1; radii <= 2; radii++) {
        Quat arc;
        Vec3 beside = vec3_add_scaled(offset, away, (float)radii * aim->shot.radius);
        if (ballistics_solve(&aim->shot, beside, &arc, 1) == 0) return false;
        Aim steered = fire_with(obstacles, &aim->shot, (Pose){eye, arc}, AIM_ON_TARGET);
        if (!steered.landing.is_hit || !lands_near(&steered, point)) continue;
        *aim = steered;
        return true;
    }
    return false;
}

static Aim aim_at_surface(const Obstacles *obstacles, const ShotSpec *shot, Vec3 eye,
                          Landing target) {
    // Where the ball's centre is as it touches the point. Aimed at the point itself, it would meet
    // a slanting surface well short of it.
    float radius = shot->radius;
    Vec3 centre = vec3_add_scaled(target.point, target.normal, radius);
    if (obstacles->has_ground) centre.y = float_max(centre.y, radius);
    Vec3 offset = vec3_sub(centre, eye);

    Quat arcs[MAX_ARCS];
    int count = ballistics_solve(shot, offset, arcs, MAX_ARCS);
    if (count == 0) {
        Quat farthest = ballistics_farthest(shot, vec3_normalise_or(offset, vec3(0, 0, -1)));
        return fire_with(obstacles, shot, (Pose){eye, farthest}, AIM_OUT_OF_RANGE);
    }
    Aim flat = fire_with(obstacles, shot, (Pose){eye, arcs[0]}, AIM_ON_TARGET);
    if (lands_near(&flat, target.point) || steer_clear(obstacles, offset, target.point, &flat))
        return flat;
    if (count > 1) {
        Aim high = fire_with(obstacles, shot, (Pose){eye, arcs[1]}, AIM_ON_TARGET);
        if (lands_near(&high, target.point)) return high;
    }
    flat.status = AIM_BLOCKED;
    return flat;
}

Aim aim_at_crosshair(const Obstacles *obstacles, const ShotSpec *shot, Pose camera) {
    Vec3 eye = camera.position, ahead = quat_rotate(camera.orientation, vec3(0, 0, -1));
    Landing target = landing_of_sight(obstacles, eye, vec3_add_scaled(eye, ahead, SIGHT_RANGE));
    Pose straight = {eye, ballistics_launch_along(shot, ahead)};
    Aim aim = target.is_hit ? aim_at_surface(obstacles, shot, eye, target)
                            : fire_with(obstacles, shot, straight, AIM_SKY);
    return aim.status == AIM_ON_TARGET ? aim : check_sight(obstacles, aim);
}

Aim aim_raw(const Obstacles *obstacles, const ShotSpec *shot, Pose camera) {
    return check_sight(obstacles, fire_with(obstacles, shot, camera, AIM_RAW));
}
