#include "server/physics/collision/sensors.h"

#include "server/physics/collision/casts.h"
#include "server/physics/dynamics/filters.h"

static void report(SensorEvents *events, const Bodies *bodies, SensorPair *pair, bool is_inside) {
    if (pair->is_inside == is_inside) return;
    pair->is_inside = is_inside;
    array_push(events,
               (tp_sensor_event){.sensor = bodies_handle(bodies, pair->sensor),
                                 .visitor = bodies_handle(bodies, pair->visitor),
                                 .user_data_sensor = bodies->items[pair->sensor].user_data,
                                 .user_data_visitor = bodies->items[pair->visitor].user_data,
                                 .begins = is_inside});
}

void sensors_begin_step(SensorEvents *events, const Bodies *bodies, Pairs *pairs,
                        const BroadPhase *broad_phase) {
    const BodyFlags *flags = bodies->flags.items;
    size_t kept = 0;
    array_clear(events);
    for (size_t i = 0; i < pairs->sensed.count; i++) {
        SensorPair pair = pairs->sensed.items[i];
        pair.has_changed = (flags[pair.sensor] | flags[pair.visitor]) & BODY_NEW_BOUNDS;
        if (!pair.has_changed
            || (broad_phase_overlap(broad_phase, pair.visitor, pair.sensor)
                && bodies_may_sense(bodies, pair.sensor, pair.visitor)))
            pairs->sensed.items[kept++] = pair;
        else
            report(events, bodies, &pair, false);
    }
    pairs->sensed.count = kept;
}

/// s into the step at which the body's path has its last corner, or 0.
static float corner_time(const Body *body) {
    return body->move_fraction == 1 ? body->deflected_at : 0;
}

/// From where the body ended the step to where it was at `time`. It went straight to its last
/// impact, as far as is known, and straight on from there.
static Vec3 way_back(const Step *step, const Body *body, float time) {
    Vec3 start = vec3_scale(body->translation, -body->move_fraction);
    float corner = corner_time(body);
    if (corner == 0) return vec3_scale(start, 1 - time * step->rate);
    Vec3 last_leg = vec3_scale(body->velocity, float_max(time, corner) - step->seconds);
    return time < corner ? vec3_lerp(start, last_leg, time / corner) : last_leg;
}

/// The body as it was at `from`, with the velocities that take it back to `to` in one step.
static Body rewind_body(const Step *step, const Body *body, float from, float to) {
    Body then = *body;
    Vec3 way = way_back(step, body, from),
         spin = vec3_scale(body->rotation, body->move_fraction * step->rate);
    then.remainder = vec3_add(body->remainder, way);
    then.orientation = body_turned(body, vec3_scale(spin, from - step->seconds));
    then.velocity = vec3_scale(vec3_sub(way_back(step, body, to), way), step->rate);
    then.angular_velocity = vec3_scale(spin, (to - from) * step->rate);
    then.midpoint_delta = vec3(0, 0, 0);
    return then;
}

/// Sweeps the pair back from one time to another, with the sensor shrunk by `inset`.
static CastResult sweep_back(const Step *step, const Bodies *bodies, const SensorPair *pair,
                             float inset, float from, float to) {
    const Body visitor = rewind_body(step, &bodies->items[pair->visitor], from, to),
               sensor = rewind_body(step, &bodies->items[pair->sensor], from, to);
    return cast_solids(step, (Solid){&visitor, bodies_shape(bodies, pair->visitor)},
                       (Solid){&sensor, bodies_shape(bodies, pair->sensor)},
                       (CastGoal){.tolerance = 0.25f * inset, .inset = inset});
}

static void update_pair(SensorEvents *events, const Step *step, const Bodies *bodies,
                        SensorPair *pair) {
    const Body *sensor = &bodies->items[pair->sensor], *visitor = &bodies->items[pair->visitor];
    const float end = step->seconds, slop = float_min(sensor->slop, visitor->slop);
    if (pair->is_inside) {
        // Only a convex shape is sure to hold its own centre.
        if (bodies_shape(bodies, pair->visitor)->kind < HULL_SHAPE
            || !solid_contains((Solid){sensor, bodies_shape(bodies, pair->sensor)},
                               visitor->position))
            report(events, bodies, pair, sweep_back(step, bodies, pair, 0, end, end).distance < 0);
        return;
    }
    const float times[] = {end, float_max(corner_time(sensor), corner_time(visitor)),
                           float_min(corner_time(sensor), corner_time(visitor)), 0};
    for (int leg = 0; leg < 3 && times[leg] > 0; leg++) {
        CastResult result = sweep_back(step, bodies, pair, slop, times[leg], times[leg + 1]);
        if (result.time == NEVER || result.distance > 0.5f * slop) continue;
        report(events, bodies, pair, true);
        report(events, bodies, pair, sweep_back(step, bodies, pair, 0, end, end).distance < 0);
        return;
    }
}

void sensors_end_step(SensorEvents *events, const Step *step, const Bodies *bodies, Pairs *pairs) {
    const BodyFlags *flags = bodies->flags.items;
    for (size_t i = 0; i < pairs->sensed.count; i++) {
        SensorPair *pair = &pairs->sensed.items[i];
        if (pair->has_changed || (flags[pair->sensor] | flags[pair->visitor]) & BODY_AWAKE)
            update_pair(events, step, bodies, pair);
    }
}
