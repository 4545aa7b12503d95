#include "server/physics/bonds/bonds.h"

#include "server/physics/convert.h"

void bonds_free(Bonds *bonds) {
    array_free(bonds);
    array_free(&bonds->corners);
    array_free(&bonds->first_link);
    array_free(&bonds->broken);
}

void bonds_copy(Bonds *to, const Bonds *from) {
    array_assign(to, from);
    array_assign(&to->corners, &from->corners);
    array_assign(&to->first_link, &from->first_link);
    array_assign(&to->broken, &from->broken);
    to->whole_count = from->whole_count;
    to->gone_count = from->gone_count;
}

void bonds_add(Bonds *bonds, Bond bond, const Corner *corners) {
    bond.first_corner = (uint32_t)bonds->corners.count;
    for (int i = 0; i < bond.corner_count; i++) array_push(&bonds->corners, corners[i]);
    for (uint32_t side = bond.body[0] == GROUND; side < 2; side++) {
        while (bonds->first_link.count <= bond.body[side])
            array_push(&bonds->first_link, NO_BOND_LINK);
        bond.next[side] = bonds->first_link.items[bond.body[side]];
        bonds->first_link.items[bond.body[side]] = 2 * (uint32_t)bonds->count + side;
    }
    bonds->whole_count += bond.state == TP_BOND_WHOLE;
    array_push(bonds, bond);
}

void bonds_set_state(Bonds *bonds, Bond *bond, tp_bond_state state) {
    bonds->whole_count -= bond->state == TP_BOND_WHOLE;
    bonds->gone_count += state == TP_BOND_GONE;
    bond->state = (uint8_t)state;
}

void bonds_compact(Bonds *bonds) {
    Bonds old = *bonds;
    *bonds = (Bonds){.broken = old.broken};
    for (size_t i = 0; i < old.count; i++)
        if (old.items[i].state != TP_BOND_GONE)
            bonds_add(bonds, old.items[i], &old.corners.items[old.items[i].first_corner]);
    old.broken.items = NULL;
    bonds_free(&old);
}

float bond_friction(const Bond *bond, const Body *bodies) {
    return sqrtf(bodies[bond->body[0]].friction * bodies[bond->body[1]].friction);
}

// As in an elastic beam. The pressure at (u, v) is  N / A + Mu v / Iu - Mv u / Iv,  and the shear
// is at most  V / A + T r / (Iu + Iv).
float bond_share(const Bonds *bonds, const Bond *bond, Wrench load) {
    const float along_u = load.torque.y / bond->spread.u, along_v = -load.torque.x / bond->spread.v;
    const Corner *corners = &bonds->corners.items[bond->first_corner];
    float bending = 0;
    for (int i = 0; i < bond->corner_count; i++)
        bending = float_max(bending, along_u * corners[i].u + along_v * corners[i].v);
    float shear = vec3_length(vec3(load.force.x, load.force.y, 0))
                  + fabsf(load.torque.z) * bond->reach / (bond->spread.u + bond->spread.v);
    return float_max(bending - load.force.z, shear) / (bond->area * bond->strength);
}

tp_bond bond_describe(const Bond *bond, const Bodies *bodies) {
    const Body *b = &bodies->items[bond->body[1]];
    const Transform pose = transform_mul((Transform){b->position, b->orientation}, bond->pose);
    const Quat q = pose.orientation;
    const Corner half = bond_half(bond);
    return (tp_bond){.a = bodies_handle(bodies, bond->body[0]),
                     .b = bodies_handle(bodies, bond->body[1]),
                     .user_data_a = bodies->items[bond->body[0]].user_data,
                     .user_data_b = bodies->items[bond->body[1]].user_data,
                     .face = bond->face,
                     .state = bond->state,
                     .point = vec3_to_public(pose.position),
                     .normal = vec3_to_public(quat_rotate(q, vec3(0, 0, 1))),
                     .half_u = vec3_to_public(quat_rotate(q, vec3(half.u, 0, 0))),
                     .half_v = vec3_to_public(quat_rotate(q, vec3(0, half.v, 0))),
                     .area = bond->area,
                     .strength = bond->strength,
                     .force = vec3_to_public(quat_rotate(q, bond->load.force)),
                     .torque = vec3_to_public(quat_rotate(q, bond->load.torque)),
                     .share = bond->share,
                     .pressure = float_max(bond->load.force.z, 0) / bond->area};
}
