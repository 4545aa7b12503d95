// The values that trade accuracy, speed and feel against each other. Changing any of them changes
// the simulation's bits. Sizes of chunks and guards against rounding are beside their code.
#pragma once

// ---- Linear slop, and the distances that are measured in it ----

/// m: an overlap this small is no collision. A small body has this share of its inner radius.
#define LINEAR_SLOP 0.0005f
#define SLOP_SHARE 0.02f

/// In slops, from least to most.
#define FINE_SLOPS 0.02f       // the precision of clipping, and of a sweep to a curved surface
#define HYSTERESIS_SLOPS 0.1f  // another feature must win by this, so that a normal is stable
#define CLEARANCE_SLOPS (2 * HYSTERESIS_SLOPS)  // kept for a round body that a sweep saw miss
#define CRACK_SLOPS (4 * HYSTERESIS_SLOPS)      // static boxes this close have an inner edge
#define RECYCLED_SLOPS 0.5f  // a general pair that has moved less keeps its manifolds' points
#define GHOST_SLOPS 1.5f     // a point that would sink further, though its sweep missed, is false
#define TOUCH_SLOPS 4.0f     // points this close touch, and share a load
#define HOVER_SLOPS 6.0f     // a slow sweep of a spinning body may end this far short
#define DEEP_SLOPS 10.0f     // a deeper overlap is more than a spring's sag
#define SWEPT_SLOPS 15.0f    // a pair that can close by more in a step is swept

/// m, on top of CLEARANCE_SLOPS: for the substeps' error in a fall.
#define CLEARANCE 3e-4f

// ---- Broad phase ----

/// Loose bounds are grown by this share of the inner radius, up to this many metres, and reach this
/// many steps ahead. More means fewer searches, and more pairs.
#define BOUNDS_SLACK_SHARE 0.2f
#define MAX_BOUNDS_SLACK 0.1f
#define LEAD_STEPS 3.0f

/// The bodies that search in one step share this many new pairs, but may each make the second
/// number. Without a limit, a scene with all its bodies in one place would fill the memory.
#define MAX_NEW_PAIRS (1 << 21)
#define MIN_NEW_PAIRS_EACH 64

// ---- Narrow phase and continuous collision ----

/// m from a body's surface at which contacts begin. A small body has this share of its inner
/// radius.
#define SPECULATIVE_MARGIN 0.005f
#define MARGIN_SHARE 0.25f

/// The margin is at least this times a t^2 for a step: its fall, and a little to spare.
#define FALL_MARGIN 0.6f

/// m: only a point this near to a box's edge can be on an inner edge.
#define INNER_EDGE_REACH (4 * SPECULATIVE_MARGIN)

/// Cosines between normals. Below the first, a contact is new and inherits no forces. Below the
/// second, a capsule's end is on another feature and gets no point.
#define WARM_START_COSINE 0.9f
#define CAPSULE_END_COSINE 0.95f

/// A sweep that needs more iterations stops where it has got to, which is always short of the hit.
/// After the second number it accepts HOVER_SLOPS, or this share of the step's turning if less.
#define MAX_SWEEP_ITERATIONS 100
#define PRECISE_SWEEP_ITERATIONS 3
#define HOVER_SHARE 0.02f

/// The share of the smaller inner radius by which a solved move may overlap before it is cut short.
#define CONTINUOUS_DEPTH 0.5f

/// Stopping one body can put it in the way of another, so this is repeated at most so often.
#define CONTINUOUS_ROUNDS 32

// ---- Soft contacts ----

/// The contact springs' angular frequency times the substep: an eighth of a cycle.
#define SPRING_STIFFNESS 0.785f

/// 1/s at which a spring undoes an overlap. It does not grow with the substep rate, so that a
/// spring which stiffens under a load lifts it gently. One substep undoes at most the second share.
#define BIAS_RATE 18.0f
#define MAX_BIAS_PER_SUBSTEP 0.0375f

/// m/s: a deep overlap pushes no harder than one that would be undone at this speed.
#define MAX_BIAS_SPEED 2.0f

/// m/s at which overlaps are undone: in an island with one or two, and in one with many.
#define MAX_PUSH_SPEED 1.25f
#define MIN_PUSH_SPEED 0.2f

/// m: a spring's damping reaches this far out. The stiffest sag by less than a gap's rounding, and
/// would otherwise rattle.
#define DAMPING_REACH 2e-5f

/// The relax pass follows the last substep, and every so many before it. Overdamped springs leave
/// it little to do, but at an overlap of more than this many metres.
#define RELAX_INTERVAL 2
#define DEEP_OVERLAP 0.02f

/// m/s that a contact's force gives its bodies in a substep. Above it, up to so many passes first
/// take back what nothing presses against any more.
#define HEAVY_LOAD_SPEED 0.5f
#define MAX_UNLOAD_PASSES 10

/// A contact that has to give back more than this share of its force gives back all of it.
#define LOST_LOAD_SHARE 0.2f

/// Substeps after which the warm-start delta has gathered enough rounding to be summed anew. A
/// step's error goes with this times its substeps, so that product is held to MAX_SUBSTEPS.
#define WARM_START_LIFE 16

// ---- Joints ----

/// The share of a joint's error that a direct solution undoes in one substep.
#define DIRECT_BIAS 0.2f

/// The share of its impulse that an iterated joint gives up in a substep. It must exceed the share
/// of its error that it undoes, and a loaded net stretches in proportion to it.
#define JOINT_LEAK (1.5f * MAX_BIAS_PER_SUBSTEP)

/// rad by which its bodies may turn before an iterated joint is factored again.
#define REFACTOR_ANGLE 0.004f

/// The share by which a jointed body's inertia may differ from that which its contacts use.
#define STALE_INERTIA 0.03f

/// The damping of a joint that closes a loop, as a share of its own response. With less, joints
/// that disagree by a rounding would strain against each other.
#define LOOP_DAMPING 2e-3f

/// A jointed body's velocity is extrapolated if a substep changes it by less than this share.
#define STEADY_SHARE 0.1f

/// A jointed body's margin grows to this share of its mechanism's fastest move in a step, less the
/// overlap that continuous collision allows, and up to this many metres.
#define WHIP_SHARE 1.0f
#define MAX_WHIP_MARGIN 0.1f

/// m/s: a joint that must stop a faster motion at once calls for a direct solution.
#define JERK_SPEED 0.5f

/// A direct solution is made again at most so often, as rows reach their bounds or leave them.
#define DIRECT_ROUNDS 4

/// rad in a substep: the most that a jointed body should spin, that an anchor should swing round
/// before its joint damps it, that a loaded link should flap, and that a spring of up to
/// FINE_SPRING rad/s should go through. The last is twice its energy's ripple.
#define SWING_ANGLE 0.08f
#define SPIN_ANGLE 0.25f
#define FLAP_ANGLE 1.0f
#define SPRING_ANGLE 0.025f
#define FINE_SPRING 24.0f

// ---- Substep count ----

/// A contact may sag by this share of a block's height, up to this many metres.
#define SAG_SHARE 0.002f
#define MAX_SAG (2 * LINEAR_SLOP)

/// An island may settle by that and this share of its height: about as a column with that sag does.
#define SETTLEMENT_SHARE (0.25f * SAG_SHARE)

/// How many times stiffer than would just buckle a column's springs are made.
#define BUCKLING_SAFETY 4.0f

/// A force of more than this many times the weight that causes it is an impact's, and will not
/// last.
#define LASTING_WEIGHTS 4.0f

/// From this ratio of masses up, a load is foreseen and not waited for. It is met with springs this
/// many times stiffer than its sag calls for, or it would sway.
#define SUDDEN_MASS_RATIO 20.0f
#define LOAD_HEADROOM 3.0f

/// 1/s at which a peak load is forgotten. A heavy body that is lifted for a moment must not come
/// back down onto soft springs.
#define LOAD_DECAY 3.0f

/// Beyond this, a substep's gravity is lost in a velocity's rounding.
#define MAX_SUBSTEPS 1024

// ---- Impacts ----

/// m/s: a slower approach that cannot bounce is left to the springs.
#define IMPACT_SPEED 0.125f

/// m/s: nothing bounces below the first, and all that can bounces above the second.
#define MIN_BOUNCE_SPEED 0.01f
#define SURE_BOUNCE_SPEED 1.0f

/// m/s: an impact from here up has first call on the budget.
#define VIOLENT_SPEED 10.0f

/// Of the speed of its island's fastest: a slower impact is the first to do without work.
#define SLIGHT_SHARE 0.1f

/// The share of a threshold of speed or time from which it is watched for, since it may be crossed
/// before the next look.
#define ANTICIPATION 0.8f

/// Of an impact's speed: passes end when none changes a speed by more. Each bounce magnifies the
/// error of the last, so one that is flat, on several points, must be flat to the last bit.
#define IMPACT_TOLERANCE 2e-4f
#define FLAT_BOUNCE_TOLERANCE 5e-7f

/// The most passes for those two, before what is added for the number and the masses of the bodies.
#define IMPACT_PASSES 24.0f
#define FLAT_BOUNCE_PASSES 100.0f

/// Of an impact's speed: one that is left with a greater error has been cut short.
#define UNCONVERGED_SHARE 0.05f

/// The factor by which the residual may rise in a pass before conjugate directions start afresh.
#define RESIDUAL_RISE 1.5f

/// An impact spreads from a body whose speed it changes by this share of its own, and by this many
/// m/s.
#define SPREAD_SHARE 1e-3f
#define SPREAD_SPEED (0.5f * MIN_BOUNCE_SPEED)

/// m/s: it does not spread from one whose friction undoes the change within a step, up to this.
#define MAX_GRIP 0.5f

/// From this ratio of masses up, the springs cannot stop a heavy body on a light one.
#define PIN_RATIO 1000.0f

/// A heavy body that strikes a light one so often in a step is pinning it.
#define COLLAPSE_RATTLES 4

/// A contact that rattles more often than this is left to the springs. A bounce counts as the share
/// of its speed that it loses, so a lossless one goes on while there is work.
#define MAX_IMPACTS_PER_SUBSTEP 16.0f

/// rad of turning, plus sliding in inner radii, after which a manifold no longer holds.
#define STALE_ANGLE 0.1f

// ---- The budget of a step ----

/// Contacts times substeps, beyond the base ones. One island may have half, which gives 2,000
/// contacts 32 substeps. Half is kept for those that sag by over TOO_SOFT times what they should.
#define SUBSTEP_BUDGET 131072.0f
#define TOO_SOFT 4

/// A joint costs as much as this many contacts.
#define JOINT_WORK 7

/// Multiplications for direct solutions, and the share of them past which they go only to
/// mechanisms that are struck, or would sag by TOO_SOFT without one.
#define DIRECT_BUDGET 1.2e7f
#define ROUTINE_SHARE 0.1f

/// In visits to a contact: the most in one step, the most in the long run, and the most that can be
/// saved up.
#define IMPACT_BUDGET 100000.0f
#define IMPACT_REFILL 16384.0f
#define IMPACT_SAVINGS (20 * IMPACT_BUDGET)

/// In the same unit.
#define PAIR_WORK 16.0f                    // what colliding one pair again costs
#define GENERAL_PAIR_WORK (4 * PAIR_WORK)  // the same, if they are not both primitives
#define MIN_IMPACT_WORK (2 * PAIR_WORK)    // an impact with less is left to the springs
#define MIN_LATE_WORK (16 * PAIR_WORK)     // the same for a late one, which must find its contacts
#define LONE_IMPACT_WORK (0.02f * IMPACT_BUDGET)  // the most that a lone pair is given

/// Of the work for the impacts that are known, held back for those that they will set off.
#define RESERVE_SHARE 0.25f

/// Of the work for late impacts, held back from the search in order to resolve what it finds.
#define LATE_RESOLVE_SHARE 0.4f

/// So many of an island's fastest bounces get MIN_IMPACT_WORK whatever the budget.
#define GUARANTEED_BOUNCES 256.0f

// ---- Bonds ----

/// Faces whose normals are opposite to within this cosine, of 10 degrees, lie against each other.
#define BOND_COSINE 0.985f

/// s over which a blow's impulse counts as spread, whatever the step.
#define BLOW_SECONDS (1.0f / 60)

/// The share of a bond's strength to which its load is worked out, and the same if the worst is
/// near to breaking, in at most so many iterations.
#define ROUGH_STRESS_TOLERANCE 0.05f
#define STRESS_TOLERANCE 0.01f
#define MAX_STRESS_ITERATIONS 60

/// Cracks fit once less than this share of their loads, and of a bond's strength, is wrong. A piece
/// is solved at most so often for that, and goes on from there at so many more of its turns.
#define CRACK_TOLERANCE 0.1f
#define CRACK_ROUNDS 4
#define CRACK_RETRIES 4

/// How often the bonds that one blow overloads are broken, if the piece still hangs together.
#define BLOW_ROUNDS 4

/// A steady load is looked at again once it may have changed a bond's share by half of what that
/// has to spare, or by this much, but not within so many seconds.
#define MAX_UNNOTICED_SHARE 0.1f
#define STRESS_INTERVAL 0.15f

/// In visits to a spring: the work of a step on bonds' loads, and about what one member takes.
#define STRESS_BUDGET 300000.0f
#define MEMBER_WORK 250.0f

/// A member that takes this share of what all of its bonds can bear is tried alone.
#define LOOSENING_SHARE 0.3f

/// Such a member has at least this share of the mass that would have its impulse at the blow's
/// speed.
#define CARRIED_MASS_SHARE 0.25f

/// A face whose normal has less than this cosine with a blow lies along it.
#define GUIDING_COSINE 0.7f

/// Stones that grind along each other bear this many times their mortar's strength. If they slide
/// faster than so many m/s under this share of that, they are crushed, for at least so many
/// seconds.
#define CRUSHING_STRENGTHS 8.0f
#define CRUSHING_SLIP 1.0f
#define PRESSED_SHARE 0.03f
#define CRUSHING_SECONDS 0.045f

/// They may overlap by this share of the lesser inner radius, and as far as they slide in this many
/// seconds.
#define CRUSHED_SHARE 0.25f
#define CRUSHED_SLIDE 0.025f

/// A spring or a stalled motor loads an anchored member with at most this many times what its bonds
/// can bear, so that an unlimited one stays within the range of a float.
#define STALLED_CAPACITIES 100.0f

/// Passes before a blow spreads further, unless none changes a speed by this share of its own.
#define BLOW_PASSES 6
#define BLOW_TOLERANCE 0.02f

/// A bond breaks if it slips at this share of the speed of a blow's worst, within these m/s.
#define SLIP_SHARE 0.2f
#define MIN_BREAKING_SLIP 0.3f
#define MAX_HOLDING_SLIP 2.0f

/// An impact that is this many times harder than foreseen is tried again, after the event.
#define UNFORESEEN_FACTOR 2.0f

/// In visits to a link: the work on the blows of a step, and on the pushes and blasts between two.
#define BLOW_BUDGET 16000.0f
#define PUSH_BUDGET 80000.0f
#define MAX_BLOW_LINKS 4000

// ---- Rotation ----

/// rad/s: below this, a body's inertia hardly changes within a step.
#define SLOW_SPIN 0.5f

/// rad in a step: the contacts of a body that turns by more keep their arms fixed.
#define MAX_ARM_TURN 0.3f

/// A capsule is solved as a gyroscope from this many rad/s up, unless its axis tilts by more than
/// this many rad in a step: then it is tumbling, and not rolling.
#define GYROSCOPE_SPIN 10.0f
#define GYROSCOPE_TILT 0.15f

// ---- Sleep ----

/// s for which all of an island's bodies must be slow.
#define SECONDS_TO_SLEEP 0.5f

/// m/s or rad/s: a motor or a damped spring that moves any faster keeps its island awake.
#define STALL_SPEED 2e-4f

/// A body is slow below the speed that its acceleration would give it in this time, within these
/// m/s. So one that drifts without gravity does not stop, nor one that falls slowly in very little.
#define SLEEP_FALL_SECONDS 0.003f
#define MIN_SLEEP_SPEED 1e-6f
#define MAX_SLEEP_SPEED 0.03f

/// 1/s: a body whose speed grows faster is starting to topple, unless that speed is below this
/// share of its threshold, and so mere noise.
#define SLEEP_SPEED_GROWTH 0.3f
#define SLEEP_NOISE_SHARE 0.1f
