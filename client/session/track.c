#include "client/session/track.h"

#include <stddef.h>

#include "common/protocol/bonded_piece.h"

#define BLEND_TICKS 4.0  // from when a correction arrives
#define MIN_BUILD_UP_TICKS 3.0f

/// How long a piece's members count as having lain at home before its first state. Each was
/// introduced at its own tick, and they must all set off together.
enum { TICKS_AT_HOME = 8 };

static ReceivedState *state_at(Track *track, uint32_t age) {
    return (ReceivedState *)track_state(track, age);
}

void track_add(Track *track, const ReceivedState *state) {
    uint32_t newer = 0;
    while (newer < track->count && track_state(track, newer)->tick > state->tick) newer++;
    if (newer == KEPT_STATES) return;
    if (newer < track->count && track_state(track, newer)->tick == state->tick) return;

    track->newest = (track->newest + 1) % KEPT_STATES;
    if (track->count < KEPT_STATES) track->count++;
    for (uint32_t age = 0; age < newer; age++) *state_at(track, age) = *state_at(track, age + 1);
    ReceivedState *added = state_at(track, newer);
    *added = *state;

    // Blends must end in the order of their states, so one that was overtaken counts as having
    // come with its successor.
    if (newer > 0) {
        const ReceivedState *next = track_state(track, newer - 1);
        added->headroom = next->headroom - (float)(next->tick - added->tick);
    }
}

const ReceivedState *track_state_by(const Track *track, int64_t tick) {
    for (uint32_t age = 0; age < track->count; age++)
        if (track_state(track, age)->tick <= tick) return track_state(track, age);
    return NULL;
}

const ReceivedState *track_baseline(const Track *track, int64_t baseline_tick) {
    const ReceivedState *state = track_state_by(track, baseline_tick);
    while (state && state->is_late) state = track_state_by(track, state->tick - 1);
    return state;
}

static bool is_carried(const ReceivedState *state) {
    return state->bonding == BONDING_CARRIED;
}

/// From a pose at the state's pivot to one at the body's centre, or back with a `sign` of -1.
static Pose along_arm(Pose pose, const ReceivedState *state, float sign) {
    if (is_carried(state))
        pose.position =
            vec3_add_scaled(pose.position, quat_rotate(pose.orientation, state->arm), sign);
    return pose;
}

Pose received_pose(const ReceivedState *state) {
    return along_arm(state->motion.pose, state, 1);
}

static Pose pose_at(const ReceivedState *state, const Traits *traits, double tick) {
    if (state->motion.mode == MOTION_RESTING) return received_pose(state);
    float seconds = float_max((float)(tick - (double)state->tick) / TICKS_PER_SECOND, 0);
    Traits moving = *traits;
    if (is_carried(state)) moving.asymmetry = vec3(0, 0, 0);  // as a piece's is
    Pose pose = motion_pose_after(&state->motion, &moving, seconds);
    pose.orientation = quat_normalise(pose.orientation);
    return along_arm(pose, state, 1);
}

static double arrival(const ReceivedState *state, const Sampling *sampling) {
    return (double)state->tick - (double)state->headroom + sampling->lead;
}

/// A state that came in time is met exactly, at its own tick.
static double blend_end(const ReceivedState *state, const Sampling *sampling) {
    double earliest = arrival(state, sampling) + BLEND_TICKS;
    return earliest > (double)state->tick ? earliest : (double)state->tick;
}

/// What `next` corrects `last` by, at a tick that is not before either's. It is measured at
/// the pivot of `next`, where it is the same for all of a piece.
static Pose correction_at(const ReceivedState *last, const ReceivedState *next,
                          const Traits *traits, double tick) {
    Pose from = along_arm(pose_at(last, traits, tick), next, -1);
    Pose to = along_arm(pose_at(next, traits, tick), next, -1);
    Quat turn = quat_mul(to.orientation, quat_conjugate(from.orientation));
    return (Pose){vec3_sub(to.position, from.position), turn};
}

/// Of two corrections, with a turn counted as the way that it moves the thing's surface.
static float correction_dot(Pose a, Pose b, float radius) {
    Quat p = a.orientation, q = b.orientation;
    float turns = (p.x * q.x + p.y * q.y + p.z * q.z) * copysignf(1, p.w * q.w);
    return vec3_dot(a.position, b.position) + 4 * radius * radius * turns;
}

/// When the correction of `last` by `next` may have begun to build up.
static int64_t earliest_change(const ReceivedState *last, const ReceivedState *next) {
    return is_carried(next) && !is_carried(last) ? next->tick - TICKS_AT_HOME : last->tick;
}

/// `pose` plus `share` of `other`, as six numbers. A turn's last part is left as it is.
static Pose add_share(Pose pose, Pose other, float share) {
    Quat p = pose.orientation, q = other.orientation;
    float turn = share * copysignf(1, p.w * q.w);
    return (Pose){vec3_add_scaled(pose.position, other.position, share),
                  {p.x + turn * q.x, p.y + turn * q.y, p.z + turn * q.z, p.w}};
}

/// Takes a correction back to `tick`, which is before its own, and returns the share that had built
/// up by then. One that is still growing fast began lately, with an impact, and the thing should
/// not move before that. One that is changing direction came by a curve.
static float build_up(Pose *correction, const ReceivedState *last, const ReceivedState *next,
                      const Traits *traits, double tick) {
    Pose later = correction_at(last, next, traits, (double)next->tick + 1);
    float radius = is_carried(next) ? piece_radius(next->scale) : traits->radius;
    float squared = correction_dot(*correction, *correction, radius) + 1e-12f;
    float growth = correction_dot(*correction, later, radius) / squared;
    float rate = float_max(float_min(growth - 1, 1 / MIN_BUILD_UP_TICKS),
                           1 / (float)(next->tick - earliest_change(last, next)));
    float early = (float)((double)next->tick - tick), share = float_max(1 - rate * early, 0);

    // The swerve is damped, so as never to exceed half of the correction.
    Pose swerve = add_share(later, *correction, -growth);
    float back = early * share, swerved = back * back * correction_dot(swerve, swerve, radius);
    *correction = add_share(*correction, swerve, -back * squared / (squared + swerved));
    correction->orientation = quat_normalise(correction->orientation);
    return share;
}

/// Adds to `pose` the due share of the amount by which `next` corrects `last`.
static Pose blend_in(Pose pose, const ReceivedState *last, const ReceivedState *next,
                     const Traits *traits, const Sampling *sampling) {
    double tick = sampling->tick, start = arrival(next, sampling);
    if (tick <= fmax(start, (double)earliest_change(last, next))) return pose;
    float share = (float)fmin((tick - start) / BLEND_TICKS, 1);
    Pose correction = correction_at(last, next, traits, fmax(tick, (double)next->tick));
    if (tick < (double)next->tick) share *= build_up(&correction, last, next, traits, tick);
    Quat turn = quat_nlerp(quat_identity(), correction.orientation, share);
    pose = along_arm(pose, next, -1);
    pose = (Pose){vec3_add_scaled(pose.position, correction.position, share),
                  quat_mul(turn, pose.orientation)};
    return along_arm(pose, next, 1);
}

bool track_sample_body(const Track *track, Sampling sampling, Pose *pose, Bonding *bonding) {
    // The path runs through the states from age `end` - 1 down to age `newest`.
    uint32_t newest = 0, end = 0;
    for (; end < track->count; end++) {
        const ReceivedState *state = track_state(track, end);
        if (state->tick < sampling.first_tick) break;
        if (state->motion.mode == MOTION_GONE) {
            if ((double)state->tick <= sampling.tick) break;
            newest = end + 1;
        } else if (blend_end(state, &sampling) <= sampling.tick) {
            end++;
            break;
        }
    }
    if (end == newest) return false;

    const ReceivedState *oldest = track_state(track, end - 1);
    bool is_early = sampling.tick < (double)oldest->tick && end < KEPT_STATES;
    if (is_early && !sampling.appears_early) return false;
    // The rest of its piece may still be on the way from where the client had them.
    if (is_carried(oldest) && end < KEPT_STATES && blend_end(oldest, &sampling) > sampling.tick)
        return false;
    *bonding = (Bonding)track_state(track, newest)->bonding;
    *pose = pose_at(oldest, &track->traits, sampling.tick);
    for (uint32_t age = end - 1; age > newest; age--)
        *pose = blend_in(*pose, track_state(track, age), track_state(track, age - 1),
                         &track->traits, &sampling);
    return true;
}

bool track_sample(const Track *track, Sampling sampling, Pose *pose) {
    Bonding bonding;
    return track_sample_body(track, sampling, pose, &bonding);
}

bool track_is_settled(const Track *track, double tick) {
    const ReceivedState *newest = track_state(track, 0);
    return newest->is_final && blend_end(newest, &(Sampling){.tick = tick}) <= tick;
}
