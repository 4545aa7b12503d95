#include "server/physics/solver/impact_solver.h"

#include <assert.h>
#include <string.h>

#include "server/physics/solver/budget.h"
#include "server/physics/solver/kernels.h"

enum { RESUM_PASSES = 32 };

void impact_solver_free(ImpactSolver *solver) {
    array_free(&solver->edges);
    array_free(&solver->first_edge);
    array_free(&solver->body_of);
    array_free(&solver->bodies);
    array_free(&solver->contacts);
    array_free(&solver->first_joint);
    array_free(&solver->joint_edges);
    array_free(&solver->joint_rows);
}

/// Puts the edge at the head of its rows' lists.
static void link_edge(const Edge *edge, uint32_t index, uint32_t *first, uint32_t next[2]) {
    const uint32_t rows[2] = {edge->row_a, edge->row_b};
    for (int side = 0; side < 2; side++) {
        if (rows[side] == NO_ROW) continue;
        next[side] = first[rows[side]];
        first[rows[side]] = index;
    }
}

static void list_joints(ImpactSolver *solver, const Batch *batch) {
    uint32_t *first_joint = array_reserve(&solver->first_joint, batch->row_count);
    JointEdgeState *states = array_reserve(&solver->joint_edges, batch->joint_count);
    memset(first_joint, 0xff, batch->row_count * sizeof *first_joint);
    for (uint32_t edge = 0; edge < batch->joint_count; edge++) {
        states[edge].visited = 0;
        link_edge(&batch->joint_edges[edge], edge, first_joint, states[edge].next);
    }
}

void impact_solver_begin_batch(ImpactSolver *solver, const Batch *batch) {
    uint32_t *first_edge = array_reserve(&solver->first_edge, batch->row_count);
    EdgeState *states = array_reserve(&solver->edges, batch->edge_count);
    array_clear(&solver->bodies);
    array_reserve(&solver->bodies, batch->row_count + 1);  // so that no impact body ever moves
    array_clear(&solver->body_of);
    array_resize(&solver->body_of, batch->row_count);
    solver->number = 0;
    memset(first_edge, 0xff, batch->row_count * sizeof *first_edge);
    for (uint32_t edge = 0; edge < batch->edge_count; edge++) {
        states[edge] = (EdgeState){0};
        link_edge(&batch->edges[edge], edge, first_edge, states[edge].next);
    }
    if (batch->joint_count > 0) list_joints(solver, batch);
}

static ImpactBody *find_body(ImpactSolver *solver, const Batch *batch, uint32_t row) {
    if (row == NO_ROW) return solver->bodies.items;
    uint32_t *index = &solver->body_of.items[row];
    if (*index > 0) return &solver->bodies.items[*index];
    assert(solver->bodies.count <= batch->row_count);
    *index = (uint32_t)solver->bodies.count++;
    const Body *body = &batch->bodies[batch->ids[row]];
    const InverseMass *m = &batch->inverse_mass[row];
    solver->bodies.items[*index] = (ImpactBody){
        .row = row,
        .size = body->core_radius + body->radius,
        .grip = -1,
        .inverse_mass = m->mass,
        .inverse_inertia = {{m->xx, m->xy, m->xz}, {m->xy, m->yy, m->yz}, {m->xz, m->yz, m->zz}},
        .before = row_velocity(batch, row, solver->when)};
    return &solver->bodies.items[*index];
}

/// m/s: about the most that the twist gives any of the body's points.
static float speed_of_points(const ImpactBody *body, Twist twist) {
    return sqrtf(float4_dot3(twist.linear, twist.linear)
                 + float4_dot3(twist.angular, twist.angular) * body->size * body->size);
}

static float change_of(const ImpactBody *body) {
    return speed_of_points(body, body->change);
}

/// An edge that can bounce joins only if it is closing, unless it is the first.
static void add_edge(ImpactSolver *solver, const Batch *batch, uint32_t index) {
    const Edge *edge = &batch->edges[index];
    const Approach approach = edge_approach(batch, edge);
    const float slop = edge_slop(batch, edge);
    unsigned touching = 0;
    bool joins =
        edge->contact->restitution == 0 || solver->collapses || solver->contacts.count == 0;
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        bool touches = approach.gap[i] - solver->when * approach.closing[i] <= slop;
        touching |= (unsigned)touches << i;
        joins |= touches && approach.closing[i] > approach.least_closing;
    }
    solver->edges.items[index].visited = solver->number;
    solver->work--;
    if (solver->contacts.count == 0) solver->least_speed = approach.least_closing / batch->substep;
    if (!touching || !joins) return;
    EdgeState *state = &solver->edges.items[index];
    if (state->is_expected) {
        // Impacts at one instant, as of a plate on many balls, are one, and pool their work.
        float claim = impact_claim(edge->island, edge->contact->speed);
        edge->island->impact_weights -= claim;
        solver->work += claim * solver->work_per_claim;
        solver->pooled += claim * solver->work_per_claim;
        state->is_expected = false;
    }

    array_reserve(&solver->contacts, solver->contacts.count + 1);
    ImpactContact *contact = &solver->contacts.items[solver->contacts.count++];
    ImpactBody *a = find_body(solver, batch, edge->row_a),
               *b = find_body(solver, batch, edge->row_b);
    // Arms that meet keep the angular momentum. On a round A, that would tilt the normal's line.
    bool slides = edge->row_a != NO_ROW && batch->bodies[edge->contact->a].radius == 0;
    impact_contact_prepare(contact, &batch->manifolds[edge->contact->slot], a, b, touching,
                           slides ? edge_shift(batch, edge, solver->when) : vec3(0, 0, 0));
    int bounces = 0;
    for (int i = 0; i < contact->points; i++) {
        float speed = -contact->normal.before[i];
        if (speed >= approach.bounce_speed && !solver->collapses)
            contact->target[i] = edge->contact->restitution * speed;
        bounces += contact->target[i] > 0;
        solver->speed = float_max(solver->speed, speed);
    }
    if (bounces > solver->bounces) solver->bounces = bounces;
    solver->work -= 3;
    solver->pass_work += contact->points > 2 ? 3 : 2;
}

/// A change of speed that the body's lasting contacts absorb within the step is no impact to them.
static float grip_of(ImpactSolver *solver, const Batch *batch, ImpactBody *body) {
    if (solver->bounces > 0) return 0;
    if (body->grip >= 0) return body->grip;
    float force = 0;
    for (uint32_t index = solver->first_edge.items[body->row]; index != NO_EDGE;
         index = next_edge(solver, batch, index, body->row)) {
        const Contact *contact = batch->edges[index].contact;
        if (contact->load == 0) continue;
        const Manifold *manifold = &batch->manifolds[contact->slot];
        force += manifold->friction * float4_sum(float4_load(manifold->force));
    }
    solver->work--;
    return body->grip = float_min(force * body->inverse_mass * batch->step_seconds, MAX_GRIP);
}

/// Returns whether the work sufficed.
static bool add_joints(ImpactSolver *solver, const Batch *batch, uint32_t row) {
    for (uint32_t index = solver->first_joint.items[row]; index != NO_EDGE;) {
        const Edge *edge = &batch->joint_edges[index];
        JointEdgeState *state = &solver->joint_edges.items[index];
        index = state->next[edge->row_b == row];
        if (state->visited == solver->number) continue;
        if (solver->work < 2 * solver->pass_work) return false;
        state->visited = solver->number;
        size_t before = solver->joint_rows.count;
        ImpactBody *a = find_body(solver, batch, edge->row_a);
        impact_joint_add(&solver->joint_rows, batch, edge, a,
                         find_body(solver, batch, edge->row_b));
        solver->work -= 3;
        solver->pass_work += 0.5f * (float)(solver->joint_rows.count - before);
    }
    return true;
}

/// Takes in the body's joints and contacts, while there is work left for two passes.
static void open_body(ImpactSolver *solver, const Batch *batch, ImpactBody *body) {
    body->is_open = true;
    solver->grips += grip_of(solver, batch, body);
    if (batch->joint_count > 0) solver->is_cut_short |= !add_joints(solver, batch, body->row);
    for (uint32_t index = solver->first_edge.items[body->row]; index != NO_EDGE;
         index = next_edge(solver, batch, index, body->row)) {
        const EdgeState *state = &solver->edges.items[index];
        if (state->visited == solver->number
            || (batch->edges[index].contact->restitution > 0 && !state->is_watched
                && !solver->collapses))
            continue;
        if (solver->work < 2 * solver->pass_work) {
            solver->is_cut_short = true;
            return;
        }
        add_edge(solver, batch, index);
    }
}

/// Opens the bodies that have been moved by more than the passes still shake them, and returns
/// whether that added rows.
static bool spread(ImpactSolver *solver, const Batch *batch, float largest_change) {
    float least =
        float_max(float_max(SPREAD_SHARE * solver->speed, SPREAD_SPEED), 0.5f * largest_change);
    float pass_work = solver->pass_work;
    solver->unspread = 0;
    for (size_t i = 1, count = solver->bodies.count; i < count; i++) {
        ImpactBody *body = &solver->bodies.items[i];
        if (body->is_open) continue;
        float change = change_of(body);
        if (change < least || change < grip_of(solver, batch, body)) continue;
        if (solver->work < 4 * solver->pass_work + 2 * MIN_IMPACT_WORK)
            solver->unspread = float_max(solver->unspread, change);
        else
            open_body(solver, batch, body);
    }
    return solver->pass_work > pass_work;
}

/// Passes end when none changes a speed by more than the tolerance, or when they run out.
typedef struct {
    float tolerance;  // m/s
    float passes;
    float slowness;  // the error is about so many times the last pass's change
} Precision;

/// A pass moves a heavy body by little, and carries an impact only so far along a row. So both the
/// ratio of the masses and their number call for more passes, and for a finer tolerance.
static Precision precision_for(const ImpactSolver *solver) {
    float least = INFINITY, most = 0, bodies = (float)solver->bodies.count;
    for (size_t i = 1; i < solver->bodies.count; i++) {
        if (solver->bodies.items[i].inverse_mass == 0) continue;  // kinematic
        least = float_min(least, solver->bodies.items[i].inverse_mass);
        most = float_max(most, solver->bodies.items[i].inverse_mass);
    }
    float ratio = most / least, slowness = float_max(ratio, bodies),
          speed = float_max(solver->speed, SURE_BOUNCE_SPEED);
    float error = float_max(IMPACT_TOLERANCE * speed,
                            float_min(solver->grips / bodies, UNCONVERGED_SHARE * solver->speed));
    return (Precision){
        float_max(solver->bounces > 1 ? 0 : error / slowness, FLAT_BOUNCE_TOLERANCE * speed),
        (solver->bounces > 1 ? FLAT_BOUNCE_PASSES : IMPACT_PASSES)
            + 2 * (bodies - 1) * (ratio + 10),
        slowness};
}

static inline void extrapolate_rows(ImpactRows *rows, float share) {
    rows->impulse += rows->direction * share;
    rows->direction = rows->last_change + rows->direction * share;
}

/// Carries everything on by `share` of the way that it has been heading, and adds the last pass to
/// that heading.
static void extrapolate(ImpactSolver *solver, float share) {
    for (size_t i = 0; i < solver->contacts.count; i++) {
        extrapolate_rows(&solver->contacts.items[i].normal, share);
        extrapolate_rows(&solver->contacts.items[i].slip, share);
    }
    for (size_t i = 0; i < solver->joint_rows.count; i++) {
        ImpactJointRow *row = &solver->joint_rows.items[i];
        row->impulse += row->direction * share;
        row->direction = row->last_change + row->direction * share;
    }
    for (ImpactBody *body = solver->bodies.items;
         body < solver->bodies.items + solver->bodies.count; body++) {
        Twist last_change = twist_add_scaled(body->change, body->change_before_pass, -1);
        body->change_before_pass = body->change =
            twist_add_scaled(body->change, body->direction, share);
        body->direction = twist_add_scaled(last_change, body->direction, share);
    }
}

/// Extrapolation carries rounding along too, and no pass takes back what it adds to the momentum.
/// So now and then the velocities are worked out anew from the impulses.
static void resum_changes(ImpactSolver *solver) {
    ImpactBody *first = solver->bodies.items, *end = first + solver->bodies.count;
    for (ImpactBody *body = first; body < end; body++) body->change = (Twist){0};
    for (size_t i = 0; i < solver->contacts.count; i++)
        impact_contact_reapply(&solver->contacts.items[i]);
    for (size_t i = 0; i < solver->joint_rows.count; i++)
        impact_joint_apply(&solver->joint_rows.items[i], solver->joint_rows.items[i].impulse);
    for (ImpactBody *body = first; body < end; body++) body->change_before_pass = body->change;
}

typedef struct {
    float largest;   // m/s: the greatest change of a point's speed
    float residual;  // the sum of the squares of the changes of impulse
    float along;     // the same of their products with the heading
} Pass;

static Pass pass_over_joints(ImpactJointRows *rows) {
    Pass pass = {0};
    for (size_t i = 0; i < rows->count; i++) {
        rows->items[i].last_change = 0;
        pass.largest = float_max(pass.largest, impact_joint_solve(&rows->items[i]));
    }
    for (size_t i = rows->count; i-- > 0;) {
        ImpactJointRow *row = &rows->items[i];
        impact_joint_solve(row);
        pass.residual += row->last_change * row->response * row->last_change;
        pass.along += row->last_change * row->response * row->direction;
    }
    return pass;
}

/// There and back, since conjugate directions need a symmetric step.
static Pass make_pass(ImpactSolver *solver) {
    ImpactContact *contacts = solver->contacts.items;
    size_t count = solver->contacts.count;
    float largest = 0;
    Float4 residual = float4(0), along = float4(0);
    for (size_t i = 0; i < count; i++) {
        contacts[i].normal.last_change = contacts[i].slip.last_change = float4(0);
        largest = float_max(largest, impact_contact_solve(&contacts[i]));
    }
    Pass joints = pass_over_joints(&solver->joint_rows);
    for (size_t i = count; i-- > 0;) {
        if (i + 1 < count + solver->joint_rows.count) impact_contact_solve(&contacts[i]);
        const ImpactRows *normal = &contacts[i].normal, *slip = &contacts[i].slip;
        Float4 push = normal->last_change * normal->response,
               rub = slip->last_change * slip->response;
        residual += push * normal->last_change + rub * slip->last_change;
        along += push * normal->direction + rub * slip->direction;
    }
    solver->work -= solver->pass_work;
    return (Pass){float_max(largest, joints.largest), float4_sum(residual) + joints.residual,
                  float4_sum(along) + joints.along};
}

/// A substep carries an impact across about two bodies, or slows a heavy body by about two light
/// ones' mass. Where that is enough the springs finish it, at worst with a deep overlap.
static void judge(ImpactSolver *solver, const Batch *batch, Precision precision, float largest) {
    float error = float_max(solver->unspread, largest * precision.slowness);
    float grip = solver->grips / (float)solver->bodies.count;
    bool is_wrong = error > float_max(UNCONVERGED_SHARE * solver->speed, grip);
    solver->is_cut_short |= is_wrong;
    solver->is_left_wrong =
        is_wrong && batch->substeps > 0 && precision.slowness > 2 * (float)batch->substeps;
}

/// Projected Gauss-Seidel, sped up by conjugate directions (Silcowitz, Niebe and Erleben, 2010).
/// Theirs starts afresh whenever the residual rises. This goes on while it rises a little along the
/// same heading, as it does all the way when a heavy body slowly pins a light one.
static void converge(ImpactSolver *solver, const Batch *batch) {
    Precision precision = precision_for(solver);
    float last_residual = 0;
    for (int count = 1;; count++) {
        if (count % RESUM_PASSES == 0) resum_changes(solver);
        Pass pass = make_pass(solver);
        bool grew = spread(solver, batch, pass.largest);
        if (grew) precision = precision_for(solver);
        precision.passes = float_min(precision.passes - 1, solver->work / solver->pass_work);
        if (precision.passes < 1 || (!grew && pass.largest < precision.tolerance)) {
            judge(solver, batch, precision, pass.largest);
            return;
        }
        // The last passes are plain, to settle what the extrapolation has stirred up.
        bool goes_on = precision.passes > 2
                       && pass.residual < (pass.along > 0 ? RESIDUAL_RISE : 1) * last_residual;
        extrapolate(solver, goes_on ? float_min(pass.residual / last_residual, 1) : 0);
        last_residual = pass.residual;
    }
}

/// What a hard push from its constraints adds to the body's velocity in the substep, or nothing.
static Twist push_on(const Batch *batch, const ImpactBody *body) {
    if (body->inverse_mass == 0) return (Twist){0};
    Twist push = row_gain(batch, body->row);
    const Vec3 fall = vec3_scale(batch->bodies[batch->ids[body->row]].acceleration, batch->substep);
    push.linear -= (Float4){fall.x, fall.y, fall.z, 0};
    return speed_of_points(body, push) > IMPACT_SPEED ? push : (Twist){0};
}

/// J that the impulses take from the part of those pushes which comes before the impact. A contact
/// that the bounce opens takes back the whole substep's push, so that energy was never there.
static float taken_from_pushes(const ImpactSolver *solver, const Batch *batch) {
    if (solver->bounces == 0 || solver->when == 0) return 0;
    float taken = 0;
    for (size_t i = 0; i < solver->contacts.count; i++) {
        const ImpactContact *contact = &solver->contacts.items[i];
        const Twist a = push_on(batch, contact->a), b = push_on(batch, contact->b);
        taken -= float4_sum(contact->normal.impulse * impact_rows_speed(&contact->normal, a, b)
                            + contact->slip.impulse * impact_rows_speed(&contact->slip, a, b));
    }
    for (size_t i = 0; i < solver->joint_rows.count; i++) {
        const ImpactJointRow *row = &solver->joint_rows.items[i];
        taken -=
            row->impulse * impact_joint_speed(row, push_on(batch, row->a), push_on(batch, row->b));
    }
    return float_max(solver->when * taken, 0);
}

/// Scaled by s, the impulses change the energy by s taken + s^2 given / 2.
static float share_that_makes_no_energy(const ImpactSolver *solver, const Batch *batch) {
    Float4 takes = float4(0), gives = float4(0);
    for (const ImpactContact *contact = solver->contacts.items;
         contact < solver->contacts.items + solver->contacts.count; contact++) {
        const ImpactRows *normal = &contact->normal, *slip = &contact->slip;
        Twist a = contact->a->change, b = contact->b->change;
        takes += normal->impulse * normal->before + slip->impulse * slip->before;
        gives += normal->impulse * impact_rows_speed(normal, a, b)
                 + slip->impulse * impact_rows_speed(slip, a, b);
    }
    float taken = float4_sum(takes) + taken_from_pushes(solver, batch), given = float4_sum(gives);
    for (size_t i = 0; i < solver->joint_rows.count; i++) {
        const ImpactJointRow *row = &solver->joint_rows.items[i];
        taken += row->impulse * row->before;
        given += row->impulse * impact_joint_speed(row, row->a->change, row->b->change);
    }
    return given > 0 && taken + 0.5f * given > 0 ? float_max(-2 * taken / given, 0) : 1;
}

/// The substep will move the body at its new velocity throughout, so it starts from further back.
/// The change is kept out of the warm-start delta, because an impact does not go on.
static void change_velocity(const Batch *batch, const ImpactBody *body, float share, float when) {
    uint32_t row = body->row;
    float time = batch->now + when * batch->substep;
    float deviation = share * change_of(body) * (batch->step_seconds - time);
    if (batch->deflected_at[row] > 0
        || deviation > SWEPT_SLOPS * batch->bodies[batch->ids[row]].slop)
        batch_deflect(batch, row, time);
    Twist velocity = twist_add_scaled(twist_load(&batch->velocity[row]), body->change, share);
    twist_store(&batch->warm_delta[row], row_gain(batch, row));
    twist_store(&batch->velocity[row], velocity);
    twist_store(&batch->predicted[row], velocity);
    twist_store(&batch->delta_pose[row],
                twist_add_scaled(twist_load(&batch->delta_pose[row]), body->change,
                                 -share * when * batch->substep));
}

static void apply_share(const ImpactSolver *solver, const Batch *batch, float share) {
    for (size_t i = 1; i < solver->bodies.count; i++)
        change_velocity(batch, &solver->bodies.items[i], share, solver->when);
    for (size_t i = 0; i < solver->contacts.count; i++) {
        const ImpactContact *contact = &solver->contacts.items[i];
        contact->manifold->impulse += share * float4_sum(contact->normal.impulse);
    }
    for (size_t i = 0; i < solver->joint_rows.count; i++) {
        const ImpactJointRow *row = &solver->joint_rows.items[i];
        batch->kernels->add_joint_impulse(batch, row->lane, row->index, share * row->impulse,
                                          false);
    }
}

/// Takes the velocities that the joints' impulses have left as those before the impact.
static void start_again(ImpactSolver *solver) {
    for (size_t i = 0; i < solver->contacts.count; i++) {
        ImpactContact *contact = &solver->contacts.items[i];
        const Twist a = contact->a->change, b = contact->b->change;
        const Float4 speed = contact->normal.before + impact_rows_speed(&contact->normal, a, b);
        for (int j = 0; j < contact->points; j++)
            if (contact->target[j] > 0)
                contact->target[j] *= float_max(speed[j] / contact->normal.before[j], 0);
        contact->normal.before = speed;
        contact->slip.before += impact_rows_speed(&contact->slip, a, b);
    }
    for (size_t i = 0; i < solver->joint_rows.count; i++) {
        ImpactJointRow *row = &solver->joint_rows.items[i];
        row->before += impact_joint_speed(row, row->a->change, row->b->change);
        row->low -= row->impulse;
        row->high -= row->impulse;
        row->impulse = 0;
    }
    for (size_t i = 1; i < solver->bodies.count; i++) {
        ImpactBody *body = &solver->bodies.items[i];
        body->before = twist_add_scaled(body->before, body->change, 1);
        body->change = (Twist){0};
    }
}

/// A contact that gives up its load leaves that of the joints unopposed, and so a velocity which
/// they are about to take back. A bounce would turn it into real motion, so they take it back
/// first.
static void settle_joints(ImpactSolver *solver, const Batch *batch) {
    ImpactJointRows *rows = &solver->joint_rows;
    float largest = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const ImpactJointRow *row = &rows->items[i];
        if (row->before > 0 ? row->low < 0 : row->high > 0)
            largest = float_max(largest, fabsf(row->before) * row->reach);
    }
    if (largest <= UNCONVERGED_SHARE * solver->speed) return;
    for (int pass = 0; pass < (int)IMPACT_PASSES; pass++) {
        largest = pass_over_joints(rows).largest;
        solver->work -= 0.5f * (float)rows->count;
        if (solver->work < 4 * solver->pass_work) break;
        if (!spread(solver, batch, largest) && largest < SPREAD_SHARE * solver->speed) break;
    }
    apply_share(solver, batch, 1);
    start_again(solver);
}

/// A light body that rattles between a heavy one and a wall would take a number of impacts that
/// goes with the ratio of their masses. Unless it is all but lossless, they end with both at rest:
/// inelastic collapse (Bernu and Mazighi, 1990), past about 4 m / M = (ln(1 / e))^2.
static bool is_collapsing(ImpactSolver *solver, const Batch *batch, uint32_t index) {
    const Edge *edge = &batch->edges[index];
    if (++solver->edges.items[index].rattles < COLLAPSE_RATTLES) return false;
    float a = batch->bodies[edge->contact->a].inverse_mass,
          b = batch->bodies[edge->contact->b].inverse_mass, loss = 1 - edge->contact->restitution;
    return a * b > 0 && 4 * float_min(a, b) < loss * loss * float_max(a, b);
}

float impact_solver_run(ImpactSolver *solver, const Batch *batch, uint32_t edge, float when,
                        float work, float work_per_claim) {
    for (size_t i = 1; i < solver->bodies.count; i++)
        solver->body_of.items[solver->bodies.items[i].row] = 0;
    solver->bodies.items[0] = (ImpactBody){.row = NO_ROW};
    solver->bodies.count = 1;
    array_clear(&solver->contacts);
    array_clear(&solver->joint_rows);
    solver->speed = solver->pass_work = solver->grips = 0;
    solver->bounces = 0;
    solver->is_cut_short = solver->is_left_wrong = false;
    solver->when = when;
    solver->collapses = is_collapsing(solver, batch, edge);
    solver->work_per_claim = work_per_claim;
    solver->pooled = 0;
    solver->work = work - 3;
    solver->number++;
    add_edge(solver, batch, edge);
    // It may be closing only by what the warm start is about to add, which is the springs' to undo.
    solver->is_false = solver->speed < 0.5f * solver->least_speed;
    if (solver->is_false) return work + solver->pooled - solver->work;
    for (size_t i = 1, count = solver->bodies.count; i < count; i++)
        open_body(solver, batch, &solver->bodies.items[i]);
    if (solver->bounces > 0) settle_joints(solver, batch);
    converge(solver, batch);

    float share = share_that_makes_no_energy(solver, batch);
    solver->is_false = share == 0;  // another try would end the same way
    apply_share(solver, batch, share);
    return work + solver->pooled - solver->work;
}
