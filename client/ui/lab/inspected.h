// Draws the inspected body's readings around it.
#pragma once

#include "client/render/picture.h"
#include "client/session/view.h"
#include "common/protocol/readings.h"

#define COLOUR_ELLIPSOID ((Colour){110, 214, 255, 255})
#define COLOUR_ANGULAR_MOMENTUM ((Colour){255, 160, 70, 255})

/// The semi-axes of the inertia ellipsoid along the body's own axes. Each goes as one over the root
/// of the solver's moment about that axis, and the longest is `reach`. All zero for a static body.
Vec3 inspected_ellipsoid(const Inspection *inspection, float reach);

/// An outline, the ellipsoid, and the directions of the spin and of the angular momentum. `drawn`
/// is the body in the view, which may trail the inspection by a few ticks.
void inspected_draw(const Inspection *inspection, const ViewBody *drawn, Picture *picture);
