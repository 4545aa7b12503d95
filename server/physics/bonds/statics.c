#include "server/physics/bonds/statics.h"

#include "server/physics/bonds/bond_spring.h"

#define NO_BOND UINT32_MAX

enum { ASSEMBLY_CHUNK = 4096 };                 // bonds in one stage
enum { ASSEMBLY_WORK = 10, READING_WORK = 6 };  // for each, in visits to a spring

void statics_free(Statics *statics) {
    array_free(&statics->nodes);
    array_free(&statics->bonds);
    array_free(&statics->loads);
    array_free(&statics->blows);
    array_free(&statics->guess);
    array_free(&statics->failing);
    array_free(&statics->failures);
    multigrid_free(&statics->grid);
}

void statics_copy(Statics *to, const Statics *from) {
    to->state = from->state;
    to->grid.work = from->grid.work;
    if (from->state.stage == STATICS_IDLE) return;
    array_assign(&to->nodes, &from->nodes);
    array_assign(&to->bonds, &from->bonds);
    array_assign(&to->loads, &from->loads);
    array_assign(&to->blows, &from->blows);
    array_assign(&to->guess, &from->guess);
    array_assign(&to->failing, &from->failing);
    multigrid_copy(&to->grid, &from->grid);
}

static const Crack *crack_of(const StaticsBond *each) {
    return each->is_cracked ? &each->crack : NULL;
}

static void assemble(Statics *statics, const Bonds *bonds) {
    StaticsState *state = &statics->state;
    if (state->assembled == 0) multigrid_begin(&statics->grid, state->fixed);
    const size_t count = chunk_length(state->assembled, statics->bonds.count, ASSEMBLY_CHUNK);
    for (size_t i = 0; i < count; i++) {
        const StaticsBond *each = &statics->bonds.items[state->assembled++];
        const bool swaps = each->node[0] > each->node[1];
        if (each->is_cracked && each->crack.closed == 0) continue;
        bond_spring_add(multigrid_add_spring(&statics->grid, each->node[swaps], each->node[!swaps]),
                        &bonds->items[each->bond], crack_of(each), each->pose);
    }
    statics->grid.work += (float)(ASSEMBLY_WORK * count);
    if (state->assembled == statics->bonds.count) state->stage = STATICS_PREPARING;
}

static void start_solving(Statics *statics) {
    multigrid_start(&statics->grid, statics->loads.items, statics->guess.items);
    statics->state.stage = STATICS_SOLVING;
    statics->state.iterations = 0;
    statics->state.tolerance = ROUGH_STRESS_TOLERANCE;
}

static void assemble_again(Statics *statics) {
    statics->state.stage = STATICS_ASSEMBLING;
    statics->state.assembled = 0;
}

/// A crack is far stiffer than what is around it, so one that begins to slip must lose most of its
/// grip at once. After that it changes by halves, since its pressure changes with it.
static float next_grip(float last, float fitted) {
    if (last == 1) return fitted * fitted * fitted * fitted;
    return last > 0 && fitted < 1 ? sqrtf(last * fitted) : fitted;
}

/// As shares of a bond's strength.
typedef struct {
    float worst;   // load of any that is whole
    float misfit;  // the load that the cracks bore and cannot, as if it were all on one
    float borne;   // all that they bore, in the same way
} Reading;

/// Finds each bond's load, and fits the cracks to it.
static Reading read_solution(Statics *statics, const StaticsWorld *world) {
    Vec6 *x = statics->guess.items;
    for (uint32_t i = 0; i < statics->state.fixed; i++)
        x[i] = multigrid_solution(&statics->grid)[i];
    float worst = 0, misfit = 0, borne = 0;
    for (size_t i = 0; i < statics->bonds.count; i++) {
        StaticsBond *each = &statics->bonds.items[i];
        const Bond *bond = &world->bonds->items[each->bond];
        const Strain strain = bond_spring_strain(each->pose, &x[each->node[0]], &x[each->node[1]]);
        const Wrench load = each->load = bond_spring_load(bond, crack_of(each), strain);
        each->share = each->is_cracked ? 0 : bond_share(world->bonds, bond, load);
        worst = float_max(worst, each->share);
        if (!each->is_cracked) continue;
        const float grip = each->crack.grip;
        each->crack =
            bond_spring_fit_crack(bond, strain, bond_friction(bond, world->bodies->items));
        const Wrench fitted = bond_spring_load(bond, &each->crack, strain);
        misfit += bond_spring_energy(bond, wrench_add_scaled(load, fitted, -1));
        borne += bond_spring_energy(bond, load);
        each->crack.grip = next_grip(grip, each->crack.grip);
    }
    statics->grid.work += (float)(READING_WORK * statics->bonds.count);
    const double unit = statics->state.unit_energy;
    return (Reading){worst, (float)sqrt((double)misfit / unit), (float)sqrt((double)borne / unit)};
}

/// Of the members that are still in the piece.
static void store_solution(const Statics *statics, const StaticsWorld *world) {
    const Bodies *bodies = world->bodies;
    Member *members = bodies->members.items;
    Piece *piece = &world->pieces->items[statics->state.piece];
    for (size_t i = 0; i < statics->nodes.count; i++) {
        StaticsNode *node = &statics->nodes.items[i];
        node->mark = bodies->flags.items[node->id] & BODY_BONDED
                     && members[node->id].piece == statics->state.piece;
        if (!node->mark) continue;
        const Strain moved = bond_spring_strain(node->pose, &statics->guess.items[i], &(Vec6){0});
        members[node->id].shift = moved.shift;
        members[node->id].turn = moved.turn;
    }
    piece->worst = 0;
    for (size_t i = 0; i < statics->bonds.count; i++) {
        const StaticsBond *each = &statics->bonds.items[i];
        Bond *bond = &world->bonds->items[each->bond];
        if (!statics->nodes.items[each->node[1]].mark
            || each->is_cracked != (bond->state == TP_BOND_CRACKED))
            continue;
        bond->load = each->load;
        bond->share = each->share;
        bond->crack = each->crack;
        piece->worst = float_max(piece->worst, each->share);
    }
}

// ---- Failure ----

static bool lie_in_one_plane(const StaticsBond *a, const StaticsBond *b) {
    const Vec3 normal = quat_rotate(a->pose.orientation, vec3(0, 0, 1));
    return fabsf(vec3_dot(normal, quat_rotate(b->pose.orientation, vec3(0, 0, 1)))) > BOND_COSINE
           && fabsf(vec3_dot(normal, vec3_sub(a->pose.position, b->pose.position)))
                  < TP_MAX_BOND_GAP;
}

/// Marks each node with the overloaded bond of it that would fail first. Returns whether any is.
static bool rank_overloads(Statics *statics) {
    StaticsNode *nodes = statics->nodes.items;
    bool any = false;
    for (size_t i = 0; i < statics->nodes.count; i++) nodes[i].mark = NO_BOND;
    for (uint32_t i = 0; i < statics->bonds.count; i++) {
        StaticsBond *each = &statics->bonds.items[i];
        if (!(each->share > 1)) continue;
        any = true;
        each->rank =
            statics->state.is_under_blows
                ? -vec3_distance(each->pose.position, nodes[statics->state.struck].pose.position)
                : each->share;
        for (int side = each->node[0] == statics->nodes.count; side < 2; side++) {
            uint32_t *first = &nodes[each->node[side]].mark;
            if (*first == NO_BOND || each->rank > statics->bonds.items[*first].rank) *first = i;
        }
    }
    return any;
}

/// A bond that fails relieves those in line with it, but not those beside it in the same joint.
/// Returns whether any failed.
static bool break_overloads(Statics *statics) {
    if (!rank_overloads(statics)) return false;
    const StaticsState *state = &statics->state;
    for (size_t i = 0; i < statics->bonds.count; i++) {
        StaticsBond *each = &statics->bonds.items[i];
        bool fails = each->share > 1;
        for (int side = each->node[0] == statics->nodes.count; fails && side < 2; side++)
            fails = lie_in_one_plane(
                each, &statics->bonds.items[statics->nodes.items[each->node[side]].mark]);
        if (!fails) continue;
        array_push(&statics->failing, (Failure){(uint32_t)i, each->load, each->share,
                                                .is_blow = state->is_under_blows});
        each->is_cracked = true;
    }
    return true;
}

static uint32_t find_root(StaticsNode *nodes, uint32_t node, uint32_t fixed) {
    while (node != fixed && nodes[node].mark != node) {
        const uint32_t parent = nodes[node].mark;
        node = nodes[node].mark = parent == fixed ? fixed : nodes[parent].mark;
    }
    return node;
}

/// Whether just one of its ends is in the part that took the hardest blow.
static bool bounds_struck_part(Statics *statics, const StaticsBond *each) {
    StaticsNode *nodes = statics->nodes.items;
    const uint32_t fixed = statics->state.fixed,
                   struck = find_root(nodes, statics->state.struck, fixed);
    return (find_root(nodes, each->node[0], fixed) == struck)
           != (find_root(nodes, each->node[1], fixed) == struck);
}

/// Finds the parts that whole bonds hold together, and returns whether that one has come away.
static bool struck_part_is_free(Statics *statics) {
    StaticsNode *nodes = statics->nodes.items;
    const uint32_t fixed = statics->state.fixed;
    uint32_t apart = fixed;
    for (uint32_t i = 0; i < fixed; i++) nodes[i].mark = i;
    for (size_t i = 0; i < statics->bonds.count; i++) {
        const StaticsBond *each = &statics->bonds.items[i];
        const uint32_t a = find_root(nodes, each->node[0], fixed),
                       b = find_root(nodes, each->node[1], fixed);
        if (each->is_cracked || a == b) continue;
        nodes[a < b ? a : b].mark = a < b ? b : a;
        apart--;
    }
    return fixed < statics->nodes.count ? apart > 0
                                        : find_root(nodes, statics->state.struck, fixed) != fixed;
}

// ---- Stages ----

static void add_blows(Statics *statics) {
    for (size_t i = 0; i < statics->nodes.count; i++)
        statics->loads.items[i] =
            vec6_add_scaled(statics->loads.items[i], &statics->blows.items[i], 1);
    statics->state.is_under_blows = true;
    statics->state.crack_rounds = CRACK_ROUNDS / 2;
    start_solving(statics);
}

static void report_failures(Statics *statics) {
    const StaticsState *state = &statics->state;
    for (size_t i = 0; i < statics->failing.count; i++) {
        Failure failure = statics->failing.items[i];
        const StaticsBond *each = &statics->bonds.items[failure.bond];
        if (state->is_under_blows && !bounds_struck_part(statics, each)) continue;
        failure.bond = each->bond;
        failure.is_late = state->is_under_blows && state->is_late;
        array_push(&statics->failures, failure);
    }
}

/// The steady loads come first. If nothing fails under those, the blows are added. What they
/// overload breaks only where the struck part then comes away: where another path takes over, a
/// blow is too brief to open a crack.
static void judge(Statics *statics, const StaticsWorld *world) {
    StaticsState *state = &statics->state;
    Piece *piece = &world->pieces->items[state->piece];
    const Reading reading = read_solution(statics, world);
    // A misfit that is small for the mortar may yet be what props up a long lever.
    const bool fits = reading.misfit
                      <= CRACK_TOLERANCE * float_clamp(reading.borne, STRESS_TOLERANCE, 1),
               can_wait = reading.worst + reading.misfit < 1
                          && (state->is_under_blows || piece->retries == 0);
    if (!fits && !can_wait && !(state->is_under_blows && reading.worst > 1)
        && ++state->crack_rounds < CRACK_ROUNDS) {
        assemble_again(statics);
        return;
    }
    if (fits && state->tolerance > STRESS_TOLERANCE
        && fabsf(reading.worst - 1) < 3 * state->tolerance) {
        state->tolerance = STRESS_TOLERANCE;
        return;
    }
    state->stage = STATICS_IDLE;
    if (state->is_under_blows) {
        if (!break_overloads(statics)) return;
        if (struck_part_is_free(statics))
            report_failures(statics);
        else if (++state->blow_rounds < BLOW_ROUNDS)
            assemble_again(statics);
        return;
    }
    store_solution(statics, world);
    piece->retries = fits ? 0 : piece->retries + (piece->retries <= CRACK_RETRIES);
    piece->is_due |= !fits && piece->retries <= CRACK_RETRIES;
    if (break_overloads(statics))
        report_failures(statics);
    else if (state->has_blows)
        add_blows(statics);
}

void statics_continue(Statics *statics, const StaticsWorld *world) {
    StaticsState *state = &statics->state;
    if (state->stage == STATICS_ASSEMBLING) {
        assemble(statics, world->bonds);
    } else if (state->stage == STATICS_PREPARING) {
        if (multigrid_prepare(&statics->grid)) start_solving(statics);
    } else if (multigrid_iterate(&statics->grid)
                   < (double)(state->tolerance * state->tolerance) * state->unit_energy
               || state->fixed == 1 || ++state->iterations >= MAX_STRESS_ITERATIONS) {
        judge(statics, world);
    }
}
