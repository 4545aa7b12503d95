#include "client/app/controls/camera.h"

#include "common/protocol/limits.h"

#define EASING_TIME 0.08f    // s in which the velocity goes 63% of the way to what is wanted
#define RESTING_SPEED 0.01f  // m/s, below which a camera that is let go stops
#define LONGEST_STEP 0.25f   // s: after a stall, the camera does not leap

// A stride up the steepest slope gains less than CAMERA_MIN_HEIGHT, so the floor stays under the
// eye. At CAMERA_FAST_SPEED, that climb is within CAMERA_MAX_SPEED.
#define STRIDE 0.25f  // m
#define STEEPEST 2.0f

static const Vec3 RIGHT = {1, 0, 0}, UP = {0, 1, 0}, FORWARD = {0, 0, -1};

// The turn to the left of -Z. A camera that looks straight up or down shows it by its right side.
static float heading_of(Quat orientation) {
    Vec3 forward = quat_rotate(orientation, FORWARD), right = quat_rotate(orientation, RIGHT);
    return fabsf(forward.y) < 0.99f ? atan2f(-forward.x, -forward.z) : atan2f(-right.z, right.x);
}

static float pitch_of(Quat orientation) {
    Vec3 forward = quat_rotate(orientation, FORWARD);
    return atan2f(forward.y, hypotf(forward.x, forward.z));
}

// Building the quaternion afresh, instead of multiplying turns onto it, lets no roll creep in.
void camera_turn(Camera *camera, float right, float up) {
    if (right == 0 && up == 0) return;
    Quat *orientation = &camera->pose.orientation;
    float heading = heading_of(*orientation) - right;
    float pitch = float_clamp(pitch_of(*orientation) + up, -PI / 2, PI / 2);
    *orientation = quat_mul(quat_from_axis_angle(UP, heading), quat_from_axis_angle(RIGHT, pitch));
}

static Vec3 wanted_velocity(Quat orientation, FlightInput flight) {
    Vec3 along_view = quat_rotate(orientation, vec3(flight.right, 0, -flight.forward));
    Vec3 direction = vec3_add_scaled(along_view, UP, flight.up);
    float speed = flight.is_fast ? CAMERA_FAST_SPEED : CAMERA_SPEED;
    return vec3_scale(direction, speed / float_max(vec3_length(direction), 1));
}

static Vec3 keep_in_bounds(const Camera *camera, Vec3 position) {
    Vec3 high = vec3(CAMERA_RANGE, CAMERA_RANGE, CAMERA_RANGE), low = vec3_negate(high);
    // A scene may start the camera lower. It then stays there until it rises.
    if (camera->has_ground) low.y = float_min(CAMERA_MIN_HEIGHT, camera->pose.position.y);
    return vec3_min(vec3_max(position, low), high);
}

void camera_fly(Camera *camera, FlightInput flight, float seconds) {
    seconds = float_clamp(seconds, 0, LONGEST_STEP);
    Vec3 wanted = wanted_velocity(camera->pose.orientation, flight);
    Vec3 excess = vec3_sub(camera->velocity, wanted);
    if (vec3_length(excess) < RESTING_SPEED) excess = vec3(0, 0, 0);

    // The excess decays exponentially. Its exact integral gives one path at every frame rate.
    float kept = expf(-seconds / EASING_TIME);
    Vec3 travel = vec3_add_scaled(vec3_scale(wanted, seconds), excess, EASING_TIME * (1 - kept));
    camera->velocity = vec3_add_scaled(wanted, excess, kept);
    camera->pose.position = keep_in_bounds(camera, vec3_add(camera->pose.position, travel));
}

void camera_follow_terrain(Camera *camera, Vec3 before, ViewTerrain *terrain) {
    if (terrain->meshes.count == 0) return;
    Vec3 travel = vec3_sub(camera->pose.position, before), at = before;
    int strides = (int)ceilf(vec3_length(travel) / STRIDE);
    for (int i = 0; i < strides; i++) {
        Vec3 stride = vec3_scale(travel, 1 / (float)strides);
        float highest = at.y + STEEPEST * hypotf(stride.x, stride.z);
        at = vec3_add(at, stride);
        CastHit floor;
        if (terrain_find_floor(terrain, at, CAMERA_MIN_HEIGHT, &floor))
            at.y = float_max(at.y, float_min(floor.point.y + CAMERA_MIN_HEIGHT, highest));
    }
    camera->pose.position.y = float_min(at.y, CAMERA_RANGE);
}
