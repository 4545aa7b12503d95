#include "server/physics/wide/kernels.h"

#include "server/physics/wide/bundle.h"

const Kernels WIDE(kernels) = {
    .lanes = LANES,
    .bundle_size = sizeof(Bundle),
    .search_tree = WIDE(search_tree),
    .find_contacts = WIDE(find_contacts),
    .find_stops = WIDE(find_stops),
    .probe = WIDE(probe),
    .load_bodies = WIDE(load_bodies),
    .clear_boost = WIDE(clear_boost),
    .kick = WIDE(kick),
    .drift = WIDE(drift),
    .store_bodies = WIDE(store_bodies),
    .reload_gaps = WIDE(reload_gaps),
    .prepare = WIDE(prepare),
    .warm_start = WIDE(warm_start),
    .solve = WIDE(solve),
    .relax = WIDE(relax),
    .store_forces = WIDE(store_forces),
    .move_bodies = WIDE(move_bodies),
    .bound_paths = WIDE(bound_paths),
};
