#include "client/app/controls/player_controller.h"

#include <string.h>

#include "client/session/spawn.h"

// This scene recreates a demo that has no aim assist. A client knows it only by its name.
#define RAW_AIM_SCENE "classic"

#define EARLY_CLICK 0.2f  // s before a cooldown ends, in which a click waits for it

void controller_expect_rejoin(PlayerController *controller) {
    controller->is_rejoining = true;
    controller->has_buffered_click = false;
    controller->world_number = 0;
}

static bool is_same_world(const WorldInfo *a, const WorldInfo *b) {
    return a->body_count == b->body_count && a->has_ground == b->has_ground
           && vec3_length(vec3_sub(a->start_view.position, b->start_view.position)) == 0;
}

bool controller_follow_world(PlayerController *controller, const ClientSession *session) {
    if (controller->world_number == client_session_world_number(session)) return false;
    const WorldInfo *world = client_session_world(session);
    if (!controller->is_rejoining || !is_same_world(world, &controller->world)) {
        controller->camera = (Camera){.pose = spawn_pose(world, client_session_player(session)),
                                      .has_ground = world->has_ground};
        controller->has_flown = false;
    }
    controller->world = *world;
    controller->world_number = client_session_world_number(session);
    controller->is_rejoining = false;
    return true;
}

// The first place is chosen before any mesh has come. A scene that has ground may mean its start
// view to be under a roof, and then the places beside it stay there too.
static bool starts_buried(const PlayerController *controller, ViewTerrain *terrain) {
    const WorldInfo *world = &controller->world;
    return !controller->has_flown && terrain_buries(terrain, controller->camera.pose.position)
           && !(world->has_ground && terrain_buries(terrain, world->start_view.position));
}

void controller_fly(PlayerController *controller, ClientSession *session, const View *view,
                    FrameInput input, Nanoseconds now) {
    Camera *camera = &controller->camera;
    ViewTerrain terrain = terrain_of(view);
    FlightInput flight = input.flight;
    controller->has_flown |= flight.right != 0 || flight.forward != 0 || flight.up != 0;
    // It rises and does not leap, which the server would not believe.
    if (starts_buried(controller, &terrain)) flight = (FlightInput){.up = 1, .is_fast = true};

    Vec3 before = camera->pose.position;
    camera_turn(camera, input.turn_right, input.turn_up);
    camera_fly(camera, flight, (float)time_to_seconds(now - controller->last_frame));
    camera_follow_terrain(camera, before, &terrain);
    terrain_free(&terrain);
    controller->last_frame = now;
    client_session_set_camera(session, camera->pose);
}

Aim controller_aim(const PlayerController *controller, const ClientSession *session,
                   const View *view, ShotType type, const Settings *settings) {
    Obstacles obstacles = obstacles_of(view, controller->camera.has_ground);
    const char *scene = client_session_roster(session)->scene_name.text;
    ShotSpec shot = shot_tuned(&controller->world.tunings, type);
    if (settings->raw_aim || strcmp(scene, RAW_AIM_SCENE) == 0)
        return aim_raw(&obstacles, &shot, controller->camera.pose);
    return aim_at_crosshair(&obstacles, &shot, controller->camera.pose);
}

bool controller_fire(PlayerController *controller, ClientSession *session, FrameInput input,
                     const Aim *aim, Nanoseconds now) {
    float cooldown = client_session_cooldown(session, now);
    if (input.was_clicked) controller->has_buffered_click = cooldown < EARLY_CLICK;
    bool is_asked = controller->has_buffered_click || input.is_trigger_held;
    if (cooldown == 0)
        controller->has_buffered_click = false;  // a click between rounds is not kept for the next
    if (!is_asked) return false;

    // Only the fire command keeps the turned pose, so the avatar does not turn.
    client_session_set_camera(session, aim->muzzle);
    bool has_fired = client_session_fire(session, aim->shot.type, now);
    client_session_set_camera(session, controller->camera.pose);
    return has_fired;
}
