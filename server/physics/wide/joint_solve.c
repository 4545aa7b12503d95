// The two passes over the joints, which follow those over the contacts. Each solves one joint at a
// time, all of its rows together, and leaves out those that are solved directly.

#include "server/physics/wide/joint_bundle.h"
#include "server/physics/wide/kernels.h"

// All rows of a joint.  J v + bias + b error + compliance p = 0,  low <= p <= high
//
// Forward substitution takes the equalities out, the bounded rows are solved one by one, and back
// substitution gives the equalities' impulses. In the soft pass, b and the share s of its impulse
// that a rigid row gives up are a contact's, which keeps the passes stable however slowly they
// converge. In the relax pass both are zero.
WIDE_INLINE void solve_rows(JointBundle *bundle, WideSpatial *a, WideSpatial *b,
                            Softness softness) {
    const int count = bundle->count, equalities = bundle->equalities;
    const Wide kept = wide(1 - softness.impulse_scale);
    const Mask iterates = wide_positive(bundle->iterates);
    Wide residual[MAX_JOINT_ROWS], change[MAX_JOINT_ROWS];
    const WideSpatial relative = relative_velocity(bundle, a, b);
    WideSpatial impulse = {0};
    for (int i = 0; i < count; i++) {
        WideRow *row = &bundle->row[i];
        Wide left = along_row(bundle, i, &relative) + row->bias
                    + wide_clamp(softness.bias_rate * row->error, wide(-MAX_BIAS_SPEED),
                                 wide(MAX_BIAS_SPEED));
        for (int j = 0; j < i; j++)
            left += j < equalities ? -row->factor[j] * residual[j] : row->factor[j] * change[j];
        residual[i] = left;
        if (i < equalities) continue;

        Wide wanted = row->impulse - row->inverse_pivot * (left + row->compliance * row->impulse);
        if (bundle->slot[i] >= LIMIT_SLOT) wanted *= kept;
        change[i] = wide_if(iterates, wide_clamp(wanted, row->low, row->high) - row->impulse);
        row->impulse += change[i];
        add_row_impulse(&impulse, bundle, i, change[i]);
    }
    for (int i = equalities - 1; i >= 0; i--) {
        WideRow *row = &bundle->row[i];
        Wide exact = -row->inverse_pivot * residual[i];
        for (int j = i + 1; j < count; j++) exact -= bundle->row[j].factor[i] * change[j];
        change[i] = exact;
        Wide made = wide_clamp(exact - softness.impulse_scale * (row->impulse + exact),
                               row->low - row->impulse, row->high - row->impulse);
        made = wide_if(iterates, made);
        row->impulse += made;
        add_row_impulse(&impulse, bundle, i, made);
    }
    *a = sub_spatial(*a, response_to(&bundle->a, impulse));
    *b = add_spatial(*b, response_to(&bundle->b, impulse));
}

WIDE_INLINE void make_pass(const Batch *batch, size_t first, size_t end, bool is_soft) {
    const Softness softness = is_soft ? softness_for(batch->substep) : (Softness){0};
    for (size_t i = first; i < end; i++) {
        const uint32_t *rows_a = &batch->joint_rows_a[i * LANES],
                       *rows_b = &batch->joint_rows_b[i * LANES];
        JointBundle *bundle = joint_bundle(batch, i);
        if (!mask_any(wide_positive(bundle->iterates))) continue;
        WideSpatial a = gather_spatial(batch->velocity, rows_a),
                    b = gather_spatial(batch->velocity, rows_b);
        solve_rows(bundle, &a, &b, softness);
        scatter_spatial(batch->velocity, rows_a, a);
        scatter_spatial(batch->velocity, rows_b, b);
    }
}

void WIDE(solve_joints)(const Batch *batch, size_t first, size_t end) {
    make_pass(batch, first, end, true);
}

void WIDE(relax_joints)(const Batch *batch, size_t first, size_t end) {
    make_pass(batch, first, end, false);
}
