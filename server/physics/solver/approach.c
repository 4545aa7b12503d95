#include "server/physics/solver/approach.h"

static inline Twist row_move(const Batch *batch, uint32_t row) {
    return row == NO_ROW ? (Twist){0} : twist_load(&batch->delta_pose[row]);
}

/// A bounce at e v against an acceleration a lasts 2 e v / a, and one of under two steps is
/// dropped.
static float bounce_speed(const Batch *batch, const Edge *edge, Float4 normal) {
    float gain = float4_dot3(
        row_gain(batch, edge->row_a).linear - row_gain(batch, edge->row_b).linear, normal);
    float acceleration = float_max(gain / batch->substep, edge->contact->load);
    return float_clamp(acceleration * batch->step_seconds / edge->contact->restitution,
                       MIN_BOUNCE_SPEED, SURE_BOUNCE_SPEED);
}

/// What takes the bodies' twists to the motion along the normal, at each of a manifold's points.
typedef struct {
    Float4 normal, lever_a, lever_b;
    Float4 tilt[3];  // for a turn of B against A about each axis
} NormalJacobian;

static inline Float4 along_normal(const NormalJacobian *jacobian, Twist a, Twist b) {
    Float4 parts = jacobian->normal * (b.linear - a.linear)
                   + (jacobian->lever_b * b.angular - jacobian->lever_a * a.angular);
    return (parts[0] + parts[1] + parts[2]) + float4_combine(jacobian->tilt, b.angular - a.angular);
}

Approach edge_approach(const Batch *batch, const Edge *edge) {
    const Manifold *manifold = &batch->manifolds[edge->contact->slot];
    const ContactFrame frame = contact_frame(manifold->normal);
    const Vec3 *tangent = frame.tangent;
    const Float4 normal = float4_load(&manifold->normal), x = float4_load(manifold->x),
                 y = float4_load(manifold->y);
    const NormalJacobian jacobian = {normal,
                                     float4_cross(float4_load(&manifold->arm_a), normal),
                                     float4_cross(float4_load(&manifold->arm_b), normal),
                                     {y * tangent[0].x - x * tangent[1].x,
                                      y * tangent[0].y - x * tangent[1].y,
                                      y * tangent[0].z - x * tangent[1].z}};
    Float4 moved =
        along_normal(&jacobian, row_move(batch, edge->row_a), row_move(batch, edge->row_b));
    Float4 speed = along_normal(&jacobian, row_velocity(batch, edge->row_a, 1),
                                row_velocity(batch, edge->row_b, 1));
    float bounce = edge->contact->restitution > 0 ? bounce_speed(batch, edge, normal) : INFINITY;
    return (Approach){float4_load(manifold->gap) + moved, speed * -batch->substep,
                      float_min(IMPACT_SPEED, bounce) * batch->substep, bounce};
}

static Twist move_until(const Batch *batch, uint32_t row, float when) {
    return twist_add_scaled(row_move(batch, row), row_velocity(batch, row, 1),
                            when * batch->substep);
}

/// rad from the orientation that it would have had at `time`. A sphere looks the same in any.
static float turned_away(const Body *body, Twist move, float time) {
    if (body->half.y == 0) return 0;
    return vec3_length(vec3_add_scaled(float4_xyz(move.angular), body->angular_velocity, -time));
}

Vec3 edge_shift(const Batch *batch, const Edge *edge, float when) {
    const Manifold *manifold = &batch->manifolds[edge->contact->slot];
    const Body *a = &batch->bodies[edge->contact->a], *b = &batch->bodies[edge->contact->b];
    Float4 moved =
        move_until(batch, edge->row_b, when).linear - move_until(batch, edge->row_a, when).linear;
    Vec3 start = vec3_add(vec3_sub(b->position, a->position), vec3_sub(b->remainder, a->remainder));
    return vec3_sub(vec3_add(start, float4_xyz(moved)), vec3_sub(manifold->arm_a, manifold->arm_b));
}

bool edge_is_stale(const Batch *batch, const Edge *edge, float when) {
    const Contact *contact = edge->contact;
    const Manifold *manifold = &batch->manifolds[contact->slot];
    const Body *a = &batch->bodies[contact->a], *b = &batch->bodies[contact->b];
    Twist move_a = move_until(batch, edge->row_a, when),
          move_b = move_until(batch, edge->row_b, when);
    Vec3 shift = edge_shift(batch, edge, when);
    float slide = contact->a == GROUND ? 0 : vec3_length(vec3_cross(shift, manifold->normal));
    return turned_away(a, move_a, contact->time) + turned_away(b, move_b, contact->time)
               + slide / float_min(a->inner_radius, b->inner_radius)
           > STALE_ANGLE;
}
