// The iterative solution of the joints that are not solved directly: one sweep there and back in
// each substep, a joint at a time and all of its rows together.
//
// A sweep one way only would turn an error into a force at an angle to it, which round a hub winds
// up without bound. There and back it is symmetric, and the joints act as stiff, damped springs.

#include "server/physics/wide/joint_bundle.h"
#include "server/physics/wide/kernels.h"

// All rows of a joint.  J v + bias + b error + compliance p = 0,  low <= p <= high
//
// b is a contact's bias rate. Forward substitution takes the equalities out, the bounded rows are
// solved one by one, and back substitution gives the equalities' impulses.
WIDE_INLINE void solve_rows(JointBundle *bundle, WideSpatial *a, WideSpatial *b, float bias_rate,
                            const int count, const int equalities) {
    if (equalities < 0 || equalities > count) __builtin_unreachable();
    const Mask iterates = wide_positive(bundle->iterates);
    Wide residual[MAX_JOINT_ROWS] = {0}, change[MAX_JOINT_ROWS];
    const WideSpatial relative = relative_velocity(bundle, a, b);
    WideSpatial impulse = {0};
    UNROLLED for (int i = 0; i < count; i++) {
        WideRow *row = &bundle->row[i];
        Wide left =
            along_row(bundle, i, &relative) + row->bias
            + wide_clamp(bias_rate * row->error, wide(-MAX_BIAS_SPEED), wide(MAX_BIAS_SPEED));
        const Wide *factor = factors_of(bundle, i);
        for (int j = 0; j < i; j++)
            left += j < equalities ? -factor[j] * residual[j] : factor[j] * change[j];
        residual[i] = left;
        if (i < equalities) continue;

        Wide wanted = row->impulse - row->inverse_pivot * (left + row->compliance * row->impulse);
        change[i] = wide_if(iterates, wide_clamp(wanted, row->low, row->high) - row->impulse);
        row->impulse += change[i];
        add_row_impulse(&impulse, bundle, i, change[i]);
    }
    UNROLLED for (int i = equalities - 1; i >= 0; i--) {
        WideRow *row = &bundle->row[i];
        Wide exact = -row->inverse_pivot * residual[i];
        for (int j = i + 1; j < count; j++) exact -= factors_of(bundle, j)[i] * change[j];
        change[i] = exact;
        Wide made = wide_clamp(exact, row->low - row->impulse, row->high - row->impulse);
        made = wide_if(iterates, made);
        row->impulse += made;
        add_row_impulse(&impulse, bundle, i, made);
    }
    *a = sub_spatial(*a, response_to(&bundle->a, impulse));
    *b = add_spatial(*b, response_to(&bundle->b, impulse));
}

/// The same for three equalities along the world's axes.
WIDE_INLINE void solve_point(JointBundle *bundle, WideSpatial *a, WideSpatial *b, float bias_rate) {
    const Mask iterates = wide_positive(bundle->iterates);
    const Wide3 slip = relative_velocity(bundle, a, b).linear;
    const Wide *factor = factors_of(bundle, 1);
    WideRow *row = bundle->row;
    Wide left[3], change[3];
    UNROLLED for (int i = 0; i < 3; i++) left[i] =
        component(slip, i) + row[i].bias
        + wide_clamp(bias_rate * row[i].error, wide(-MAX_BIAS_SPEED), wide(MAX_BIAS_SPEED));
    left[1] -= factor[0] * left[0];
    left[2] = left[2] - factor[1] * left[0] - factor[2] * left[1];
    change[2] = -row[2].inverse_pivot * left[2];
    change[1] = -row[1].inverse_pivot * left[1] - factor[2] * change[2];
    change[0] = -row[0].inverse_pivot * left[0] - factor[0] * change[1] - factor[1] * change[2];
    const Wide most = row->high;
    UNROLLED for (int i = 0; i < 3; i++) {
        change[i] =
            wide_if(iterates, wide_clamp(change[i], -most - row[i].impulse, most - row[i].impulse));
        row[i].impulse += change[i];
    }
    const WideSpatial impulse = {{change[0], change[1], change[2]}, wide3(0, 0, 0)};
    *a = sub_spatial(*a, response_to(&bundle->a, impulse));
    *b = add_spatial(*b, response_to(&bundle->b, impulse));
}

static void make_pass(const Batch *batch, size_t first, size_t end, bool forwards) {
    const float bias_rate = softness_for(batch->substep).bias_rate;
    for (size_t done = 0; first + done < end; done++) {
        const size_t i = forwards ? first + done : end - 1 - done;
        const uint32_t *rows_a = &batch->joint_rows_a[i * LANES],
                       *rows_b = &batch->joint_rows_b[i * LANES];
        if (!forwards && batch->joint_layouts[i].ends_sweep) continue;
        JointBundle *bundle = joint_bundle(batch, i);
        if (!mask_any(wide_positive(bundle->iterates))) continue;
        WideSpatial a = gather_spatial(batch->velocity, rows_a),
                    b = gather_spatial(batch->velocity, rows_b);
        // With constant counts the loops unroll, and the rows' values stay in registers.
        if (is_point(bundle))
            solve_point(bundle, &a, &b, bias_rate);
        else if (bundle->count == 3 && bundle->equalities == 3)
            solve_rows(bundle, &a, &b, bias_rate, 3, 3);
        else if (bundle->count == 5 && bundle->equalities == 3)
            solve_rows(bundle, &a, &b, bias_rate, 5, 3);
        else if (bundle->count == 6 && bundle->equalities == 5)
            solve_rows(bundle, &a, &b, bias_rate, 6, 5);
        else
            solve_rows(bundle, &a, &b, bias_rate, bundle->count, bundle->equalities);
        scatter_spatial(batch->velocity, rows_a, a);
        scatter_spatial(batch->velocity, rows_b, b);
    }
}

void WIDE(solve_joints)(const Batch *batch, size_t first, size_t end) {
    make_pass(batch, first, end, true);
}

void WIDE(solve_joints_back)(const Batch *batch, size_t first, size_t end) {
    make_pass(batch, first, end, false);
}
