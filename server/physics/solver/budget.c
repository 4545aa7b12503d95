#include "server/physics/solver/budget.h"

/// The few islands that want more than their base substeps, and what they add up to.
typedef struct {
    Island *soft, *struck;  // the heads of two lists
    float softest;
    float weights, count, fastest;  // of the impacts
} Demand;

// ---- Substeps ----

/// Above 1 its springs are too soft. Substeps are halved only with some stiffness to spare.
static float softness(const Island *island, float rate) {
    float frequency = SPRING_STIFFNESS * rate * (float)island->substeps;
    // One that is about to sleep would sag just before it does, and stay so.
    if (island->is_settling && island->substeps < island->last_substeps) return TOO_SOFT + 1;
    float spare = island->substeps < island->last_substeps ? 2 : 1;
    return spare * island->needed_stiffness / (frequency * frequency);
}

static void double_down_to(Island *island, float rate, float softest, float *work) {
    while (softness(island, rate) > softest && 2 * island->substeps <= MAX_SUBSTEPS) {
        // A few contacts cost as much as the lanes that they leave empty.
        float cost = (float)island->substeps * float_max((float)island_constraint_work(island), 8);
        if (cost > *work - (softest < TOO_SOFT ? 0.5f * SUBSTEP_BUDGET : 0)) return;
        if (island->substep_work + cost > 0.5f * SUBSTEP_BUDGET) return;
        island->substep_work += cost;
        *work -= cost;
        island->substeps *= 2;
    }
}

static void share_substeps(Island *first, float worst, float rate) {
    float work = SUBSTEP_BUDGET;
    for (int level = 1 << 20; level > 0; level /= 2)
        for (Island *island = first; worst > (float)level && island; island = island->next_soft)
            double_down_to(island, rate, (float)level, &work);
    for (Island *island = first; island; island = island->next_soft)
        island->is_soft = softness(island, rate) > TOO_SOFT;
}

// ---- Impacts ----

/// A lone pair converges at once, and must not hold back what others need.
static float most_useful(const Island *island) {
    return island->contact_count + island->joint_count > 1 ? IMPACT_BUDGET : LONE_IMPACT_WORK;
}

/// Returns how much it gave out. `*wanting` comes in as the weights of the islands that can use
/// more, and goes out as those that still can.
static float share_impacts(Island *first, float work, float *wanting) {
    float given = 0, each = work / *wanting;
    *wanting = 0;
    for (Island *island = first; island; island = island->next_struck) {
        float room = most_useful(island) - island->impact_work,
              weight = island->impact_weights + island->pin_weight,
              more = float_min(each * weight, room);
        if (more < room) *wanting += weight;
        island->impact_grant = island->impact_work += more;
        given += more;
    }
    return given;
}

/// While it can, the budget gives every impact enough for a plain one, however slow it is beside
/// the others. That takes at most half of it.
static float least_weight(Demand demand, float work) {
    float even = float_min(0.5f * work, LONE_IMPACT_WORK * demand.count);
    if (even < 2 * MIN_IMPACT_WORK * demand.count) return 0;
    return demand.weights / demand.count * even / (work - even);
}

static Demand survey_demand(Islands *islands, float rate) {
    Demand demand = {0};
    for (size_t i = islands->list.count; i-- > 0;) {
        Island *island = &islands->list.items[i];
        float soft = island->needed_stiffness > 0 ? softness(island, rate) : 0;
        if (soft > 1) {
            island->next_soft = demand.soft;
            demand.soft = island;
            demand.softest = float_max(demand.softest, soft);
        }
        if (island->impact_count == 0 && island->pin_weight == 0) continue;
        island->next_struck = demand.struck;
        demand.struck = island;
        demand.weights += island->impact_weights + island->pin_weight;
        demand.count += float_max((float)island->impact_count, 1);
        demand.fastest = float_max(demand.fastest, island->impact_speed);
    }
    return demand;
}

void budget_share(Budget *budget, Islands *islands, float rate) {
    const Demand demand = survey_demand(islands, rate);
    share_substeps(demand.soft, demand.softest, rate);

    // The lower half of the bucket is kept for violent impacts, which springs handle worst.
    budget->debt = float_max(budget->debt - IMPACT_REFILL, 0);
    float saved = (demand.fastest < VIOLENT_SPEED ? 0.5f : 1) * IMPACT_SAVINGS - budget->debt;
    budget->step = float_clamp(saved, 0.5f * IMPACT_REFILL, IMPACT_BUDGET);
    budget->shared = 0;
    if (demand.count == 0) return;

    float work = (1 - RESERVE_SHARE) * budget->step, least = least_weight(demand, work);
    for (Island *island = demand.struck; least > 0 && island; island = island->next_struck) {
        island->least_weight = least;
        island->impact_weights += least * (float)island->impact_count;
    }
    float wanting = demand.weights + least * demand.count;
    for (int round = 0; round < 2 && wanting > 0 && budget->shared < 0.99f * work; round++)
        budget->shared += share_impacts(demand.struck, work - budget->shared, &wanting);
}

float budget_left(const Budget *budget, const Islands *islands) {
    float left = budget->step - budget->shared;
    for (size_t i = 0; i < islands->list.count; i++) left += islands->list.items[i].impact_work;
    return float_max(left, RESERVE_SHARE * budget->step);
}

void budget_end_step(Budget *budget, float left) {
    budget->debt += budget->step - float_max(left, 0);
}
