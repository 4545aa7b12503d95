#include "server/lab/measurement/inspector.h"

#include <assert.h>
#include <stdio.h>

#include "server/lab/measurement/joint_load.h"
#include "server/lab/measurement/touch.h"
#include "server/scene/convert.h"

static_assert(MAX_PLAYERS < UINT8_MAX, "a place fits in a byte");

typedef struct {
    Inspector *inspector;
    SlotMap slots;
} InspectContext;

static Vec3 tensor_times(const tp_mat3 *tensor, Vec3 v) {
    const float(*m)[3] = tensor->m;
    return vec3(vec3_dot(vec3(m[0][0], m[0][1], m[0][2]), v),
                vec3_dot(vec3(m[1][0], m[1][1], m[1][2]), v),
                vec3_dot(vec3(m[2][0], m[2][1], m[2][2]), v));
}

/// Read from the solver's tensor, so that one which did not turn with its body would show.
static float moment_about(const tp_mat3 *tensor, Quat orientation, Vec3 own_axis) {
    Vec3 axis = quat_rotate(orientation, own_axis);
    return float_max(vec3_dot(axis, tensor_times(tensor, axis)), 0);
}

Inspection inspect_body(const Game *game, EntityId id, uint32_t slot) {
    const Entity *entity = &game->entities.items[id];
    EntityState state = game_entity_state(game, id);
    tp_body_details details;
    tp_mat3 tensor;
    tp_body_get_details(game->world, entity->body, &details);
    tp_body_get_inertia(game->world, entity->body, &tensor);
    Quat turn = state.pose.orientation;
    Inspection body = {.slot = slot,
                       .is_static = entity->is_static,
                       .is_kinematic = entity->is_kinematic,
                       .is_asleep = !entity->is_static && !state.awake,
                       .mass = details.mass,
                       .friction = details.friction,
                       .restitution = details.restitution,
                       .pose = entity_centre_pose(entity, state.pose),
                       .velocity = state.velocity,
                       .spin = state.angular_velocity,
                       .moments = vec3(moment_about(&tensor, turn, vec3(1, 0, 0)),
                                       moment_about(&tensor, turn, vec3(0, 1, 0)),
                                       moment_about(&tensor, turn, vec3(0, 0, 1))),
                       .angular_momentum = tensor_times(&tensor, state.angular_velocity)};
    for (int i = 0; i < 9; i++) body.inertia[i / 3][i % 3] = tensor.m[i / 3][i % 3];
    body.kinetic_energy = 0.5f * body.mass * vec3_dot(body.velocity, body.velocity)
                          + 0.5f * vec3_dot(body.spin, body.angular_momentum);
    return body;
}

/// Keeps the list in order, hardest first.
static void list_contact(Inspection *body, InspectedContact contact) {
    body->contact_count++;
    uint32_t at = body->listed_count;
    if (at < INSPECTED_CONTACTS) body->listed_count++;
    for (; at > 0 && body->contacts[at - 1].impulse < contact.impulse; at--)
        if (at < INSPECTED_CONTACTS) body->contacts[at] = body->contacts[at - 1];
    if (at < INSPECTED_CONTACTS) body->contacts[at] = contact;
}

/// As the contact's second body has it, with the ground for the other.
static InspectedContact describe(const tp_contact *contact) {
    InspectedContact described = {.other = NO_SLOT,
                                  .normal = vec3_from_physics(contact->normal),
                                  .impulse = contact->impulse,
                                  .gap = contact_least_gap(contact)};
    for (int i = 0; i < contact->point_count; i++)
        if (contact_point_touches(contact, i))
            described.position =
                vec3_lerp(described.position, vec3_from_physics(contact->points[i].position),
                          1 / (float)++described.point_count);
    return described;
}

static void note_side(const InspectContext *pass, const tp_contact *contact, bool is_first) {
    Inspector *inspector = pass->inspector;
    uint8_t place = inspector->places.items[is_first ? contact->user_data_a : contact->user_data_b];
    if (place == 0 || !contact_touches(contact)) return;
    InspectedContact described = describe(contact);
    if (is_first) described.normal = vec3_negate(described.normal);
    if (!contact_is_with_ground(contact)) {
        EntityId other = (EntityId)(is_first ? contact->user_data_b : contact->user_data_a);
        described.other = pass->slots.slot_of(pass->slots.context, other);
        if (described.other == NO_SLOT) return;
    }
    list_contact(&inspector->bodies.items[place - 1].inspection, described);
}

static void note_contact(void *context, const tp_contact *contact) {
    note_side(context, contact, false);
    if (!contact_is_with_ground(contact)) note_side(context, contact, true);
}

/// Keeps the list in order: by the share of their strength, and then by force.
static void list_joint(Inspection *body, const InspectedJoint *joint) {
    body->joint_count++;
    uint32_t at = body->listed_joint_count;
    if (at < INSPECTED_JOINTS) body->listed_joint_count++;
    for (; at > 0; at--) {
        const JointLoad *above = &body->joints[at - 1].load, *own = &joint->load;
        if (above->share != own->share ? above->share > own->share : above->force >= own->force)
            break;
        if (at < INSPECTED_JOINTS) body->joints[at] = body->joints[at - 1];
    }
    if (at < INSPECTED_JOINTS) body->joints[at] = *joint;
}

static void inspect_joints(Inspected *body, const Game *game, SlotMap slots) {
    for (JointId id = joints_first(&game->joints, body->id); id != NO_JOINT;
         id = joints_next(&game->joints, id, body->id)) {
        const Joint *joint = &game->joints.items[id];
        InspectedJoint inspected = {.other = NO_SLOT,
                                    .is_angle = joint->kind != TP_JOINT_SLIDER
                                                && !joint_has_length(joint->kind)};
        tp_joint_state state;
        if (!joint_load_read(game, id, &state, &inspected.load)) continue;
        EntityId other = joint_other(joint, body->id);
        if (other != NO_ENTITY) inspected.other = slots.slot_of(slots.context, other);
        inspected.position = state.position;
        snprintf(inspected.kind.text, sizeof inspected.kind.text, "%s",
                 tp_joint_kind_name(joint->kind));
        list_joint(&body->inspection, &inspected);
    }
}

static void inspect_piece(Inspection *body, const Game *game, EntityId id) {
    tp_piece piece;
    if (!tp_body_get_piece(game->world, game->entities.items[id].body, &piece)) return;
    body->piece_count = 1;
    body->piece =
        (InspectedPiece){piece.id, piece.body_count, piece.is_anchored, .mass = piece.mass};
}

/// Keeps the list in order, with the cracks last.
static void list_bond(Inspection *body, InspectedBond bond) {
    body->piece.bond_count++;
    uint32_t at = body->listed_bond_count;
    if (at < INSPECTED_BONDS) body->listed_bond_count++;
    for (; at > 0 && !bond.is_cracked; at--) {
        const InspectedBond *above = &body->bonds[at - 1];
        if (!above->is_cracked && above->share >= bond.share) break;
        if (at < INSPECTED_BONDS) body->bonds[at] = *above;
    }
    if (at < INSPECTED_BONDS) body->bonds[at] = bond;
}

static void note_bond(void *context, const tp_bond *bond) {
    const InspectContext *pass = context;
    bool is_on_ground = bond->a.generation == 0;
    const EntityId ids[] = {(EntityId)bond->user_data_b, (EntityId)bond->user_data_a};
    for (int side = 0; side < (is_on_ground ? 1 : 2); side++) {
        uint8_t place = pass->inspector->places.items[ids[side]];
        Inspection *body = place ? &pass->inspector->bodies.items[place - 1].inspection : NULL;
        if (!body || body->piece_count == 0) continue;
        uint32_t other =
            is_on_ground ? NO_SLOT : pass->slots.slot_of(pass->slots.context, ids[1 - side]);
        list_bond(body, (InspectedBond){other, bond->state == TP_BOND_CRACKED, bond->area,
                                        bond->pressure, bond->share});
    }
}

static void add_body(Inspector *inspector, const Game *game, uint32_t slot, SlotMap slots) {
    Inspected body = {.inspection.slot = slot};
    body.is_gone = !slots.entity_in(slots.context, slot, &body.id)
                   || body.id >= game->entities.count || !game->entities.items[body.id].is_alive;
    if (!body.is_gone) {
        body.inspection = inspect_body(game, body.id, slot);
        inspect_joints(&body, game, slots);
        inspect_piece(&body.inspection, game, body.id);
    }
    array_push(&inspector->bodies, body);
    if (!body.is_gone) inspector->places.items[body.id] = (uint8_t)inspector->bodies.count;
}

void inspector_inspect(Inspector *inspector, const Game *game, const Interest *interests,
                       size_t count, SlotMap slots) {
    assert(count <= MAX_PLAYERS);
    array_clear(&inspector->bodies);
    array_resize(&inspector->places, game->entities.count);
    for (size_t i = 0; i < count; i++)
        if (interest_inspects(interests[i]) && !inspector_find(inspector, interests[i].slot))
            add_body(inspector, game, interests[i].slot, slots);

    bool has_any = false, has_resting = false, has_bonded = false;
    for (size_t i = 0; i < inspector->bodies.count; i++) {
        const Inspected *body = &inspector->bodies.items[i];
        has_any |= !body->is_gone;
        has_bonded |= body->inspection.piece_count > 0;
        has_resting |= body->inspection.is_asleep || body->inspection.is_static;
    }
    if (!has_any) return;
    if (has_bonded)
        tp_world_visit_bonds(game->world, note_bond, &(InspectContext){inspector, slots});
    tp_world_visit_contacts(game->world, has_resting, note_contact,
                            &(InspectContext){inspector, slots});
    for (size_t i = 0; i < inspector->bodies.count; i++)
        if (!inspector->bodies.items[i].is_gone)
            inspector->places.items[inspector->bodies.items[i].id] = 0;
}

const Inspected *inspector_find(const Inspector *inspector, uint32_t slot) {
    for (size_t i = 0; i < inspector->bodies.count; i++)
        if (inspector->bodies.items[i].inspection.slot == slot) return &inspector->bodies.items[i];
    return NULL;
}

void inspector_free(Inspector *inspector) {
    array_free(&inspector->bodies);
    array_free(&inspector->places);
}
