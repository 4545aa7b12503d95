#include "server/physics/wide/kernels.h"

#include "server/physics/wide/bundle.h"

const Kernels WIDE(kernels) = {
    .collision =
        {
            .search_tree = WIDE(search_tree),
            .walk_tree = WIDE(walk_tree),
            .find_contacts = WIDE(find_contacts),
            .adopt_touches = WIDE(adopt_touches),
            .find_times_of_impact = WIDE(find_times_of_impact),
            .cast = WIDE(cast),
            .move_bodies = WIDE(move_bodies),
            .bound_paths = WIDE(bound_paths),
        },
    .solver =
        {
            .lanes = LANES,
            .bundle_size = sizeof(Bundle),
            .joint_bundle_size = WIDE(joint_bundle_size),
            .load_bodies = WIDE(load_bodies),
            .clear_warm_start = WIDE(clear_warm_start),
            .integrate_velocities = WIDE(integrate_velocities),
            .integrate_positions = WIDE(integrate_positions),
            .store_bodies = WIDE(store_bodies),
            .prepare = WIDE(prepare),
            .renew_inertia = WIDE(renew_inertia),
            .reload_gaps = WIDE(reload_gaps),
            .warm_start = WIDE(warm_start),
            .solve = WIDE(solve),
            .relax = WIDE(relax),
            .unload = WIDE(unload),
            .relax_deep = WIDE(relax_deep),
            .hold_sunk = WIDE(hold_sunk),
            .store_forces = WIDE(store_forces),
            .add_gyroscopic = WIDE(add_gyroscopic),
            .turn_jointed = WIDE(turn_jointed),
            .prepare_joints = WIDE(prepare_joints),
            .warm_start_joints = WIDE(warm_start_joints),
            .advance_joints = WIDE(advance_joints),
            .renew_joints = WIDE(renew_joints),
            .solve_joints = WIDE(solve_joints),
            .solve_joints_back = WIDE(solve_joints_back),
            .store_joints = WIDE(store_joints),
            .read_joint_rows = WIDE(read_joint_rows),
            .add_joint_impulse = WIDE(add_joint_impulse),
        },
};

static_assert(MAX_LANES % LANES == 0 && CHUNK % MAX_LANES == 0 && TREE_FAN % LANES == 0,
              "rows, chunks and nodes are whole numbers of lanes");
