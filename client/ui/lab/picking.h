// Casts a ray through the crosshair, and finds bodies and shots in a view.
#pragma once

#include "client/session/view.h"
#include "common/protocol/slots.h"

#define SPAWN_RANGE 60.0f  // m
#define SPAWN_DISTANCE 8.0f

typedef struct {
    bool is_hit;         // a body, a shot or the ground
    uint32_t slot;       // NO_SLOT for the ground and the sky
    bool is_static;      // of a body
    float distance;      // m from the eye; INFINITY for the sky
    Vec3 point, normal;  // on the surface
    Vec3 local_point;    // the same point in the body's own axes
} PickHit;

/// Looks out through whatever the camera is inside of.
PickHit pick_surface(const View *view, Pose camera, bool has_ground);

/// Where a body of that shape, unturned, is clear of everything: just off the target, or else
/// nearer to the eye. With no target within SPAWN_RANGE, it starts from SPAWN_DISTANCE ahead.
Vec3 pick_spawn_point(const View *view, Pose camera, bool has_ground, const ShapeDesc *desc);

/// NULL when the view has no body in that slot.
const ViewBody *view_find_body(const View *view, uint32_t slot);

/// A body or a shot as it is drawn. Returns false when the view does not have it.
bool view_find_slot(const View *view, uint32_t slot, ViewBody *thing);
