#include "server/physics/dynamics/forces.h"

#include <assert.h>

#include "server/physics/dynamics/limit.h"

void forces_add(AppliedForces *forces, const Step *step, Bodies *bodies, BodyId id, Vec3 force,
                Vec3 arm, Vec3 torque) {
    assert(bodies_is_dynamic(bodies, id));
    Body *body = &bodies->items[id];
    if (body->applied == 0) {
        array_push(forces, (AppliedForce){.id = id});
        body->applied = (uint32_t)forces->count;
    }
    AppliedForce *sum = &forces->items[body->applied - 1];
    float most = 2 * TP_MAX_SPEED * step->rate / body->inverse_mass;
    force = vec3_limit(force, most);
    torque = vec3_add(vec3_limit(torque, TP_MAX_TORQUE),
                      vec3_cross(vec3_limit(arm, 4 * TP_WORLD_EXTENT), force));
    sum->force = vec3_limit(vec3_add(sum->force, force), most);
    sum->torque = vec3_limit(vec3_add(sum->torque, torque), TP_MAX_TORQUE);
}

void forces_remove(AppliedForces *forces, Bodies *bodies, BodyId id) {
    uint32_t applied = bodies->items[id].applied;
    if (applied == 0) return;
    AppliedForce last = array_pop(forces);
    forces->items[applied - 1] = last;
    bodies->items[last.id].applied = applied;
    bodies->items[id].applied = 0;
}

static void set_totals(const Step *step, Bodies *bodies, BodyId id, Vec3 acceleration, Vec3 force,
                       Vec3 torque) {
    Body *body = &bodies->items[id];
    body->force = force;
    body->torque = torque;
    body_set_acceleration(body, acceleration, body->sleep_threshold >= 0, step->seconds);
    if (vec3_dot(body->midpoint_delta, body->midpoint_delta) > 0)
        body->midpoint_delta = vec3_scale(acceleration, 0.5f * step->seconds);
    bodies->flags.items[id] &= (BodyFlags)~BODY_FORCED;
    if (body_is_forced(body)) bodies->flags.items[id] |= BODY_FORCED;
}

void forces_begin_step(AppliedForces *forces, const Step *step, Bodies *bodies) {
    for (size_t i = 0; i < forces->count; i++) {
        AppliedForce *each = &forces->items[i];
        const Body *body = &bodies->items[each->id];
        each->constant_acceleration = body->acceleration;
        each->constant_force = body->force;
        each->constant_torque = body->torque;
        set_totals(step, bodies, each->id,
                   vec3_add_scaled(body->acceleration, each->force, body->inverse_mass),
                   vec3_add(body->force, each->force), vec3_add(body->torque, each->torque));
    }
}

void forces_suspend(const AppliedForces *forces, const Step *step, Bodies *bodies) {
    for (size_t i = 0; i < forces->count; i++) {
        const AppliedForce *each = &forces->items[i];
        set_totals(step, bodies, each->id, each->constant_acceleration, each->constant_force,
                   each->constant_torque);
    }
}

void forces_end_step(AppliedForces *forces, const Step *step, Bodies *bodies) {
    forces_suspend(forces, step, bodies);
    while (forces->count > 0) bodies->items[array_pop(forces).id].applied = 0;
}
