#include "server/physics/solver/impact_solver.h"

#include <assert.h>
#include <string.h>

void impact_solver_free(ImpactSolver *solver) {
    array_free(&solver->edges);
    array_free(&solver->first_edge);
    array_free(&solver->body_of);
    array_free(&solver->bodies);
    array_free(&solver->points);
}

void impact_solver_begin_batch(ImpactSolver *solver, const Batch *batch) {
    uint32_t *first_edge = array_reserve(&solver->first_edge, batch->body_count);
    EdgeState *states = array_reserve(&solver->edges, batch->edge_count);
    array_clear(&solver->bodies);
    array_reserve(&solver->bodies, batch->body_count + 1);  // so that no impact body ever moves
    array_clear(&solver->body_of);
    array_resize(&solver->body_of, batch->body_count);
    solver->number = 0;
    memset(first_edge, 0xff, batch->body_count * sizeof *first_edge);
    for (uint32_t edge = 0; edge < batch->edge_count; edge++) {
        const uint32_t rows[2] = {batch->edges[edge].row_a, batch->edges[edge].row_b};
        states[edge] = (EdgeState){0};
        for (int side = 0; side < 2; side++) {
            if (rows[side] == NO_ROW) continue;
            states[edge].next[side] = first_edge[rows[side]];
            first_edge[rows[side]] = edge;
        }
    }
}

static inline Spatial spatial_add_scaled(Spatial a, Spatial b, float factor) {
    return (Spatial){.linear = vec3_add_scaled(a.linear, b.linear, factor),
                     .angular = vec3_add_scaled(a.angular, b.angular, factor)};
}

/// What gravity and the lasting contacts will add to a body's velocity in the coming substep.
static inline Spatial gain_of(const Batch *batch, uint32_t row) {
    return spatial_add_scaled(batch->warm_delta[row],
                              spatial_add_scaled(batch->velocity[row], batch->predicted[row], -1),
                              1);
}

static inline Spatial velocity_at(const Batch *batch, uint32_t row, float when) {
    return row == NO_ROW ? (Spatial){0}
                         : spatial_add_scaled(batch->velocity[row], gain_of(batch, row), when);
}

static inline Vec3 at_arm(const Spatial *vector, Vec3 arm) {
    return vec3_add(vector->linear, vec3_cross(vector->angular, arm));
}

/// Along the normal, at each of a manifold's points.
static inline void relative_motion(const Manifold *manifold, const ContactFrame *frame, Spatial a,
                                   Spatial b, float motion[MANIFOLD_POINTS]) {
    float centre = vec3_dot(vec3_sub(at_arm(&b, manifold->arm_b), at_arm(&a, manifold->arm_a)),
                            manifold->normal);
    Vec3 rotation = vec3_sub(b.angular, a.angular);
    float per_x = -vec3_dot(rotation, frame->tangent[1]),
          per_y = vec3_dot(rotation, frame->tangent[0]);
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        motion[i] = centre + per_x * manifold->x[i] + per_y * manifold->y[i];
}

static float edge_restitution(const Batch *batch, const Edge *edge) {
    return float_max(batch->bodies[edge->contact->a].restitution,
                     batch->bodies[edge->contact->b].restitution);
}

/// A bounce at e v against an acceleration a lasts 2 e v / a, and one of under two steps is
/// dropped.
static float bounce_speed(const Batch *batch, const Edge *edge, Vec3 normal) {
    float gain =
        (edge->row_a == NO_ROW ? 0 : vec3_dot(gain_of(batch, edge->row_a).linear, normal))
        - (edge->row_b == NO_ROW ? 0 : vec3_dot(gain_of(batch, edge->row_b).linear, normal));
    float acceleration = float_max(gain / batch->substep, edge->contact->load);
    return float_clamp(acceleration * batch->step_seconds / edge_restitution(batch, edge),
                       MIN_BOUNCE_SPEED, SURE_BOUNCE_SPEED);
}

Approach edge_approach(const Batch *batch, const Edge *edge) {
    const Manifold *manifold = &batch->manifolds[edge->contact->slot];
    ContactFrame frame = contact_frame(manifold->normal);
    Approach approach;
    relative_motion(
        manifold, &frame, edge->row_a == NO_ROW ? (Spatial){0} : batch->delta_pose[edge->row_a],
        edge->row_b == NO_ROW ? (Spatial){0} : batch->delta_pose[edge->row_b], approach.gap);
    relative_motion(manifold, &frame, velocity_at(batch, edge->row_a, 1),
                    velocity_at(batch, edge->row_b, 1), approach.closing);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        approach.gap[i] += manifold->gap[i];
        approach.closing[i] *= -batch->substep;
    }
    approach.bounce_speed =
        edge->contact->bounces ? bounce_speed(batch, edge, manifold->normal) : INFINITY;
    approach.least_closing = float_min(IMPACT_SPEED, approach.bounce_speed) * batch->substep;
    return approach;
}

static ImpactBody *find_body(ImpactSolver *solver, const Batch *batch, uint32_t row) {
    if (row == NO_ROW) return solver->bodies.items;
    uint32_t *index = &solver->body_of.items[row];
    if (*index > 0) return &solver->bodies.items[*index];
    assert(solver->bodies.count <= batch->body_count);
    *index = (uint32_t)solver->bodies.count++;
    const Body *body = &batch->bodies[batch->ids[row]];
    solver->bodies.items[*index] = (ImpactBody){.row = row,
                                                .size = vec3_length(body->half) + body->radius,
                                                .inverse = batch->inverse_mass[row],
                                                .before = velocity_at(batch, row, solver->when)};
    return &solver->bodies.items[*index];
}

static inline Vec3 along_axes(const ImpactPoint *point, Vec3 v) {
    return vec3(vec3_dot(v, point->axis[0]), vec3_dot(v, point->axis[1]),
                vec3_dot(v, point->axis[2]));
}

static inline Vec3 combine(const Vec3 vectors[3], Vec3 weights) {
    return vec3_add_scaled(
        vec3_add_scaled(vec3_scale(vectors[0], weights.x), vectors[1], weights.y), vectors[2],
        weights.z);
}

/// Also adds the body's part to `response`, the change of velocity for an impulse along each axis.
static ImpactSide make_side(const ImpactPoint *point, ImpactBody *body, Vec3 arm,
                            Vec3 response[3]) {
    ImpactSide side = {.body = body, .arm = arm};
    if (body->row == NO_ROW) return side;
    const InverseMass *m = &body->inverse;
    const Vec3 inverse_inertia[3] = {
        {m->xx, m->xy, m->xz}, {m->xy, m->yy, m->yz}, {m->xz, m->yz, m->zz}};
    for (int i = 0; i < 3; i++) {
        side.spin[i] = combine(inverse_inertia, vec3_cross(arm, point->axis[i]));
        Spatial change = {.linear = vec3_scale(point->axis[i], m->mass), .angular = side.spin[i]};
        response[i] = vec3_add(response[i], along_axes(point, at_arm(&change, arm)));
    }
    return side;
}

static Vec3 translation_at(const Batch *batch, uint32_t row, float when) {
    if (row == NO_ROW) return vec3(0, 0, 0);
    return vec3_add_scaled(batch->delta_pose[row].linear, velocity_at(batch, row, 1).linear,
                           when * batch->substep);
}

/// Arms that meet at the very time of the impact keep the angular momentum.
static Vec3 centres_apart(const Batch *batch, const Edge *edge, float when) {
    const Body *a = &batch->bodies[edge->contact->a], *b = &batch->bodies[edge->contact->b];
    Vec3 start = vec3_add(vec3_sub(b->position, a->position), vec3_sub(b->remainder, a->remainder));
    return vec3_add(start, vec3_sub(translation_at(batch, edge->row_b, when),
                                    translation_at(batch, edge->row_a, when)));
}

static void add_edge(ImpactSolver *solver, const Batch *batch, const Edge *edge,
                     Approach approach) {
    const float when = solver->when;
    Manifold *manifold = &batch->manifolds[edge->contact->slot];
    ContactFrame frame = contact_frame(manifold->normal);
    ImpactBody *a = find_body(solver, batch, edge->row_a),
               *b = find_body(solver, batch, edge->row_b);
    Vec3 apart = centres_apart(batch, edge, when);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (approach.gap[i] - when * approach.closing[i] > edge_slop(batch, edge)) continue;
        array_reserve(&solver->points, solver->points.count + 1);
        ImpactPoint *point = &solver->points.items[solver->points.count++];
        solver->work -= 2;
        *point = (ImpactPoint){.manifold = manifold,
                               .axis = {manifold->normal, frame.tangent[0], frame.tangent[1]}};
        Vec3 arm_b = vec3_add(manifold->arm_b, manifold_point(manifold, &frame, i)), k[3] = {0};
        point->a = make_side(point, a, vec3_add(arm_b, apart), k);
        point->b = make_side(point, b, arm_b, k);
        point->response = k[0];
        point->mass = 1 / k[0].x;
        // The larger eigenvalue, so that sliding friction ends up straight against the motion.
        float half_difference = 0.5f * (k[1].y - k[2].z);
        point->friction_mass = 1
                               / (0.5f * (k[1].y + k[2].z)
                                  + sqrtf(half_difference * half_difference + k[1].z * k[1].z));

        point->before = along_axes(
            point, vec3_sub(at_arm(&b->before, point->b.arm), at_arm(&a->before, point->a.arm)));
        float speed = -point->before.x;
        point->target = speed >= approach.bounce_speed ? edge_restitution(batch, edge) * speed : 0;
        solver->bounces += point->target > 0;
        solver->speed = float_max(solver->speed, speed);
    }
}

static inline Vec3 velocity_change(const ImpactPoint *point) {
    Vec3 at_b = at_arm(&point->b.body->change, point->b.arm),
         at_a = at_arm(&point->a.body->change, point->a.arm);
    return along_axes(point, vec3_sub(at_b, at_a));
}

static inline void apply_to_side(const ImpactSide *side, Vec3 linear, Vec3 impulse) {
    if (side->body->row == NO_ROW) return;
    Spatial *change = &side->body->change;
    change->linear = vec3_add_scaled(change->linear, linear, side->body->inverse.mass);
    change->angular = vec3_add(change->angular, combine(side->spin, impulse));
}

// One point of an impact, with K = J M^-1 J^T and the target speed e max(-v_n, 0):
//
//     p' = max(p + (target - v_n') / K_nn, 0)
//     f' = f - v_t' / (the larger eigenvalue of K_tt),  shortened to mu p'
//
// Returns about how much it changed the point's speed.
static float solve_point(ImpactPoint *point) {
    Vec3 velocity = vec3_add(point->before, velocity_change(point)), old = point->impulse, impulse;
    impulse.x = float_max(old.x + (point->target - velocity.x) * point->mass, 0);
    velocity = vec3_add_scaled(velocity, point->response, impulse.x - old.x);
    impulse.y = old.y - point->friction_mass * velocity.y;
    impulse.z = old.z - point->friction_mass * velocity.z;
    float squared = impulse.y * impulse.y + impulse.z * impulse.z,
          limit = point->manifold->friction * impulse.x;
    if (squared > limit * limit) {
        float share = limit / sqrtf(squared);
        impulse = vec3(impulse.x, impulse.y * share, impulse.z * share);
    }
    point->impulse = impulse;

    Vec3 change = vec3_sub(impulse, old), linear = combine(point->axis, change);
    point->last_change = vec3_add(point->last_change, change);
    apply_to_side(&point->a, vec3_negate(linear), vec3_negate(change));
    apply_to_side(&point->b, linear, change);
    return fabsf(change.x) * point->response.x
           + (fabsf(change.y) + fabsf(change.z)) / point->friction_mass;
}

/// Takes in the body's contacts, while there is work left for two passes.
static void open_body(ImpactSolver *solver, const Batch *batch, ImpactBody *body) {
    body->is_open = true;
    for (uint32_t index = solver->first_edge.items[body->row]; index != NO_EDGE;
         index = next_edge(solver, batch, index, body->row)) {
        EdgeState *state = &solver->edges.items[index];
        const Edge *edge = &batch->edges[index];
        if (state->visited == solver->number || (edge->contact->bounces && !state->is_watched))
            continue;
        if (solver->work < 4 * (float)solver->points.count) {
            solver->is_cut_short |= solver->speed > SURE_BOUNCE_SPEED;
            return;
        }
        state->visited = solver->number;
        solver->work--;
        Approach approach = edge_approach(batch, edge);
        bool joins = false;
        for (int i = 0; i < MANIFOLD_POINTS; i++)
            joins |= approach.gap[i] - solver->when * approach.closing[i] <= edge_slop(batch, edge)
                     && (!edge->contact->bounces || approach.closing[i] > approach.least_closing);
        if (joins) add_edge(solver, batch, edge, approach);
    }
}

/// Opens the bodies that have been moved by more than the passes still shake them, and returns
/// whether that added points.
static bool spread(ImpactSolver *solver, const Batch *batch, float largest_change) {
    float least =
        float_max(float_max(SPREAD_SHARE * solver->speed, SPREAD_SPEED), 0.5f * largest_change);
    size_t points = solver->points.count;
    for (size_t i = 1, count = solver->bodies.count; i < count; i++) {
        ImpactBody *body = &solver->bodies.items[i];
        const Spatial *change = &body->change;
        if (body->is_open
            || vec3_dot(change->linear, change->linear)
                       + vec3_dot(change->angular, change->angular) * body->size * body->size
                   < least * least)
            continue;
        if (solver->work < 8 * ((float)solver->points.count + 8)) {
            solver->is_cut_short |= vec3_length(change->linear) > IMPACT_SPEED;
            break;
        }
        open_body(solver, batch, body);
    }
    return solver->points.count > points;
}

/// Passes end when none changes a speed by more than the tolerance, or when they run out.
typedef struct {
    float tolerance;  // m/s
    float passes;
} Precision;

/// A pass moves a heavy body by little, and carries an impact only so far along a row. So both the
/// ratio of the masses and their number call for more passes, and for a finer tolerance.
static Precision precision_for(const ImpactSolver *solver) {
    float least = INFINITY, most = 0, bodies = (float)solver->bodies.count;
    for (size_t i = 1; i < solver->bodies.count; i++) {
        least = float_min(least, solver->bodies.items[i].inverse.mass);
        most = float_max(most, solver->bodies.items[i].inverse.mass);
    }
    float ratio = most / least,
          share = solver->bounces > 1 ? 0 : IMPACT_TOLERANCE / float_max(ratio, bodies);
    return (Precision){float_max(share, FLAT_BOUNCE_TOLERANCE)
                           * float_max(solver->speed, SURE_BOUNCE_SPEED),
                       (solver->bounces > 1 ? FLAT_BOUNCE_PASSES : IMPACT_PASSES)
                           + 2 * (bodies - 1) * (ratio + 10)};
}

/// Carries everything on by `share` of the way that it has been heading, and adds the last pass to
/// that heading.
static void extrapolate(ImpactSolver *solver, float share) {
    for (ImpactPoint *point = solver->points.items;
         point < solver->points.items + solver->points.count; point++) {
        point->impulse = vec3_add_scaled(point->impulse, point->direction, share);
        point->direction = vec3_add_scaled(point->last_change, point->direction, share);
    }
    for (ImpactBody *body = solver->bodies.items;
         body < solver->bodies.items + solver->bodies.count; body++) {
        Spatial last_change = spatial_add_scaled(body->change, body->change_before_pass, -1);
        body->change_before_pass = body->change =
            spatial_add_scaled(body->change, body->direction, share);
        body->direction = spatial_add_scaled(last_change, body->direction, share);
    }
}

typedef struct {
    float largest;   // m/s: the greatest change of a point's speed
    float residual;  // the sum of the squares of the changes of impulse
    float along;     // the same of their products with the heading
} Pass;

/// There and back, since conjugate directions need a symmetric step.
static Pass make_pass(ImpactSolver *solver) {
    ImpactPoint *points = solver->points.items;
    size_t count = solver->points.count;
    Pass pass = {0};
    for (size_t i = 0; i < count; i++) {
        points[i].last_change = vec3(0, 0, 0);
        pass.largest = float_max(pass.largest, solve_point(&points[i]));
    }
    for (size_t i = count; i-- > 0;) {
        ImpactPoint *point = &points[i];
        if (i + 1 < count) solve_point(point);
        pass.residual += vec3_dot(point->last_change, point->last_change) * point->response.x;
        pass.along += vec3_dot(point->last_change, point->direction) * point->response.x;
    }
    solver->work -= (float)(2 * count - 1);
    return pass;
}

/// Projected Gauss-Seidel, sped up by conjugate directions (Silcowitz, Niebe and Erleben, 2010).
/// Theirs starts afresh whenever the residual rises. This goes on while it rises a little along the
/// same heading, as it does all the way when a heavy body slowly pins a light one.
static void converge(ImpactSolver *solver, const Batch *batch) {
    Precision precision = precision_for(solver);
    for (float last_residual = 0;;) {
        Pass pass = make_pass(solver);
        if (spread(solver, batch, pass.largest))
            precision = precision_for(solver);
        else if (pass.largest < precision.tolerance)
            return;
        precision.passes =
            float_min(precision.passes - 1, solver->work / (float)(2 * solver->points.count));
        if (precision.passes < 1) {
            solver->is_cut_short |=
                pass.largest > float_max(UNCONVERGED_SHARE * solver->speed, IMPACT_SPEED);
            return;
        }
        // The last passes are plain, to settle what the extrapolation has stirred up.
        bool goes_on = precision.passes > 2
                       && pass.residual < (pass.along > 0 ? RESIDUAL_RISE : 1) * last_residual;
        extrapolate(solver, goes_on ? float_min(pass.residual / last_residual, 1) : 0);
        last_residual = pass.residual;
    }
}

/// Scaled by s, the impulses change the energy by s taken + s^2 given / 2.
static float share_that_makes_no_energy(const ImpactSolver *solver) {
    float taken = 0, given = 0;
    for (const ImpactPoint *point = solver->points.items;
         point < solver->points.items + solver->points.count; point++) {
        taken += vec3_dot(point->impulse, point->before);
        given += vec3_dot(point->impulse, velocity_change(point));
    }
    return given > 0 && taken + 0.5f * given > 0 ? float_max(-2 * taken / given, 0) : 1;
}

/// The substep will move the body at its new velocity throughout, so it starts from further back.
/// The change is kept out of the warm-start delta, because an impact does not go on.
static void change_velocity(const Batch *batch, const ImpactBody *body, float share, float when) {
    uint32_t row = body->row;
    float time = batch->now + when * batch->substep;
    float deviation = share * impact_body_change(body) * (batch->step_seconds - time);
    if (batch->deflected_at[row] > 0
        || deviation > SWEPT_SLOPS * batch->bodies[batch->ids[row]].slop)
        batch_deflect(batch, row, time);
    batch->warm_delta[row] = gain_of(batch, row);
    batch->predicted[row] = batch->velocity[row] =
        spatial_add_scaled(batch->velocity[row], body->change, share);
    batch->delta_pose[row] =
        spatial_add_scaled(batch->delta_pose[row], body->change, -share * when * batch->substep);
}

float impact_solver_run(ImpactSolver *solver, const Batch *batch, uint32_t edge, float when,
                        float work) {
    for (size_t i = 1; i < solver->bodies.count; i++)
        solver->body_of.items[solver->bodies.items[i].row] = 0;
    solver->bodies.items[0] = (ImpactBody){.row = NO_ROW};
    solver->bodies.count = 1;
    array_clear(&solver->points);
    solver->speed = 0;
    solver->bounces = 0;
    solver->is_cut_short = false;
    solver->when = when;
    solver->work = work - 4;
    solver->edges.items[edge].visited = ++solver->number;
    add_edge(solver, batch, &batch->edges[edge], edge_approach(batch, &batch->edges[edge]));
    if (solver->speed == 0) return work - solver->work;
    for (size_t i = 1, count = solver->bodies.count; i < count; i++)
        open_body(solver, batch, &solver->bodies.items[i]);
    converge(solver, batch);

    float share = share_that_makes_no_energy(solver);
    for (size_t i = 1; i < solver->bodies.count; i++)
        change_velocity(batch, &solver->bodies.items[i], share, when);
    for (size_t i = 0; i < solver->points.count; i++)
        solver->points.items[i].manifold->impulse += share * solver->points.items[i].impulse.x;
    return work - solver->work;
}
