#include "server/physics/solver/late_impacts.h"

#include "server/physics/collision/kernels.h"
#include "server/physics/collision/wake.h"
#include "server/physics/convert.h"
#include "server/physics/dynamics/filters.h"
#include "server/physics/dynamics/limit.h"
#include "server/physics/solver/budget.h"

/// What late_impacts_run works on.
typedef struct {
    LateImpacts *late;
    const Step *step;
    Bodies *bodies;
    Pairs *pairs;
    BroadPhase *broad_phase;
    Continuous *continuous;
    ContactEvents *contact_events;
} Phase;

void late_impacts_free(LateImpacts *late) {
    pair_query_free(&late->query);
    impacts_free(&late->impacts);
    void *blocks[] = {late->deflected.items,    late->found.items,     late->marks.items,
                      late->neighbours.items,   late->ids.items,       late->rows.items,
                      late->contacts.items,     late->manifolds.items, late->edges.items,
                      late->inverse_mass.items, late->vectors.items,   late->deflected_at.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

// ---- Finding them ----

/// Around the body's path from `time` to the end of the step.
static Bounds last_leg(const Step *step, const Body *body, float time) {
    Vec3 end = vec3_add(body->position, body->translation);
    Bounds path =
        bounds_sweep(bounds_between(end, end), vec3_scale(body->velocity, time - step->seconds));
    return bounds_grow(path, body->core_radius + body->radius + body->margin);
}

/// Of the body's path from `time` on.
static void find_neighbours(const Phase *phase, BodyId id, float time) {
    LateImpacts *late = phase->late;
    const Step *step = phase->step;
    const Bounds bounds = last_leg(step, &phase->bodies->items[id], time);
    Ids *found = &late->neighbours;
    array_clear(found);
    if (step->settings.has_ground && bounds.low.y < 0) array_push(found, GROUND);
    step->collision->search_tree(&phase->broad_phase->tree, &bounds, found);
    filters_sift(phase->bodies, id, found);
    late->work -= PAIR_WORK + (float)found->count;
}

static Vec3 end_of_move(const Bodies *bodies, BodyId id) {
    const Body *body = &bodies->items[id];
    return bodies->flags.items[id] & BODY_AWAKE ? vec3_add(body->position, body->translation)
                                                : body->position;
}

/// Whether the spheres around two bodies touch at any time from `from` to `to`.
static bool may_touch(const Step *step, const Bodies *bodies, BodyId id, BodyId other, float from,
                      float to) {
    if (other == GROUND) return true;
    const Body *a = &bodies->items[id], *b = &bodies->items[other];
    Vec3 end = vec3_sub(end_of_move(bodies, other), end_of_move(bodies, id)),
         velocity = vec3_sub(b->velocity, a->velocity);
    float back = float_clamp(vec3_dot(end, velocity) / (vec3_dot(velocity, velocity) + 1e-12f),
                             step->seconds - to, step->seconds - from);
    return vec3_length(vec3_add_scaled(end, velocity, -back))
           < a->core_radius + b->core_radius + a->radius + b->radius + a->margin;
}

/// m: a pair that closes by less in the rest of the step can wait for the next.
static float least_closing(const Body *a, const Body *b) {
    return SWEPT_SLOPS * float_min(a->slop, b->slop);
}

static float fastest_closing(const Body *a, const Body *b) {
    return vec3_distance(a->velocity, b->velocity)
           + vec3_length(a->angular_velocity) * a->core_radius
           + vec3_length(b->angular_velocity) * b->core_radius;
}

/// Whether it turns so far in that time that a gentle touch may become a deep one.
static bool is_tumbling(const Body *body, float seconds) {
    return vec3_length(body->angular_velocity) * body->core_radius * seconds
           > CONTINUOUS_DEPTH * body->inner_radius;
}

static bool may_have_impact(const Step *step, const Bodies *bodies, BodyId id, BodyId other,
                            float time) {
    const Body *a = &bodies->items[id], *b = &bodies->items[other];
    return fastest_closing(a, b) * (step->seconds - time) > least_closing(a, b)
           && may_touch(step, bodies, id, other, time, step->seconds);
}

static void add_pair(const Phase *phase, BodyId a, BodyId b, float time) {
    pair_query_add_pair(&phase->late->query, phase->step, phase->bodies, a, b, time);
    bool is_general = pair_is_general(pair_order(phase->bodies, &a, &b));
    phase->late->work -= is_general ? GENERAL_PAIR_WORK : PAIR_WORK;
}

static void list_deflected(LateImpacts *late, const Bodies *bodies, BodyId id) {
    LateMarks *marks = &late->marks.items[id];
    if (!bodies_is_dynamic(bodies, id) || marks->listed == late->round) return;
    marks->listed = late->round;
    array_push(&late->deflected, (Deflected){id, vec3_length(bodies->items[id].velocity)});
}

static int by_speed(const void *first, const void *second) {
    const Deflected *a = first, *b = second;
    if (a->speed != b->speed) return a->speed > b->speed ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

static int by_time(const void *first, const void *second) {
    const LateImpact *a = first, *b = second;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->a != b->a) return a->a < b->a ? -1 : 1;
    return (a->b > b->b) - (a->b < b->b);
}

/// Sweeps the fastest bodies first, and keeps some work back to resolve what it finds.
static void find_impacts(const Phase *phase) {
    LateImpacts *late = phase->late;
    PairQuery *query = &late->query;
    const Body *bodies = phase->bodies->items;
    qsort(late->deflected.items, late->deflected.count, sizeof(Deflected), by_speed);
    pair_query_clear(query);
    float kept_back = LATE_RESOLVE_SHARE * late->work;
    for (size_t i = 0; i < late->deflected.count && late->work > kept_back; i++) {
        BodyId id = late->deflected.items[i].id;
        late->marks.items[id].swept = late->round;
        find_neighbours(phase, id, bodies[id].deflected_at);
        for (size_t j = 0; j < late->neighbours.count && late->work > 0; j++) {
            BodyId other = late->neighbours.items[j];
            if (late->marks.items[other].swept == late->round) continue;
            float time = float_max(bodies[id].deflected_at, bodies[other].deflected_at);
            if (may_have_impact(phase->step, phase->bodies, id, other, time))
                add_pair(phase, id, other, time);
        }
    }
    array_clear(&late->deflected);
    pair_query_collide(query, phase->broad_phase, phase->step, phase->bodies, true);

    array_clear(&late->found);
    for (const Contact *contact = query->contacts.items;
         contact < query->contacts.items + query->contacts.count; contact++) {
        BodyAtTime a = query->origins.items[contact->a], b = query->origins.items[contact->b];
        float share = 1 - a.time / phase->step->seconds;
        float least = least_closing(&bodies[a.id], &bodies[b.id]) / phase->step->seconds;
        float left = share * phase->step->seconds;
        if (contact->speed > least
            || (contact->time > 0
                && (is_tumbling(&bodies[a.id], left) || is_tumbling(&bodies[b.id], left))))
            array_push(&late->found, (LateImpact){a.id, b.id, a.time + share * contact->time,
                                                  float_max(contact->speed, least) / share});
    }
    if (late->found.count > 1)
        qsort(late->found.items, late->found.count, sizeof(LateImpact), by_time);
}

// ---- Gathering one's group ----

static uint32_t join_group(LateImpacts *late, BodyId id) {
    LateMarks *marks = &late->marks.items[id];
    if (marks->grouped != late->group) {
        marks->grouped = late->group;
        marks->row = (uint32_t)late->ids.count;
        array_push(&late->ids, id);
    }
    return marks->row;
}

static void keep_if_touching(LateImpacts *late, Contact contact) {
    const PairQuery *query = &late->query;
    Manifold manifold = query->pairs.manifolds.items[contact.slot];
    float slop =
        float_min(query->bodies.items[contact.a].slop, query->bodies.items[contact.b].slop);
    // The sweep that found the first contact may have ended a little short.
    float nearest = float4_least(float4_load(manifold.gap));
    if (nearest > (late->contacts.count == 0 ? 1 + HOVER_SLOPS : 1) * slop) return;
    float reach = nearest > slop ? nearest + slop : slop;
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        manifold.gap[i] = manifold.gap[i] <= reach ? 0 : NO_GAP;
    contact.a = join_group(late, query->origins.items[contact.a].id);
    contact.b = join_group(late, query->origins.items[contact.b].id);
    contact.slot = (uint32_t)late->manifolds.count;
    array_push(&late->contacts, contact);
    array_push_aligned(&late->manifolds, manifold);
}

static void collide_and_keep(const Phase *phase) {
    LateImpacts *late = phase->late;
    pair_query_collide(&late->query, phase->broad_phase, phase->step, phase->bodies, false);
    for (size_t i = 0; i < late->query.contacts.count; i++)
        keep_if_touching(late, late->query.contacts.items[i]);
    late->work -= 4 * PAIR_WORK;
}

/// Adds the body's pairs with all that it may touch at the time of the impact.
static void search_around(const Phase *phase, LateImpact impact, BodyId id) {
    LateImpacts *late = phase->late;
    late->marks.items[id].searched = late->group;
    find_neighbours(phase, id, impact.time);
    for (size_t i = 0; i < late->neighbours.count && late->work > 0; i++) {
        BodyId other = late->neighbours.items[i];
        bool is_seed =
            (id == impact.a && other == impact.b) || (id == impact.b && other == impact.a);
        if (!is_seed && late->marks.items[other].searched != late->group
            && may_touch(phase->step, phase->bodies, id, other, impact.time, impact.time))
            add_pair(phase, id, other, impact.time);
    }
}

/// kg that would share the striker's momentum at a speed which can wait for the next step.
static float mass_to_absorb(const Phase *phase, LateImpact impact) {
    const Body *a = &phase->bodies->items[impact.a], *b = &phase->bodies->items[impact.b];
    const Body *striker = vec3_length(a->velocity) > vec3_length(b->velocity) ? a : b;
    if (striker->inverse_mass == 0) striker = striker == a ? b : a;
    return impact.speed * (phase->step->seconds - impact.time)
           / (least_closing(a, b) * striker->inverse_mass);
}

/// The pair's own contact comes first, and then layer after layer of what touches it.
static void gather_group(const Phase *phase, LateImpact impact, float work) {
    LateImpacts *late = phase->late;
    const float kept_back = late->work - work, enough = mass_to_absorb(phase, impact);
    late->group++;
    array_clear(&late->ids);
    array_clear(&late->contacts);
    array_clear(&late->manifolds);
    pair_query_clear(&late->query);
    add_pair(phase, impact.a, impact.b, impact.time);
    collide_and_keep(phase);
    float mass = 0;
    for (size_t row = 0; row < late->ids.count && late->work > kept_back && mass <= enough;) {
        pair_query_clear(&late->query);
        for (size_t end = late->ids.count; row < end && late->work > kept_back; row++) {
            BodyId id = late->ids.items[row];
            if (!bodies_is_dynamic(phase->bodies, id)) continue;
            mass += 1 / phase->bodies->items[id].inverse_mass;
            search_around(phase, impact, id);
        }
        if (late->query.pairs.manifolds.count > 0) collide_and_keep(phase);
    }
}

// ---- Resolving ----

static InverseMass inverse_mass_of(const Body *body) {
    if (body->inverse_mass == 0) return (InverseMass){0};
    Vec3 x = body_apply_inverse_inertia(body, vec3(1, 0, 0)),
         y = body_apply_inverse_inertia(body, vec3(0, 1, 0)),
         z = body_apply_inverse_inertia(body, vec3(0, 0, 1));
    return (InverseMass){body->inverse_mass, x.x, x.y, x.z, y.y, y.z, z.z, 0};
}

/// A kinematic body has a row for its velocities.
static uint32_t row_of(const Batch *batch, uint32_t place) {
    const Body *body = &batch->bodies[place];
    return body->inverse_mass > 0 || body_is_moving(body) ? place : NO_ROW;
}

/// The group at that time, in a substep so short that nothing moves.
static Batch make_batch(LateImpacts *late, const Step *step, const Bodies *bodies, float time,
                        Island *island) {
    size_t count = late->ids.count;
    pair_query_clear(&late->query);
    for (size_t row = 0; row < count; row++)
        pair_query_add_body(&late->query, step, bodies, late->ids.items[row], time);
    pair_query_pose(&late->query, step);

    Spatial *vectors = array_reserve(&late->vectors, 4 * count);
    Batch batch = {.bodies = late->query.bodies.items,
                   .manifolds = late->manifolds.items,
                   .step_seconds = step->seconds,
                   .substep = 1e-6f,
                   .body_count = count,
                   .row_count = count,
                   .ids = array_reserve(&late->rows, count),
                   .deflected_at = array_reserve(&late->deflected_at, count),
                   .inverse_mass = array_reserve(&late->inverse_mass, count),
                   .velocity = vectors,
                   .predicted = vectors + count,
                   .delta_pose = vectors + 2 * count,
                   .warm_delta = vectors + 3 * count,
                   .edges = array_reserve(&late->edges, late->contacts.count),
                   .edge_count = late->contacts.count};
    for (uint32_t row = 0; row < count; row++) {
        const Body *body = &batch.bodies[row];
        batch.ids[row] = row;
        batch.deflected_at[row] = 0;
        batch.inverse_mass[row] = inverse_mass_of(body);
        batch.velocity[row] = batch.predicted[row] =
            (Spatial){.linear = body->velocity, .angular = body->angular_velocity};
        batch.delta_pose[row] = batch.warm_delta[row] = (Spatial){0};
    }
    for (size_t i = 0; i < batch.edge_count; i++) {
        const Contact *contact = &late->contacts.items[i];
        batch.edges[i] = (Edge){contact, row_of(&batch, contact->a), row_of(&batch, contact->b),
                                .island = island};
    }
    return batch;
}

/// As with a first touch, the body is turned at once to that time, and the rest of its turn is
/// left.
static void deflect(const Phase *phase, BodyId id, const Body *posed, Spatial velocity,
                    float time) {
    Body *body = &phase->bodies->items[id];
    float left = phase->step->seconds - time;
    Vec3 change = vec3_sub(velocity.linear, posed->velocity);
    wake_body(phase->bodies, phase->pairs, id);
    body->sleep_time = 0;
    body->deflected_at = float_max(body->deflected_at, time);
    body->velocity = vec3_add(body->velocity, change);
    body->translation = vec3_add_scaled(body->translation, change, left);
    continuous_reorient(phase->continuous, phase->bodies, id, posed->orientation);
    phase->step->counters[TP_SPEEDS_LIMITED] += is_too_fast(body->velocity, velocity.angular);
    body->angular_velocity = vec3_limit(velocity.angular, TP_MAX_SPIN);
    body->rotation = vec3_scale(body->angular_velocity, left);
    body->path_length =
        float_max(body->path_length,
                  vec3_length(body->translation) + vec3_length(body->rotation) * body->core_radius);
    phase->bodies->flags.items[id] |= BODY_DEFLECTED | BODY_FAST;
    Bounds path = last_leg(phase->step, body, time),
           loose = phase->broad_phase->tree.bounds.items[id];
    if (bounds_overhang(&path, &loose) > 0)
        broad_phase_set_bounds(phase->broad_phase, phase->bodies, id, bounds_union(path, loose));
    phase->late->marks.items[id].hit = phase->late->round;
}

/// For the pair that met, which is the batch's first edge.
static void add_event(const LateImpacts *late, const Step *step, const Bodies *bodies,
                      ContactEvents *contact_events, const Batch *batch) {
    const Contact *contact = batch->edges[0].contact;
    const Manifold *manifold = &batch->manifolds[contact->slot];
    const Body *a = &batch->bodies[contact->a], *b = &batch->bodies[contact->b];
    if (!step->settings.contact_events || manifold->impulse <= 0) return;
    array_push(contact_events,
               (tp_contact_event){.a = bodies_handle(bodies, late->ids.items[contact->a]),
                                  .b = bodies_handle(bodies, late->ids.items[contact->b]),
                                  .user_data_a = a->user_data,
                                  .user_data_b = b->user_data,
                                  .point = vec3_to_public(vec3_add(b->position, manifold->arm_b)),
                                  .normal = vec3_to_public(manifold->normal),
                                  .impulse = manifold->impulse});
}

/// A pair that only brushes may yet turn into each other, so the sweep goes on from a little later.
static void sweep_on(const Phase *phase, LateImpact impact) {
    const BodyId ids[2] = {impact.a, impact.b};
    Body *a = &phase->bodies->items[impact.a], *b = &phase->bodies->items[impact.b];
    float depth = 0.5f * CONTINUOUS_DEPTH * float_min(a->inner_radius, b->inner_radius);
    float time = impact.time + depth / float_max(fastest_closing(a, b), impact.speed);
    for (int side = 0; side < 2 && time < phase->step->seconds; side++) {
        if (phase->late->marks.items[ids[side]].swept != phase->late->round) continue;
        Body *body = side ? b : a;
        body->deflected_at = float_max(body->deflected_at, time);
        list_deflected(phase->late, phase->bodies, ids[side]);
    }
}

/// Whether the impact bears so hard on an anchored member that its bonds may not stop it.
static bool strains_bonds(const Phase *phase) {
    const LateImpacts *late = phase->late;
    for (size_t i = 0; i < 2 * late->contacts.count; i++) {
        const Contact *contact = &late->contacts.items[i / 2];
        const BodyId id = late->ids.items[i % 2 ? contact->b : contact->a];
        if (phase->bodies->flags.items[id] & BODY_BONDED
            && late->manifolds.items[contact->slot].impulse
                   > LOOSENING_SHARE * BLOW_SECONDS * phase->bodies->members.items[id].capacity)
            return true;
    }
    return false;
}

/// The body waits where it is at the impact, so that the next step foresees that.
static void hold(const Phase *phase, BodyId id, const Body *posed) {
    Body *body = &phase->bodies->items[id];
    BodyFlags *flags = &phase->bodies->flags.items[id];
    if (!(*flags & MOTION_DYNAMIC) || !(*flags & BODY_AWAKE)) return;
    body->translation = body_apart(body, posed);
    body->rotation = vec3(0, 0, 0);
    body->velocity = posed->velocity;
    body->angular_velocity = posed->angular_velocity;
    continuous_reorient(phase->continuous, phase->bodies, id, posed->orientation);
    *flags |= BODY_HELD | BODY_DEFLECTED;
    phase->late->marks.items[id].hit = phase->late->round;
    phase->step->counters[TP_MOVES_CUT_SHORT]++;
}

static void resolve(const Phase *phase, LateImpact impact, float work) {
    LateImpacts *late = phase->late;
    float before = late->work;
    gather_group(phase, impact, 0.5f * work);
    if (late->contacts.count == 0) return;
    late->contacts.items[0].speed = impact.speed;
    float share = float_max(work - (before - late->work), 0.5f * MIN_LATE_WORK);
    Island island = {.impact_work = share, .impact_weights = impact_weight(impact.speed)};
    Batch batch = make_batch(phase->late, phase->step, phase->bodies, impact.time, &island);
    impacts_begin(&late->impacts, &batch);
    impacts_resolve(&late->impacts, &batch);
    late->work -= share - island.impact_work + 4 * (float)batch.body_count;
    if (strains_bonds(phase)) {
        for (size_t row = 0; row < 2; row++) hold(phase, late->ids.items[row], &batch.bodies[row]);
        return;
    }
    for (size_t row = 0; row < batch.body_count; row++) {
        const Body *posed = &batch.bodies[row];
        Spatial velocity = batch.velocity[row];
        if (vec3_distance(velocity.linear, posed->velocity) == 0
            && vec3_distance(velocity.angular, posed->angular_velocity) == 0)
            continue;
        deflect(phase, late->ids.items[row], posed, velocity, impact.time);
        if (batch.deflected_at[row] > 0)
            list_deflected(phase->late, phase->bodies, late->ids.items[row]);
    }
    add_event(phase->late, phase->step, phase->bodies, phase->contact_events, &batch);
    impacts_end(&late->impacts, &batch);
    phase->step->counters[TP_BOUNCES_LOST] += island.bounces_lost;
    phase->step->counters[TP_IMPACTS_UNFINISHED] += island.impacts_unfinished;
}

static bool is_hit(const LateImpacts *late, LateImpact impact) {
    return late->marks.items[impact.a].hit == late->round
           || late->marks.items[impact.b].hit == late->round;
}

/// An impact of a body that has been hit in this round is out of date, and is looked for again.
static void resolve_impacts(const Phase *phase) {
    LateImpacts *late = phase->late;
    float speeds = 0;
    for (size_t i = 0; i < late->found.count; i++) speeds += late->found.items[i].speed;
    for (size_t i = 0; i < late->found.count; i++) {
        LateImpact impact = late->found.items[i];
        float work =
            (1 - RESERVE_SHARE) * late->work * impact.speed / float_max(speeds, impact.speed);
        speeds -= impact.speed;
        if (is_hit(late, impact) || late->work < MIN_LATE_WORK) {
            list_deflected(phase->late, phase->bodies, impact.a);
            list_deflected(phase->late, phase->bodies, impact.b);
        } else {
            resolve(phase, impact, float_max(work, MIN_LATE_WORK));
            if (!is_hit(late, impact)) sweep_on(phase, impact);
        }
    }
}

float late_impacts_run(LateImpacts *late, const Step *step, Bodies *bodies, Pairs *pairs,
                       BroadPhase *broad_phase, Continuous *continuous,
                       ContactEvents *contact_events, float work) {
    Phase phase = {late, step, bodies, pairs, broad_phase, continuous, contact_events};
    late->work = work;
    array_resize(&late->marks, bodies->count);
    late->round++;
    for (size_t i = 0; i < bodies->awake.count; i++)
        if (bodies->flags.items[bodies->awake.items[i]] & BODY_STRUCK)
            list_deflected(late, bodies, bodies->awake.items[i]);
    while (late->deflected.count > 0 && late->work >= MIN_LATE_WORK) {
        late->round++;
        tree_refit(&broad_phase->tree);
        find_impacts(&phase);
        resolve_impacts(&phase);
    }
    array_clear(&late->deflected);
    return late->work;
}
