#include "server/physics/bonds/blow_link.h"

enum { NORMAL, SHEAR_U, SHEAR_V, ABOUT_U, ABOUT_V, TORSION, ROW_COUNT };

void blow_link_prepare(BlowLink *link, const BlowNode *nodes, const Body *bodies) {
    static const Vec3 axes[ROW_COUNT] = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0},
                                         {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const BlowNode *a = &nodes[link->node[0]], *b = &nodes[link->node[1]];
    const Float4 arm_a = float4_from(
                     vec3_add(link->arm[0], body_apart(&bodies[a->id], &bodies[link->body[0]]))),
                 arm_b = float4_from(
                     vec3_add(link->arm[1], body_apart(&bodies[b->id], &bodies[link->body[1]])));
    for (int i = 0; i < ROW_COUNT; i++) {
        BlowRow *row = &link->rows[i];
        const Float4 axis = float4_from(quat_rotate(link->axes, axes[i]));
        const bool is_linear = i < ABOUT_U;
        row->axis = is_linear ? axis : float4(0);
        row->lever_a = is_linear ? float4_cross(arm_a, axis) : axis;
        row->lever_b = is_linear ? float4_cross(arm_b, axis) : axis;
        row->spin_a = float4_combine(a->inverse_inertia, row->lever_a);
        row->spin_b = float4_combine(b->inverse_inertia, row->lever_b);
        const float response =
            (is_linear ? a->inverse_mass + b->inverse_mass : 0)
            + float4_sum(row->lever_a * row->spin_a + row->lever_b * row->spin_b);
        row->mass = a != b && response > 0 ? 1 / response : 0;
    }
}

static inline float speed_of(const BlowRow *row, Twist a, Twist b) {
    return float4_sum(row->axis * (b.linear - a.linear)
                      + (row->lever_b * b.angular - row->lever_a * a.angular));
}

/// Returns the change of its impulse.
static inline float solve_row(BlowRow *row, const BlowNode *nodes[2], Twist *a, Twist *b,
                              float target, float low, float high) {
    const float before = row->impulse;
    row->impulse = float_clamp(before + (target - speed_of(row, *a, *b)) * row->mass, low, high);
    row->limit = low;
    const float change = row->impulse - before;
    *a = (Twist){a->linear - row->axis * (change * nodes[0]->inverse_mass),
                 a->angular - row->spin_a * change};
    *b = (Twist){b->linear + row->axis * (change * nodes[1]->inverse_mass),
                 b->angular + row->spin_b * change};
    return fabsf(change);
}

float blow_link_solve(BlowLink *link, BlowNode *nodes) {
    BlowRow *rows = link->rows;
    if (rows[NORMAL].mass == 0) return 0;
    const BlowNode *ends[2] = {&nodes[link->node[0]], &nodes[link->node[1]]};
    Twist a = ends[0]->velocity, b = ends[1]->velocity;
    float change =
        solve_row(&rows[NORMAL], ends, &a, &b, link->target, -link->tension, link->compression);
    const float pressure = rows[NORMAL].impulse,
                shear = float_max(link->shear, link->friction * pressure),
                bending = float_max((link->tension + pressure) / 3, pressure);
    const float limits[ROW_COUNT] = {0,
                                     shear,
                                     shear,
                                     bending * link->half.v,
                                     bending * link->half.u,
                                     shear * 0.5f * (link->half.u + link->half.v)};
    for (int i = SHEAR_U; i < ROW_COUNT; i++) {
        if (limits[i] == 0 && rows[i].impulse == 0) {
            rows[i].limit = 0;
            continue;
        }
        const float own = solve_row(&rows[i], ends, &a, &b, 0, -limits[i], limits[i]);
        if (i < ABOUT_U) change += own;
    }
    nodes[link->node[0]].velocity = a;
    nodes[link->node[1]].velocity = b;
    return change / rows[NORMAL].mass;
}

Wrench blow_link_own_impulse(const BlowLink *link) {
    const BlowRow *rows = link->rows;
    return (Wrench){{rows[SHEAR_U].impulse, rows[SHEAR_V].impulse, rows[NORMAL].impulse},
                    {rows[ABOUT_U].impulse, rows[ABOUT_V].impulse, rows[TORSION].impulse}};
}

Wrench blow_link_impulse(const BlowLink *link, unsigned side) {
    const Wrench own = wrench_scale(blow_link_own_impulse(link), side ? 1 : -1);
    return wrench_from(
        (Wrench){quat_rotate(link->axes, own.force), quat_rotate(link->axes, own.torque)},
        link->arm[side]);
}

float blow_link_dissipation(const BlowLink *link, const BlowNode *nodes) {
    const Twist a = nodes[link->node[0]].velocity, b = nodes[link->node[1]].velocity;
    const Corner half = link->half;
    const float opening = speed_of(&link->rows[NORMAL], a, b),
                bounds[ROW_COUNT] = {opening > 0 ? link->tension
                                                 : CRUSHING_STRENGTHS * link->tension,
                                     link->shear,
                                     link->shear,
                                     link->tension * half.v / 3,
                                     link->tension * half.u / 3,
                                     link->shear * 0.5f * (half.u + half.v)};
    float sum = 0;
    for (int i = 0; i < ROW_COUNT; i++) sum += bounds[i] * fabsf(speed_of(&link->rows[i], a, b));
    return sum;
}

bool blow_link_grinds(const BlowLink *link, const BlowNode *nodes) {
    const Twist a = nodes[link->node[0]].velocity, b = nodes[link->node[1]].velocity;
    const BlowRow *rows = link->rows;
    const float digging = fabsf(speed_of(&rows[ABOUT_U], a, b)) * link->half.v
                          + fabsf(speed_of(&rows[ABOUT_V], a, b)) * link->half.u
                          - speed_of(&rows[NORMAL], a, b);
    return link->crushing < INFINITY
           && (rows[NORMAL].impulse > PRESSED_SHARE * link->crushing
               || digging > MIN_BREAKING_SLIP);
}

float blow_link_slip(const BlowLink *link, const BlowNode *nodes) {
    const Twist a = nodes[link->node[0]].velocity, b = nodes[link->node[1]].velocity;
    const float reach = link->half.u + link->half.v;
    bool yields = false;
    float squared = 0;
    for (int i = 0; i < ROW_COUNT; i++) {
        const BlowRow *row = &link->rows[i];
        float speed = speed_of(row, a, b) * (i < ABOUT_U ? 1 : reach);
        yields |= row->impulse == row->limit || (i > NORMAL && row->impulse == -row->limit);
        if (i == NORMAL && row->impulse < link->compression) speed = float_max(speed, 0);
        squared += speed * speed;
    }
    return yields ? sqrtf(squared) : 0;
}

void blow_node_push(BlowNode *node, Wrench impulse) {
    node->velocity.linear += float4_from(impulse.force) * node->inverse_mass;
    node->velocity.angular += float4_combine(node->inverse_inertia, float4_from(impulse.torque));
}
