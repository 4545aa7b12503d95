// Sorts bodies for drawing.
#pragma once

#include "client/render/picture.h"

/// Copies the instances to `out` in rough order of their distance from `eye`, in linear time. Drawn
/// so, most of what is hidden is never shaded.
void copy_near_first(const Instances *instances, Vec3 eye, Instance *out);
