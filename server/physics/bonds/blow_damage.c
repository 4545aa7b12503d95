#include "server/physics/bonds/blow_damage.h"

static const BlowNode *node_of(const Blows *blows, BodyId id) {
    const BlowMarks *marks = &blows->marks.items[id];
    return &blows->nodes.items[marks->node_in == blows->number ? marks->node : 0];
}

/// Of a member that has been set free, against the rest of its piece.
static Twist motion_of(const Blows *blows, const Bodies *bodies, BodyId id) {
    const Twist own = node_of(blows, id)->velocity;
    if (!bodies_is_carried(bodies, id)) return own;
    const BodyId carrier = bodies_mover(bodies, id);
    const Twist rest = node_of(blows, carrier)->velocity;
    const Float4 arm = float4_from(body_apart(&bodies->items[carrier], &bodies->items[id]));
    return (Twist){own.linear - rest.linear - float4_cross(rest.angular, arm),
                   own.angular - rest.angular};
}

/// The share of the members' present motion that their bonds could not take from them. By the upper
/// bound theorem of plasticity, they give way if the loads do more work in any motion than the
/// bonds can absorb. That holds however far the passes are from converging.
static float share_unresisted(Blows *blows, const Bodies *bodies) {
    float work = 0, absorbed = 0;
    blows_sum_impulses(blows, bodies, true);
    for (const BlowSite *site = blows->sites.items; site < blows->sites.items + blows->sites.count;
         site++) {
        if (node_of(blows, site->id)->id != site->id) continue;
        const Body *body = &bodies->items[site->id];
        const Twist motion = motion_of(blows, bodies, site->id);
        const Vec3 shared = vec3_sub(
                       float4_xyz(node_of(blows, site->id)->velocity.linear - motion.linear),
                       body->velocity),
                   excess = vec3_add_scaled(site->received.force, shared,
                                            -1 / bodies->members.items[site->id].inverse_mass);
        work += vec3_dot(excess, float4_xyz(motion.linear))
                + vec3_dot(site->received.torque, float4_xyz(motion.angular));
    }
    for (size_t i = 0; i < blows->links.count; i++)
        if (!blows->links.items[i].is_contact)
            absorbed += blow_link_dissipation(&blows->links.items[i], blows->nodes.items);
    return work > absorbed ? 1 - absorbed / work : 0;
}

/// Marks the members that go on fast enough to leave their piece.
static void mark_leaving(Blows *blows, const Bodies *bodies) {
    const float share = share_unresisted(blows, bodies);
    float fastest = 0;
    for (BlowSite *site = blows->sites.items; site < blows->sites.items + blows->sites.count;
         site++) {
        const bool is_free = node_of(blows, site->id)->id == site->id;
        site->speed =
            is_free ? share * vec3_length(float4_xyz(motion_of(blows, bodies, site->id).linear))
                    : 0;
        fastest = float_max(fastest, site->speed);
    }
    blows->leaving_speed = float_max(SLIP_SHARE * fastest, MAX_HOLDING_SLIP);
}

static bool is_leaving(const Blows *blows, BodyId id) {
    const BlowMarks *marks = &blows->marks.items[id];
    return marks->site_in == blows->number
           && blows->sites.items[marks->site].speed > blows->leaving_speed;
}

static void fail(const BlowWorld *world, const BlowLink *link) {
    const Wrench load = wrench_scale(blow_link_own_impulse(link), 1 / BLOW_SECONDS);
    const float share = bond_share(world->bonds, &world->bonds->items[link->index], load);
    array_push(world->failures, (Failure){link->index, load, float_max(share, 1), .is_blow = true});
}

/// A bond that gives way far more slowly than the worst is taken to stretch, and to hold. One
/// between a member that leaves and one that stays cannot, even if it is only a pivot.
void blow_damage_find(Blows *blows, const BlowWorld *world) {
    BlowLink *first = blows->links.items, *end = first + blows->links.count;
    float worst = 0;
    for (BlowLink *link = first; link < end; link++) {
        link->slip = blow_link_slip(link, blows->nodes.items);
        if (!link->is_contact) worst = float_max(worst, link->slip);
    }
    mark_leaving(blows, world->bodies);
    const float least = float_clamp(SLIP_SHARE * worst, MIN_BREAKING_SLIP, MAX_HOLDING_SLIP);
    for (const BlowLink *link = first; link < end; link++) {
        const bool parts = is_leaving(blows, link->body[0]) != is_leaving(blows, link->body[1]);
        if (link->shear > 0 && (parts || link->slip > least)) fail(world, link);
        if (link->is_along && link->slip > CRUSHING_SLIP
            && blow_link_grinds(link, blows->nodes.items))
            array_push(
                world->crushed,
                (CrushedPair){{link->body[0], link->body[1]},
                              .resistance = link->crushing * 0.5f * (link->half.u + link->half.v)});
    }
    blows->work -= 2 * (float)blows->links.count;
}
