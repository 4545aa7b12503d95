// A player that flies about and fires at bodies. Like the session that it plays on, it does no I/O.
#pragma once

#include "client/session/session.h"
#include "common/math/random.h"

typedef struct {
    double fire_rate;  // shots per second, as far as the cooldowns allow; 0 for none
    double fire_for;   // s after joining
    bool holds_camera;
    Pose camera;  // if so
} BotConfig;

typedef struct {
    BotConfig config;
    Random random;
    uint32_t world_number;  // that it plays in; 0 until it has joined
    Nanoseconds played_at, fire_at, cease_fire_at;
    Pose camera;
    Vec3 destination, target;
    ShotType next_shot;
} Bot;

Bot bot_create(BotConfig config, uint64_t seed);

/// Moves the camera, and fires if it is time. Call it before each update of the session.
void bot_play(Bot *bot, ClientSession *session, Nanoseconds now);

/// How to turn a camera at `eye` so that a shot passes through `target`, or as near as it can.
Quat bot_aim(const ShotSpec *spec, Vec3 eye, Vec3 target);

/// Gives the point, or one above it if it is under a mesh. It replaces the session's view.
Vec3 bot_lift_over_terrain(ClientSession *session, Vec3 point, Nanoseconds now);
