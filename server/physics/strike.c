#include "server/physics/strike.h"

enum { MAX_BODIES = 2 * STRIKE_MAX_LINKS + 1, MAX_POINTS = STRIKE_MAX_LINKS * MANIFOLD_POINTS };

/// Passes end when none changes a speed by more than a share of the impact's, or when they run out.
typedef struct {
    float tolerance;
    float passes;
} Precision;

/// Each bounce magnifies the error of the last, so a flat one must be flat to the last bit.
static const Precision BOUNCE = {5e-7f, 100}, THUD = {5e-4f, 24}, IN_CROWD = {5e-3f, 12};

/// A heavy body pins light ones slowly: it takes passes in proportion to their number and to the
/// ratio of their masses, and each pass changes that ratio less than is left to change.
static const float PASSES_PER_RATIO = 2, MOST_POINT_PASSES = 32000;

typedef struct {
    uint32_t row;
    InverseMass inverse;
    Twist before, change;
    Twist change_before_pass, heading;
} Striker;

/// One body's part at a point: how it turns for a unit impulse along each axis.
typedef struct {
    Striker *body;
    Vec3 arm, turn[3];
} Lever;

/// Vectors here have the parts: along the normal, and along the two tangents.
typedef struct {
    Manifold *manifold;
    Lever a, b;
    Vec3 axis[3];
    Vec3 before;    // the relative velocity
    Vec3 response;  // of that, to a unit impulse along the normal
    float mass, slip_mass, target;
    Vec3 impulse, last_change, heading;
} Point;

typedef struct {
    Striker bodies[MAX_BODIES];
    Point points[MAX_POINTS];
    size_t body_count, point_count;
    float speed;  // of the fastest approach
    int bounces;  // how many points do
} Strike;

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
    return approach;
}

static Striker *find_striker(Strike *strike, const Batch *batch, uint32_t row, float when) {
    for (size_t i = 0; i < strike->body_count; i++)
        if (strike->bodies[i].row == row) return &strike->bodies[i];
    Striker *body = &strike->bodies[strike->body_count++];
    *body = (Striker){.row = row, .before = velocity_at(batch, row, when)};
    if (row != NO_ROW) body->inverse = batch->inverse_mass[row];
    return body;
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

static void add_link(Strike *strike, const Batch *batch, const Link *link, float when) {
    Manifold *manifold = &batch->manifolds[link->contact->slot];
    ContactFrame frame = contact_frame(manifold->normal);
    Approach approach = link_approach(batch, link);
    Striker *a = find_striker(strike, batch, link->row_a, when),
            *b = find_striker(strike, batch, link->row_b, when);
    Vec3 apart = centres_apart(batch, link, when);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (approach.gap[i] - when * approach.closing[i] > link_graze(batch, link)) continue;
        Point *point = &strike->points[strike->point_count++];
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
        point->target = speed >= BOUNCE_SPEED ? link_restitution(batch, link) * speed : 0;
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

    Vec3 change = point->last_change = vec3_sub(impulse, old), push = combine(point->axis, change);
    push_lever(&point->a, vec3_negate(push), vec3_negate(change));
    push_lever(&point->b, push, change);
    return fabsf(change.x) * point->response.x
           + (fabsf(change.y) + fabsf(change.z)) / point->slip_mass;
}

static Precision precision_for(const Strike *strike, bool patient) {
    float least = INFINITY, most = 0, movers = 0;
    for (const Striker *body = strike->bodies; body < strike->bodies + strike->body_count; body++) {
        if (body->row == NO_ROW) continue;
        least = float_min(least, body->inverse.mass);
        most = float_max(most, body->inverse.mass);
        movers++;
    }
    Precision precision = strike->bounces > 1 ? BOUNCE : THUD;
    float ratio = patient ? most / least : 1;
    precision.passes = float_min(precision.passes + PASSES_PER_RATIO * movers * (ratio - 1),
                                 MOST_POINT_PASSES / (float)strike->point_count);
    precision.tolerance = float_max(precision.tolerance / ratio, BOUNCE.tolerance);
    return precision;
}

/// Carries everything on by `share` of the way that it has been heading, and adds the last pass to
/// that heading.
static void extrapolate(Strike *strike, float share) {
    for (Point *point = strike->points; point < strike->points + strike->point_count; point++) {
        point->impulse = vec3_add_scaled(point->impulse, point->heading, share);
        point->heading = vec3_add_scaled(point->last_change, point->heading, share);
    }
    for (Striker *body = strike->bodies; body < strike->bodies + strike->body_count; body++) {
        Twist last_change = twist_add_scaled(body->change, body->change_before_pass, -1);
        body->change_before_pass = body->change =
            twist_add_scaled(body->change, body->heading, share);
        body->heading = twist_add_scaled(last_change, body->heading, share);
    }
}

/// Projected Gauss-Seidel, sped up by conjugate directions (Silcowitz, Niebe and Erleben, 2010).
/// Returns how many passes it made.
static int converge(Strike *strike, Precision precision) {
    const float enough = precision.tolerance * float_max(strike->speed, BOUNCE_SPEED);
    float last_residual = 0;
    for (int passes = 1;; passes++) {
        int passes_left = (int)precision.passes - passes;
        float largest = 0, residual = 0;
        for (Point *point = strike->points; point < strike->points + strike->point_count; point++) {
            largest = float_max(largest, solve_point(point));
            residual += vec3_dot(point->last_change, point->last_change) * point->response.x;
        }
        if (largest < enough || passes_left <= 0) return passes;
        // The last passes are plain, to settle what the extrapolation has stirred up.
        extrapolate(strike,
                    residual < last_residual && passes_left > 2 ? residual / last_residual : 0);
        last_residual = residual;
    }
}

/// Scaled by s, the impulses change the energy by s taken + s^2 given / 2.
static float share_that_makes_no_energy(const Strike *strike) {
    float taken = 0, given = 0;
    for (const Point *point = strike->points; point < strike->points + strike->point_count;
         point++) {
        taken += vec3_dot(point->impulse, point->before);
        given += vec3_dot(point->impulse, velocity_change(point));
    }
    return given > 0 && taken + 0.5f * given > 0 ? float_max(-2 * taken / given, 0) : 1;
}

/// The substep will move the body at its new velocity throughout, so it starts from further back.
/// The change is kept out of the boost, because an impact does not go on.
static void change_velocity(const Batch *batch, const Striker *body, float share, float when) {
    uint32_t row = body->row;
    batch->boost[row] = gain_of(batch, row);
    batch->guess[row] = batch->velocity[row] =
        twist_add_scaled(batch->velocity[row], body->change, share);
    batch->travel[row] =
        twist_add_scaled(batch->travel[row], body->change, -share * when * batch->substep);
}

bool strike(const Batch *batch, const Link *const *links, size_t count, float when, bool patient) {
    Strike strike;
    strike.body_count = strike.point_count = 0;
    strike.speed = 0;
    strike.bounces = 0;
    for (size_t i = 0; i < count; i++) add_link(&strike, batch, links[i], when);
    if (strike.speed == 0) return false;
    int passes = converge(
        &strike, links[0]->island_contacts > CROWD ? IN_CROWD : precision_for(&strike, patient));

    float share = share_that_makes_no_energy(&strike);
    for (size_t i = 0; i < strike.body_count; i++)
        if (strike.bodies[i].row != NO_ROW) change_velocity(batch, &strike.bodies[i], share, when);
    for (size_t i = 0; i < strike.point_count; i++)
        strike.points[i].manifold->impulse += share * strike.points[i].impulse.x;
    return (float)passes > BOUNCE.passes;
}
