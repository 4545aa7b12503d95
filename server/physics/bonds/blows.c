#include "server/physics/bonds/blows.h"

#include "server/physics/bonds/blow_damage.h"
#include "server/physics/dynamics/limit.h"

enum { PREPARING_WORK = 3 };  // in visits to a link

void blows_free(Blows *blows) {
    array_free(&blows->nodes);
    array_free(&blows->links);
    array_free(&blows->sites);
    array_free(&blows->marks);
    array_free(&blows->contacts);
    array_free(&blows->first_contact);
    array_free(&blows->seeds);
}

// ---- Nodes, sites and links ----

static uint32_t add_node(Blows *blows, const Body *body, BodyId id, float inverse_mass,
                         Vec3 inverse_inertia) {
    static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const Twist velocity = {float4_from(body->velocity), float4_from(body->angular_velocity)};
    BlowNode node = {velocity, velocity, .inverse_mass = inverse_mass, .id = id};
    for (int i = 0; i < 3; i++)
        node.inverse_inertia[i] = float4_from(
            quat_rotate(body->orientation,
                        vec3_mul(quat_unrotate(body->orientation, axes[i]), inverse_inertia)));
    array_push(&blows->nodes, node);
    blows->marks.items[id].node_in = blows->number;
    return blows->marks.items[id].node = (uint32_t)blows->nodes.count - 1;
}

/// A member that has no node of its own moves with the rest of its piece.
static uint32_t node_for(Blows *blows, const Bodies *bodies, BodyId id) {
    if (!blows_has_node(blows, id)) id = bodies_mover(bodies, id);
    if (blows_has_node(blows, id)) return blows->marks.items[id].node;
    if (bodies->flags.items[id] & MOTION_STATIC) return 0;
    const Body *body = &bodies->items[id];
    return add_node(blows, body, id, body->inverse_mass, body->inverse_inertia);
}

static bool lies_along(Vec3 normal, Vec3 heading) {
    return fabsf(vec3_dot(normal, heading)) < GUIDING_COSINE;
}

/// `strength` is the force, in N, that mortar over its area would bear.
static void add_link(Blows *blows, const Bodies *bodies, BlowLink *link, Vec3 heading,
                     float strength) {
    const BodyId a = link->body[0], b = link->body[1];
    const bool are_stones =
        strength > 0 && bodies_has_mass(bodies, a) && bodies_has_mass(bodies, b);
    link->is_along = (are_stones || bodies_is_bonded(bodies, a) || bodies_is_bonded(bodies, b))
                     && lies_along(quat_rotate(link->axes, vec3(0, 0, 1)), heading);
    link->compression = INFINITY;
    link->crushing = are_stones ? CRUSHING_STRENGTHS * strength * BLOW_SECONDS : INFINITY;
    link->node[0] = link->node[1] = UINT32_MAX;
    for (int side = 0; side < 2; side++)
        if (bodies_is_bonded(bodies, link->body[side])) blows_site_for(blows, link->body[side]);
    array_push(&blows->links, *link);
}

/// Its nearest points make one flat patch, which may close its gap over the length of the blow.
static void add_contact(Blows *blows, const BlowWorld *world, uint32_t index) {
    const Contact *contact = &world->contacts[index];
    const Manifold *manifold = &world->manifolds[contact->slot];
    const Body *a = &world->bodies->items[contact->a], *b = &world->bodies->items[contact->b];
    const ContactFrame frame = contact_frame(manifold->normal);
    blows->contacts.items[index].blow = blows->number;
    float gaps[MANIFOLD_POINTS], nearest = NO_GAP, closing = 0;
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        const Vec3 point = manifold_point(manifold, &frame, i);
        const float speed = vec3_dot(
            manifold->normal, vec3_sub(body_velocity_at(b, vec3_add(manifold->arm_b, point)),
                                       body_velocity_at(a, vec3_add(manifold->arm_a, point))));
        gaps[i] = manifold->gap[i] + speed * float_min(blows->time, contact->time);
        if (gaps[i] < nearest) closing = -speed;
        nearest = float_min(nearest, gaps[i]);
    }
    Vec3 low = {NO_GAP, NO_GAP, 0}, high = vec3_negate(low);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (gaps[i] > float_max(nearest, 0) + b->margin) continue;
        low = vec3_min(low, vec3(manifold->x[i], manifold->y[i], 0));
        high = vec3_max(high, vec3(manifold->x[i], manifold->y[i], 0));
    }
    const BodyExtra *extras = world->bodies->extras.items;
    const float mortar = float_min(extras[contact->a].mortar, extras[contact->b].mortar),
                width = float_min(a->inner_radius + 0.5f * a->core_radius,
                                  b->inner_radius + 0.5f * b->core_radius);
    const Vec3 middle = vec3_add_scaled(vec3_scale(frame.tangent[0], 0.5f * (low.x + high.x)),
                                        frame.tangent[1], 0.5f * (low.y + high.y));
    add_link(
        blows, world->bodies,
        &(BlowLink){.body = {contact->a, contact->b},
                    .arm = {vec3_add(manifold->arm_a, middle), vec3_add(manifold->arm_b, middle)},
                    .axes = quat_from_axes(frame.tangent[0], frame.tangent[1], manifold->normal),
                    .half = {0.5f * (high.x - low.x), 0.5f * (high.y - low.y)},
                    .friction = manifold->friction,
                    .target = nearest > b->margin ? -nearest / BLOW_SECONDS
                                                  : contact->restitution * float_max(closing, 0),
                    .index = index,
                    .is_contact = true},
        blows->heading, mortar * width * width);
}

static void add_contacts_of(Blows *blows, const BlowWorld *world, BodyId id) {
    blows->work--;
    for (uint32_t link = world->contacts ? blows->first_contact.items[id] : NO_CONTACT;
         link != NO_CONTACT; link = blows->contacts.items[link / 2].next[link % 2])
        if (blows->contacts.items[link / 2].blow != blows->number)
            add_contact(blows, world, link / 2);
}

/// The weight that a bond carries adds to the pull that it can bear.
static void add_bonds_of(Blows *blows, const BlowWorld *world, BodyId id, Vec3 heading) {
    const Body *bodies = world->bodies->items;
    for (uint32_t link = bonds_first_link(world->bonds, id); link != NO_BOND_LINK;
         link = bonds_next_link(world->bonds, link)) {
        const Bond *bond = &world->bonds->items[link / 2];
        if (blows_has_node(blows, bond->body[1 - link % 2])) continue;
        const Body *b = &bodies[bond->body[1]];
        const Vec3 arm = quat_rotate(b->orientation, bond->pose.position);
        const float strength = bond->state == TP_BOND_WHOLE ? bond->strength * bond->area : 0;
        add_link(
            blows, world->bodies,
            &(BlowLink){.body = {bond->body[0], bond->body[1]},
                        .arm = {vec3_add(arm, body_apart(&bodies[bond->body[0]], b)), arm},
                        .axes = quat_mul(b->orientation, bond->pose.orientation),
                        .half = bond_half(bond),
                        .friction = bond_friction(bond, bodies),
                        .tension = (strength + float_max(bond->load.force.z, 0)) * BLOW_SECONDS,
                        .shear = strength * BLOW_SECONDS,
                        .index = link / 2},
            heading, bond->strength * bond->area);
    }
}

// ---- Spreading ----

bool blows_only_guide(const Blows *blows, const BodyId ids[2], Vec3 normal) {
    for (int side = 0; side < 2 && blows->contacts.count > 0; side++) {
        const BlowMarks *marks = &blows->marks.items[ids[side]];
        if (marks->driven_in >= blows->first_of_step && lies_along(normal, marks->heading))
            return true;
    }
    return false;
}

static void solve(Blows *blows, const Bodies *bodies, int passes) {
    BlowLink *first = blows->links.items, *end = first + blows->links.count;
    for (BlowLink *link = first; link < end; link++) {
        if (blows->strains && link->is_along) {
            link->friction = 0;
            link->compression = link->crushing;
        }
        const uint32_t a = node_for(blows, bodies, link->body[0]),
                       b = node_for(blows, bodies, link->body[1]);
        if (a == link->node[0] && b == link->node[1]) continue;
        link->node[0] = a;
        link->node[1] = b;
        blow_link_prepare(link, blows->nodes.items, bodies->items);
        blows->work -= PREPARING_WORK;
    }
    for (int pass = 0; pass < passes; pass++) {
        float largest = 0;
        for (size_t i = 0; i < blows->links.count; i++)
            largest = float_max(
                largest, blow_link_solve(pass % 2 ? end - 1 - i : first + i, blows->nodes.items));
        blows->work -= (float)blows->links.count;
        if (largest <= BLOW_TOLERANCE * blows->speed) return;
    }
}

/// Takes in the contacts of each loose body and each piece that has been moved. Returns whether any
/// had some.
static bool open_moved_nodes(Blows *blows, const BlowWorld *world) {
    const Bodies *bodies = world->bodies;
    const size_t links = blows->links.count;
    for (size_t i = 1; i < blows->nodes.count && blows->links.count < MAX_BLOW_LINKS; i++) {
        BlowNode *node = &blows->nodes.items[i];
        const Twist change = twist_add_scaled(node->velocity, node->before, -1);
        const float speed =
            vec3_length(float4_xyz(change.linear))
            + vec3_length(float4_xyz(change.angular)) * bodies->items[node->id].core_radius;
        if (node->is_open || speed < BLOW_TOLERANCE * blows->speed) continue;
        node->is_open = true;
        if (!(bodies->flags.items[node->id] & BODY_CARRIER)) {
            add_contacts_of(blows, world, node->id);
            continue;
        }
        for (BodyId id = node->id;
             world->contacts && (id = bodies->members.items[id].next) != GROUND;)
            add_contacts_of(blows, world, id);
    }
    return blows->links.count > links;
}

/// It takes with it what it has received, and leaves its piece's node. A member that carries far
/// more than its own momentum is made heavier, or the passes would hardly get a blow through it.
/// That changes only how fast it slips.
static void set_free(Blows *blows, const BlowWorld *world, BlowSite site) {
    const Bodies *bodies = world->bodies;
    const Member *member = &bodies->members.items[site.id];
    const Body *body = &bodies->items[site.id];
    const uint32_t whole = node_for(blows, bodies, site.id);
    const BlowNode piece = blows->nodes.items[whole];
    const Vec3 arm = body_apart(&bodies->items[piece.id], body);
    const Twist now = {piece.velocity.linear
                           + float4_cross(piece.velocity.angular, float4_from(arm)),
                       piece.velocity.angular};
    const Wrench gained = {
        vec3_scale(vec3_sub(float4_xyz(now.linear), body->velocity), 1 / member->inverse_mass),
        body_apply_inertia(body, vec3_sub(float4_xyz(now.angular), body->angular_velocity))};
    const Wrench excess = wrench_add_scaled(site.received, gained, -1);
    const float carried = world->contacts
                              ? vec3_length(excess.force) * member->inverse_mass / blows->speed
                              : 0,
                lightness = 1 / float_max(CARRIED_MASS_SHARE * carried, 1);

    const uint32_t own = add_node(blows, body, site.id, lightness * member->inverse_mass,
                                  vec3_scale(member->inverse_inertia, lightness));
    BlowNode *node = &blows->nodes.items[own];
    node->velocity = now;
    node->is_open = blows->strains = true;
    blow_node_push(node, excess);
    blow_node_push(&blows->nodes.items[whole], wrench_scale(wrench_from(excess, arm), -1));
    add_bonds_of(blows, world, site.id, vec3_normalise_or(site.pushed.force, blows->heading));
    add_contacts_of(blows, world, site.id);
}

/// One that is pushed to a fair speed counts as loaded too: many such may tear out a whole panel.
/// Returns whether there were any.
static bool free_loaded_members(Blows *blows, const BlowWorld *world) {
    const Bodies *bodies = world->bodies;
    const size_t count = blows->sites.count, nodes = blows->nodes.count;
    blows_sum_impulses(blows, bodies, false);
    for (size_t i = 0; i < count && blows->links.count < MAX_BLOW_LINKS; i++) {
        const BlowSite site = blows->sites.items[i];
        const Member *member = &bodies->members.items[site.id];
        const float share = vec3_length(site.received.force) / member->capacity
                            + vec3_length(site.received.torque) / member->bending_capacity;
        if (!blows_has_node(blows, site.id)
            && (share > LOOSENING_SHARE * BLOW_SECONDS
                || vec3_length(site.pushed.force) * member->inverse_mass > MAX_HOLDING_SLIP))
            set_free(blows, world, site);
    }
    return blows->nodes.count > nodes;
}

/// The first contact's bodies take in their others before any member is tried alone, since those
/// may share the blow.
static void spread(Blows *blows, const BlowWorld *world, float work) {
    const float kept_back = blows->work - work;
    solve(blows, world->bodies, BLOW_PASSES);
    if (work > 0 && open_moved_nodes(blows, world)) solve(blows, world->bodies, BLOW_PASSES);
    while (blows->work - BLOW_PASSES * (float)blows->links.count > kept_back) {
        const bool has_freed = free_loaded_members(blows, world);
        if (!open_moved_nodes(blows, world) && !has_freed) break;
        solve(blows, world->bodies, BLOW_PASSES);
    }
    if (blows->strains) solve(blows, world->bodies, BLOW_PASSES);
}

// ---- The outcome ----

static void add_load(const BlowWorld *world, BodyId id, Wrench impulse) {
    if (!bodies_is_bonded(world->bodies, id) || vec3_length(impulse.force) == 0) return;
    array_push(world->loads, (Load){id, .wrench = wrench_scale(impulse, 1 / BLOW_SECONDS),
                                    .is_blow = true, .is_late = !world->contacts});
}

static void mark_driven(Blows *blows) {
    for (size_t i = 1; i < blows->nodes.count; i++) {
        BlowMarks *marks = &blows->marks.items[blows->nodes.items[i].id];
        if (marks->driven_in >= blows->first_of_step) continue;
        marks->driven_in = blows->number;
        marks->heading = blows->heading;
    }
}

static void finish(Blows *blows, const BlowWorld *world) {
    if (blows->strains) blow_damage_find(blows, world);
    for (const BlowLink *link = blows->links.items; link < blows->links.items + blows->links.count;
         link++) {
        if (!link->is_contact || blows->contacts.items[link->index].impulse > 0) continue;
        blows->contacts.items[link->index].impulse = link->rows[0].impulse;
        for (unsigned side = 0; side < 2; side++)
            add_load(world, link->body[side], blow_link_impulse(link, side));
    }
}

static void begin(Blows *blows, float time, float speed, Vec3 heading) {
    array_clear(&blows->nodes);
    array_clear(&blows->links);
    array_clear(&blows->sites);
    array_push(&blows->nodes, (BlowNode){.id = GROUND, .is_open = true});
    blows->number++;
    blows->strains = false;
    blows->heading = heading;
    blows->time = time;
    blows->speed = speed;
}

void blows_push(Blows *blows, const BlowWorld *world, const Loads *pushes) {
    const Bodies *bodies = world->bodies;
    array_resize(&blows->marks, bodies->count);
    begin(blows, 0, MIN_BREAKING_SLIP, vec3(0, 0, 0));
    for (const Load *push = pushes->items; push < pushes->items + pushes->count; push++) {
        const uint32_t index = node_for(blows, bodies, push->id);
        BlowNode *node = &blows->nodes.items[index];
        blows_site_for(blows, push->id)->pushed = push->wrench;
        blow_node_push(node, wrench_from(push->wrench, body_apart(&bodies->items[node->id],
                                                                  &bodies->items[push->id])));
        add_load(world, push->id, push->wrench);
        const float speed =
            vec3_length(push->wrench.force) * bodies->members.items[push->id].inverse_mass;
        if (speed > blows->speed) blows->heading = vec3_direction(push->wrench.force);
        blows->speed = float_max(blows->speed, speed);
    }
    blows->work = PUSH_BUDGET - blows->spent_on_pushes;
    spread(blows, world, 0.5f * blows->work);
    finish(blows, world);
    blows->spent_on_pushes = float_min(PUSH_BUDGET - blows->work, PUSH_BUDGET);
}

void blows_try_contact(Blows *blows, const BlowWorld *world, uint32_t index) {
    const Contact *contact = &world->contacts[index];
    const Body *bodies = world->bodies->items;
    const Vec3 approach = vec3_sub(bodies[contact->a].velocity, bodies[contact->b].velocity);
    begin(blows, contact->time, contact->speed,
          vec3_normalise_or(approach, world->manifolds[contact->slot].normal));
    add_contact(blows, world, index);
    spread(blows, world, float_max(0.5f * blows->work, 0));
    finish(blows, world);
    if (blows->strains) mark_driven(blows);
}
