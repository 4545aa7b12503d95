#include "server/physics/late_impacts.h"

#include "server/physics/budget.h"
#include "server/physics/sleep.h"
#include "server/physics/world.h"

/// In the budget's units: to collide one pair, and the least for one impact with its group.
static const float PAIR_WORK = 16, LEAST_WORK = 256;

void late_impacts_free(LateImpacts *late) {
    pair_probe_free(&late->probe);
    impacts_free(&late->impacts);
    void *blocks[] = {late->deflected.items,    late->found.items,     late->marks.items,
                      late->neighbours.items,   late->ids.items,       late->rows.items,
                      late->contacts.items,     late->manifolds.items, late->links.items,
                      late->inverse_mass.items, late->twists.items,    late->bent_at.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

// ---- Finding them ----

/// Around the body's path from `time` to the end of the step.
static Bounds last_leg(const Body *body, float time) {
    Vec3 end = vec3_add(body->position, body->shift);
    Bounds path =
        bounds_sweep(bounds_between(end, end), vec3_scale(body->velocity, time - STEP_SECONDS));
    return bounds_grow(path, vec3_length(body->half) + body->radius + body->margin);
}

static void find_neighbours(tp_world *world, Bounds bounds) {
    Ids *found = &world->late.neighbours;
    array_clear(found);
    if (world->def.has_ground && bounds.low.y < 0) array_push(found, GROUND);
    world->kernels->search_tree(&world->broad_phase.tree, &bounds, found);
}

static void list_deflected(tp_world *world, BodyId id) {
    LateImpacts *late = &world->late;
    LateMarks *marks = &late->marks.items[id];
    if (world->flags.items[id] & BODY_STATIC || marks->listed == late->round) return;
    marks->listed = late->round;
    array_push(&late->deflected, (Deflected){id, vec3_length(world->bodies.items[id].velocity)});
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
static void find_impacts(tp_world *world) {
    LateImpacts *late = &world->late;
    PairProbe *probe = &late->probe;
    const Body *bodies = world->bodies.items;
    qsort(late->deflected.items, late->deflected.count, sizeof(Deflected), by_speed);
    pair_probe_clear(probe);
    float kept_back = 0.4f * late->work;
    for (size_t i = 0; i < late->deflected.count && late->work > kept_back; i++) {
        BodyId id = late->deflected.items[i].id;
        late->marks.items[id].swept = late->round;
        find_neighbours(world, last_leg(&bodies[id], bodies[id].bent_at));
        late->work -= PAIR_WORK * (float)late->neighbours.count;
        for (size_t j = 0; j < late->neighbours.count && late->work > 0; j++) {
            BodyId other = late->neighbours.items[j];
            if (late->marks.items[other].swept == late->round) continue;
            pair_probe_add_pair(probe, world, id, other,
                                float_max(bodies[id].bent_at, bodies[other].bent_at));
        }
    }
    array_clear(&late->deflected);
    pair_probe_collide(probe, world, true);

    array_clear(&late->found);
    for (const Contact *contact = probe->contacts.items;
         contact < probe->contacts.items + probe->contacts.count; contact++) {
        BodyAtTime a = probe->origins.items[contact->a], b = probe->origins.items[contact->b];
        float share = 1 - a.time / STEP_SECONDS;
        if (contact->speed * STEP_SECONDS
            > SWEPT_SLOPS * float_min(bodies[a.id].graze, bodies[b.id].graze))
            array_push(&late->found, (LateImpact){a.id, b.id, a.time + share * contact->time,
                                                  contact->speed / share});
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
    const PairProbe *probe = &late->probe;
    Manifold manifold = probe->manifolds.items[contact.slot];
    float graze =
        float_min(probe->bodies.items[contact.a].graze, probe->bodies.items[contact.b].graze);
    bool touches = false;
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        touches |= manifold.gap[i] <= graze;
        manifold.gap[i] = manifold.gap[i] <= graze ? 0 : NO_GAP;
    }
    if (!touches) return;
    contact.a = join_group(late, probe->origins.items[contact.a].id);
    contact.b = join_group(late, probe->origins.items[contact.b].id);
    contact.slot = (uint32_t)late->manifolds.count;
    array_push(&late->contacts, contact);
    array_push_aligned(&late->manifolds, manifold);
}

static void probe_and_keep(tp_world *world) {
    LateImpacts *late = &world->late;
    pair_probe_collide(&late->probe, world, false);
    for (size_t i = 0; i < late->probe.contacts.count; i++)
        keep_if_touching(late, late->probe.contacts.items[i]);
    late->work -= 4 * PAIR_WORK;
}

/// The pair's own contact comes first.
static void gather_group(tp_world *world, LateImpact impact, float work) {
    LateImpacts *late = &world->late;
    const float kept_back = late->work - work;
    late->group++;
    array_clear(&late->ids);
    array_clear(&late->contacts);
    array_clear(&late->manifolds);
    pair_probe_clear(&late->probe);
    pair_probe_add_pair(&late->probe, world, impact.a, impact.b, impact.time);
    probe_and_keep(world);
    for (size_t row = 0; row < late->ids.count && late->work > kept_back;) {
        pair_probe_clear(&late->probe);
        for (size_t end = late->ids.count; row < end && late->work > kept_back; row++) {
            BodyId id = late->ids.items[row];
            if (world->flags.items[id] & BODY_STATIC) continue;
            late->marks.items[id].searched = late->group;
            find_neighbours(world, last_leg(&world->bodies.items[id], impact.time));
            late->work -= PAIR_WORK * (float)late->neighbours.count;
            for (size_t j = 0; j < late->neighbours.count && late->work > 0; j++) {
                BodyId other = late->neighbours.items[j];
                bool is_seed =
                    (id == impact.a && other == impact.b) || (id == impact.b && other == impact.a);
                if (!is_seed && late->marks.items[other].searched != late->group)
                    pair_probe_add_pair(&late->probe, world, id, other, impact.time);
            }
        }
        if (late->probe.manifolds.count > 0) probe_and_keep(world);
    }
}

// ---- Striking ----

static InverseMass inverse_mass_of(const Body *body) {
    Vec3 x = body_apply_inverse_inertia(body, vec3(1, 0, 0)),
         y = body_apply_inverse_inertia(body, vec3(0, 1, 0)),
         z = body_apply_inverse_inertia(body, vec3(0, 0, 1));
    return (InverseMass){body->inverse_mass, x.x, x.y, x.z, y.y, y.z, z.z, 0};
}

/// The group at that time, in a substep so short that nothing moves.
static Batch make_batch(tp_world *world, float time, Island *island) {
    LateImpacts *late = &world->late;
    size_t count = late->ids.count;
    pair_probe_clear(&late->probe);
    for (size_t row = 0; row < count; row++)
        pair_probe_add_body(&late->probe, world, late->ids.items[row], time);
    pair_probe_pose(&late->probe, world);

    Twist *twists = array_reserve(&late->twists, 4 * count);
    Batch batch = {.bodies = late->probe.bodies.items,
                   .manifolds = late->manifolds.items,
                   .substep = 1e-6f,
                   .body_count = count,
                   .ids = array_reserve(&late->rows, count),
                   .bent_at = array_reserve(&late->bent_at, count),
                   .inverse_mass = array_reserve(&late->inverse_mass, count),
                   .velocity = twists,
                   .guess = twists + count,
                   .travel = twists + 2 * count,
                   .boost = twists + 3 * count,
                   .links = array_reserve(&late->links, late->contacts.count),
                   .link_count = late->contacts.count};
    for (uint32_t row = 0; row < count; row++) {
        const Body *body = &batch.bodies[row];
        batch.ids[row] = row;
        batch.bent_at[row] = 0;
        batch.inverse_mass[row] = inverse_mass_of(body);
        batch.velocity[row] = batch.guess[row] =
            (Twist){.linear = body->velocity, .angular = body->angular_velocity};
        batch.travel[row] = batch.boost[row] = (Twist){0};
    }
    for (size_t i = 0; i < batch.link_count; i++) {
        const Contact *contact = &late->contacts.items[i];
        batch.links[i] = (Link){contact,
                                batch.bodies[contact->a].inverse_mass > 0 ? contact->a : NO_ROW,
                                batch.bodies[contact->b].inverse_mass > 0 ? contact->b : NO_ROW,
                                island,
                                0,
                                0};
    }
    return batch;
}

/// As with a first touch, the body is turned at once to that time, and the rest of its turn is
/// left.
static void deflect(tp_world *world, BodyId id, const Body *posed, Twist velocity, float time) {
    Body *body = &world->bodies.items[id];
    float left = STEP_SECONDS - time;
    Vec3 change = vec3_sub(velocity.linear, posed->velocity);
    sleep_wake(world, id);
    body->still_time = 0;
    body->bent_at = float_max(body->bent_at, time);
    body->velocity = vec3_add(body->velocity, change);
    body->shift = vec3_add_scaled(body->shift, change, left);
    LateMarks *marks = &world->late.marks.items[id];
    if (!(world->flags.items[id] & BODY_TURNED_LATE)) marks->first_orientation = body->orientation;
    world->flags.items[id] |= BODY_TURNED_LATE;
    body->orientation = posed->orientation;
    float spin = vec3_length(velocity.angular);
    body->angular_velocity =
        spin > TP_MAX_SPIN ? vec3_scale(velocity.angular, TP_MAX_SPIN / spin) : velocity.angular;
    body->turn = vec3_scale(body->angular_velocity, left);
    body->path_length =
        float_max(body->path_length,
                  vec3_length(body->shift) + vec3_length(body->turn) * vec3_length(body->half));
    world->flags.items[id] |= BODY_DEFLECTED | BODY_FAST;
    Bounds path = last_leg(body, time), loose = world->broad_phase.tree.bounds.items[id];
    if (bounds_overhang(&path, &loose) > 0)
        broad_phase_set_bounds(world, id, bounds_union(path, loose));
    world->late.marks.items[id].struck = world->late.round;
}

/// For the pair that met, which is the batch's first link.
static void add_event(tp_world *world, const Batch *batch) {
    const Contact *contact = batch->links[0].contact;
    const Manifold *manifold = &batch->manifolds[contact->slot];
    const Body *a = &batch->bodies[contact->a], *b = &batch->bodies[contact->b];
    if (!world->def.contact_events || manifold->impulse <= 0) return;
    array_push(&world->contact_events,
               (tp_contact_event){.a = world_handle(world, world->late.ids.items[contact->a]),
                                  .b = world_handle(world, world->late.ids.items[contact->b]),
                                  .user_data_a = a->user_data,
                                  .user_data_b = b->user_data,
                                  .point = vec3_to_public(vec3_add(b->position, manifold->arm_b)),
                                  .normal = vec3_to_public(manifold->normal),
                                  .impulse = manifold->impulse});
}

static void resolve(tp_world *world, LateImpact impact, float work) {
    LateImpacts *late = &world->late;
    float before = late->work;
    gather_group(world, impact, 0.5f * work);
    if (late->contacts.count == 0) return;
    late->contacts.items[0].speed = impact.speed;
    float share = float_max(work - (before - late->work), 0.5f * LEAST_WORK);
    Island island = {.impact_work = share, .impact_weights = impact_weight(impact.speed)};
    Batch batch = make_batch(world, impact.time, &island);
    impacts_begin(&late->impacts, &batch);
    impacts_resolve(&late->impacts, &batch);
    late->work -= share - island.impact_work + 4 * (float)batch.body_count;
    for (size_t row = 0; row < batch.body_count; row++) {
        const Body *posed = &batch.bodies[row];
        Twist velocity = batch.velocity[row];
        if (vec3_distance(velocity.linear, posed->velocity) == 0
            && vec3_distance(velocity.angular, posed->angular_velocity) == 0)
            continue;
        deflect(world, late->ids.items[row], posed, velocity, impact.time);
        if (batch.bent_at[row] > 0) list_deflected(world, late->ids.items[row]);
    }
    add_event(world, &batch);
    world->counters[TP_IMPACTS_CUT_SHORT] += island.impacts_cut_short + island.impacts_skipped > 0;
}

/// An impact of a body that has been struck in this round is out of date, and is looked for again.
static void resolve_impacts(tp_world *world) {
    LateImpacts *late = &world->late;
    float speeds = 0;
    for (size_t i = 0; i < late->found.count; i++) speeds += late->found.items[i].speed;
    for (size_t i = 0; i < late->found.count; i++) {
        LateImpact impact = late->found.items[i];
        float work = 0.75f * late->work * impact.speed / float_max(speeds, impact.speed);
        speeds -= impact.speed;
        if (late->marks.items[impact.a].struck == late->round
            || late->marks.items[impact.b].struck == late->round) {
            list_deflected(world, impact.a);
            list_deflected(world, impact.b);
        } else if (late->work >= LEAST_WORK) {
            resolve(world, impact, float_max(work, LEAST_WORK));
        }
    }
}

float late_impacts_run(tp_world *world, float work) {
    LateImpacts *late = &world->late;
    late->work = work;
    array_resize(&late->marks, world->bodies.count);
    late->round++;
    for (size_t i = 0; i < world->awake.count; i++)
        if (world->bodies.items[world->awake.items[i]].bent_at > 0)
            list_deflected(world, world->awake.items[i]);
    if (late->deflected.count > 0) backstop_cover_paths(world);
    while (late->deflected.count > 0 && late->work >= LEAST_WORK) {
        late->round++;
        tree_refit(&world->broad_phase.tree);
        find_impacts(world);
        resolve_impacts(world);
    }
    array_clear(&late->deflected);
    return late->work;
}

void late_impacts_undo_turn(tp_world *world, BodyId id) {
    Body *body = &world->bodies.items[id];
    Vec3 spin = quat_unrotate(body->orientation, body->angular_velocity);
    body->orientation = world->late.marks.items[id].first_orientation;
    body->angular_velocity = quat_rotate(body->orientation, spin);
    body->turn = vec3(0, 0, 0);
    world->flags.items[id] &= (BodyFlags)~BODY_TURNED_LATE;
}
