// Applies the player's input to a session: it flies the camera and fires. It does no I/O.
#pragma once

#include "client/app/controls/input.h"
#include "client/session/aim/aim.h"
#include "client/session/session.h"

/// All zeroes is the start of a game.
typedef struct {
    Camera camera;
    WorldInfo world;        // that the camera is in
    uint32_t world_number;  // the session's for it
    bool is_rejoining;
    bool has_flown;           // in this world
    bool has_buffered_click;  // one that came just before the cooldown ended
    Nanoseconds last_frame;
} PlayerController;

/// The next session is with the same server. If its world is the same too, the camera stays.
void controller_expect_rejoin(PlayerController *controller);

/// Moves the camera to the player's place in a world that is new to the session, and then returns
/// true.
bool controller_follow_world(PlayerController *controller, const ClientSession *session);

/// Until the player first flies, it also lifts the camera out of any hill that it starts in.
void controller_fly(PlayerController *controller, ClientSession *session, const View *view,
                    FrameInput input, Nanoseconds now);

/// At the crosshair, unless the settings or the scene ask for raw aim.
Aim controller_aim(const PlayerController *controller, const ClientSession *session,
                   const View *view, ShotType type, const Settings *settings);

/// Fires as `aim` says if the input asks for a shot, and returns whether one left.
bool controller_fire(PlayerController *controller, ClientSession *session, FrameInput input,
                     const Aim *aim, Nanoseconds now);
