#include "server/physics/solver/impact_joint.h"

#include "server/physics/solver/kernels.h"

static Float4 from_vec3(Vec3 v) {
    return (Float4){v.x, v.y, v.z, 0};
}

static bool takes_part(const JointRow *row, int slot, float substep) {
    if (row->low == row->high) return false;
    return slot < SPRING_SLOT
           || (slot >= LIMIT_SLOT
               && (row->impulse != 0 || fabsf(row->bias) * substep < LINEAR_SLOP));
}

void impact_joint_add(ImpactJointRows *rows, const Batch *batch, const Edge *edge, ImpactBody *a,
                      ImpactBody *b) {
    JointRow read[MAX_JOINT_ROWS];
    uint8_t slots[MAX_JOINT_ROWS];
    int count = batch->kernels->read_joint_rows(batch, edge->lane, read, slots);
    for (int i = 0; i < count; i++) {
        if (!takes_part(&read[i], slots[i], batch->substep)) continue;
        ImpactJointRow row = {a,
                              b,
                              from_vec3(read[i].linear),
                              from_vec3(read[i].angular_a),
                              from_vec3(read[i].angular_b),
                              .low = read[i].low,
                              .high = read[i].high,
                              .lane = edge->lane,
                              .index = i};
        row.spin_a = float4_combine(a->inverse_inertia, row.lever_a);
        row.spin_b = float4_combine(b->inverse_inertia, row.lever_b);
        row.response = float4_sum(row.axis * row.axis * (a->inverse_mass + b->inverse_mass)
                                  + row.lever_a * row.spin_a + row.lever_b * row.spin_b);
        row.reach =
            joint_slot_is_angular(edge->variant, slots[i]) ? float_max(a->size, b->size) : 1;
        row.before = impact_joint_speed(&row, a->before, b->before);
        if (row.response > 1e-18f) array_push(rows, row);
    }
}

void impact_joint_apply(const ImpactJointRow *row, float impulse) {
    Twist *a = &row->a->change, *b = &row->b->change;
    a->linear -= row->axis * (impulse * row->a->inverse_mass);
    a->angular -= row->spin_a * impulse;
    b->linear += row->axis * (impulse * row->b->inverse_mass);
    b->angular += row->spin_b * impulse;
}

float impact_joint_solve(ImpactJointRow *row) {
    float speed = row->before + impact_joint_speed(row, row->a->change, row->b->change);
    float impulse = float_clamp(row->impulse - speed / row->response, row->low, row->high),
          change = impulse - row->impulse;
    row->impulse = impulse;
    row->last_change += change;
    impact_joint_apply(row, change);
    return fabsf(change) * row->response * row->reach;
}
