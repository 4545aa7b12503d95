// Solves all the joints of a mechanism at once, so that long chains and heavy ends stay rigid.
//
// It takes the place of the iterative pass, from the impulses p of the warm start:
//
//     K dp = -(J v + bias + compliance p),    K = J M^-1 J^T + compliance
//
// over the rows that are within their bounds. K is factored as L D L^T inside its envelope
// (Jennings, 1966), in doubles. A row that would pass a bound is held there, one that would leave
// its bound is freed, and the rest are solved again.
//
// The errors are then undone by the same factors, as a move and not as a velocity.
//
// Where joints say the same thing twice K would be singular, so one that closes a loop is slightly
// damped. Those joints then share their load.
#pragma once

#include "server/physics/solver/batch.h"

typedef struct {
    JointRow row;
    uint32_t lane;
    int index;                              // among its joint's rows
    uint32_t joint;                         // its place in the mechanism
    uint32_t body[2];                       // rows of the batch
    double jacobian[2][6], response[2][6];  // J and M^-1 J^T, for each body
    double own;                             // J M^-1 J^T
    double speed;                           // J v, before it is solved
    double compliance, bias, impulse;
    double correction;  // m/s at which its error is undone
    double damping;     // added to K alone, so it slows a change and alters no result
    bool is_equality;   // bounded only by its joint's strength
    bool is_drive;      // a spring, a motor or friction, whose force is finite
    bool holds;         // an equality, or a limit that bears a load
    bool is_free;       // of its bounds
} DirectRow;

/// A free row, as part of the matrix.
typedef struct {
    DirectRow *row;
    uint32_t first;  // column of its envelope
    size_t offset;   // of that in `factor`
    double inverse_pivot, step;
} Unknown;

typedef struct {
    ARRAY(DirectRow) rows;
    ARRAY(Unknown) unknowns;
    ARRAY(double) factor;
    Ids first_unknown;  // by joint
} DirectSolver;

void direct_solver_free(DirectSolver *solver);

/// About how many multiplications one solution takes.
float direct_solver_cost(const Mechanisms *mechanisms, const Mechanism *mechanism,
                         const Joint *joints);

/// Changes the velocities and the joints' impulses. If `corrects`, it also undoes part of their
/// errors.
void direct_solver_run(DirectSolver *solver, const Batch *batch, const Mechanisms *mechanisms,
                       const Mechanism *mechanism, bool corrects);

/// Before the first substep: makes the joints' part of the warm start agree with the contacts'.
void direct_solver_balance(DirectSolver *solver, const Batch *batch, const Mechanisms *mechanisms,
                           const Mechanism *mechanism);
