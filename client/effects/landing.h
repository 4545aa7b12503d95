// Where a shot from the camera would first hit, if all stayed as it is.
#pragma once

#include "client/render/picture.h"
#include "common/protocol/shots.h"

typedef struct {
    bool is_hit;
    bool is_hidden;      // from the eye, by a body
    float ticks;         // of flight: the shot's whole life if it hits nothing
    Vec3 point, normal;  // on the surface that it hits
} Landing;

/// Against the picture's ground, boxes and round shapes.
Landing landing_find(const Picture *picture, ShotType type);
