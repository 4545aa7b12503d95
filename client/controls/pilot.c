#include "client/controls/pilot.h"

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
        pilot->camera = (Camera){.pose = world->start_view, .has_ground = world->has_ground};
    pilot->world = *world;
    pilot->world_number = client_session_world_number(session);
    pilot->is_returning = false;
    return true;
}

void pilot_obey(Pilot *pilot, ClientSession *session, Controls controls, Nanoseconds now) {
    camera_turn(&pilot->camera, controls.turn_right, controls.turn_up);
    camera_fly(&pilot->camera, controls.flight, (float)time_to_seconds(now - pilot->last_frame));
    pilot->last_frame = now;
    client_session_set_camera(session, pilot->camera.pose);

    float cooldown = client_session_cooldown(session, now);
    if (controls.was_clicked) pilot->owes_shot = cooldown < EARLY_CLICK;
    if (pilot->owes_shot || controls.is_trigger_held)
        client_session_fire(session, controls.chosen, now);
    if (cooldown == 0) pilot->owes_shot = false;  // a click between rounds is not kept for the next
}
