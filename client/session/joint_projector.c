#include "client/session/joint_projector.h"

// What is left alone, so that bodies that are drawn as well as they can be coded are not moved.
#define LINEAR_SLOP 0.005f  // m
#define ANGULAR_SLOP 0.02f  // rad

#define LEAST_GYRATION 0.3f  // m

enum { MAX_PASSES = 8, MAX_SOLVES = 32768 };  // of joints in a view, beyond the first pass

/// One side of a joint. The server keeps all bodies about equally right, so each has a mass of 1.
typedef struct {
    Pose *pose;
    Vec3 arm;  // from the origin to the anchor, in world axes
    float inverse_mass, inverse_inertia;
} Side;

// ---- Which joints to hold ----

static JointNode *node_of(JointProjector *projector, const ViewJoint *joint, int side) {
    return joint->desc.sides[side].is_fixed ? NULL : &projector->nodes.items[joint->places[side]];
}

static JointNode *mechanism_of(JointProjector *projector, JointNode *node) {
    JointNode *nodes = projector->nodes.items;
    while (&nodes[node->mechanism] != node) {
        node->mechanism = nodes[node->mechanism].mechanism;
        node = &nodes[node->mechanism];
    }
    return node;
}

/// Of a side that is not fixed. NULL if the joint holds nothing.
static JointNode *held_by(JointProjector *projector, const ViewJoint *joint) {
    if (joint->is_broken || joint->desc.kind == JOINT_SPRING) return NULL;
    JointNode *node = node_of(projector, joint, joint->desc.sides[0].is_fixed);
    return node ? mechanism_of(projector, node) : NULL;
}

static void choose_joints(JointProjector *projector, const ViewJoint *joints, size_t count,
                          size_t body_count) {
    array_resize(&projector->nodes, body_count);
    for (uint32_t place = 0; place < body_count; place++)
        projector->nodes.items[place] = (JointNode){.mechanism = place};
    for (const ViewJoint *joint = joints; joint < joints + count; joint++) {
        JointNode *first = held_by(projector, joint), *second = node_of(projector, joint, 1);
        if (!first) continue;
        second = second ? mechanism_of(projector, second) : first;
        first->is_unsettled |= second->is_unsettled | !joint->is_settled;
        second->mechanism = first->mechanism;
    }
    array_clear(&projector->joints);
    for (const ViewJoint *joint = joints; joint < joints + count; joint++) {
        const JointNode *mechanism = held_by(projector, joint);
        if (mechanism && mechanism->is_unsettled) array_push(&projector->joints, joint);
    }
}

static float inverse_inertia_of(const ShapeDesc *desc) {
    float reach = 0.5f * (vec3_length(desc->size) + desc->length) + desc->radius;
    return 1 / float_max(reach * reach, LEAST_GYRATION * LEAST_GYRATION);
}

static void build_graph(JointProjector *projector, const ViewBody *bodies) {
    for (uint32_t i = 0; i < projector->joints.count; i++) {
        const ViewJoint *joint = projector->joints.items[i];
        for (int side = 0; side < 2; side++) {
            JointNode *node = node_of(projector, joint, side);
            if (!node) continue;
            node->joints ^= i;
            if (node->degree++ == 0)
                node->inverse_inertia = inverse_inertia_of(&bodies[joint->places[side]].desc);
        }
    }
}

// ---- Sharing each gap between its bodies ----

static Side side_of(const JointProjector *projector, const ViewJoint *joint, int index,
                    ViewBody *bodies, Pose *world) {
    const JointAnchor *anchor = &joint->desc.sides[index];
    if (anchor->body == JOINT_WORLD) return (Side){world, .arm = anchor->anchor};
    ViewBody *body = &bodies[joint->places[index]];
    Side side = {&body->pose, .arm = quat_rotate(body->pose.orientation, anchor->anchor)};
    if (anchor->is_fixed) return side;
    side.inverse_mass = 1;
    side.inverse_inertia = projector->nodes.items[joint->places[index]].inverse_inertia;
    return side;
}

/// By about `angles`, and never by more than half a turn. Returns that rotation.
static Quat turn(Side *side, Vec3 angles) {
    Vec3 half = vec3_scale(angles, 0.5f);
    Quat by = quat_normalise((Quat){half.x, half.y, half.z, 1});
    side->pose->orientation = quat_mul(by, side->pose->orientation);
    return by;
}

static Vec3 beyond(Vec3 error, float slop) {
    float size = vec3_length(error);
    return size > slop ? vec3_scale(error, 1 - slop / size) : vec3(0, 0, 0);
}

/// The way from where the second anchor may be to where it is. A slider's first arm is moved along
/// the axis to meet it, since that is the lever that a push has.
static Vec3 gap_of(const JointDesc *desc, Side *a, const Side *b) {
    Vec3 gap = vec3_sub(vec3_add(b->pose->position, b->arm), vec3_add(a->pose->position, a->arm));
    if (desc->kind == JOINT_SLIDER) {
        Vec3 axis = quat_rotate(a->pose->orientation, desc->axis);
        Vec3 travel = vec3_scale(axis, vec3_dot(gap, axis));
        a->arm = vec3_add(a->arm, travel);
        gap = vec3_sub(gap, travel);
    } else if (joint_has_length(desc->kind)) {
        float stretch = vec3_length(gap) - desc->length;
        if (desc->kind == JOINT_ROPE) stretch = float_max(stretch, 0);
        gap = vec3_scale(vec3_normalise_or(gap, vec3(0, 0, 0)), stretch);
    }
    return beyond(gap, LINEAR_SLOP);
}

/// The same of the second body's orientation, as an axis times about the angle.
static Vec3 bend_of(const JointDesc *desc, const Side *a, const Side *b) {
    Quat aligned = quat_mul(a->pose->orientation, desc->turn);
    Quat off = quat_mul(b->pose->orientation, quat_conjugate(aligned));
    if (desc->kind != JOINT_HINGE)
        return beyond(vec3_scale(vec3(off.x, off.y, off.z), copysignf(2, off.w)), ANGULAR_SLOP);
    Vec3 axis = quat_rotate(a->pose->orientation, desc->axis);
    return beyond(vec3_cross(axis, quat_rotate(off, axis)), ANGULAR_SLOP);
}

static bool straighten(const JointDesc *desc, Side *a, Side *b) {
    Vec3 bend = bend_of(desc, a, b);
    if (vec3_dot(bend, bend) == 0) return false;
    float share = a->inverse_inertia / (a->inverse_inertia + b->inverse_inertia);
    a->arm = quat_rotate(turn(a, vec3_scale(bend, share)), a->arm);
    b->arm = quat_rotate(turn(b, vec3_scale(bend, share - 1)), b->arm);
    return true;
}

static void push(Side *side, Vec3 impulse) {
    side->pose->position = vec3_add_scaled(side->pose->position, impulse, side->inverse_mass);
    turn(side, vec3_scale(vec3_cross(side->arm, impulse), side->inverse_inertia));
}

// For a gap c n, each side yields w = 1/m + |r x n|^2 / I, and the impulse is c n / (wa + wb).
static bool draw_together(const JointDesc *desc, Side *a, Side *b) {
    Vec3 gap = gap_of(desc, a, b);
    float squared = vec3_dot(gap, gap);
    if (squared < 1e-10f) return false;
    Vec3 lever_a = vec3_cross(a->arm, gap), lever_b = vec3_cross(b->arm, gap);
    float turning = a->inverse_inertia * vec3_dot(lever_a, lever_a)
                    + b->inverse_inertia * vec3_dot(lever_b, lever_b);
    Vec3 impulse = vec3_scale(gap, 1 / (a->inverse_mass + b->inverse_mass + turning / squared));
    push(a, impulse);
    push(b, vec3_negate(impulse));
    return true;
}

/// Returns whether anything moved.
static bool relax(const JointProjector *projector, ViewBody *bodies, bool is_backwards) {
    Pose world = {.orientation = quat_identity()};
    bool has_moved = false;
    for (size_t i = 0, count = projector->joints.count; i < count; i++) {
        const ViewJoint *joint = projector->joints.items[is_backwards ? count - 1 - i : i];
        Side a = side_of(projector, joint, 0, bodies, &world),
             b = side_of(projector, joint, 1, bodies, &world);
        if (joint_has_turn(joint->desc.kind)) has_moved |= straighten(&joint->desc, &a, &b);
        has_moved |= draw_together(&joint->desc, &a, &b);
    }
    return has_moved;
}

// ---- The joints that are in no loop ----

static int side_at(const ViewJoint *joint, uint32_t place) {
    return joint->places[1] == place && !joint->desc.sides[1].is_fixed;
}

/// Lists the bodies that hang by one joint, takes them from the graph, and so on with those that
/// this leaves hanging. The last of a free tree, which is its middle, ends with a degree of 0.
static void peel_leaves(JointProjector *projector, size_t body_count) {
    array_clear(&projector->leaves);
    for (uint32_t place = 0; place < body_count; place++)
        if (projector->nodes.items[place].degree == 1) array_push(&projector->leaves, place);
    for (size_t i = 0; i < projector->leaves.count; i++) {
        JointNode leaf = projector->nodes.items[projector->leaves.items[i]];
        if (leaf.degree == 0) continue;
        const ViewJoint *joint = projector->joints.items[leaf.joints];
        int side = 1 - side_at(joint, projector->leaves.items[i]);
        JointNode *parent = node_of(projector, joint, side);
        if (!parent) continue;
        parent->joints ^= leaf.joints;
        if (--parent->degree == 1) array_push(&projector->leaves, joint->places[side]);
    }
}

static void close_trees(const JointProjector *projector, ViewBody *bodies) {
    Pose world = {.orientation = quat_identity()};
    for (size_t i = projector->leaves.count; i-- > 0;) {
        uint32_t place = projector->leaves.items[i];
        JointNode leaf = projector->nodes.items[place];
        if (leaf.degree == 0) continue;
        const ViewJoint *joint = projector->joints.items[leaf.joints];
        Side a = side_of(projector, joint, 0, bodies, &world),
             b = side_of(projector, joint, 1, bodies, &world);
        Vec3 *position = &bodies[place].pose.position;
        *position = vec3_add_scaled(*position, gap_of(&joint->desc, &a, &b),
                                    side_at(joint, place) == 0 ? 1 : -1);
    }
}

void joint_projector_run(JointProjector *projector, const ViewJoint *joints, size_t joint_count,
                         ViewBody *bodies, size_t body_count) {
    if (joint_count == 0) return;
    choose_joints(projector, joints, joint_count, body_count);
    build_graph(projector, bodies);
    // Not by how many are held, which changes as things come to rest, and would jolt the others.
    size_t passes = 1 + MAX_SOLVES / joint_count;
    for (size_t pass = 0; pass < passes && pass < MAX_PASSES; pass++)
        if (!relax(projector, bodies, pass % 2)) return;
    peel_leaves(projector, body_count);
    close_trees(projector, bodies);
}

void joint_projector_free(JointProjector *projector) {
    array_free(&projector->joints);
    array_free(&projector->nodes);
    array_free(&projector->leaves);
}
