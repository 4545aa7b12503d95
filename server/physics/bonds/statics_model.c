// Copying a piece, and the loads on it, for statics.h.

#include "server/physics/bonds/statics.h"

enum { NODE_WORK = 12, BOND_WORK = 4 };  // in visits to a spring

Wrench manifold_load(const Manifold *manifold, unsigned side) {
    const ContactFrame frame = contact_frame(manifold->normal);
    Wrench load = {manifold->friction_force, vec3_scale(manifold->normal, manifold->twist)};
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        load = wrench_add_scaled(
            load,
            wrench_from((Wrench){.force = manifold->normal}, manifold_point(manifold, &frame, i)),
            manifold->force[i]);
    return wrench_scale(wrench_from(load, side ? manifold->arm_b : manifold->arm_a), side ? 1 : -1);
}

Wrench joint_load(const Joint *joint, const Body *bodies, unsigned side) {
    const Body *b = &bodies[joint->body[1]];
    const Vec3 arm = vec3_add(body_apart(&bodies[joint->member[side]], b),
                              quat_rotate(b->orientation, joint->anchor_b));
    return wrench_scale(wrench_from((Wrench){joint->mean_force, joint->mean_torque}, arm),
                        side ? 1 : -1);
}

static void add_load(const Statics *statics, Vec6 *loads, uint32_t node, Wrench load) {
    const Double3 force = double3_from(load.force),
                  arm = double3_from(statics->nodes.items[node].pose.position);
    const Vec6 about_origin =
        vec6_from(force, double3_add(double3_from(load.torque), double3_cross(arm, force)));
    loads[node] = vec6_add_scaled(loads[node], &about_origin, 1);
}

static void add_joints(Statics *statics, const Bodies *bodies, BodyId holder) {
    for (uint32_t link = joints_first_link(&bodies->joints, holder); link != NO_JOINT_LINK;
         link = joints_next_link(&bodies->joints, link)) {
        const Joint *joint = &bodies->joints.items[link / 2];
        if (bodies_is_dynamic(bodies, joint->body[0]) || bodies_is_dynamic(bodies, joint->body[1]))
            add_load(statics, statics->loads.items,
                     bodies->members.items[joint->member[link % 2]].node,
                     joint_load(joint, bodies->items, link % 2));
    }
}

/// Its weight and its own forces, and those of its contacts that are asleep.
static Wrench lasting_load(const Bodies *bodies, const Pairs *pairs, BodyId id) {
    const Body *body = &bodies->items[id];
    Wrench load = {vec3_scale(body->acceleration, 1 / bodies->members.items[id].inverse_mass),
                   body->torque};
    uint32_t link =
        id < pairs->first_dormant.count ? pairs->first_dormant.items[id] : NO_DORMANT_LINK;
    for (; link != NO_DORMANT_LINK; link = pairs->dormant.items[link / 2].next[link % 2]) {
        if (!pairs->dormant.items[link / 2].pair.touched) continue;
        for (uint32_t slot = link / 2; slot != NO_SLOT; slot = pairs_next_slot(pairs, slot))
            if (manifold_is_loaded(&pairs->manifolds.items[slot]))
                load = wrench_add_scaled(load,
                                         manifold_load(&pairs->manifolds.items[slot], link % 2), 1);
    }
    return load;
}

// D'Alembert's principle. A member at r from the centre takes the force  m (a + α × r + ω × (ω ×
// r)) and the torque  I α + ω × I ω,  where a and α are those that balance the loads.
static void subtract_inertia(Statics *statics, const Bodies *bodies, const Body *carrier,
                             Vec6 *loads, Vec3 spin) {
    const Vec3 centre = body_apart(&bodies->items[statics->nodes.items[0].id], carrier);
    Vec6 sum = {0};
    for (size_t i = 0; i < statics->nodes.count; i++) sum = vec6_add_scaled(sum, &loads[i], 1);
    const Double3 force = vec6_linear(&sum),
                  torque =
                      double3_sub(vec6_angular(&sum), double3_cross(double3_from(centre), force));
    const Vec3 linear = vec3_scale(double3_round(force), carrier->inverse_mass),
               angular = body_apply_inverse_inertia(
                   carrier, vec3_sub(double3_round(torque),
                                     vec3_cross(spin, body_apply_inertia(carrier, spin))));
    for (uint32_t i = 0; i < statics->nodes.count; i++) {
        const Body *body = &bodies->items[statics->nodes.items[i].id];
        const Vec3 arm = vec3_sub(statics->nodes.items[i].pose.position, centre),
                   acceleration = vec3_add(vec3_add(linear, vec3_cross(angular, arm)),
                                           vec3_cross(spin, vec3_cross(spin, arm)));
        const Vec3 turning = vec3_add(body_apply_inertia(body, angular),
                                      vec3_cross(spin, body_apply_inertia(body, spin)));
        add_load(statics, loads, i,
                 (Wrench){vec3_scale(acceleration, -1 / body->inverse_mass), vec3_negate(turning)});
    }
}

static void gather_loads(Statics *statics, const StaticsWorld *world, const Piece *piece) {
    const Bodies *bodies = world->bodies;
    StaticsState *state = &statics->state;
    array_clear(&statics->loads);
    array_clear(&statics->blows);
    Vec6 *loads = array_resize(&statics->loads, statics->nodes.count + 1),
         *blows = array_resize(&statics->blows, statics->nodes.count + 1);
    for (uint32_t i = 0; i < statics->nodes.count; i++) {
        const BodyId id = statics->nodes.items[i].id;
        add_load(statics, loads, i, lasting_load(bodies, world->pairs, id));
        if (piece->carrier == GROUND) add_joints(statics, bodies, id);
    }
    float hardest = 0;
    for (uint32_t i = piece->first_load; i != NO_LOAD; i = world->loads->items[i].next) {
        const Load *load = &world->loads->items[i];
        const uint32_t node = bodies->members.items[load->id].node;
        add_load(statics, load->is_blow ? blows : loads, node, load->wrench);
        if (!load->is_blow || vec3_length(load->wrench.force) <= hardest) continue;
        hardest = vec3_length(load->wrench.force);
        state->struck = node;
        state->has_blows = true;
        state->is_late = load->is_late;
    }
    if (piece->carrier == GROUND) return;
    const Body *carrier = &bodies->items[piece->carrier];
    add_joints(statics, bodies, piece->carrier);
    subtract_inertia(statics, bodies, carrier, loads, carrier->angular_velocity);
    if (state->has_blows) subtract_inertia(statics, bodies, carrier, blows, vec3(0, 0, 0));
}

/// The guess is the last solution, less the motion of the node that is now fixed.
static void copy_nodes(Statics *statics, Bodies *bodies, const Piece *piece) {
    array_clear(&statics->nodes);
    array_clear(&statics->guess);
    for (BodyId id = piece->first; id != GROUND; id = bodies->members.items[id].next) {
        Member *member = &bodies->members.items[id];
        const Transform pose = {body_apart(&bodies->items[piece->first], &bodies->items[id]),
                                bodies->items[id].orientation};
        const Double3 turn = double3_rotate(pose.orientation, double3_from(member->turn)),
                      shift = double3_rotate(pose.orientation, double3_from(member->shift));
        member->node = (uint32_t)statics->nodes.count;
        array_push(&statics->nodes, (StaticsNode){id, .pose = pose});
        array_push(
            &statics->guess,
            vec6_from(double3_add(shift, double3_cross(double3_from(pose.position), turn)), turn));
    }
    array_push(&statics->guess, (Vec6){0});
    const Vec6 fixed = statics->guess.items[statics->state.fixed];
    for (size_t i = 0; i < statics->nodes.count; i++)
        statics->guess.items[i] = vec6_add_scaled(statics->guess.items[i], &fixed, -1);
}

/// In ascending order of their lower nodes.
static void copy_bonds(Statics *statics, const Bodies *bodies, const Bonds *bonds) {
    const uint32_t count = (uint32_t)statics->nodes.count;
    float weakest = INFINITY, area = 0;
    array_clear(&statics->bonds);
    for (uint32_t node = 0; node < count; node++) {
        for (uint32_t link = bonds_first_link(bonds, statics->nodes.items[node].id);
             link != NO_BOND_LINK; link = bonds_next_link(bonds, link)) {
            const Bond *bond = &bonds->items[link / 2];
            const uint32_t b = bodies->members.items[bond->body[1]].node,
                           a = bodies->flags.items[bond->body[0]] & BODY_BONDED
                                   ? bodies->members.items[bond->body[0]].node
                                   : count;
            if (a < node || b < node) continue;
            array_push(&statics->bonds,
                       (StaticsBond){link / 2,
                                     {a, b},
                                     transform_mul(statics->nodes.items[b].pose, bond->pose),
                                     bond->state == TP_BOND_CRACKED,
                                     .crack = bond->crack});
            weakest = float_min(weakest, bond->strength);
            area += bond->area;
        }
    }
    statics->state.unit_energy =
        (double)weakest * (double)weakest * (double)area / (double)statics->bonds.count;
}

void statics_begin(Statics *statics, const StaticsWorld *world, uint32_t piece) {
    Piece *found = &world->pieces->items[piece];
    statics->state = (StaticsState){.stage = STATICS_ASSEMBLING,
                                    .piece = piece,
                                    .piece_id = found->id,
                                    .fixed = found->count - (found->carrier != GROUND)};
    array_clear(&statics->failing);
    copy_nodes(statics, world->bodies, found);
    copy_bonds(statics, world->bodies, world->bonds);
    gather_loads(statics, world, found);
    statics->grid.work +=
        (float)(NODE_WORK * statics->nodes.count + BOND_WORK * statics->bonds.count);
}
