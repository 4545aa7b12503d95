// Which way to fire a shot, if nothing is in the way. Each result is an orientation to fire with.
// A scene aims its shots with these too, so they give the same bits on every CPU.
#pragma once

#include "common/protocol/shots.h"

enum { MAX_ARCS = 2 };

/// A camera that faces `direction`, tilted up by `extra_pitch` radians, with no roll.
Quat look_along(Vec3 direction, float extra_pitch);

/// The shot leaves in this direction, which need not be a unit vector.
Quat ballistics_launch_along(const ShotSpec *shot, Vec3 direction);

/// Finds the arcs that take the shot's centre through the point at `offset` from the muzzle within
/// its lifetime, the quickest first. Returns how many there are, up to `room`.
int ballistics_solve(const ShotSpec *shot, Vec3 offset, Quat *arcs, int room);

/// The arc that crosses the line along the unit vector `direction` as far away as any can.
Quat ballistics_farthest(const ShotSpec *shot, Vec3 direction);
