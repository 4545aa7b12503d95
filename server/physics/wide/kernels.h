// The entries of one back end's table; the tables say what each does.
#pragma once

#include "server/physics/simd/wide.h"
#include "server/physics/wide/backend.h"

void WIDE(search_tree)(const Tree *tree, const Bounds *bounds, Ids *found);
bool WIDE(walk_tree)(const Tree *tree, TreeWalk *walk, uint32_t *item);
size_t WIDE(find_contacts)(const Step *step, PairKind kind, const Body *bodies, Manifold *manifolds,
                           Pair *pairs, size_t count, Contact *contacts);
size_t WIDE(adopt_touches)(const Step *step, const Body *bodies, Manifold *manifolds,
                           const Touch *touches, size_t count, Contact *contacts);
void WIDE(find_times_of_impact)(const Step *step, PairKind kind, const Body *bodies,
                                const Pair *pairs, size_t count, float *times);
void WIDE(cast)(const Step *step, PairKind kind, const Body two[2], float tolerance,
                CastResult *result);
BatchKernel WIDE(load_bodies), WIDE(clear_warm_start), WIDE(integrate_velocities),
    WIDE(integrate_positions), WIDE(store_bodies);
BatchKernel WIDE(renew_inertia), WIDE(reload_gaps), WIDE(prepare), WIDE(warm_start), WIDE(solve),
    WIDE(relax), WIDE(relax_deep), WIDE(hold_sunk), WIDE(unload), WIDE(store_forces);
BatchKernel WIDE(add_gyroscopic), WIDE(turn_jointed), WIDE(prepare_joints), WIDE(warm_start_joints),
    WIDE(advance_joints), WIDE(renew_joints), WIDE(solve_joints), WIDE(solve_joints_back),
    WIDE(store_joints);
size_t WIDE(joint_bundle_size)(JointLayout layout);
int WIDE(read_joint_rows)(const Batch *batch, uint32_t lane, JointRow rows[MAX_JOINT_ROWS],
                          uint8_t slots[MAX_JOINT_ROWS]);
void WIDE(add_joint_impulse)(const Batch *batch, uint32_t lane, int index, float impulse,
                             bool lasts);
void WIDE(move_bodies)(const Step *step, Body *bodies, const BodyId *ids, size_t count);
void WIDE(bound_paths)(const Step *step, const Body *bodies, const BodyId *ids, size_t count,
                       bool solved, Bounds *bounds);

/// Fills `lanes` with first, first + 1 and so on.
WIDE_INLINE void count_lanes(uint32_t lanes[LANES], size_t first) {
    for (size_t i = 0; i < LANES; i++) lanes[i] = (uint32_t)(first + i);
}
