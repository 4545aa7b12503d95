#include "server/physics/strike.h"

#include <string.h>

void strike_free(Strike *strike) {
    array_free(&strike->links);
    array_free(&strike->first_link);
    array_free(&strike->striker_of);
    array_free(&strike->bodies);
    array_free(&strike->points);
}

void strike_begin_batch(Strike *strike, const Batch *batch) {
    uint32_t *first_link = array_reserve(&strike->first_link, batch->body_count);
    LinkState *states = array_reserve(&strike->links, batch->link_count);
    array_clear(&strike->bodies);
    array_reserve(&strike->bodies, batch->body_count + 1);  // so that no striker ever moves
    array_clear(&strike->striker_of);
    array_resize(&strike->striker_of, batch->body_count);
    strike->number = 0;
    memset(first_link, 0xff, batch->body_count * sizeof *first_link);
    for (uint32_t link = 0; link < batch->link_count; link++) {
        const uint32_t rows[2] = {batch->links[link].row_a, batch->links[link].row_b};
        states[link] = (LinkState){0};
        for (int side = 0; side < 2; side++) {
            if (rows[side] == NO_ROW) continue;
            states[link].next[side] = first_link[rows[side]];
            first_link[rows[side]] = link;
        }
    }
}

static inline Twist twist_add_scaled(Twist a, Twist b, float factor) {
    return (Twist){.linear = vec3_add_scaled(a.linear, b.linear, factor),
                   .angular = vec3_add_scaled(a.angular, b.angular, factor)};
}

/// What gravity and the lasting contacts will add to a body's velocity in the coming substep.
static inline Twist gain_of(const Batch *batch, uint32_t row) {
    return twist_add_scaled(batch->boost[row],
                            twist_add_scaled(batch->velocity[row], batch->guess[row], -1), 1);
}

static inline Twist velocity_at(const Batch *batch, uint32_t row, float when) {
    return row == NO_ROW ? (Twist){0}
                         : twist_add_scaled(batch->velocity[row], gain_of(batch, row), when);
}

static inline Vec3 at_arm(const Twist *twist, Vec3 arm) {
    return vec3_add(twist->linear, vec3_cross(twist->angular, arm));
}

/// Along the normal, at each of a manifold's points.
static inline void relative_motion(const Manifold *manifold, const ContactFrame *frame, Twist a,
                                   Twist b, float motion[MANIFOLD_POINTS]) {
    float centre = vec3_dot(vec3_sub(at_arm(&b, manifold->arm_b), at_arm(&a, manifold->arm_a)),
                            manifold->normal);
    Vec3 turn = vec3_sub(b.angular, a.angular);
    float per_x = -vec3_dot(turn, frame->tangent[1]), per_y = vec3_dot(turn, frame->tangent[0]);
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        motion[i] = centre + per_x * manifold->x[i] + per_y * manifold->y[i];
}

static float link_restitution(const Batch *batch, const Link *link) {
    return float_max(batch->bodies[link->contact->a].restitution,
                     batch->bodies[link->contact->b].restitution);
}

/// A bounce at e v against an acceleration a lasts 2 e v / a, and one of under two steps is
/// dropped.
static float bounce_speed(const Batch *batch, const Link *link, Vec3 normal) {
    float gain =
        (link->row_a == NO_ROW ? 0 : vec3_dot(gain_of(batch, link->row_a).linear, normal))
        - (link->row_b == NO_ROW ? 0 : vec3_dot(gain_of(batch, link->row_b).linear, normal));
    float acceleration = float_max(gain / batch->substep, link->contact->load);
    return float_clamp(acceleration * STEP_SECONDS / link_restitution(batch, link), SLOWEST_BOUNCE,
                       SURE_BOUNCE_SPEED);
}

Approach link_approach(const Batch *batch, const Link *link) {
    const Manifold *manifold = &batch->manifolds[link->contact->slot];
    ContactFrame frame = contact_frame(manifold->normal);
    Approach approach;
    relative_motion(manifold, &frame,
                    link->row_a == NO_ROW ? (Twist){0} : batch->travel[link->row_a],
                    link->row_b == NO_ROW ? (Twist){0} : batch->travel[link->row_b], approach.gap);
    relative_motion(manifold, &frame, velocity_at(batch, link->row_a, 1),
                    velocity_at(batch, link->row_b, 1), approach.closing);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        approach.gap[i] += manifold->gap[i];
        approach.closing[i] *= -batch->substep;
    }
    approach.bounce_speed =
        link->contact->bounces ? bounce_speed(batch, link, manifold->normal) : INFINITY;
    approach.least_closing = float_min(IMPACT_SPEED, approach.bounce_speed) * batch->substep;
    return approach;
}

static Striker *find_striker(Strike *strike, const Batch *batch, uint32_t row) {
    if (row == NO_ROW) return strike->bodies.items;
    uint32_t *index = &strike->striker_of.items[row];
    if (*index > 0) return &strike->bodies.items[*index];
    *index = (uint32_t)strike->bodies.count++;
    const Body *body = &batch->bodies[batch->ids[row]];
    strike->bodies.items[*index] = (Striker){.row = row,
                                             .size = vec3_length(body->half) + body->radius,
                                             .inverse = batch->inverse_mass[row],
                                             .before = velocity_at(batch, row, strike->when)};
    return &strike->bodies.items[*index];
}

static inline Vec3 along_axes(const Point *point, Vec3 v) {
    return vec3(vec3_dot(v, point->axis[0]), vec3_dot(v, point->axis[1]),
                vec3_dot(v, point->axis[2]));
}

static inline Vec3 combine(const Vec3 vectors[3], Vec3 weights) {
    return vec3_add_scaled(
        vec3_add_scaled(vec3_scale(vectors[0], weights.x), vectors[1], weights.y), vectors[2],
        weights.z);
}

/// Also adds the body's part to `response`, the change of velocity for an impulse along each axis.
static Lever make_lever(const Point *point, Striker *body, Vec3 arm, Vec3 response[3]) {
    Lever lever = {.body = body, .arm = arm};
    if (body->row == NO_ROW) return lever;
    const InverseMass *m = &body->inverse;
    const Vec3 inverse_inertia[3] = {
        {m->xx, m->xy, m->xz}, {m->xy, m->yy, m->yz}, {m->xz, m->yz, m->zz}};
    for (int i = 0; i < 3; i++) {
        lever.turn[i] = combine(inverse_inertia, vec3_cross(arm, point->axis[i]));
        Twist change = {.linear = vec3_scale(point->axis[i], m->mass), .angular = lever.turn[i]};
        response[i] = vec3_add(response[i], along_axes(point, at_arm(&change, arm)));
    }
    return lever;
}

static Vec3 shift_at(const Batch *batch, uint32_t row, float when) {
    if (row == NO_ROW) return vec3(0, 0, 0);
    return vec3_add_scaled(batch->travel[row].linear, velocity_at(batch, row, 1).linear,
                           when * batch->substep);
}

/// Arms that meet at the very time of the impact keep the angular momentum.
static Vec3 centres_apart(const Batch *batch, const Link *link, float when) {
    const Body *a = &batch->bodies[link->contact->a], *b = &batch->bodies[link->contact->b];
    Vec3 start = vec3_add(vec3_sub(b->position, a->position), vec3_sub(b->remainder, a->remainder));
    return vec3_add(
        start, vec3_sub(shift_at(batch, link->row_b, when), shift_at(batch, link->row_a, when)));
}

static void add_link(Strike *strike, const Batch *batch, const Link *link, Approach approach) {
    const float when = strike->when;
    Manifold *manifold = &batch->manifolds[link->contact->slot];
    ContactFrame frame = contact_frame(manifold->normal);
    Striker *a = find_striker(strike, batch, link->row_a),
            *b = find_striker(strike, batch, link->row_b);
    Vec3 apart = centres_apart(batch, link, when);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (approach.gap[i] - when * approach.closing[i] > link_graze(batch, link)) continue;
        array_reserve(&strike->points, strike->points.count + 1);
        Point *point = &strike->points.items[strike->points.count++];
        strike->work -= 2;
        *point = (Point){.manifold = manifold,
                         .axis = {manifold->normal, frame.tangent[0], frame.tangent[1]}};
        Vec3 arm_b = vec3_add(manifold->arm_b, manifold_point(manifold, &frame, i)), k[3] = {0};
        point->a = make_lever(point, a, vec3_add(arm_b, apart), k);
        point->b = make_lever(point, b, arm_b, k);
        point->response = k[0];
        point->mass = 1 / k[0].x;
        // The larger eigenvalue, so that sliding friction ends up straight against the motion.
        float half_difference = 0.5f * (k[1].y - k[2].z);
        point->slip_mass = 1
                           / (0.5f * (k[1].y + k[2].z)
                              + sqrtf(half_difference * half_difference + k[1].z * k[1].z));

        point->before = along_axes(
            point, vec3_sub(at_arm(&b->before, point->b.arm), at_arm(&a->before, point->a.arm)));
        float speed = -point->before.x;
        point->target = speed >= approach.bounce_speed ? link_restitution(batch, link) * speed : 0;
        strike->bounces += point->target > 0;
        strike->speed = float_max(strike->speed, speed);
    }
}

static inline Vec3 velocity_change(const Point *point) {
    Vec3 at_b = at_arm(&point->b.body->change, point->b.arm),
         at_a = at_arm(&point->a.body->change, point->a.arm);
    return along_axes(point, vec3_sub(at_b, at_a));
}

static inline void push_lever(const Lever *lever, Vec3 push, Vec3 impulse) {
    if (lever->body->row == NO_ROW) return;
    Twist *change = &lever->body->change;
    change->linear = vec3_add_scaled(change->linear, push, lever->body->inverse.mass);
    change->angular = vec3_add(change->angular, combine(lever->turn, impulse));
}

/// Returns about how much it changed the point's speed.
static float solve_point(Point *point) {
    Vec3 velocity = vec3_add(point->before, velocity_change(point)), old = point->impulse, impulse;
    impulse.x = float_max(old.x + (point->target - velocity.x) * point->mass, 0);
    velocity = vec3_add_scaled(velocity, point->response, impulse.x - old.x);
    impulse.y = old.y - point->slip_mass * velocity.y;
    impulse.z = old.z - point->slip_mass * velocity.z;
    float squared = impulse.y * impulse.y + impulse.z * impulse.z,
          limit = point->manifold->friction * impulse.x;
    if (squared > limit * limit) {
        float share = limit / sqrtf(squared);
        impulse = vec3(impulse.x, impulse.y * share, impulse.z * share);
    }
    point->impulse = impulse;

    Vec3 change = vec3_sub(impulse, old), push = combine(point->axis, change);
    point->last_change = vec3_add(point->last_change, change);
    push_lever(&point->a, vec3_negate(push), vec3_negate(change));
    push_lever(&point->b, push, change);
    return fabsf(change.x) * point->response.x
           + (fabsf(change.y) + fabsf(change.z)) / point->slip_mass;
}

/// Takes in the body's contacts, while there is work left for two passes.
static void open_body(Strike *strike, const Batch *batch, Striker *body) {
    body->is_open = true;
    for (uint32_t index = strike->first_link.items[body->row]; index != NO_LINK;
         index = next_link(strike, batch, index, body->row)) {
        LinkState *state = &strike->links.items[index];
        const Link *link = &batch->links[index];
        if (state->strike == strike->number || (link->contact->bounces && !state->is_watched))
            continue;
        if (strike->work < 4 * (float)strike->points.count) {
            strike->is_cut_short |= strike->speed > SURE_BOUNCE_SPEED;
            return;
        }
        state->strike = strike->number;
        strike->work--;
        Approach approach = link_approach(batch, link);
        bool joins = false;
        for (int i = 0; i < MANIFOLD_POINTS; i++)
            joins |= approach.gap[i] - strike->when * approach.closing[i] <= link_graze(batch, link)
                     && (!link->contact->bounces || approach.closing[i] > approach.least_closing);
        if (joins) add_link(strike, batch, link, approach);
    }
}

/// Opens the bodies that have been moved by more than the passes still shake them, and returns
/// whether that added points.
static bool spread(Strike *strike, const Batch *batch, float largest_change) {
    float least =
        float_max(float_max(SPREAD_SHARE * strike->speed, SPREAD_SPEED), 0.5f * largest_change);
    size_t points = strike->points.count;
    for (size_t i = 1, count = strike->bodies.count; i < count; i++) {
        Striker *body = &strike->bodies.items[i];
        const Twist *change = &body->change;
        if (body->is_open
            || vec3_dot(change->linear, change->linear)
                       + vec3_dot(change->angular, change->angular) * body->size * body->size
                   < least * least)
            continue;
        if (strike->work < 8 * ((float)strike->points.count + 8)) {
            strike->is_cut_short |= vec3_length(change->linear) > IMPACT_SPEED;
            break;
        }
        open_body(strike, batch, body);
    }
    return strike->points.count > points;
}

/// Passes end when none changes a speed by more than the tolerance, or when they run out.
typedef struct {
    float tolerance;  // m/s
    float passes;
} Precision;

/// A pass moves a heavy body by little, and carries a blow only so far along a row. So both the
/// ratio of the masses and their number call for more passes, and for a finer tolerance.
static Precision precision_for(const Strike *strike) {
    float least = INFINITY, most = 0, bodies = (float)strike->bodies.count;
    for (size_t i = 1; i < strike->bodies.count; i++) {
        least = float_min(least, strike->bodies.items[i].inverse.mass);
        most = float_max(most, strike->bodies.items[i].inverse.mass);
    }
    float ratio = most / least,
          share = strike->bounces > 1 ? 0 : IMPACT_TOLERANCE / float_max(ratio, bodies);
    return (Precision){float_max(share, FLAT_BOUNCE_TOLERANCE)
                           * float_max(strike->speed, SURE_BOUNCE_SPEED),
                       (strike->bounces > 1 ? 100.0f : 24.0f) + 2 * (bodies - 1) * (ratio + 10)};
}

/// Carries everything on by `share` of the way that it has been heading, and adds the last pass to
/// that heading.
static void extrapolate(Strike *strike, float share) {
    for (Point *point = strike->points.items; point < strike->points.items + strike->points.count;
         point++) {
        point->impulse = vec3_add_scaled(point->impulse, point->heading, share);
        point->heading = vec3_add_scaled(point->last_change, point->heading, share);
    }
    for (Striker *body = strike->bodies.items; body < strike->bodies.items + strike->bodies.count;
         body++) {
        Twist last_change = twist_add_scaled(body->change, body->change_before_pass, -1);
        body->change_before_pass = body->change =
            twist_add_scaled(body->change, body->heading, share);
        body->heading = twist_add_scaled(last_change, body->heading, share);
    }
}

typedef struct {
    float largest;   // m/s: the greatest change of a point's speed
    float residual;  // the sum of the squares of the changes of impulse
    float along;     // the same of their products with the heading
} Pass;

/// There and back, since conjugate directions need a symmetric step.
static Pass make_pass(Strike *strike) {
    Point *points = strike->points.items;
    size_t count = strike->points.count;
    Pass pass = {0};
    for (size_t i = 0; i < count; i++) {
        points[i].last_change = vec3(0, 0, 0);
        pass.largest = float_max(pass.largest, solve_point(&points[i]));
    }
    for (size_t i = count; i-- > 0;) {
        Point *point = &points[i];
        if (i + 1 < count) solve_point(point);
        pass.residual += vec3_dot(point->last_change, point->last_change) * point->response.x;
        pass.along += vec3_dot(point->last_change, point->heading) * point->response.x;
    }
    strike->work -= (float)(2 * count - 1);
    return pass;
}

/// Projected Gauss-Seidel, sped up by conjugate directions (Silcowitz, Niebe and Erleben, 2010).
/// Theirs starts afresh whenever the residual rises. This goes on while it rises a little along the
/// same heading, as it does all the way when a heavy body slowly pins a light one.
static void converge(Strike *strike, const Batch *batch) {
    Precision precision = precision_for(strike);
    for (float last_residual = 0;;) {
        Pass pass = make_pass(strike);
        if (spread(strike, batch, pass.largest))
            precision = precision_for(strike);
        else if (pass.largest < precision.tolerance)
            return;
        precision.passes =
            float_min(precision.passes - 1, strike->work / (float)(2 * strike->points.count));
        if (precision.passes < 1) {
            strike->is_cut_short |= pass.largest > float_max(0.01f * strike->speed, IMPACT_SPEED);
            return;
        }
        // The last passes are plain, to settle what the extrapolation has stirred up.
        bool goes_on =
            precision.passes > 2 && pass.residual < (pass.along > 0 ? 1.5f : 1) * last_residual;
        extrapolate(strike, goes_on ? float_min(pass.residual / last_residual, 1) : 0);
        last_residual = pass.residual;
    }
}

/// Scaled by s, the impulses change the energy by s taken + s^2 given / 2.
static float share_that_makes_no_energy(const Strike *strike) {
    float taken = 0, given = 0;
    for (const Point *point = strike->points.items;
         point < strike->points.items + strike->points.count; point++) {
        taken += vec3_dot(point->impulse, point->before);
        given += vec3_dot(point->impulse, velocity_change(point));
    }
    return given > 0 && taken + 0.5f * given > 0 ? float_max(-2 * taken / given, 0) : 1;
}

/// The substep will move the body at its new velocity throughout, so it starts from further back.
/// The change is kept out of the boost, because an impact does not go on.
static void change_velocity(const Batch *batch, const Striker *body, float share, float when) {
    uint32_t row = body->row;
    float time = batch->now + when * batch->substep;
    float swerve = share * striker_change(body) * (STEP_SECONDS - time);
    if (batch->bent_at[row] > 0 || swerve > SWEPT_SLOPS * batch->bodies[batch->ids[row]].graze)
        batch_bend(batch, row, time);
    batch->boost[row] = gain_of(batch, row);
    batch->guess[row] = batch->velocity[row] =
        twist_add_scaled(batch->velocity[row], body->change, share);
    batch->travel[row] =
        twist_add_scaled(batch->travel[row], body->change, -share * when * batch->substep);
}

float strike_resolve(Strike *strike, const Batch *batch, uint32_t link, float when, float work) {
    for (size_t i = 1; i < strike->bodies.count; i++)
        strike->striker_of.items[strike->bodies.items[i].row] = 0;
    strike->bodies.items[0] = (Striker){.row = NO_ROW};
    strike->bodies.count = 1;
    array_clear(&strike->points);
    strike->speed = 0;
    strike->bounces = 0;
    strike->is_cut_short = false;
    strike->when = when;
    strike->work = work - 4;
    strike->links.items[link].strike = ++strike->number;
    add_link(strike, batch, &batch->links[link], link_approach(batch, &batch->links[link]));
    if (strike->speed == 0) return work - strike->work;
    for (size_t i = 1, count = strike->bodies.count; i < count; i++)
        open_body(strike, batch, &strike->bodies.items[i]);
    converge(strike, batch);

    float share = share_that_makes_no_energy(strike);
    for (size_t i = 1; i < strike->bodies.count; i++)
        change_velocity(batch, &strike->bodies.items[i], share, when);
    for (size_t i = 0; i < strike->points.count; i++)
        strike->points.items[i].manifold->impulse += share * strike->points.items[i].impulse.x;
    return work - strike->work;
}
