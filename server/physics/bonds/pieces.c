#include "server/physics/bonds/pieces.h"

#include "server/physics/bonds/carrier.h"
#include "server/physics/collision/wake.h"

void pieces_free(Pieces *pieces) {
    array_free(pieces);
    array_free(&pieces->free_entries);
    array_free(&pieces->cut);
    array_free(&pieces->renewed);
    array_free(&pieces->regrouped);
    array_free(&pieces->members);
    array_free(&pieces->components);
}

void pieces_copy(Pieces *to, const Pieces *from) {
    array_assign(to, from);
    array_assign(&to->free_entries, &from->free_entries);
    array_assign(&to->renewed, &from->renewed);
    array_assign(&to->regrouped, &from->regrouped);
    to->last_id = from->last_id;
}

/// Lists its members, which keep their flags for now, and removes its carrier.
static void take_apart(Pieces *pieces, const WorldParts *world, Piece *piece) {
    for (BodyId id = piece->first; id != GROUND; id = world->bodies->members.items[id].next)
        array_push(&pieces->members, id);
    if (piece->carrier != GROUND) carrier_remove(world, piece->carrier);
    piece->first = piece->carrier = GROUND;
    piece->count = 0;
    piece->is_cut = false;
}

static void release_entry(Pieces *pieces, uint32_t index) {
    pieces->items[index].id = 0;
    array_push(&pieces->free_entries, index);
}

/// It may still be in a list of stresses.h, and so keeps those marks.
static uint32_t take_entry(Pieces *pieces) {
    if (pieces->free_entries.count == 0) {
        array_push(&pieces->free_entries, (uint32_t)pieces->count);
        array_push(pieces, (Piece){0});
    }
    const uint32_t index = array_pop(&pieces->free_entries);
    Piece *piece = &pieces->items[index];
    pieces->last_id = pieces->last_id % UINT32_MAX + 1;
    *piece = (Piece){pieces->last_id, .is_queued = piece->is_queued,
                     .is_watched = piece->is_watched, .first_load = NO_LOAD};
    return index;
}

// ---- Connected components ----

static Component *root_of(Pieces *pieces, const Bodies *bodies, BodyId id) {
    Component *all = pieces->components.items;
    uint32_t i = bodies->members.items[id].node;
    while (all[i].parent != i) i = all[i].parent = all[all[i].parent].parent;
    return &all[i];
}

static void unite(Component *a, Component *b) {
    if (a == b) return;
    Component *root = a->count >= b->count ? a : b, *other = root == a ? b : a;
    other->parent = root->parent;
    root->count += other->count;
    root->is_anchored |= other->is_anchored;
}

/// By whole bonds. Also sums each member's capacity, and lists the cracks after the members.
static void connect(Pieces *pieces, const Bonds *bonds, Bodies *bodies, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const BodyId id = pieces->members.items[i];
        Member *member = &bodies->members.items[id];
        float couples = 0;  // N m
        int whole = 0;
        member->capacity = member->bending_capacity = 0;
        member->least_capacity = member->least_bending_capacity = INFINITY;
        for (uint32_t link = bonds_first_link(bonds, id); link != NO_BOND_LINK;
             link = bonds_next_link(bonds, link)) {
            const Bond *bond = &bonds->items[link / 2];
            if (bond->state == TP_BOND_CRACKED) {
                if (link % 2) array_push(&pieces->members, link / 2);
                continue;
            }
            const float force = bond->strength * bond->area,
                        torque = force * float_min(bond->spread.u, bond->spread.v) / bond->reach;
            couples += force * bond->reach;
            whole++;
            member->capacity += force;
            member->bending_capacity += torque;
            member->least_capacity = float_min(member->least_capacity, force);
            member->least_bending_capacity = float_min(member->least_bending_capacity, torque);
            if (link % 2 == 0) continue;
            if (bodies_has_mass(bodies, bond->body[0]))
                unite(root_of(pieces, bodies, id), root_of(pieces, bodies, bond->body[0]));
            else
                root_of(pieces, bodies, id)->is_anchored = true;
        }
        if (whole > 2) member->bending_capacity += couples;
    }
}

/// A crack stays where nothing can move across it. Elsewhere a contact takes its place.
static void sort_cracks(Pieces *pieces, Bonds *bonds, const Bodies *bodies, size_t count) {
    for (size_t i = count; i < pieces->members.count; i++) {
        Bond *bond = &bonds->items[pieces->members.items[i]];
        Component *b = root_of(pieces, bodies, bond->body[1]),
                  *a = bodies_has_mass(bodies, bond->body[0])
                           ? root_of(pieces, bodies, bond->body[0])
                           : NULL;
        if (a == b) continue;
        if (!b->is_anchored || (a && !a->is_anchored))
            bonds_set_state(bonds, bond, TP_BOND_GONE);
        else if (a)
            unite(a, b);
    }
    pieces->members.count = count;
}

/// Returns the largest.
static Component *find_components(Pieces *pieces, Bonds *bonds, Bodies *bodies) {
    const size_t count = pieces->members.count;
    Component *all = array_reserve(&pieces->components, count), *largest = all;
    for (uint32_t i = 0; i < count; i++) {
        bodies->members.items[pieces->members.items[i]].node = i;
        all[i] = (Component){.parent = i, .count = 1, .piece = NO_PIECE};
    }
    connect(pieces, bonds, bodies, count);
    sort_cracks(pieces, bonds, bodies, count);
    for (Component *each = all; each < all + count; each++)
        if (each->count > largest->count) largest = each;
    return largest;
}

// ---- Members ----

static void make_static(Bodies *bodies, BodyId id) {
    Body *body = &bodies->items[id];
    body_stop(body);
    body->inverse_mass = body->path_length = 0;
    body->inverse_inertia = vec3(0, 0, 0);
    bodies->flags.items[id] ^= MOTION_DYNAMIC | BODY_AWAKE | MOTION_STATIC;
    bodies->joints.changes++;
}

static void make_dynamic(const WorldParts *world, BodyId id) {
    Bodies *bodies = world->bodies;
    bodies->items[id].inverse_mass = bodies->members.items[id].inverse_mass;
    bodies->items[id].inverse_inertia = bodies->members.items[id].inverse_inertia;
    bodies->flags.items[id] ^= MOTION_DYNAMIC | BODY_AWAKE | MOTION_STATIC;
    bodies->joints.changes++;
    world->solver->history.items[id] = (BodyHistory){0};
    broad_phase_place(world->broad_phase, world->step, bodies, id);
}

/// Puts a body, which is awake or anchored, at the head of its component's piece, or sets it loose.
static void place_member(Pieces *pieces, const WorldParts *world, BodyId id) {
    Bodies *bodies = world->bodies;
    const Component *component = root_of(pieces, bodies, id);
    Member *member = &bodies->members.items[id];
    BodyFlags *flags = &bodies->flags.items[id];
    const bool was_bonded = *flags & BODY_BONDED, was_anchored = *flags & MOTION_STATIC;
    if (!was_bonded) {
        member->inverse_mass = bodies->items[id].inverse_mass;
        member->inverse_inertia = bodies->items[id].inverse_inertia;
        member->shift = member->turn = vec3(0, 0, 0);
    }
    if (component->is_anchored && !was_anchored) make_static(bodies, id);
    if (!component->is_anchored && was_anchored) make_dynamic(world, id);
    const bool is_same =
        was_bonded && member->piece == component->piece && was_anchored == component->is_anchored;
    member->piece = component->piece;
    member->carrier = GROUND;
    if (component->piece == NO_PIECE) {
        *flags &= ~(BodyFlags)BODY_BONDED;
        if (was_bonded) array_push(&bodies->awake, id);
    } else {
        Piece *piece = &pieces->items[component->piece];
        *flags |= BODY_BONDED;
        member->next = piece->first;
        piece->first = id;
        piece->count++;
    }
    if (!is_same) array_push(&pieces->regrouped, bodies_handle(bodies, id));
}

static float span_of(const Bodies *bodies, const Piece *piece) {
    Bounds bounds = bounds_empty();
    for (BodyId id = piece->first; id != GROUND; id = bodies->members.items[id].next) {
        const Body *body = &bodies->items[id];
        bounds = bounds_union(bounds, bounds_grow(bounds_between(body->position, body->position),
                                                  body->core_radius + body->radius));
    }
    return vec3_distance(bounds.low, bounds.high);
}

/// As if one bond bore all of a load that lies as far away as any can.
static float sensitivity_of(const Bodies *bodies, const Piece *piece) {
    float most = 0;
    for (BodyId id = piece->first; id != GROUND; id = bodies->members.items[id].next) {
        const Member *member = &bodies->members.items[id];
        most = float_max(most,
                         1 / member->least_capacity + piece->span / member->least_bending_capacity);
    }
    return most;
}

static void finish_piece(Pieces *pieces, const WorldParts *world, const Component *component) {
    Piece *piece = &pieces->items[component->piece];
    if (piece->span == 0) piece->span = span_of(world->bodies, piece);
    piece->sensitivity = sensitivity_of(world->bodies, piece);
    piece->is_stale = true;
    array_push(&pieces->renewed, component->piece);
    if (!component->is_anchored) carrier_create(world, piece);
}

/// Groups the listed members. The largest group takes the entry `kept`, which has been taken apart.
static void group(Pieces *pieces, Bonds *bonds, const WorldParts *world, uint32_t kept) {
    Bodies *bodies = world->bodies;
    Component *largest = find_components(pieces, bonds, bodies), *all = pieces->components.items;
    const size_t count = pieces->members.count, first_regrouped = pieces->regrouped.count;
    for (uint32_t i = 0; i < count; i++)
        if (all[i].parent == i && (all[i].is_anchored || all[i].count > 1))
            all[i].piece = &all[i] == largest && kept != NO_PIECE ? kept : take_entry(pieces);
    if (kept != NO_PIECE && largest->piece != kept) release_entry(pieces, kept);
    if (largest->piece != NO_PIECE && !largest->is_anchored) pieces->items[largest->piece].span = 0;

    for (size_t i = count; i-- > 0;) place_member(pieces, world, pieces->members.items[i]);
    for (uint32_t i = 0; i < count; i++)
        if (all[i].piece != NO_PIECE) finish_piece(pieces, world, &all[i]);
    for (size_t i = 0; bodies->joints.count > 0 && i < count; i++)
        carrier_take_joints(bodies, pieces->members.items[i]);
    for (size_t i = first_regrouped; i < pieces->regrouped.count; i++) {
        const BodyId id = bodies_find(bodies, pieces->regrouped.items[i]);
        broad_phase_revisit(world->broad_phase, bodies, world->pairs, id);
        wake_jointed(bodies, world->pairs, id);
    }
    array_clear(&pieces->members);
}

void pieces_join(Pieces *pieces, Bonds *bonds, const WorldParts *world, size_t first) {
    Bodies *bodies = world->bodies;
    if (first == bonds->count) return;
    array_resize(&bodies->members, bodies->count);
    Ids absorbed = {0};
    uint32_t kept = NO_PIECE, most = 0;
    for (size_t link = 2 * first; link < 2 * bonds->count; link++) {
        const BodyId id = bonds->items[link / 2].body[link % 2];
        if (!(bodies->flags.items[id] & BODY_BONDED)) {
            wake_body(bodies, world->pairs, id);
            if (bodies_is_dynamic(bodies, id)) array_push(&pieces->members, id);
            continue;
        }
        Piece *piece = piece_of(pieces, bodies, id);
        if (piece->count == 0) continue;
        array_push(&absorbed, bodies->members.items[id].piece);
        if (piece->count > most) {
            most = piece->count;
            kept = bodies->members.items[id].piece;
        }
        take_apart(pieces, world, piece);
    }
    ids_sort_unique(&pieces->members);
    if (kept != NO_PIECE) pieces->items[kept].span = 0;
    group(pieces, bonds, world, kept);
    for (size_t i = 0; i < absorbed.count; i++)
        if (absorbed.items[i] != kept) release_entry(pieces, absorbed.items[i]);
    array_free(&absorbed);
    bodies_drop_bonded_from_awake(bodies);
}

void pieces_cut(Pieces *pieces, Bonds *bonds, const Bodies *bodies, Bond *bond,
                tp_bond_state state) {
    Piece *piece = piece_of(pieces, bodies, bond->body[1]);
    bonds_set_state(bonds, bond, state);
    bond->share = 0;
    if (!piece->is_cut) array_push(&pieces->cut, (uint32_t)(piece - pieces->items));
    piece->is_cut = true;
}

void pieces_split(Pieces *pieces, Bonds *bonds, const WorldParts *world) {
    for (size_t i = 0; i < pieces->cut.count; i++) {
        take_apart(pieces, world, &pieces->items[pieces->cut.items[i]]);
        group(pieces, bonds, world, pieces->cut.items[i]);
    }
    array_clear(&pieces->cut);
}
