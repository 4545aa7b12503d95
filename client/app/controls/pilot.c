#include "client/app/controls/pilot.h"

#include <string.h>

#include "client/session/spawn.h"

// The book's demo, which is played as the book has it. Its name is all that a client is told.
#define RAW_AIM_SCENE "classic"

#define EARLY_CLICK 0.2f  // s before a cooldown ends, in which a click waits for it

void pilot_return(Pilot *pilot) {
    pilot->is_returning = true;
    pilot->owes_shot = false;
    pilot->world_number = 0;
}

static bool is_same_world(const WorldInfo *a, const WorldInfo *b) {
    return a->body_count == b->body_count && a->has_ground == b->has_ground
           && vec3_length(vec3_sub(a->start_view.position, b->start_view.position)) == 0;
}

bool pilot_follow_world(Pilot *pilot, const ClientSession *session) {
    if (pilot->world_number == client_session_world_number(session)) return false;
    const WorldInfo *world = client_session_world(session);
    if (!pilot->is_returning || !is_same_world(world, &pilot->world))
        pilot->camera = (Camera){.pose = spawn_pose(world, client_session_player(session)),
                                 .has_ground = world->has_ground};
    pilot->world = *world;
    pilot->world_number = client_session_world_number(session);
    pilot->is_returning = false;
    return true;
}

void pilot_fly(Pilot *pilot, ClientSession *session, Controls controls, Nanoseconds now) {
    camera_turn(&pilot->camera, controls.turn_right, controls.turn_up);
    camera_fly(&pilot->camera, controls.flight, (float)time_to_seconds(now - pilot->last_frame));
    pilot->last_frame = now;
    client_session_set_camera(session, pilot->camera.pose);
}

Aim pilot_aim(const Pilot *pilot, const ClientSession *session, const View *view, ShotType type,
              const Settings *settings) {
    Obstacles obstacles = {view->bodies, view->body_count, pilot->camera.has_ground};
    const char *scene = client_session_roster(session)->scene_name.text;
    if (settings->raw_aim || strcmp(scene, RAW_AIM_SCENE) == 0)
        return aim_raw(&obstacles, type, pilot->camera.pose);
    return aim_at_crosshair(&obstacles, type, pilot->camera.pose);
}

bool pilot_fire(Pilot *pilot, ClientSession *session, Controls controls, const Aim *aim,
                Nanoseconds now) {
    float cooldown = client_session_cooldown(session, now);
    if (controls.was_clicked) pilot->owes_shot = cooldown < EARLY_CLICK;
    bool is_asked = pilot->owes_shot || controls.is_trigger_held;
    if (cooldown == 0) pilot->owes_shot = false;  // a click between rounds is not kept for the next
    if (!is_asked) return false;

    // Only the fire command keeps the turned pose, so the avatar does not turn.
    client_session_set_camera(session, aim->muzzle);
    bool has_fired = client_session_fire(session, aim->type, now);
    client_session_set_camera(session, pilot->camera.pose);
    return has_fired;
}
