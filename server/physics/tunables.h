// The values that trade the solver's accuracy against its time.
#pragma once

#include <topple/physics.h>

// ---- The budget of a step ----

/// Contacts times substeps, beyond the base ones. One island may have half, which gives 2,000
/// contacts 32 substeps. Half is kept for those that sag by over TOO_SOFT times what they should.
#define SUBSTEP_BUDGET 131072.0f
#define TOO_SOFT 4

/// Beyond this, a substep's gravity is lost in a velocity's rounding.
#define MOST_SUBSTEPS 1024

/// Points of contact times passes: the most in one step, the most in the long run, and the most
/// that can be saved up. The first solves a row of 60 cubes to the end.
#define IMPACT_BUDGET 100000.0f
#define IMPACT_REFILL 16384.0f
#define IMPACT_SAVINGS 2000000.0f

/// Of a step's impact budget, held back for the impacts that only the solved paths reveal.
#define LATE_SHARE 0.25f

/// An impact whose share of the budget is less than this is left to the springs.
#define LEAST_IMPACT_WORK 32.0f

/// So many of an island's fastest bounces get LEAST_IMPACT_WORK whatever the budget.
#define SURE_BOUNCES 256.0f

// ---- Impacts ----

/// m/s: a slower approach that cannot bounce is left to the springs.
#define IMPACT_SPEED 0.125f

/// m/s: nothing bounces below the first, and all that can bounces above the second.
#define SLOWEST_BOUNCE 0.01f
#define SURE_BOUNCE_SPEED 1.0f

/// m/s: an impact from here up has first call on the budget.
#define VIOLENT_SPEED 10.0f

/// Of an impact's speed: passes end when none changes a speed by more. Each bounce magnifies the
/// error of the last, so one that is flat, on several points, must be flat to the last bit.
#define IMPACT_TOLERANCE 2e-4f
#define FLAT_BOUNCE_TOLERANCE 5e-7f

/// An impact spreads from a body whose speed it changes by this share of its own, and by this many
/// m/s.
#define SPREAD_SHARE 1e-3f
#define SPREAD_SPEED 0.005f

/// In linear slops: a pair that can close by more in a step is swept.
#define SWEPT_SLOPS 15.0f

// ---- Springs ----

/// The contact springs' angular frequency times the substep.
#define SPRING_STIFFNESS 0.785f

/// A contact may sag by this share of a block's height, up to this many metres.
#define SAG_SHARE 0.002f
#define MOST_SAG 0.001f

/// A force of more than this many times the weight that causes it is a blow, and will not last.
#define LASTING_WEIGHTS 4.0f

/// A load that is yet to come is met with springs this much stiffer than its sag calls for, or it
/// would sway.
#define FORESIGHT 3.0f

// ---- Sleep ----

/// s for which all of an island's bodies must be slow.
#define SECONDS_TO_SLEEP 0.5f
