// One step of the world, phase by phase.

#include "server/physics/api/events.h"
#include "server/physics/api/validate.h"
#include "server/physics/api/world.h"
#include "server/physics/bonds/bonded_contacts.h"
#include "server/physics/solver/budget.h"
#include "server/physics/solver/carried_bodies.h"
#include "server/physics/solver/kinematic_bodies.h"
#include "server/physics/solver/sleep.h"

static uint64_t read_clock(const tp_world *world) {
    return world->step.settings.clock ? world->step.settings.clock() : 0;
}

static void end_phase(tp_world *world, tp_phase phase, uint64_t *since) {
    uint64_t now = read_clock(world);
    world->phase_time[phase] += now - *since;
    *since = now;
}

static void remove_lost_bodies(tp_world *world) {
    const WorldParts parts = world_parts(world);
    array_clear(&world->lost_bodies);
    for (size_t i = 0; i < world->pose_update.lost.count; i++)
        masonry_cut_loose(&world->masonry, &world->bodies, world->pose_update.lost.items[i]);
    masonry_split(&world->masonry, &parts);
    for (size_t i = 0; i < world->pose_update.lost.count; i++) {
        array_push(&world->lost_bodies, world_body_state(world, world->pose_update.lost.items[i]));
        world_remove(world, world->pose_update.lost.items[i]);
    }
}

static void break_joint(tp_world *world, JointId id) {
    array_push(&world->broken_joints, world_joint_state(world, id));
    world_remove_joint(world, id);
}

static void collect_from_joints(tp_world *world) {
    const Mechanisms *mechanisms = &world->islands.mechanisms;
    for (size_t i = 0; i < mechanisms->joints.count; i++) {
        JointId id = mechanisms->joints.items[i].id;
        world->motor_work += (double)world->bodies.joints.items[id].work;
        if (world->bodies.joints.items[id].is_intact == 0) break_joint(world, id);
    }
}

static void apply_forces(tp_world *world) {
    forces_begin_step(&world->forces, &world->step, &world->bodies);
    for (size_t i = 0; i < world->forces.count; i++)
        broad_phase_follow(&world->broad_phase, &world->step, &world->bodies,
                           world->forces.items[i].id);
}

/// They go to whatever moves their bodies once the pieces are final, so the sweeps leave them out.
static void apply_forces_on_members(tp_world *world) {
    Bodies *bodies = &world->bodies;
    const Loads *loads = &world->masonry.forces;
    if (loads->count == 0) return;
    forces_suspend(&world->forces, &world->step, bodies);
    for (const Load *load = loads->items; load < loads->items + loads->count; load++) {
        const BodyId mover = bodies_mover(bodies, load->id);
        if (bodies_is_dynamic(bodies, mover))
            forces_add(&world->forces, &world->step, bodies, mover, load->wrench.force,
                       body_apart(&bodies->items[mover], &bodies->items[load->id]),
                       load->wrench.torque);
    }
    forces_begin_step(&world->forces, &world->step, bodies);
}

/// Pieces that have come apart need contacts between them at once.
static void break_bonds(tp_world *world, const WorldParts *parts) {
    Masonry *masonry = &world->masonry;
    if (masonry_break(masonry, parts, &world->narrow_phase)) {
        broad_phase_find_pairs(&world->broad_phase, &world->step, &world->bodies, &world->pairs);
        narrow_phase_resume(&world->narrow_phase, &world->step, &world->bodies, &world->pairs,
                            &world->broad_phase);
        broad_phase_forget_changes(&world->broad_phase, &world->bodies);
        bonded_contacts_list(masonry, &world->bodies, &world->narrow_phase);
    }
    crushing_open_contacts(&masonry->crushing, &world->pairs, &world->narrow_phase);
    apply_forces_on_members(world);
    bonded_contacts_lend(masonry, parts, &world->narrow_phase);
}

static void stop_tunnelling(tp_world *world) {
    continuous_cover_paths(&world->continuous, &world->step, &world->bodies, &world->broad_phase);
    float work = budget_left(&world->budget, &world->islands);
    budget_end_step(&world->budget,
                    late_impacts_run(&world->late, &world->step, &world->bodies, &world->pairs,
                                     &world->broad_phase, &world->continuous,
                                     &world->contact_events, work));
    continuous_run(&world->continuous, &world->step, &world->bodies, &world->pairs,
                   &world->broad_phase);
    carried_bodies_hold_together(&world->bodies);
    mechanisms_hold_together(&world->islands.mechanisms, &world->bodies);
}

void tp_world_step(tp_world *world) {
    const WorldParts parts = world_parts(world);
    uint64_t since = read_clock(world);
    tp_world_bond(world, NULL, NULL);
    masonry_begin_step(&world->masonry, &parts);
    array_clear(&world->broken_joints);
    for (size_t i = 0; i < world->masonry.broken_joints.count; i++)
        break_joint(world, world->masonry.broken_joints.items[i]);
    if (world->bodies.retired_ids.count > 0) bodies_tidy_awake(&world->bodies);
    apply_forces(world);
    kinematic_bodies_plan(&world->step, &world->bodies, &world->pairs);
    broad_phase_find_pairs(&world->broad_phase, &world->step, &world->bodies, &world->pairs);
    sensors_begin_step(&world->sensor_events, &world->bodies, &world->pairs, &world->broad_phase);
    end_phase(world, TP_PHASE_PAIRS, &since);

    narrow_phase_run(&world->narrow_phase, &world->step, &world->bodies, &world->pairs,
                     &world->broad_phase);
    kinematic_bodies_keep_riders_awake(&world->bodies, &world->narrow_phase);
    broad_phase_forget_changes(&world->broad_phase, &world->bodies);
    bodies_free_retired_ids(&world->bodies);
    end_phase(world, TP_PHASE_CONTACTS, &since);

    break_bonds(world, &parts);
    end_phase(world, TP_PHASE_BONDS, &since);

    islands_build(&world->islands, &world->bodies, &world->narrow_phase);
    end_phase(world, TP_PHASE_ISLANDS, &since);

    if (world->solver.has_rolling)
        array_resize(&world->solver.rolling_torques, world->pairs.manifolds.count);
    solver_run(&world->solver, &world->step, &world->bodies, &world->islands, &world->pairs,
               &world->budget);
    bonded_contacts_take_back(&world->masonry, &parts, &world->narrow_phase);
    carried_bodies_plan(&world->bodies);
    end_phase(world, TP_PHASE_SOLVE, &since);

    events_gather(world);
    crushing_commit(&world->masonry.crushing, &parts);
    stop_tunnelling(world);
    masonry_drag(&world->masonry, &parts);
    end_phase(world, TP_PHASE_BACKSTOP, &since);

    pose_update_run(&world->pose_update, &world->step, &world->bodies, &world->broad_phase,
                    world->islands.mechanisms.end_orientations.items);
    kinematic_bodies_move(&world->step, &world->bodies, &world->broad_phase,
                          &world->pose_update.lost);
    sensors_end_step(&world->sensor_events, &world->step, &world->bodies, &world->pairs);
    if (world->step.settings.contact_end_events)
        contact_ends_gather(&world->contact_ends, &world->bodies, &world->pairs,
                            &world->contact_events);
    forces_end_step(&world->forces, &world->step, &world->bodies);
    collect_from_joints(world);
    sleep_resting_islands(&world->step, &world->bodies, &world->islands);
    carried_bodies_rest(&world->bodies);
    kinematic_bodies_rest(&world->bodies);
    bodies_report_placed(&world->bodies);
    bodies_tidy_awake(&world->bodies);
    remove_lost_bodies(world);
    masonry_end_step(&world->masonry);
    tree_refit(&world->broad_phase.tree);
    end_phase(world, TP_PHASE_MOVE, &since);
#ifdef TOPPLE_SANITIZE
    world_validate_step(world);
#endif
}

const char *tp_phase_name(tp_phase phase) {
    static const char *const names[TP_PHASE_COUNT] = {"pairs",    "contacts", "islands", "solve",
                                                      "backstop", "move",     "bonds"};
    return (unsigned)phase < TP_PHASE_COUNT ? names[phase] : "unknown";
}

uint64_t tp_world_phase_time(const tp_world *world, tp_phase phase) {
    return (unsigned)phase < TP_PHASE_COUNT ? world->phase_time[phase] : 0;
}

const char *tp_counter_name(tp_counter counter) {
    static const char *const names[TP_COUNTER_COUNT] = {
        "bounces_lost",   "impacts_unfinished", "soft_islands",  "moves_cut_short",
        "speeds_limited", "contacts_dropped",   "pairs_refused", "soft_mechanisms",
        "deep_overlaps",  "bonds_broken_late"};
    return (unsigned)counter < TP_COUNTER_COUNT ? names[counter] : "unknown";
}

uint64_t tp_world_counter(const tp_world *world, tp_counter counter) {
    return (unsigned)counter < TP_COUNTER_COUNT ? world->counters[counter] : 0;
}
