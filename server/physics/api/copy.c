// Copying a world: all that outlives a step, and none of a phase's scratch.

#include <string.h>

#include "server/physics/api/world.h"

// Everything is kept on cache lines, since some arrays must be.
#define copy_array(to, from)                                                                       \
    (array_clear(to), array_reserve_aligned(to, (from)->count), array_assign(to, from))

static void copy_tree(Tree *to, const Tree *from) {
    for (int level = 0; level < TREE_MAX_HEIGHT; level++)
        copy_array(&to->levels[level], &from->levels[level]);
    copy_array(&to->bounds, &from->bounds);
    copy_array(&to->leaf_of, &from->leaf_of);
    copy_array(&to->item_at, &from->item_at);
    copy_array(&to->stale_nodes, &from->stale_nodes);
    copy_array(&to->is_stale, &from->is_stale);
    to->height = from->height;
    to->item_count = from->item_count;
    to->wear = from->wear;
}

static void copy_pairs(Pairs *to, const Pairs *from) {
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++)
        copy_array(&to->active[kind], &from->active[kind]);
    copy_array(&to->manifolds, &from->manifolds);
    copy_array(&to->extras, &from->extras);
    copy_array(&to->rollings, &from->rollings);
    to->has_new_materials = from->has_new_materials;
    copy_array(&to->dormant, &from->dormant);
    copy_array(&to->first_dormant, &from->first_dormant);
    copy_array(&to->free_slots, &from->free_slots);
    copy_array(&to->sensed, &from->sensed);
}

static void copy_bodies(tp_world *to, const tp_world *from) {
    copy_array(&to->bodies, &from->bodies);
    copy_array(&to->bodies.flags, &from->bodies.flags);
    copy_array(&to->bodies.extras, &from->bodies.extras);
    copy_array(&to->bodies.members, &from->bodies.members);
    copy_array(&to->bodies.carried, &from->bodies.carried);
    array_assign(&to->bodies.crushed.keys, &from->bodies.crushed.keys);
    to->bodies.crushed.count = from->bodies.crushed.count;
    shapes_copy(&to->bodies.shapes, &from->bodies.shapes);
    copy_array(&to->bodies.joints, &from->bodies.joints);
    copy_array(&to->bodies.joints.first_link, &from->bodies.joints.first_link);
    copy_array(&to->bodies.joints.free_ids, &from->bodies.joints.free_ids);
    to->bodies.joints.changes++;
    to->bodies.joints.live_count = from->bodies.joints.live_count;
    copy_array(&to->forces, &from->forces);
    copy_array(&to->solver.history, &from->solver.history);
    copy_array(&to->solver.rolling_torques, &from->solver.rolling_torques);
    to->solver.has_rolling = from->solver.has_rolling;
    copy_array(&to->bodies.free_ids, &from->bodies.free_ids);
    copy_array(&to->bodies.retired_ids, &from->bodies.retired_ids);
    copy_array(&to->bodies.awake, &from->bodies.awake);
    copy_array(&to->bodies.fell_asleep, &from->bodies.fell_asleep);
    copy_array(&to->bodies.kinematic, &from->bodies.kinematic);
    copy_array(&to->bodies.placed, &from->bodies.placed);
    to->bodies.still_kinematic = from->bodies.still_kinematic;
    to->bodies.live_count = from->bodies.live_count;
    to->bodies.still_awake = from->bodies.still_awake;
}

void tp_world_copy(tp_world *to, const tp_world *from) {
    if (to == from) return;
    tp_world_def def = from->step.settings;
    def.threads = to->step.settings.threads;
    def.simd = to->step.settings.simd;
    def.clock = to->step.settings.clock;
    to->step.settings = def;
    to->step.seconds = from->step.seconds;
    to->step.rate = from->step.rate;
    to->budget = from->budget;

    copy_bodies(to, from);
    masonry_copy(&to->masonry, &from->masonry);
    copy_pairs(&to->pairs, &from->pairs);
    copy_tree(&to->broad_phase.tree, &from->broad_phase.tree);
    copy_array(&to->broad_phase.searched, &from->broad_phase.searched);
    copy_array(&to->broad_phase.changed, &from->broad_phase.changed);
    to->broad_phase.has_revisits = from->broad_phase.has_revisits;

    // What the last step did.
    copy_array(&to->islands.list, &from->islands.list);
    copy_array(&to->islands.bodies, &from->islands.bodies);
    copy_array(&to->contact_events, &from->contact_events);
    copy_array(&to->contact_ends.events, &from->contact_ends.events);
    copy_array(&to->sensor_events, &from->sensor_events);
    copy_array(&to->lost_bodies, &from->lost_bodies);
    copy_array(&to->broken_joints, &from->broken_joints);
    to->motor_work = from->motor_work;
    memcpy(to->counters, from->counters, sizeof to->counters);
    to->removed_energy = from->removed_energy;
}
