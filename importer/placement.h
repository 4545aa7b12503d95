// Where the bodies of an imported scene stand, and from where they are seen.
#pragma once

#include "importer/shape/surface.h"
#include "server/scene/scene.h"

/// Moves all bodies alike, and writes by how much: up, until nothing is below the ground, and to
/// the middle if they are out of a camera's range. Fails if they cannot fit in the world.
/// The bodies' positions are given from `origin`, which keeps the detail of those that are far
/// away.
bool placement_settle(Scene *scene, Vec3 origin, Vec3 *shift, Error *error);

/// From the front and above, with all in view but a wide floor.
Pose placement_camera(const Scene *scene);
