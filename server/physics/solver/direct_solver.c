#include "server/physics/solver/direct_solver.h"

#include "server/physics/solver/kernels.h"

/// Of a row's own response. A motor and a limit may hold the same freedom.
static const double BOUNDED_DAMPING = 1e-8, ROUNDING_DAMPING = 1e-12;

/// m/s or rad/s: a row that is wrong by less is neither freed from its bound nor corrected.
static const double RELEASE_SPEED = 1e-4;

/// What reading a row and applying its impulse cost, in multiplications.
static const float ROW_COST = 150;

void direct_solver_free(DirectSolver *solver) {
    array_free(&solver->rows);
    array_free(&solver->unknowns);
    array_free(&solver->factor);
    array_free(&solver->first_unknown);
}

float direct_solver_cost(const Mechanisms *mechanisms, const Mechanism *mechanism,
                         const Joint *joints) {
    const MechanismJoint *listed = mechanism_joints(mechanisms, mechanism);
    float cost = 0;
    for (uint32_t i = 0; i < mechanism->joint_count; i++) {
        float rows = (float)__builtin_popcount(joints[listed[i].id].slots);
        float band = rows * ((float)(listed[i].reach - i) + 0.5f);
        cost += rows * (ROW_COST + band * (10 + 0.5f * band));
    }
    return cost;
}

// ---- Rows ----

static inline void set_side(DirectRow *row, int side, const InverseMass *m, Vec3 linear,
                            Vec3 angular) {
    const double sign = side ? 1 : -1, x = sign * (double)angular.x, y = sign * (double)angular.y,
                 z = sign * (double)angular.z;
    const double along[3] = {sign * (double)linear.x, sign * (double)linear.y,
                             sign * (double)linear.z};
    double *j = row->jacobian[side], *response = row->response[side];
    for (int i = 0; i < 3; i++) j[i] = along[i], response[i] = (double)m->mass * along[i];
    j[3] = x, j[4] = y, j[5] = z;
    response[3] = (double)m->xx * x + (double)m->xy * y + (double)m->xz * z;
    response[4] = (double)m->xy * x + (double)m->yy * y + (double)m->yz * z;
    response[5] = (double)m->xz * x + (double)m->yz * y + (double)m->zz * z;
}

static inline double dot6(const double *a, const double *b) {
    return (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5]);
}

static inline double along_side(const DirectRow *row, int side, const Spatial *v) {
    const double parts[6] = {(double)v->linear.x,  (double)v->linear.y,  (double)v->linear.z,
                             (double)v->angular.x, (double)v->angular.y, (double)v->angular.z};
    return dot6(row->jacobian[side], parts);
}

/// J v.
static double along_row(const DirectRow *row, const Spatial *vectors) {
    return along_side(row, 0, &vectors[row->body[0]]) + along_side(row, 1, &vectors[row->body[1]]);
}

/// A limit that is overrun but bears nothing needs some of its correction in the bias, in order to
/// take hold. That part stays as a velocity, so it is the least that will do.
static double bias_to_take_hold(const DirectRow *row, double correction) {
    double sign = correction < 0 ? -1 : 1, parting = -sign * ((double)row->row.bias + row->speed);
    return sign * fmin(fmax(parting, 0) + 2 * RELEASE_SPEED, fabs(correction));
}

/// Returns false for a row that can do nothing.
static bool load_row(DirectRow *row, const Batch *batch, bool closes_loop, bool corrects) {
    const JointRow *from = &row->row;
    if (from->low == from->high) return false;
    row->body[0] = batch->joint_rows_a[row->lane];
    row->body[1] = batch->joint_rows_b[row->lane];
    set_side(row, 0, &batch->inverse_mass[row->body[0]], from->linear, from->angular_a);
    set_side(row, 1, &batch->inverse_mass[row->body[1]], from->linear, from->angular_b);
    row->own = dot6(row->jacobian[0], row->response[0]) + dot6(row->jacobian[1], row->response[1]);
    row->speed = along_row(row, batch->velocity);
    row->impulse = (double)from->impulse;
    row->is_free = from->low < from->impulse && from->impulse < from->high;

    float correction =
        float_clamp(DIRECT_BIAS / batch->substep * from->error, -MAX_BIAS_SPEED, MAX_BIAS_SPEED);
    double damping = closes_loop && from->compliance == 0 ? (double)LOOP_DAMPING * row->own : 0;
    if (!corrects) correction = 0;
    row->holds = row->is_equality || (row->is_free && !row->is_drive);
    double in_bias = row->holds ? 0 : (double)correction;
    if (!row->holds && !row->is_drive) in_bias = bias_to_take_hold(row, in_bias);
    row->correction = (double)correction - in_bias;
    row->bias = (double)from->bias + in_bias;
    row->compliance = (double)from->compliance;
    row->damping = damping + (row->is_equality ? ROUNDING_DAMPING : BOUNDED_DAMPING) * row->own;
    return row->own > 1e-18;
}

/// The last joint comes first, as in the reverse Cuthill-McKee order.
static void load_rows(DirectSolver *solver, const Batch *batch, const MechanismJoint *listed,
                      const Mechanism *mechanism, bool corrects) {
    DirectRow *rows = array_reserve(&solver->rows, (size_t)mechanism->joint_count * MAX_JOINT_ROWS);
    size_t count = 0;
    for (uint32_t joint = mechanism->joint_count; joint-- > 0;) {
        JointRow read[MAX_JOINT_ROWS];
        uint32_t lane = batch->joint_edges[mechanism->first_edge + joint].lane;
        uint8_t slots[MAX_JOINT_ROWS];
        for (int i = 0, end = batch->kernels->read_joint_rows(batch, lane, read, slots); i < end;
             i++) {
            DirectRow *row = &rows[count];
            row->row = read[i], row->lane = lane, row->index = i, row->joint = joint;
            row->is_drive = slots[i] >= SPRING_SLOT && slots[i] < LIMIT_SLOT;
            row->is_equality = slots[i] < SPRING_SLOT;
            count += load_row(row, batch, listed[joint].closes_loop, corrects);
        }
    }
    solver->rows.count = count;
}

static double residual(const DirectRow *row, const Batch *batch) {
    return row->bias + row->compliance * row->impulse + along_row(row, batch->velocity);
}

/// An impact in the middle of a substep shifts its bodies back along their change of velocity. What
/// of that the joints do not allow, as when it ran out of work, is undone at once.
static void correct_for_shifts(DirectSolver *solver, const Batch *batch) {
    for (DirectRow *row = solver->rows.items; row < solver->rows.items + solver->rows.count;
         row++) {
        if (!row->holds) continue;
        double shift = 0;
        for (int side = 0; side < 2; side++)
            shift += along_side(row, side, &batch->delta_pose[row->body[side]])
                     - along_side(row, side, &batch->attitude[row->body[side]].delta_pose);
        row->correction += shift / (double)batch->substep;
    }
}

static void add_response(const DirectRow *row, const Batch *batch, Spatial *velocities,
                         double impulse) {
    for (int side = 0; side < 2; side++) {
        if (row->body[side] >= batch->body_count) continue;
        Spatial *v = &velocities[row->body[side]];
        const double *response = row->response[side];
        v->linear =
            vec3_add(v->linear, vec3((float)(response[0] * impulse), (float)(response[1] * impulse),
                                     (float)(response[2] * impulse)));
        v->angular = vec3_add(v->angular,
                              vec3((float)(response[3] * impulse), (float)(response[4] * impulse),
                                   (float)(response[5] * impulse)));
    }
}

static void apply(DirectRow *row, const Batch *batch, double impulse) {
    row->impulse += impulse;
    add_response(row, batch, batch->velocity, impulse);
}

/// The jerk of a chain that snaps taut must not be repeated by the warm start, or the contacts
/// would meet its links at absurd speeds. So a load may about double in a substep, and the rest is
/// a blow.
static double lasting_share(const DirectSolver *solver) {
    const DirectRow *first = solver->rows.items, *end = first + solver->rows.count;
    double load = 0, change = 0;
    for (const DirectRow *row = first; row < end; row++) {
        load = fmax(load, fabs((double)row->row.impulse) * row->own);
        change = fmax(change, fabs(row->impulse - (double)row->row.impulse) * row->own);
    }
    double allowed = load + (double)SURE_BOUNCE_SPEED;
    return change > allowed ? allowed / change : 1;
}

static void store_rows(const DirectSolver *solver, const Batch *batch, double lasting) {
    const DirectRow *first = solver->rows.items, *end = first + solver->rows.count;
    for (const DirectRow *row = first; row < end; row++) {
        double added = row->impulse - (double)row->row.impulse,
               blow = row->is_drive ? 0 : added - lasting * added;
        batch->kernels->add_joint_impulse(batch, row->lane, row->index, (float)(added - blow),
                                          true);
        if (blow == 0) continue;
        batch->kernels->add_joint_impulse(batch, row->lane, row->index, (float)blow, false);
        add_response(row, batch, batch->predicted, blow);
    }
}

// ---- The linear system ----

static void list_unknowns(DirectSolver *solver, const MechanismJoint *listed,
                          uint32_t joint_count) {
    Unknown *unknowns = array_reserve(&solver->unknowns, solver->rows.count);
    uint32_t *first_of = array_reserve(&solver->first_unknown, joint_count), count = 0;
    size_t size = 0;
    for (DirectRow *row = solver->rows.items; row < solver->rows.items + solver->rows.count;
         row++) {
        while (joint_count > row->joint) first_of[--joint_count] = count;
        if (!row->is_free) continue;
        unknowns[count] = (Unknown){row, first_of[listed[row->joint].reach], size, 0, 0};
        size += count - unknowns[count].first;
        count++;
    }
    solver->unknowns.count = count;
    array_reserve(&solver->factor, size + 1);
}

/// An entry of K. The rows that stand for static bodies have no response.
static inline double coupling(const DirectRow *a, const DirectRow *b) {
    double sum = 0;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (a->body[i] == b->body[j]) sum += dot6(a->jacobian[i], b->response[j]);
    return sum;
}

/// A row at a time.
static void factor(DirectSolver *solver) {
    Unknown *unknowns = solver->unknowns.items;
    for (uint32_t i = 0; i < solver->unknowns.count; i++) {
        Unknown *unknown = &unknowns[i];
        const DirectRow *row = unknown->row;
        double *own = &solver->factor.items[unknown->offset];
        const uint32_t first = unknown->first;
        for (uint32_t j = first; j < i; j++) {
            const double *other = &solver->factor.items[unknowns[j].offset];
            double entry = coupling(row, unknowns[j].row);
            for (uint32_t k = first > unknowns[j].first ? first : unknowns[j].first; k < j; k++)
                entry -= own[k - first] * other[k - unknowns[j].first];
            own[j - first] = entry;
        }
        double pivot = row->own + row->compliance;
        for (uint32_t j = first; j < i; j++) {
            double entry = own[j - first];
            own[j - first] = entry * unknowns[j].inverse_pivot;
            pivot -= entry * own[j - first];
        }
        unknown->inverse_pivot = 1 / ((pivot > 0 ? pivot : 0) + row->damping);
    }
}

/// Multiplies the `step`s by K^-1.
static void substitute(DirectSolver *solver) {
    Unknown *unknowns = solver->unknowns.items;
    for (size_t i = 0; i < solver->unknowns.count; i++) {
        const double *own = &solver->factor.items[unknowns[i].offset];
        double step = unknowns[i].step;
        for (size_t j = unknowns[i].first; j < i; j++)
            step -= own[j - unknowns[i].first] * unknowns[j].step;
        unknowns[i].step = step;
    }
    for (size_t i = 0; i < solver->unknowns.count; i++)
        unknowns[i].step *= unknowns[i].inverse_pivot;
    for (size_t i = solver->unknowns.count; i-- > 0;) {
        const double *own = &solver->factor.items[unknowns[i].offset];
        for (size_t j = unknowns[i].first; j < i; j++)
            unknowns[j].step -= own[j - unknowns[i].first] * unknowns[i].step;
    }
}

/// Leaves dp in each `step`.
static void solve_unknowns(DirectSolver *solver, const Batch *batch) {
    factor(solver);
    for (size_t i = 0; i < solver->unknowns.count; i++)
        solver->unknowns.items[i].step = -residual(solver->unknowns.items[i].row, batch);
    substitute(solver);
}

/// Moves the bodies, and leaves their velocities. In a taut chain a little closing takes much
/// movement sideways, which as a velocity would stay.
static void correct_poses(DirectSolver *solver, const Batch *batch) {
    Unknown *first = solver->unknowns.items, *end = first + solver->unknowns.count;
    bool is_due = false;
    for (Unknown *unknown = first; unknown < end; unknown++) {
        unknown->step = -unknown->row->correction * (double)batch->substep;
        is_due |= fabs(unknown->row->correction) > RELEASE_SPEED;
    }
    if (!is_due) return;
    substitute(solver);
    for (Unknown *unknown = first; unknown < end; unknown++)
        add_response(unknown->row, batch, batch->delta_pose, unknown->step);
}

// ---- The bounds ----

/// As much of its step as its bounds allow.
static double allowed_step(const Unknown *unknown) {
    double least = (double)unknown->row->row.low - unknown->row->impulse,
           most = (double)unknown->row->row.high - unknown->row->impulse;
    if (unknown->step < least) return least;
    return unknown->step > most ? most : unknown->step;
}

/// Returns whether any row would pass a bound.
static bool hold_at_bounds(DirectSolver *solver, const Batch *batch) {
    bool any = false;
    for (size_t i = 0; i < solver->unknowns.count; i++) {
        const Unknown *unknown = &solver->unknowns.items[i];
        double allowed = allowed_step(unknown);
        if (allowed == unknown->step) continue;
        apply(unknown->row, batch, allowed);
        unknown->row->is_free = false;
        any = true;
    }
    return any;
}

/// Takes the same share of every step, as far as the first bound. That cannot make things worse.
/// Returns whether it was all of them.
static bool take_steps(DirectSolver *solver, const Batch *batch) {
    const Unknown *unknowns = solver->unknowns.items;
    double share = 1;
    for (size_t i = 0; i < solver->unknowns.count; i++) {
        double allowed = allowed_step(&unknowns[i]);
        if (allowed != unknowns[i].step && allowed / unknowns[i].step < share)
            share = allowed / unknowns[i].step > 0 ? allowed / unknowns[i].step : 0;
    }
    for (size_t i = 0; i < solver->unknowns.count; i++)
        apply(unknowns[i].row, batch, share * unknowns[i].step);
    return share == 1;
}

/// Returns whether any row wants to leave its bound.
static bool free_from_bounds(DirectSolver *solver, const Batch *batch) {
    bool any = false;
    for (DirectRow *row = solver->rows.items; row < solver->rows.items + solver->rows.count;
         row++) {
        if (row->is_free) continue;
        bool is_low = 2 * row->impulse < (double)row->row.low + (double)row->row.high;
        row->is_free = (is_low ? -1 : 1) * residual(row, batch) > RELEASE_SPEED;
        any |= row->is_free;
    }
    return any;
}

/// When the rounds run out, limits and motors stay as they are, and the joints at least hold.
static void solve_equalities(DirectSolver *solver, const Batch *batch, const MechanismJoint *listed,
                             uint32_t joint_count) {
    for (size_t i = 0; i < solver->rows.count; i++)
        solver->rows.items[i].is_free &= solver->rows.items[i].is_equality;
    list_unknowns(solver, listed, joint_count);
    solve_unknowns(solver, batch);
    take_steps(solver, batch);
}

static void solve_rows(DirectSolver *solver, const Batch *batch, const MechanismJoint *listed,
                       uint32_t joint_count) {
    for (int round = 1; round <= DIRECT_ROUNDS; round++) {
        list_unknowns(solver, listed, joint_count);
        solve_unknowns(solver, batch);
        if (round < DIRECT_ROUNDS && hold_at_bounds(solver, batch)) continue;
        if (!take_steps(solver, batch)) solve_equalities(solver, batch, listed, joint_count);
        if (!free_from_bounds(solver, batch)) break;
    }
}

static bool has_curvature_alone(const DirectRow *row) {
    return row->holds && row->compliance == 0;
}

// The rows' bias c, for the curve of the motion, leaves the energy c K^-1 c / 2 in velocities that
// the joints do not allow. That is next to nothing, but for light links that whip about in a taut
// chain: their curves ask a heavy end to come in at once. So a jerk keeps no more of c than makes
// no energy, and the rest becomes a move. Returns whether it changed any.
static bool limit_curvature(DirectSolver *solver, const Batch *batch) {
    DirectRow *first = solver->rows.items, *end = first + solver->rows.count;
    double made = 0, held = 0;
    for (const DirectRow *row = first; row < end; row++)
        if (!row->is_drive)
            made += (row->impulse - (double)row->row.impulse)
                    * (row->speed + along_row(row, batch->velocity));
    if (made <= 0) return false;
    Unknown *unknowns = solver->unknowns.items;
    for (size_t i = 0; i < solver->unknowns.count; i++)
        unknowns[i].step = has_curvature_alone(unknowns[i].row) ? unknowns[i].row->bias : 0;
    substitute(solver);
    for (size_t i = 0; i < solver->unknowns.count; i++)
        if (has_curvature_alone(unknowns[i].row)) held += unknowns[i].step * unknowns[i].row->bias;
    const double kept = held > made ? sqrt(1 - made / held) : 0;
    for (DirectRow *row = first; row < end; row++) {
        if (!has_curvature_alone(row)) continue;
        row->correction += (1 - kept) * row->bias;
        row->bias *= kept;
    }
    return true;
}

void direct_solver_run(DirectSolver *solver, const Batch *batch, const Mechanisms *mechanisms,
                       const Mechanism *mechanism, bool corrects) {
    const MechanismJoint *listed = mechanism_joints(mechanisms, mechanism);
    load_rows(solver, batch, listed, mechanism, corrects);
    if (corrects && batch->is_struck) correct_for_shifts(solver, batch);
    solve_rows(solver, batch, listed, mechanism->joint_count);
    double lasting = lasting_share(solver);
    if (lasting < 1 && limit_curvature(solver, batch)) {
        solve_rows(solver, batch, listed, mechanism->joint_count);
        lasting = lasting_share(solver);
    }
    if (corrects) correct_poses(solver, batch);
    store_rows(solver, batch, lasting);
}

void direct_solver_balance(DirectSolver *solver, const Batch *batch, const Mechanisms *mechanisms,
                           const Mechanism *mechanism) {
    const MechanismJoint *listed = mechanism_joints(mechanisms, mechanism);
    load_rows(solver, batch, listed, mechanism, false);
    DirectRow *first = solver->rows.items, *end = first + solver->rows.count;
    for (DirectRow *row = first; row < end; row++) row->bias += row->speed;
    Batch gains = *batch;
    gains.velocity = batch->warm_delta;
    solve_rows(solver, &gains, listed, mechanism->joint_count);
    const double lasting = lasting_share(solver);
    for (const DirectRow *row = first; row < end; row++) {
        double added = row->impulse - (double)row->row.impulse;
        batch->kernels->add_joint_impulse(batch, row->lane, row->index, (float)(lasting * added),
                                          true);
        add_response(row, batch, batch->warm_delta, (lasting - 1) * added);
    }
}
