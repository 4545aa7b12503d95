#include "server/physics/bonds/stresses.h"

void stresses_free(Stresses *stresses) {
    for (int i = 0; i < ANALYSES; i++) {
        statics_free(&stresses->analyses[i].statics);
        array_free(&stresses->analyses[i].dealt);
    }
    array_free(&stresses->loads);
    array_free(&stresses->watched);
    array_free(&stresses->queue);
    array_free(&stresses->turns);
}

void stresses_copy(Stresses *to, const Stresses *from) {
    for (int i = 0; i < ANALYSES; i++)
        statics_copy(&to->analyses[i].statics, &from->analyses[i].statics);
    array_assign(&to->loads, &from->loads);
    array_assign(&to->watched, &from->watched);
    array_assign(&to->queue, &from->queue);
    to->step = from->step;
}

void stresses_drop_spent_blows(Stresses *stresses, const Pieces *pieces, const Bodies *bodies) {
    size_t kept = 0;
    for (size_t i = 0; pieces->cut.count > 0 && i < stresses->loads.count; i++) {
        const Load load = stresses->loads.items[i];
        if (bodies_is_bonded(bodies, load.id)
            && !(load.is_blow && piece_of(pieces, bodies, load.id)->is_cut))
            stresses->loads.items[kept++] = load;
    }
    if (pieces->cut.count > 0) stresses->loads.count = kept;
}

static bool is_busy(const Analysis *analysis) {
    return analysis->statics.state.stage != STATICS_IDLE;
}

void stresses_restart(Stresses *stresses, Pieces *pieces) {
    for (Analysis *each = stresses->analyses; each < stresses->analyses + ANALYSES; each++) {
        if (!is_busy(each)) continue;
        Piece *piece = &pieces->items[each->statics.state.piece];
        if (piece->id == each->statics.state.piece_id) piece->is_in_analysis = false;
        piece->is_stale = true;
        array_push(&pieces->renewed, each->statics.state.piece);
        each->statics.state.stage = STATICS_IDLE;
    }
}

bool stresses_are_settled(const Stresses *stresses, const Pieces *pieces) {
    return stresses->queue.count == 0 && pieces->renewed.count == 0 && stresses->loads.count == 0;
}

// ---- Watching the loads ----

static Piece *watch(Stresses *stresses, Pieces *pieces, uint32_t index) {
    Piece *piece = &pieces->items[index];
    if (!piece->is_watched) array_push(&stresses->watched, index);
    piece->is_watched = true;
    return piece;
}

/// N: a torque counts as a force at the piece's far end.
static float size_of(const Piece *piece, Wrench wrench) {
    return vec3_length(wrench.force) + vec3_length(wrench.torque) / piece->span;
}

/// In world axes, about the piece's first member.
static void summarise(Piece *piece, const Bodies *bodies, BodyId id, Wrench load) {
    const Vec3 arm = vec3_sub(bodies->items[id].position, bodies->items[piece->first].position);
    piece->present.sum = wrench_add_scaled(piece->present.sum, wrench_from(load, arm), 1);
    piece->present.size += vec3_length(load.force);
}

/// At this body's end, and at the other if that is anchored.
static void summarise_joints(Stresses *stresses, const StaticsWorld *world, BodyId holder) {
    const Bodies *bodies = world->bodies;
    for (uint32_t link = joints_first_link(&bodies->joints, holder); link != NO_JOINT_LINK;
         link = joints_next_link(&bodies->joints, link)) {
        const Joint *joint = &bodies->joints.items[link / 2];
        for (unsigned side = 0; side < 2; side++) {
            const BodyId id = joint->member[side];
            if (bodies_is_bonded(bodies, id)
                && (side == link % 2 || !bodies_is_dynamic(bodies, id)))
                summarise(watch(stresses, world->pieces, bodies->members.items[id].piece), bodies,
                          id, joint_load(joint, bodies->items, side));
        }
    }
}

static void summarise_loads(Stresses *stresses, const StaticsWorld *world) {
    const Bodies *bodies = world->bodies;
    const Member *members = bodies->members.items;
    for (size_t i = 0; i < stresses->loads.count; i++) {
        const Load *load = &stresses->loads.items[i];
        if (!bodies_is_bonded(bodies, load->id)) continue;
        Piece *piece = watch(stresses, world->pieces, members[load->id].piece);
        if (load->is_blow)
            piece->blows[load->has_waited] += size_of(piece, load->wrench);
        else
            summarise(piece, bodies, load->id, load->wrench);
    }
    for (size_t i = 0; i < bodies->awake.count; i++) {
        const BodyId id = bodies->awake.items[i];
        if (bodies->flags.items[id] & BODY_JOINTED) summarise_joints(stresses, world, id);
        if (bodies->flags.items[id] & BODY_CARRIER)
            watch(stresses, world->pieces, members[members[id].next].piece)->present.spin =
                bodies->items[id].angular_velocity;
    }
}

/// The share of any bond's strength that may go unnoticed.
static float leeway(const Piece *piece) {
    return float_clamp(0.5f * (1 - piece->worst), STRESS_TOLERANCE, MAX_UNNOTICED_SHARE);
}

/// N, since it was last analysed.
static float change_of(const Piece *piece, const Bodies *bodies) {
    const LoadSummary *now = &piece->present, *then = &piece->analysed;
    float change =
        size_of(piece, wrench_add_scaled(now->sum, then->sum, -1)) + fabsf(now->size - then->size);
    if (piece->carrier == GROUND) return change;
    // The pull across the middle of a spinning bar is m w^2 L / 8.
    return change
           + vec3_distance(now->spin, then->spin)
                 * (vec3_length(now->spin) + vec3_length(then->spin)) * piece->span
                 / (8 * bodies->items[piece->carrier].inverse_mass);
}

static float blows_on(const Piece *piece) {
    const float size = float_max(piece->blows[0], piece->blows[1]);
    return size * piece->sensitivity > 1 - piece->worst ? size : 0;
}

static void enqueue(Stresses *stresses, Piece *piece, uint32_t index) {
    if (!piece->is_queued) array_push(&stresses->queue, index);
    piece->is_queued = piece->is_due = true;
}

static void queue_changed_pieces(Stresses *stresses, const StaticsWorld *world) {
    Pieces *pieces = world->pieces;
    for (size_t i = 0; i < pieces->renewed.count; i++)
        enqueue(stresses, &pieces->items[pieces->renewed.items[i]], pieces->renewed.items[i]);
    array_clear(&pieces->renewed);
    for (size_t i = 0; i < stresses->watched.count; i++) {
        Piece *piece = &pieces->items[stresses->watched.items[i]];
        if (piece->id == 0) continue;
        const Quat axes = world->bodies->items[piece->first].orientation;
        LoadSummary *now = &piece->present;
        now->sum =
            (Wrench){quat_unrotate(axes, now->sum.force), quat_unrotate(axes, now->sum.torque)};
        now->spin = quat_unrotate(axes, now->spin);
        if (blows_on(piece) > 0
            || change_of(piece, world->bodies) * piece->sensitivity > leeway(piece)
            || (piece->is_uneven && vec3_length(now->spin) > 0))
            enqueue(stresses, piece, stresses->watched.items[i]);
    }
}

/// Blows of different steps do not add up, so only the harder set is kept.
static void link_loads(Stresses *stresses, const StaticsWorld *world) {
    size_t kept = 0;
    for (size_t i = 0; i < stresses->loads.count; i++) {
        Load load = stresses->loads.items[i];
        if (!bodies_is_bonded(world->bodies, load.id)) continue;
        Piece *piece = piece_of(world->pieces, world->bodies, load.id);
        if (load.is_blow
            && (blows_on(piece) == 0 || load.has_waited != (piece->blows[1] > piece->blows[0])))
            continue;
        load.next = piece->first_load;
        piece->first_load = (uint32_t)kept;
        stresses->loads.items[kept++] = load;
    }
    stresses->loads.count = kept;
}

/// Keeps the blows that no analysis has taken, and watches for another step what had a load.
static void end_watch(Stresses *stresses, const StaticsWorld *world) {
    size_t kept = 0;
    for (size_t i = 0; i < stresses->loads.count; i++) {
        Load load = stresses->loads.items[i];
        load.is_late = load.has_waited = true;
        if (load.is_blow
            && piece_of(world->pieces, world->bodies, load.id)->analysed_at != stresses->step)
            stresses->loads.items[kept++] = load;
    }
    stresses->loads.count = kept;
    kept = 0;
    for (size_t i = 0; i < stresses->watched.count; i++) {
        Piece *piece = &world->pieces->items[stresses->watched.items[i]];
        piece->is_watched = piece->present.size > 0;
        piece->present = (LoadSummary){0};
        piece->first_load = NO_LOAD;
        piece->blows[0] = piece->blows[1] = 0;
        if (piece->is_watched) stresses->watched.items[kept++] = stresses->watched.items[i];
    }
    stresses->watched.count = kept;
}

// ---- Taking turns ----

static int by_urgency(const void *first, const void *second) {
    const Turn *a = first, *b = second;
    if (a->urgency != b->urgency) return a->urgency > b->urgency ? -1 : 1;
    return (a->piece > b->piece) - (a->piece < b->piece);
}

/// It grows with the wait, so that every piece has its turn. A blow that is yet to be solved comes
/// first, since a bond that it breaks afterwards has passed on too much.
static void rank_turns(Stresses *stresses, const Step *step, const StaticsWorld *world) {
    array_clear(&stresses->turns);
    for (size_t i = 0; i < stresses->queue.count; i++) {
        const Piece *piece = &world->pieces->items[stresses->queue.items[i]];
        const float waited = (float)(stresses->step - piece->analysed_at) * step->seconds;
        if (piece->id == 0 || piece->is_in_analysis) continue;
        const float blow = blows_on(piece) / world->bodies->members.items[piece->first].capacity;
        if (waited < STRESS_INTERVAL && !piece->is_stale && blow == 0) continue;
        const float urgency = waited / STRESS_INTERVAL + (float)piece->is_stale
                              + float_min(piece->blows[0] > piece->blows[1] ? 4 * blow : blow, 4);
        array_push(&stresses->turns, (Turn){urgency, stresses->queue.items[i]});
    }
    if (stresses->turns.count > 1)
        qsort(stresses->turns.items, stresses->turns.count, sizeof(Turn), by_urgency);
}

/// Each piece goes to the analysis that has least to do. Half of them take none that would hold
/// them up for long.
static void deal(Stresses *stresses, const Pieces *pieces) {
    float expected[ANALYSES], busy = 0;
    for (int i = 0; i < ANALYSES; i++) {
        Analysis *analysis = &stresses->analyses[i];
        array_clear(&analysis->dealt);
        analysis->begun = 0;
        expected[i] = is_busy(analysis) ? MEMBER_WORK * (float)analysis->statics.nodes.count : 0;
    }
    for (size_t i = 0; i < stresses->turns.count; i++) {
        const uint32_t piece = stresses->turns.items[i].piece;
        const float work = MEMBER_WORK * (float)pieces->items[piece].count;
        int least = 0;
        for (int j = 1; j < (work > STRESS_BUDGET ? ANALYSES / 2 : ANALYSES); j++)
            if (expected[j] < expected[least]) least = j;
        expected[least] += work;
        array_push(&stresses->analyses[least].dealt, piece);
    }
    for (int i = 0; i < ANALYSES; i++) busy += float_min(expected[i], STRESS_BUDGET);
    for (int i = 0; i < ANALYSES; i++)
        stresses->analyses[i].allowance =
            busy > 0 ? STRESS_BUDGET * float_min(expected[i], STRESS_BUDGET) / busy : 0;
}

typedef struct {
    Stresses *stresses;
    const StaticsWorld *world;
} Phase;

/// A stage may overdraw the allowance, and the next step's makes up for it.
static void run_analysis(void *context, size_t item, int thread) {
    (void)thread;
    const Phase *phase = context;
    Analysis *analysis = &phase->stresses->analyses[item];
    Statics *statics = &analysis->statics;
    Piece *pieces = phase->world->pieces->items;
    statics->state.is_late = true;
    while (statics->grid.work < analysis->allowance) {
        if (is_busy(analysis)) {
            statics_continue(statics, phase->world);
            pieces[statics->state.piece].is_in_analysis = is_busy(analysis);
        } else if (analysis->begun < analysis->dealt.count) {
            const uint32_t index = analysis->dealt.items[analysis->begun++];
            Piece *piece = &pieces[index];
            statics_begin(statics, phase->world, index);
            piece->analysed = piece->present;
            piece->analysed_at = phase->stresses->step;
            piece->is_in_analysis = true;
            piece->is_stale = piece->is_due = false;
        } else {
            break;
        }
    }
    statics->grid.work =
        is_busy(analysis) ? float_max(statics->grid.work - analysis->allowance, 0) : 0;
}

/// A piece stays in the queue while it is analysed, and after that if it has changed meanwhile.
static void tidy_queue(Stresses *stresses, Pieces *pieces) {
    size_t kept = 0;
    for (size_t i = 0; i < stresses->queue.count; i++) {
        Piece *piece = &pieces->items[stresses->queue.items[i]];
        piece->is_queued =
            piece->id != 0 && (piece->is_due || piece->is_stale || piece->is_in_analysis);
        if (piece->is_queued) stresses->queue.items[kept++] = stresses->queue.items[i];
    }
    stresses->queue.count = kept;
}

void stresses_run(Stresses *stresses, const Step *step, StaticsWorld world) {
    stresses->step++;
    world.loads = &stresses->loads;
    bool has_work = false;
    for (Analysis *each = stresses->analyses; each < stresses->analyses + ANALYSES; each++) {
        StaticsState *state = &each->statics.state;
        if (is_busy(each) && world.pieces->items[state->piece].id != state->piece_id)
            state->stage = STATICS_IDLE;
        has_work |= is_busy(each);
    }
    summarise_loads(stresses, &world);
    queue_changed_pieces(stresses, &world);
    link_loads(stresses, &world);
    rank_turns(stresses, step, &world);
    if (has_work || stresses->turns.count > 0) {
        deal(stresses, world.pieces);
        pool_run(step->pool, ANALYSES, run_analysis, &(Phase){stresses, &world});
    }
    tidy_queue(stresses, world.pieces);
    end_watch(stresses, &world);
}
