// Copies joints into bundles before the substeps, renews their rows between them, and copies the
// forces back after them.

#include "server/physics/wide/joint_bundle.h"
#include "server/physics/wide/kernels.h"
#include "server/physics/wide/manifold.h"

WIDE_INLINE void lay_out(JointBundle *bundle, JointLayout layout) {
    bundle->kind = layout.kind;
    bundle->count = bundle->equalities = 0;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!(layout.slots >> slot & 1)) continue;
        bundle->is_angular[bundle->count] = joint_slot_is_angular(layout.kind, slot);
        bundle->slot[bundle->count++] = (uint8_t)slot;
        bundle->equalities += slot < SPRING_SLOT;
    }
}

size_t WIDE(joint_bundle_size)(JointLayout layout) {
    const int rows = __builtin_popcount(layout.slots);
    return sizeof(JointBundle) + (size_t)rows * sizeof(WideRow)
           + (size_t)(rows * (rows - 1) / 2) * sizeof(Wide)
           + (needs_extras(layout.kind, rows) ? sizeof(JointExtras) : 0);
}

/// A static body has no row of its own, so its end is turned into the world's axes once. `frame`
/// may be NULL.
WIDE_INLINE void turn_static_end(const Batch *batch, const BodyId *ids, const uint32_t *rows,
                                 Wide3 *anchor, WideQuat *frame) {
    float statics[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        statics[lane] = rows[lane] < batch->row_count ? 0 : 1;
    Mask is_static = wide_positive(wide_load(statics));
    if (!mask_any(is_static)) return;
    WideQuat orientation = wide_gather(ROWS(batch->bodies, orientation, ids));
    *anchor = select3(is_static, rotate(orientation, *anchor), *anchor);
    if (frame) *frame = select4(is_static, compose(orientation, *frame), *frame);
}

WIDE_INLINE void load_extras(JointExtras *extras, const Batch *batch, const uint32_t *ids) {
    float slots[LANES];
    for (size_t i = 0; i < LANES; i++) slots[i] = batch->joints[ids[i]].slots;
    Wide4 spring = wide_gather(ROWS(batch->joints, cone, ids)),
          motor = wide_gather(ROWS(batch->joints, motor_speed, ids)),
          strength = wide_gather(ROWS(batch->joints, break_force, ids));
    extras->slots = wide_load(slots);
    extras->frame_a = wide_gather(ROWS(batch->joints, frame_a, ids));
    extras->frame_b = wide_gather(ROWS(batch->joints, frame_b, ids));
    extras->low = wide_gather(ROWS(batch->joints, anchor_a, ids)).w;
    extras->high = wide_gather(ROWS(batch->joints, anchor_b, ids)).w;
    extras->cone = spring.x, extras->target = spring.y;
    extras->stiffness = spring.z, extras->damping = spring.w;
    extras->motor_speed = motor.x, extras->motor_limit = motor.y;
    extras->is_servo = motor.z, extras->friction = motor.w;
    extras->angle = strength.z, extras->turns = strength.w;
    extras->work = extras->speed = wide(0);
}

WIDE_INLINE void load_ends(JointBundle *bundle, const Batch *batch, size_t lane) {
    const uint32_t *ids = &batch->joint_ids[lane];
    BodyId a[LANES], b[LANES];
    float worlds[LANES], iterates[LANES], swings[LANES];
    for (size_t i = 0; i < LANES; i++) {
        a[i] = batch->joints[ids[i]].body[0];
        b[i] = batch->joints[ids[i]].body[1];
        iterates[i] = batch->joints[ids[i]].is_direct ? 0 : 1;
        swings[i] = batch->joints[ids[i]].free_swing;
        worlds[i] = a[i] == GROUND ? 1 : 0;
    }
    bundle->iterates = wide_load(iterates);
    bundle->free_swing = wide_load(swings);
    bundle->anchor_a = xyz(wide_gather(ROWS(batch->joints, anchor_a, ids)));
    bundle->anchor_b = xyz(wide_gather(ROWS(batch->joints, anchor_b, ids)));
    JointExtras *extras = needs_extras(bundle->kind, bundle->count) ? extras_of(bundle) : NULL;
    if (extras) load_extras(extras, batch, ids);
    turn_static_end(batch, a, &batch->joint_rows_a[lane], &bundle->anchor_a,
                    extras ? &extras->frame_a : NULL);
    turn_static_end(batch, b, &batch->joint_rows_b[lane], &bundle->anchor_b,
                    extras ? &extras->frame_b : NULL);

    // The world's anchor may be far from its origin, so it is taken for its centre.
    Mask is_world = wide_positive(wide_load(worlds));
    Wide3 centre_a =
        select3(is_world, bundle->anchor_a, xyz(wide_gather(ROWS(batch->bodies, position, a))));
    bundle->anchor_a = select3(is_world, wide3(0, 0, 0), bundle->anchor_a);
    bundle->centres_apart = add(sub(xyz(wide_gather(ROWS(batch->bodies, position, b))), centre_a),
                                sub(xyz(wide_gather(ROWS(batch->bodies, remainder, b))),
                                    xyz(wide_gather(ROWS(batch->bodies, remainder, a)))));
}

WIDE_INLINE void load_forces(JointBundle *bundle, const Batch *batch, const uint32_t *ids) {
    Wide4 strength = wide_gather(ROWS(batch->joints, break_force, ids));
    bundle->most_force = strength.x * batch->step_seconds;
    bundle->most_torque = strength.y * batch->step_seconds;

    Wide force[12];
    gather_points(&force[0], ROWS(batch->joints, force[0], ids));
    gather_points(&force[4], ROWS(batch->joints, force[4], ids));
    gather_points(&force[8], ROWS(batch->joints, force[8], ids));
    for (int i = 0; i < bundle->count; i++)
        bundle->row[i].impulse = force[bundle->slot[i]] * batch->substep;
    bundle->force = bundle->torque = wide3(0, 0, 0);
    bundle->is_intact = wide(1);
}

WIDE_INLINE WideSpatial accumulated_impulse(const JointBundle *bundle) {
    WideSpatial sum = {0};
    const WideRow *row = bundle->row;
    if (is_point(bundle))
        return (WideSpatial){{row[0].impulse, row[1].impulse, row[2].impulse}, sum.angular};
    for (int i = 0; i < bundle->count; i++)
        add_row_impulse(&sum, bundle, i, bundle->row[i].impulse);
    return sum;
}

/// Warm start: d += M^-1 J^T p, for the impulses that the joint has accumulated.
void WIDE(warm_start_joints)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const uint32_t *rows_a = &batch->joint_rows_a[i * LANES],
                       *rows_b = &batch->joint_rows_b[i * LANES];
        const JointBundle *bundle = joint_bundle(batch, i);
        WideSpatial a = gather_spatial(batch->warm_delta, rows_a),
                    b = gather_spatial(batch->warm_delta, rows_b);
        WideSpatial impulse = accumulated_impulse(bundle);
        scatter_spatial(batch->warm_delta, rows_a,
                        sub_spatial(a, response_to(&bundle->a, impulse)));
        scatter_spatial(batch->warm_delta, rows_b,
                        add_spatial(b, response_to(&bundle->b, impulse)));
    }
}

void WIDE(prepare_joints)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        for (size_t lane = (i + 1) * LANES; i + 1 < end && lane < (i + 2) * LANES; lane++)
            joint_prefetch(&batch->joints[batch->joint_ids[lane]]);
        JointBundle *bundle = joint_bundle(batch, i);
        lay_out(bundle, batch->joint_layouts[i]);
        load_ends(bundle, batch, i * LANES);
        load_forces(bundle, batch, &batch->joint_ids[i * LANES]);
        WIDE(make_joint_rows)(bundle, batch, i * LANES, 0);
        WIDE(warm_start_joints)(batch, i, i + 1);
    }
}

WIDE_INLINE void break_if_overloaded(JointBundle *bundle) {
    Mask breaks = mask_or(
        wide_greater(dot(bundle->force, bundle->force), bundle->most_force * bundle->most_force),
        wide_greater(dot(bundle->torque, bundle->torque),
                     bundle->most_torque * bundle->most_torque));
    bundle->is_intact = wide_if(mask_not(breaks), bundle->is_intact);
}

/// Adds a substep's impulse to the step's.
WIDE_INLINE void end_substep(JointBundle *bundle, const Batch *batch, size_t lane,
                             const WideSpatial *impulse) {
    bundle->force = add(bundle->force, impulse->linear);
    bundle->torque = add(bundle->torque, impulse->angular);
    for (int i = bundle->equalities; i < bundle->count; i++) {
        if (bundle->slot[i] != MOTOR_SLOT) continue;
        WideSpatial a = gather_spatial(batch->velocity, &batch->joint_rows_a[lane]),
                    b = gather_spatial(batch->velocity, &batch->joint_rows_b[lane]);
        WideSpatial relative = relative_velocity(bundle, &a, &b);
        JointExtras *extras = extras_of(bundle);
        extras->work +=
            0.5f * bundle->row[i].impulse * (extras->speed + along_row(bundle, i, &relative));
    }
}

/// `elapsed` is the time since the rows were last made. The warm-start delta trades the old rows'
/// part for the new ones'.
///
/// Iterated joints all give up the same share of their impulse in a substep. That keeps the bias
/// stable however slowly the sweeps converge, and where they do converge they restore it.
static void renew(const Batch *batch, size_t first, size_t end, float elapsed) {
    const float leak = elapsed > 0 ? JOINT_LEAK : 0;
    for (size_t i = first; i < end; i++) {
        const uint32_t *rows_a = &batch->joint_rows_a[i * LANES],
                       *rows_b = &batch->joint_rows_b[i * LANES];
        JointBundle *bundle = joint_bundle(batch, i);
        WideSpatial impulse = accumulated_impulse(bundle);
        if (elapsed > 0) end_substep(bundle, batch, i * LANES, &impulse);
        break_if_overloaded(bundle);
        WideSpatial old_a = response_to(&bundle->a, impulse),
                    old_b = response_to(&bundle->b, impulse);

        for (int j = 0; j < bundle->count; j++)
            bundle->row[j].impulse *= 1.0f - leak * bundle->iterates;
        WIDE(make_joint_rows)(bundle, batch, i * LANES, elapsed);
        impulse = accumulated_impulse(bundle);
        WideSpatial a = sub_spatial(old_a, response_to(&bundle->a, impulse)),
                    b = sub_spatial(response_to(&bundle->b, impulse), old_b);
        scatter_spatial(batch->warm_delta, rows_a,
                        add_spatial(gather_spatial(batch->warm_delta, rows_a), a));
        scatter_spatial(batch->warm_delta, rows_b,
                        add_spatial(gather_spatial(batch->warm_delta, rows_b), b));
    }
}

/// Comes before the impacts: along the last substep's rows, the pull that keeps a body on its arc
/// would seem to speed it up, and a bounce would keep that energy.
void WIDE(advance_joints)(const Batch *batch, size_t first, size_t end) {
    renew(batch, first, end, batch->substep);
}

/// Leaves the same bits in a joint whose bodies no impact has moved.
void WIDE(renew_joints)(const Batch *batch, size_t first, size_t end) {
    renew(batch, first, end, 0);
}

void WIDE(store_joints)(const Batch *batch, size_t first, size_t end) {
    const Wide per_step = wide(1 / batch->step_seconds);
    for (size_t i = first; i < end; i++) {
        const uint32_t *ids = &batch->joint_ids[i * LANES];
        JointBundle *bundle = joint_bundle(batch, i);
        WideSpatial impulse = accumulated_impulse(bundle);
        end_substep(bundle, batch, i * LANES, &impulse);
        break_if_overloaded(bundle);

        const JointExtras *extras =
            needs_extras(bundle->kind, bundle->count) ? extras_of(bundle) : NULL;
        Wide force[12] = {0};
        for (int j = 0; j < bundle->count; j++)
            force[bundle->slot[j]] = flush(bundle->row[j].impulse) * (1 / batch->substep);
        scatter_points(ROWS(batch->joints, force[0], ids), &force[0]);
        scatter_points(ROWS(batch->joints, force[4], ids), &force[4]);
        scatter_points(ROWS(batch->joints, force[8], ids), &force[8]);
        wide_scatter(ROWS(batch->joints, mean_force, ids),
                     xyzw(flush3(scale(bundle->force, per_step)), extras ? extras->work : wide(0)));
        wide_scatter(ROWS(batch->joints, mean_torque, ids),
                     xyzw(flush3(scale(bundle->torque, per_step)), bundle->is_intact));
        if (!extras) continue;
        Wide4 strength = wide_gather(ROWS(batch->joints, break_force, ids));
        wide_scatter(ROWS(batch->joints, break_force, ids),
                     (Wide4){strength.x, strength.y, extras->angle, extras->turns});
    }
}

WIDE_INLINE float value_in(const Wide *value, size_t lane) {
    return ((const float *)value)[lane];
}

WIDE_INLINE Vec3 vector_in(const Wide3 *v, size_t lane) {
    return vec3(value_in(&v->x, lane), value_in(&v->y, lane), value_in(&v->z, lane));
}

int WIDE(read_joint_rows)(const Batch *batch, uint32_t lane, JointRow rows[MAX_JOINT_ROWS],
                          uint8_t slots[MAX_JOINT_ROWS]) {
    const JointBundle *bundle = joint_bundle(batch, lane / LANES);
    const size_t place = lane % LANES;
    const Vec3 arm_a = vector_in(&bundle->a.arm, place), arm_b = vector_in(&bundle->b.arm, place);
    for (int i = 0; i < bundle->count; i++) {
        const WideRow *row = &bundle->row[i];
        Vec3 axis = vector_in(&row->axis, place);
        bool is_angular = bundle->is_angular[i];
        rows[i] = (JointRow){is_angular ? vec3(0, 0, 0) : axis,
                             is_angular ? axis : vec3_cross(arm_a, axis),
                             is_angular ? axis : vec3_cross(arm_b, axis),
                             value_in(&row->bias, place),
                             value_in(&row->error, place),
                             value_in(&row->compliance, place),
                             value_in(&row->low, place),
                             value_in(&row->high, place),
                             value_in(&row->impulse, place)};
        slots[i] = bundle->slot[i];
    }
    return bundle->count;
}

/// Spare lanes repeat the last joint, and must keep the same.
WIDE_INLINE void add_to_lanes(Wide *value, const uint32_t *ids, size_t lane, float change) {
    for (size_t each = lane; each < LANES && ids[each] == ids[lane]; each++)
        ((float *)value)[each] += change;
}

void WIDE(add_joint_impulse)(const Batch *batch, uint32_t lane, int index, float impulse,
                             bool lasts) {
    JointBundle *bundle = joint_bundle(batch, lane / LANES);
    WideRow *row = &bundle->row[index];
    const uint32_t *ids = &batch->joint_ids[lane - lane % LANES];
    if (lasts) {
        add_to_lanes(&row->impulse, ids, lane % LANES, impulse);
        return;
    }
    Wide3 *total = bundle->is_angular[index] ? &bundle->torque : &bundle->force;
    Vec3 added = vec3_scale(vector_in(&row->axis, lane % LANES), impulse);
    add_to_lanes(&total->x, ids, lane % LANES, added.x);
    add_to_lanes(&total->y, ids, lane % LANES, added.y);
    add_to_lanes(&total->z, ids, lane % LANES, added.z);
}
