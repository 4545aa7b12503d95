// What a shot or a line of sight would first meet, if all stayed as it is.
#pragma once

#include "client/session/view.h"

/// What can be hit. Shots and players cannot.
typedef struct {
    const ViewBody *bodies;
    size_t body_count;
    bool has_ground;
    Caster caster;
} Obstacles;

static inline Obstacles obstacles_of(const View *view, bool has_ground) {
    return (Obstacles){view->bodies, view->body_count, has_ground, view_caster(view)};
}

typedef struct {
    bool is_hit;
    float ticks;         // of flight: the shot's whole life if it hits nothing
    Vec3 point, normal;  // on the surface that it hits
} Landing;

/// For a shot that is fired with the pose `muzzle`.
Landing landing_of_shot(const Obstacles *obstacles, const ShotSpec *shot, Pose muzzle);

/// For the line from `eye` to `end`, which sees out of a body that it starts in. Its `ticks` mean
/// nothing.
Landing landing_of_sight(const Obstacles *obstacles, Vec3 eye, Vec3 end);
