// Puts the server's survey, and the readings of the inspected body, into a picture.
#pragma once

#include "client/render/picture.h"
#include "client/session/view.h"
#include "common/protocol/readings.h"

#define COLOUR_PUSHING ((Colour){255, 214, 64, 255})
#define COLOUR_NEAR ((Colour){196, 222, 255, 255})
#define COLOUR_TOO_DEEP ((Colour){255, 72, 64, 255})
#define COLOUR_BOUNDS ((Colour){255, 255, 255, 215})
#define COLOUR_ASLEEP ((Colour){66, 88, 140, 255})
#define COLOUR_UNMARKED ((Colour){176, 178, 182, 255})
#define COLOUR_VELOCITY ((Colour){96, 255, 150, 255})
#define COLOUR_SPIN ((Colour){224, 140, 255, 255})
#define COLOUR_SWEEP ((Colour){80, 226, 255, 255})
#define COLOUR_GHOST ((Colour){255, 130, 214, 255})

#define DEEP_OVERLAP 0.01f     // m
#define SPEED_PER_METRE 5.0f   // m/s, of an arrow
#define SPIN_PER_METRE 10.0f   // rad/s
#define GHOST_DISTANCE 0.005f  // m; a ghost that is nearer to its body is not drawn

/// The N s that a metre of a contact's normal stands for: the least of 1, 2, 5, 10 and so on, or of
/// their tenths and hundredths, with which none is longer than a metre.
float overlays_impulse_scale(const Survey *survey);

/// Those of the set `shows`, but for the islands.
void overlays_draw(const Survey *survey, uint32_t shows, const View *view, Picture *picture);

/// Outlines each of `ghosts` that is not where the view has it.
void overlays_draw_ghosts(const Ghosts *ghosts, const View *view, Picture *picture);

Colour overlays_island_colour(uint32_t island);

/// All zeroes is the start. The owner frees `bodies`.
typedef struct {
    View view;
    ARRAY(ViewBody) bodies;
} Tinting;

/// A copy of the view, with each body in the colour of its island. Valid until the next call.
const View *overlays_tint(Tinting *tinting, const Survey *survey, const View *view);

/// The same, with each bonded body in the colour of its compression, and the rest as they are.
const View *overlays_tint_bonded(Tinting *tinting, const BondedBodies *bonded, const View *view);

/// Whichever of those two `shows` asks for, or else `view` itself.
const View *overlays_tint_shown(Tinting *tinting, uint32_t shows, const Survey *survey,
                                const BondedBodies *bonded, const View *view);

#define COLOUR_ELLIPSOID ((Colour){110, 214, 255, 255})
#define COLOUR_ANGULAR_MOMENTUM ((Colour){255, 160, 70, 255})

/// An element of the inertia tensor, in axes that are the body's own after `turn`.
float inspected_inertia(const Inspection *inspection, Quat turn, int row, int column);

/// A turn from the body's own axes to its principal ones.
Quat inspected_principal_axes(const Inspection *inspection);

/// The semi-axes of the inertia ellipsoid along the principal axes. Each goes as one over the root
/// of the solver's moment about that axis, and the longest is `reach`. All zero for a static body.
Vec3 inspected_ellipsoid(const Inspection *inspection, float reach);

/// An outline, the ellipsoid, and the directions of the spin and of the angular momentum. `drawn`
/// is the body in the view, which may trail the inspection by a few ticks.
void inspected_draw(const Inspection *inspection, const ViewBody *drawn, const ShapeTable *shapes,
                    Picture *picture);
