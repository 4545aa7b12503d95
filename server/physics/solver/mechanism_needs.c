#include "server/physics/solver/mechanism_needs.h"

#include "server/physics/solver/direct_solver.h"

/// The stiffness at which a substep turns this angular frequency by `angle` rad.
static float stiffness_for(float squared_frequency, float angle) {
    return squared_frequency * (SPRING_STIFFNESS * SPRING_STIFFNESS / (angle * angle));
}

/// A force F at the arm r swings a body back like a pendulum, at w^2 = F r / I, and one along a
/// length L swings its ends at F / (L m). A chain's links have two such, and beyond w h = 2 they
/// flap without bound.
static float flapping(const Joint *joint, const Body *bodies, float force) {
    const Body *a = &bodies[joint->body[0]], *b = &bodies[joint->body[1]];
    float squared = joint->leverage;
    if (joint_kind_has_length(joint->kind) && joint->target > 0)
        squared += (a->inverse_mass + b->inverse_mass) / float_max(joint->target, TP_MIN_SIZE);
    return stiffness_for(2 * force * squared, FLAP_ANGLE);
}

/// A velocity is half a substep out of phase with a position, which makes a spring's energy ripple.
static float ringing(const Joint *joint, const Body *bodies) {
    float response = 0;
    for (int side = 0; side < 2; side++) {
        const Body *body = &bodies[joint->body[side]];
        Vec3 axis = quat_rotate(side ? joint->frame_b : joint->frame_a, vec3(1, 0, 0));
        response += joint->kind == TP_JOINT_HINGE
                        ? vec3_dot(vec3_mul(axis, axis), body->inverse_inertia)
                        : body->inverse_mass;
    }
    return stiffness_for(float_min(joint->stiffness * response, FINE_SPRING * FINE_SPRING),
                         SPRING_ANGLE);
}

/// How fast its anchors go round their bodies' centres, or round each other. It skips what
/// cannot add to `needed`.
static float swinging(const Joint *joint, const Body *bodies, float needed) {
    float squared = 0;
    for (int side = 0; side < 2; side++) {
        const Body *body = &bodies[joint->body[side]];
        float most = vec3_dot(body->angular_velocity, body->angular_velocity);
        if (stiffness_for(most, ANTICIPATION * SWING_ANGLE) <= needed) continue;
        Vec3 arm = side ? joint->anchor_b : joint->anchor_a;
        Vec3 speed = vec3_cross(quat_unrotate(body->orientation, body->angular_velocity), arm);
        squared = float_max(squared, vec3_dot(speed, speed) / (vec3_dot(arm, arm) + 1e-8f));
    }
    if (joint_kind_has_length(joint->kind)) {
        JointPose pose = joint_pose(joint, bodies);
        Vec3 across = vec3_cross(
            pose.axis, vec3_sub(bodies[joint->body[1]].velocity, bodies[joint->body[0]].velocity));
        float length = float_max(float_max(pose.position, joint->target), TP_MIN_SIZE);
        squared = float_max(squared, vec3_dot(across, across) / (length * length));
    }
    return stiffness_for(squared, ANTICIPATION * SWING_ANGLE);
}

/// Whether a limit that is `gap` away will stop, within the step, a closing of over `least`.
static bool stops_short(float gap, float closing, float least, float seconds) {
    return closing > least && ANTICIPATION * gap < closing * seconds;
}

/// A limit that is reached at speed is an impact, which no contact foretells.
static bool strikes_limit(const Joint *joint, const Body *bodies, float seconds) {
    if (!(joint->slots >> LIMIT_SLOT)) return false;
    const Body *a = &bodies[joint->body[0]], *b = &bodies[joint->body[1]],
               *lighter = a->inverse_mass > b->inverse_mass ? a : b;
    const Vec3 spin = vec3_sub(b->angular_velocity, a->angular_velocity);
    float least = JERK_SPEED;
    if (joint_slot_is_angular(joint->kind, LIMIT_SLOT)) {
        least /= lighter->core_radius + lighter->radius;
        if (vec3_dot(spin, spin) < least * least) return false;
    }
    JointPose pose = joint_pose(joint, bodies);
    Vec3 bend = vec3_cross(pose.axis, quat_rotate(pose.frame_b, vec3(1, 0, 0)));
    return stops_short(joint->high - pose.position, pose.speed, least, seconds)
           || stops_short(pose.position - joint->low, -pose.speed, least, seconds)
           || stops_short(joint->cone - pose.swing,
                          vec3_dot(spin, vec3_normalise_or(bend, pose.axis)), least, seconds);
}

static Vec3 anchor_velocity(const Body *body, Vec3 anchor) {
    return vec3_add(body->velocity,
                    vec3_cross(body->angular_velocity, quat_rotate(body->orientation, anchor)));
}

/// Whether a blast, or any other change of velocity between steps, is pulling its anchors apart.
static bool is_pulled_apart(const Joint *joint, const Body *bodies) {
    if (joint->kind == TP_JOINT_ROD) return fabsf(joint_pose(joint, bodies).speed) > JERK_SPEED;
    if (joint_kind_slides(joint->kind)) return false;
    Vec3 parting = vec3_sub(anchor_velocity(&bodies[joint->body[1]], joint->anchor_b),
                            anchor_velocity(&bodies[joint->body[0]], joint->anchor_a));
    return vec3_dot(parting, parting) > JERK_SPEED * JERK_SPEED;
}

/// A link that swings by the angle a in a substep can hand a taut load of R times its mass about
/// R a^2 / 4 of its own energy in error. A loop or an impact may be any load.
static float free_swing_for(const Body *bodies, const Mechanisms *mechanisms,
                            const Mechanism *mechanism) {
    float mass = 0, most_inverse = 0;
    for (size_t i = 0; i < mechanism->body_count; i++) {
        float inverse = bodies[mechanism_bodies(mechanisms, mechanism)[i]].inverse_mass;
        mass += 1 / inverse;
        most_inverse = float_max(most_inverse, inverse);
    }
    if (mechanism->is_struck || mechanism->has_loop) return SWING_ANGLE;
    return float_clamp(1 / sqrtf(mass * most_inverse), SWING_ANGLE, 2 * SPIN_ANGLE);
}

static bool can_fall(const Mechanism *mechanism) {
    return vec3_dot(mechanism->free_axes, mechanism->free_axes) > 0;
}

/// Before the second half of the step's damping.
static Vec3 momentum_in_flight(const Body *bodies, const BodyId *ids, size_t count, float seconds) {
    Vec3 sum = vec3(0, 0, 0);
    for (size_t i = 0; i < count; i++) {
        const Body *body = &bodies[ids[i]];
        Vec3 velocity = vec3_add_scaled(vec3_scale(body->velocity, body->linear_decay),
                                        body->acceleration, seconds);
        sum = vec3_add_scaled(sum, velocity, 1 / body->inverse_mass);
    }
    return sum;
}

static float survey(const Bodies *bodies, const Mechanisms *mechanisms, Mechanism *mechanism,
                    Island *island, float seconds) {
    const unsigned drives = 1 << MOTOR_SLOT | 1 << SPRING_SLOT;
    const Body *all = bodies->items;
    float squared_spin = 0;
    for (size_t i = 0; i < mechanism->body_count; i++) {
        Vec3 spin = all[mechanism_bodies(mechanisms, mechanism)[i]].angular_velocity;
        squared_spin = float_max(squared_spin, vec3_dot(spin, spin));
    }
    float needed = stiffness_for(squared_spin, SPIN_ANGLE);
    if (mechanism->cost == 0)
        mechanism->cost = direct_solver_cost(mechanisms, mechanism, bodies->joints.items);
    if (can_fall(mechanism))
        mechanism->momentum = momentum_in_flight(all, mechanism_bodies(mechanisms, mechanism),
                                                 mechanism->body_count, seconds);
    mechanism->load = 0;
    mechanism->is_struck = island->impact_speed > SURE_BOUNCE_SPEED;
    mechanism->free_swing = free_swing_for(all, mechanisms, mechanism);
    for (size_t i = 0; i < mechanism->joint_count; i++) {
        const Joint *joint = mechanism_joint(mechanisms, mechanism, bodies->joints.items, i);
        float force = vec3_length(joint->mean_force);
        if (joint->slots & drives)
            island->drive_force = float_max(
                island->drive_force,
                force + vec3_length(joint->mean_torque) / all[joint->body[1]].inner_radius);
        float inverse_mass = all[joint->body[0]].inverse_mass + all[joint->body[1]].inverse_mass;
        mechanism->load = float_max(mechanism->load, force * inverse_mass);
        needed = float_max(needed, flapping(joint, all, force));
        needed = float_max(needed, swinging(joint, all, needed));
        if (joint->stiffness > 0) needed = float_max(needed, ringing(joint, all));
        bool is_still = all[joint->body[0]].sleep_time > 0 && all[joint->body[1]].sleep_time > 0;
        if (!mechanism->is_struck && !is_still && mechanism->cost < 0.5f * DIRECT_BUDGET)
            mechanism->is_struck =
                strikes_limit(joint, all, seconds) || is_pulled_apart(joint, all);
    }
    return needed;
}

float mechanisms_survey(const Step *step, const Bodies *bodies, Islands *islands, Island *island) {
    Mechanisms *mechanisms = &islands->mechanisms;
    float needed = 0;
    for (uint32_t i = island->first_mechanism; island->joint_count > 0 && i != NO_MECHANISM;
         i = mechanisms->list.items[i].next)
        needed = float_max(
            needed, survey(bodies, mechanisms, &mechanisms->list.items[i], island, step->seconds));
    return needed;
}

/// A motor that has not stalled, or a damped spring that is still on its way.
static bool is_driving(const Joint *joint, const Body *bodies) {
    bool has_motor = joint->slots >> MOTOR_SLOT & 1 && joint->motor_speed != 0;
    if (!has_motor && joint->stiffness * joint->damping == 0) return false;
    float least =
        has_motor ? float_min(STALL_SPEED, 0.5f * fabsf(joint->motor_speed)) : STALL_SPEED;
    return fabsf(joint_pose(joint, bodies).speed) > least;
}

/// A joint may hand any body the speed of the fastest, which no sweep foresees.
static void widen_margins(Body *bodies, const BodyId *ids, size_t count, float seconds) {
    float squared = 0;
    for (size_t i = 0; i < count; i++)
        squared = float_max(squared, vec3_dot(bodies[ids[i]].velocity, bodies[ids[i]].velocity));
    float reach = WHIP_SHARE * sqrtf(squared) * seconds;
    for (size_t i = 0; i < count; i++) {
        Body *body = &bodies[ids[i]];
        body_set_margin(body,
                        float_min(reach - CONTINUOUS_DEPTH * body->inner_radius, MAX_WHIP_MARGIN),
                        seconds);
    }
}

/// Moving by each substep's final velocity falls too far. If nothing has pressed on the mechanism,
/// taking the same back from all of its bodies gives their centre of mass the exact parabola.
static void correct_fall(Body *bodies, const BodyId *ids, const Mechanism *mechanism, float seconds,
                         int substeps) {
    Vec3 pressed = mechanism->momentum, weight = vec3(0, 0, 0);
    float mass = 0;
    for (size_t i = 0; i < mechanism->body_count; i++) {
        const Body *body = &bodies[ids[i]];
        const float own = 1 / body->inverse_mass;
        pressed = vec3_add_scaled(pressed, body->velocity, -own / body->linear_decay);
        weight = vec3_add_scaled(weight, body->acceleration, own);
        mass += own;
    }
    weight = vec3_mul(weight, mechanism->free_axes);
    if (!(vec3_length(vec3_mul(pressed, mechanism->free_axes))
          < 0.01f * seconds * vec3_length(weight)))
        return;
    const Vec3 excess = vec3_scale(weight, 0.5f * seconds * seconds / ((float)substeps * mass));
    for (size_t i = 0; i < mechanism->body_count; i++)
        bodies[ids[i]].translation = vec3_sub(bodies[ids[i]].translation, excess);
}

void mechanisms_finish(const Step *step, Bodies *bodies, const Islands *islands,
                       const Island *island) {
    const Mechanisms *mechanisms = &islands->mechanisms;
    for (uint32_t i = island->first_mechanism; island->joint_count > 0 && i != NO_MECHANISM;
         i = mechanisms->list.items[i].next) {
        const Mechanism *mechanism = &mechanisms->list.items[i];
        const BodyId *ids = mechanism_bodies(mechanisms, mechanism);
        if (can_fall(mechanism))
            correct_fall(bodies->items, ids, mechanism, step->seconds, island->substeps);
        if (mechanism->body_count > 1)
            widen_margins(bodies->items, ids, mechanism->body_count, step->seconds);
        float *sleep_time = &bodies->items[ids[0]].sleep_time;
        for (size_t j = 0; *sleep_time > 0 && j < mechanism->joint_count; j++)
            if (is_driving(&bodies->joints.items[mechanism_joints(mechanisms, mechanism)[j].id],
                           bodies->items))
                *sleep_time = 0;
    }
}

static int by_load(const void *first, const void *second) {
    const Mechanism *a = *(Mechanism *const *)first, *b = *(Mechanism *const *)second;
    if (a->load != b->load) return a->load > b->load ? -1 : 1;
    return (a > b) - (a < b);
}

/// One solution in each substep, and one to relax.
static float work_for(const Mechanism *mechanism, int substeps) {
    return mechanism->cost * (float)(substeps + 1);
}

uint32_t mechanisms_choose_direct(MechanismQueue *queue, const Step *step, Islands *islands) {
    Mechanisms *mechanisms = &islands->mechanisms;
    array_clear(queue);
    for (size_t i = 0; i < mechanisms->list.count; i++)
        array_push(queue, &mechanisms->list.items[i]);
    if (queue->count > 1) qsort(queue->items, queue->count, sizeof(Mechanism *), by_load);

    const int base = step->settings.iterations;
    float spent = 0;
    uint32_t soft = 0;
    for (size_t i = 0; i < queue->count; i++) {
        Mechanism *mechanism = queue->items[i];
        Island *island = &islands->list.items[mechanism->island];
        float frequency = SPRING_STIFFNESS * step->rate * (float)base;
        bool is_urgent =
            mechanism->load > TOO_SOFT * MAX_SAG * frequency * frequency || mechanism->is_struck;
        float left = is_urgent || spent < ROUTINE_SHARE * DIRECT_BUDGET ? DIRECT_BUDGET - spent : 0;
        // A direct solution does more for a loaded mechanism than substeps would.
        while (is_urgent && work_for(mechanism, base) <= left
               && work_for(mechanism, island->substeps) > left) {
            island->substeps /= 2;
            float saved = island->direct_cost * (float)island->substeps;
            spent -= saved, left += saved;
        }
        mechanism->is_direct = work_for(mechanism, island->substeps) <= left;
        if (mechanism->is_direct) {
            spent += work_for(mechanism, island->substeps);
            island->direct_cost += mechanism->cost;
        }
        frequency *= (float)island->substeps / (float)base;
        soft +=
            !mechanism->is_direct && mechanism->load > TOO_SOFT * MAX_SAG * frequency * frequency;
    }
    return soft;
}
