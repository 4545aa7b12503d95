// The player's hand in a session: it flies the camera and fires. It is free of I/O.
#pragma once

#include "client/app/controls/input.h"
#include "client/session/aim/aim.h"
#include "client/session/session.h"

/// All zeroes is the start of a game.
typedef struct {
    Camera camera;
    WorldInfo world;        // that the camera is in
    uint32_t world_number;  // the session's for it
    bool is_returning;
    bool owes_shot;  // for a click that came a little early
    Nanoseconds last_frame;
} Pilot;

/// The next session is with the same server. If its world is the same too, the camera stays.
void pilot_return(Pilot *pilot);

/// Moves the camera to the player's place in a world that is new to the session, and then returns
/// true.
bool pilot_follow_world(Pilot *pilot, const ClientSession *session);

void pilot_fly(Pilot *pilot, ClientSession *session, Controls controls, Nanoseconds now);

/// At the crosshair, unless the settings or the scene ask for raw aim.
Aim pilot_aim(const Pilot *pilot, const ClientSession *session, const View *view, ShotType type,
              const Settings *settings);

/// Fires as `aim` says if the controls ask for a shot, and returns whether one left.
bool pilot_fire(Pilot *pilot, ClientSession *session, Controls controls, const Aim *aim,
                Nanoseconds now);
