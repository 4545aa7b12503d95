#include "server/physics/solver/impact_contact.h"

/// A row's impulse p gives B the momentum p axis and the angular momentum p lever_b, and takes the
/// like from A.
typedef struct {
    Float4 axis[4], lever_a[4], lever_b[4];
} Jacobian;

static inline void prepare_rows(ImpactRows *rows, const Jacobian *jacobian, const ImpactBody *a,
                                const ImpactBody *b) {
    float4_transpose(jacobian->axis, rows->axis);
    float4_transpose(jacobian->lever_a, rows->lever_a);
    float4_transpose(jacobian->lever_b, rows->lever_b);
    for (int i = 0; i < 4; i++) {
        rows->push[i] = jacobian->axis[i];
        rows->spin_a[i] = float4_combine(a->inverse_inertia, jacobian->lever_a[i]);
        rows->spin_b[i] = float4_combine(b->inverse_inertia, jacobian->lever_b[i]);
    }
    rows->before = impact_rows_speed(rows, a->before, b->before);
    rows->impulse = rows->last_change = rows->direction = rows->response = float4(0);
}

/// Of the speeds of `rows`, to a unit impulse at one row of `source`.
static inline Float4 response_to(const ImpactContact *contact, const ImpactRows *rows,
                                 const ImpactRows *source, int i) {
    float inverse_mass = contact->a->inverse_mass + contact->b->inverse_mass;
    return impact_rows_speed(rows, (Twist){float4(0), -source->spin_a[i]},
                             (Twist){source->push[i] * inverse_mass, source->spin_b[i]});
}

/// One mass serves all three slips, so that sliding friction ends up straight against the motion.
static void prepare_masses(ImpactContact *contact) {
    ImpactRows *normal = &contact->normal, *slip = &contact->slip;
    contact->mass = float4(0);
    for (int i = 0; i < contact->points; i++) {
        contact->normal_response[i] = response_to(contact, normal, normal, i);
        contact->slip_response[i] = response_to(contact, slip, normal, i);
        normal->response[i] = contact->normal_response[i][i];
        contact->mass[i] = 1 / contact->normal_response[i][i];
    }
    const Float4 x = response_to(contact, slip, slip, 0), y = response_to(contact, slip, slip, 1);
    float half_difference = 0.5f * (x[0] - y[1]), twisting = response_to(contact, slip, slip, 2)[2];
    float sliding = 0.5f * (x[0] + y[1]) + sqrtf(half_difference * half_difference + x[1] * x[1]);
    contact->friction_mass = 1 / (float_max(sliding, twisting) + sqrtf(x[2] * x[2] + y[2] * y[2]));
    slip->response = float4(normal->response[0]);
}

static inline void set_row(Jacobian *jacobian, int i, const Float4 arms[2], Float4 offset,
                           Float4 axis) {
    jacobian->axis[i] = axis;
    jacobian->lever_a[i] = float4_cross(arms[0] + offset, axis);
    jacobian->lever_b[i] = float4_cross(arms[1] + offset, axis);
}

void impact_contact_prepare(ImpactContact *contact, Manifold *manifold, ImpactBody *a,
                            ImpactBody *b, unsigned touching, Vec3 shift) {
    const ContactFrame frame = contact_frame(manifold->normal);
    const Float4 normal = float4_from(manifold->normal), x = float4_from(frame.tangent[0]),
                 y = float4_from(frame.tangent[1]);
    const Float4 arms[2] = {float4_from(vec3_add(manifold->arm_a, shift)),
                            float4_from(manifold->arm_b)};
    Jacobian jacobian = {0};
    Float4 offsets[MANIFOLD_POINTS], middle = float4(0);
    int count = 0;
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (!(touching >> i & 1)) continue;
        offsets[count] = x * manifold->x[i] + y * manifold->y[i];
        set_row(&jacobian, count, arms, offsets[count], normal);
        middle += offsets[count++];
    }
    prepare_rows(&contact->normal, &jacobian, a, b);

    middle /= (float)count;
    float radius = 0;
    for (int i = 0; i < count; i++) radius += vec3_length(float4_xyz(offsets[i] - middle));
    jacobian = (Jacobian){0};
    set_row(&jacobian, 0, arms, middle, x);
    set_row(&jacobian, 1, arms, middle, y);
    jacobian.lever_a[2] = jacobian.lever_b[2] = normal * (radius / (float)count);
    prepare_rows(&contact->slip, &jacobian, a, b);

    contact->manifold = manifold;
    contact->a = a;
    contact->b = b;
    contact->points = count;
    contact->friction = manifold->friction;
    contact->target = float4(0);
    prepare_masses(contact);
}

/// What some impulses give B, and take from A.
typedef struct {
    Float4 push, spin_a, spin_b;
} Effect;

static inline void add_effect(Effect *effect, const ImpactRows *rows, int i, float impulse) {
    effect->push += rows->push[i] * impulse;
    effect->spin_a += rows->spin_a[i] * impulse;
    effect->spin_b += rows->spin_b[i] * impulse;
}

static inline void apply_effect(const ImpactContact *contact, Effect effect) {
    Twist *a = &contact->a->change, *b = &contact->b->change;
    *a = (Twist){a->linear - effect.push * contact->a->inverse_mass, a->angular - effect.spin_a};
    *b = (Twist){b->linear + effect.push * contact->b->inverse_mass, b->angular + effect.spin_b};
}

/// Inlined for each number of points, which keeps the impulses in registers.
__attribute__((always_inline)) static inline float solve(ImpactContact *contact, const int points) {
    ImpactRows *normal = &contact->normal, *slip = &contact->slip;
    Twist *a = &contact->a->change, *b = &contact->b->change;
    Float4 speed = (normal->before - contact->target) + impact_rows_speed(normal, *a, *b),
           sliding = slip->before + impact_rows_speed(slip, *a, *b), impulse = normal->impulse;
#pragma GCC unroll 7
    for (int visit = 0; visit < 2 * points - 1; visit++) {
        const int i = visit < points ? visit : 2 * points - 2 - visit;
        float more = float_max(-speed[i] * contact->mass[i], -impulse[i]);
        impulse[i] += more;
        speed += contact->normal_response[i] * more;
    }
    const Float4 change = impulse - normal->impulse;
    Effect effect = {0};
    float largest = 0;
#pragma GCC unroll 4
    for (int i = 0; i < points; i++) {
        sliding += contact->slip_response[i] * change[i];
        add_effect(&effect, normal, i, change[i]);
        largest = float_max(largest, fabsf(change[i]) * normal->response[i]);
    }

    Float4 friction = slip->impulse - sliding * contact->friction_mass;
    float squared = float4_dot3(friction, friction),
          limit = contact->friction * float4_sum(impulse);
    if (squared > limit * limit) friction *= limit / sqrtf(squared);
    const Float4 rub = friction - slip->impulse;
    add_effect(&effect, slip, 0, rub[0]);
    add_effect(&effect, slip, 1, rub[1]);
    if (points > 1) add_effect(&effect, slip, 2, rub[2]);

    normal->impulse = impulse;
    normal->last_change += change;
    slip->impulse = friction;
    slip->last_change += rub;
    apply_effect(contact, effect);
    return largest + (fabsf(rub[0]) + fabsf(rub[1]) + fabsf(rub[2])) / contact->friction_mass;
}

float impact_contact_solve(ImpactContact *contact) {
    switch (contact->points) {
    case 1: return solve(contact, 1);
    case 2: return solve(contact, 2);
    case 3: return solve(contact, 3);
    default: return solve(contact, 4);
    }
}

void impact_contact_reapply(const ImpactContact *contact) {
    Effect effect = {0};
    for (int i = 0; i < contact->points; i++)
        add_effect(&effect, &contact->normal, i, contact->normal.impulse[i]);
    for (int i = 0; i < (contact->points > 1 ? 3 : 2); i++)
        add_effect(&effect, &contact->slip, i, contact->slip.impulse[i]);
    apply_effect(contact, effect);
}
