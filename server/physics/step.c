// One step of the world, phase by phase.

#include "server/physics/budget.h"
#include "server/physics/events.h"
#include "server/physics/sleep.h"
#include "server/physics/world.h"

static uint64_t read_clock(const tp_world *world) {
    return world->def.clock ? world->def.clock() : 0;
}

static void end_phase(tp_world *world, tp_phase phase, uint64_t *since) {
    uint64_t now = read_clock(world);
    world->phase_time[phase] += now - *since;
    *since = now;
}

/// Drops the bodies that have fallen asleep or been removed.
static void tidy_awake_list(tp_world *world) {
    size_t kept = 0;
    for (size_t i = 0; i < world->awake.count; i++) {
        world->awake.items[kept] = world->awake.items[i];
        kept += world->flags.items[world->awake.items[i]] & BODY_AWAKE;
    }
    world->awake.count = world->still_awake = kept;
}

static void remove_lost_bodies(tp_world *world) {
    array_clear(&world->lost_bodies);
    for (size_t i = 0; i < world->motion.lost.count; i++) {
        array_push(&world->lost_bodies, world_body_state(world, world->motion.lost.items[i]));
        world_remove(world, world->motion.lost.items[i]);
    }
}

void tp_world_step(tp_world *world) {
    uint64_t since = read_clock(world);
    if (world->retired_ids.count > 0) tidy_awake_list(world);
    broad_phase_find_pairs(world);
    end_phase(world, TP_PHASE_PAIRS, &since);

    narrow_phase_run(world);
    broad_phase_forget_changes(world);
    world_free_retired_ids(world);
    end_phase(world, TP_PHASE_CONTACTS, &since);

    islands_build(world);
    end_phase(world, TP_PHASE_ISLANDS, &since);

    solver_run(world);
    end_phase(world, TP_PHASE_SOLVE, &since);

    events_gather(world);
    float work = budget_left(&world->budget, &world->islands);
    budget_end_step(&world->budget, late_impacts_run(world, work));
    backstop_run(world);
    end_phase(world, TP_PHASE_BACKSTOP, &since);

    motion_run(world);
    sleep_drowsy_islands(world);
    tidy_awake_list(world);
    remove_lost_bodies(world);
    tree_refit(&world->broad_phase.tree);
    end_phase(world, TP_PHASE_MOVE, &since);
}

const char *tp_phase_name(tp_phase phase) {
    static const char *const names[TP_PHASE_COUNT] = {"pairs", "contacts", "islands",
                                                      "solve", "backstop", "move"};
    return (unsigned)phase < TP_PHASE_COUNT ? names[phase] : "unknown";
}

uint64_t tp_world_phase_time(const tp_world *world, tp_phase phase) {
    return (unsigned)phase < TP_PHASE_COUNT ? world->phase_time[phase] : 0;
}

const char *tp_counter_name(tp_counter counter) {
    static const char *const names[TP_COUNTER_COUNT] = {
        "impacts_skipped", "impacts_cut_short", "soft_islands", "moves_cut_short",
        "speeds_limited",  "contacts_dropped",  "pairs_refused"};
    return (unsigned)counter < TP_COUNTER_COUNT ? names[counter] : "unknown";
}

uint64_t tp_world_counter(const tp_world *world, tp_counter counter) {
    return (unsigned)counter < TP_COUNTER_COUNT ? world->counters[counter] : 0;
}
