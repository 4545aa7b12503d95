#include "server/physics/bonds/masonry.h"

#include <string.h>

#include "server/physics/bonds/bonded_contacts.h"
#include "server/physics/bonds/bonding.h"
#include "server/physics/bonds/carrier.h"
#include "server/physics/bonds/driven_loads.h"
#include "server/physics/collision/wake.h"

void masonry_free(Masonry *masonry) {
    stresses_free(&masonry->stresses);
    bonds_free(&masonry->bonds);
    pieces_free(&masonry->pieces);
    crushing_free(&masonry->crushing);
    blows_free(&masonry->blows);
    array_free(&masonry->fresh);
    array_free(&masonry->pushes);
    array_free(&masonry->forces);
    array_free(&masonry->failures);
    array_free(&masonry->found);
    array_free(&masonry->broken_joints);
    array_free(&masonry->contacts);
    array_free(&masonry->drags);
}

void masonry_copy(Masonry *to, const Masonry *from) {
    stresses_copy(&to->stresses, &from->stresses);
    bonds_copy(&to->bonds, &from->bonds);
    pieces_copy(&to->pieces, &from->pieces);
    array_assign(&to->crushing.lasting, &from->crushing.lasting);
    array_assign(&to->fresh, &from->fresh);
    array_assign(&to->forces, &from->forces);
    to->blows.spent_on_pushes = from->blows.spent_on_pushes;
    to->reported_bonds = from->reported_bonds;
    to->reported_bodies = from->reported_bodies;
}

size_t masonry_bond(Masonry *masonry, const WorldParts *world, tp_bond_filter *filter,
                    void *context) {
    Bonds *bonds = &masonry->bonds;
    Ids *fresh = &masonry->fresh;
    size_t kept = 0;
    for (size_t i = 0; i < fresh->count; i++)
        if (!(world->bodies->flags.items[fresh->items[i]] & BODY_GONE))
            fresh->items[kept++] = fresh->items[i];
    fresh->count = kept;
    if (kept == 0) return 0;
    if (2 * bonds->gone_count > bonds->count) {
        stresses_restart(&masonry->stresses, &masonry->pieces);
        bonds_compact(bonds);
    }
    const size_t first = bonds->count;
    ids_sort_unique(fresh);
    tree_refit(&world->broad_phase->tree);
    bonding_run(bonds, world->step, world->bodies, &world->broad_phase->tree, fresh, filter,
                context);
    array_clear(fresh);
    pieces_join(&masonry->pieces, bonds, world, first);
    tree_refit(&world->broad_phase->tree);
    return bonds->count - first;
}

void masonry_cut_loose(Masonry *masonry, const Bodies *bodies, BodyId id) {
    Bonds *bonds = &masonry->bonds;
    for (uint32_t link = bonds_first_link(bonds, id); link != NO_BOND_LINK;
         link = bonds_next_link(bonds, link))
        pieces_cut(&masonry->pieces, bonds, bodies, &bonds->items[link / 2], TP_BOND_GONE);
    if (id < bonds->first_link.count) bonds->first_link.items[id] = NO_BOND_LINK;
}

void masonry_split(Masonry *masonry, const WorldParts *world) {
    if (masonry->pieces.cut.count == 0) return;
    stresses_drop_spent_blows(&masonry->stresses, &masonry->pieces, world->bodies);
    pieces_split(&masonry->pieces, &masonry->bonds, world);
    tree_refit(&world->broad_phase->tree);
}

void masonry_reweigh(Masonry *masonry, const WorldParts *world) {
    Pieces *pieces = &masonry->pieces;
    for (uint32_t i = 0; i < pieces->count; i++) {
        Piece *piece = &pieces->items[i];
        if (piece->id == 0) continue;
        piece->is_stale = true;
        array_push(&pieces->renewed, i);
        if (piece->carrier != GROUND)
            piece->is_uneven =
                carrier_sum_forces(world->bodies, piece->carrier, world->step->seconds);
    }
}

// ---- Breaking ----

static void apply_failures(Masonry *masonry, const WorldParts *world, Failures *failures) {
    for (const Failure *each = failures->items; each < failures->items + failures->count; each++) {
        Bond *bond = &masonry->bonds.items[each->bond];
        if (bond->state != TP_BOND_WHOLE) continue;
        bond->load = each->load;
        bond->share = each->share;
        array_push(&masonry->bonds.broken, bond_describe(bond, world->bodies));
        pieces_cut(&masonry->pieces, &masonry->bonds, world->bodies, bond, TP_BOND_CRACKED);
        bond->load = (Wrench){0};
        world->step->counters[TP_BONDS_BROKEN_LATE] += each->is_late;
        if (!each->is_blow || each->is_late) continue;
        const Quat axes = world->bodies->items[bond->body[1]].orientation;
        const Vec3 force = each->load.force,
                   borne = vec3_scale(vec3(force.x, force.y, float_min(force.z, 0)),
                                      BLOW_SECONDS / each->share);
        array_push(&masonry->drags,
                   (Drag){{bond->body[0], bond->body[1]},
                          quat_rotate(axes, bond->pose.position),
                          quat_rotate(quat_mul(axes, bond->pose.orientation), borne)});
    }
    array_clear(failures);
}

static float response_of(const Body *body, Vec3 arm, Vec3 way) {
    const Vec3 lever = vec3_cross(arm, way);
    return body->inverse_mass + vec3_dot(lever, body_apply_inverse_inertia(body, lever));
}

/// It acts against the two sides' motion and never reverses it, so it can only take energy.
static void apply_drag(Bodies *bodies, Drag drag) {
    Body *a = &bodies->items[bodies_mover(bodies, drag.body[0])],
         *b = &bodies->items[bodies_mover(bodies, drag.body[1])];
    const Body *member = &bodies->items[drag.body[1]];
    const Vec3 arm_a = vec3_add(drag.arm, body_apart(a, member)),
               arm_b = vec3_add(drag.arm, body_apart(b, member)),
               slip = vec3_sub(body_velocity_at(b, arm_b), body_velocity_at(a, arm_a)),
               way = vec3_normalise_or(slip, vec3(0, 0, 0));
    const float most = -vec3_dot(drag.impulse, way);
    if (a == b || most <= 0) return;
    const float impulse = float_min(
        most, vec3_length(slip) / (response_of(a, arm_a, way) + response_of(b, arm_b, way)));
    if (a->inverse_mass > 0) body_push(a, vec3_scale(way, impulse), arm_a);
    if (b->inverse_mass > 0) body_push(b, vec3_scale(way, -impulse), arm_b);
}

void masonry_drag(Masonry *masonry, const WorldParts *world) {
    for (size_t i = 0; i < masonry->drags.count; i++)
        apply_drag(world->bodies, masonry->drags.items[i]);
    array_clear(&masonry->drags);
}

static BlowWorld blow_world(Masonry *masonry, const WorldParts *world, const Contact *contacts) {
    return (BlowWorld){
        world->bodies,      &masonry->bonds,          world->pairs->manifolds.items, contacts,
        &masonry->failures, &masonry->crushing.fresh, &masonry->stresses.loads};
}

/// Renews the bounds of a loose body, or the velocities and bounds of a carrier's members.
static void follow(const WorldParts *world, BodyId mover) {
    Bodies *bodies = world->bodies;
    if (!(bodies->flags.items[mover] & BODY_CARRIER)) {
        broad_phase_follow(world->broad_phase, world->step, bodies, mover);
        return;
    }
    carrier_share_velocity(bodies, mover);
    for (BodyId id = mover; (id = bodies->members.items[id].next) != GROUND;)
        broad_phase_follow(world->broad_phase, world->step, bodies, id);
}

void masonry_push(Masonry *masonry, const WorldParts *world) {
    Bodies *bodies = world->bodies;
    if (masonry->pushes.count == 0) return;
    const BlowWorld parts = blow_world(masonry, world, NULL);
    blows_push(&masonry->blows, &parts, &masonry->pushes);
    apply_failures(masonry, world, &masonry->failures);
    masonry_split(masonry, world);
    Ids movers = {0};
    for (size_t i = 0; i < masonry->pushes.count; i++) {
        const Load *push = &masonry->pushes.items[i];
        const BodyId id = bodies_mover(bodies, push->id);
        if (!bodies_is_dynamic(bodies, id)) continue;
        Body *mover = &bodies->items[id];
        const Vec3 force = push->wrench.force;
        wake_body(bodies, world->pairs, id);
        mover->sleep_time = 0;
        body_push(mover, force,
                  vec3_add_scaled(body_apart(mover, &bodies->items[push->id]),
                                  vec3_cross(force, push->wrench.torque),
                                  1 / vec3_dot(force, force)));
        array_push(&movers, id);
    }
    for (size_t i = 0; i < 2 * masonry->drags.count; i++) {
        const BodyId id = bodies_mover(bodies, masonry->drags.items[i / 2].body[i % 2]);
        if (bodies_is_dynamic(bodies, id)) array_push(&movers, id);
    }
    masonry_drag(masonry, world);
    ids_sort_unique(&movers);
    for (size_t i = 0; i < movers.count; i++) follow(world, movers.items[i]);
    array_free(&movers);
    crushing_commit(&masonry->crushing, world);
    array_clear(&masonry->pushes);
}

// ---- A step ----

#define drop_front(array, dropped)                                                                 \
    do {                                                                                           \
        (array)->count -= (dropped);                                                               \
        for (size_t i = 0; i < (array)->count; i++)                                                \
            (array)->items[i] = (array)->items[i + (dropped)];                                     \
    } while (0)

void masonry_begin_step(Masonry *masonry, const WorldParts *world) {
    Bodies *bodies = world->bodies;
    drop_front(&masonry->bonds.broken, masonry->reported_bonds);
    drop_front(&masonry->pieces.regrouped, masonry->reported_bodies);
    masonry->reported_bonds = masonry->reported_bodies = masonry->listed_chunks = 0;
    array_clear(&masonry->contacts);
    array_clear(&masonry->broken_joints);
    crushing_begin_step(&masonry->crushing, world);
    if (masonry->bonds.whole_count > 0) {
        driven_loads_of_bodies(masonry, world);
        driven_loads_of_joints(masonry, world);
        apply_failures(masonry, world, &masonry->failures);
        masonry_split(masonry, world);
    }
    for (size_t i = 0; masonry->pieces.count > 0 && i < bodies->awake.count; i++) {
        const BodyId id = bodies->awake.items[i];
        if (bodies->flags.items[id] & BODY_CARRIER
            && piece_of(&masonry->pieces, bodies, bodies->members.items[id].next)->is_uneven)
            carrier_sum_forces(bodies, id, world->step->seconds);
    }
}

bool masonry_break(Masonry *masonry, const WorldParts *world, const NarrowPhase *narrow_phase) {
    if (masonry->bonds.whole_count == 0
        && stresses_are_settled(&masonry->stresses, &masonry->pieces))
        return false;
    const size_t regrouped = masonry->pieces.regrouped.count;
    bonded_contacts_list(masonry, world->bodies, narrow_phase);
    array_clear(&masonry->blows.contacts);
    if (masonry->contacts.count > 0) {
        const BlowWorld parts = blow_world(masonry, world, narrow_phase->contacts.items);
        blows_foresee(&masonry->blows, &parts, narrow_phase);
        apply_failures(masonry, world, &masonry->failures);
        masonry_split(masonry, world);
        bonded_contacts_add_loads(masonry, world, narrow_phase);
    }
    for (size_t i = 0; i < masonry->forces.count; i++)
        array_push(&masonry->stresses.loads, masonry->forces.items[i]);
    stresses_run(
        &masonry->stresses, world->step,
        (StaticsWorld){world->bodies, world->pairs, &masonry->bonds, .pieces = &masonry->pieces});
    for (int i = 0; i < ANALYSES; i++)
        apply_failures(masonry, world, &masonry->stresses.analyses[i].statics.failures);
    masonry_split(masonry, world);
    bodies_tidy_awake(world->bodies);
    return masonry->pieces.regrouped.count > regrouped;
}

void masonry_end_step(Masonry *masonry) {
    array_clear(&masonry->forces);
    masonry->blows.spent_on_pushes = 0;
    masonry->reported_bonds = masonry->bonds.broken.count;
    masonry->reported_bodies = masonry->pieces.regrouped.count;
}
