#include "server/scene/ragdoll.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

#define USUAL_HEIGHT 1.8f  // m, of the figure in the table
#define MIN_HEIGHT 0.3f    // m
#define MAX_HEIGHT 100.0f  // m

enum { HIPS, CHEST, HEAD, UPPER_ARM, FOREARM, THIGH, SHIN, PART_COUNT };
enum { LIMB_COUNT = PART_COUNT - UPPER_ARM };

static const char *const NAMES[RAGDOLL_BODIES] = {
    "hips",      "chest",           "head",          "left_upper_arm", "left_forearm", "left_thigh",
    "left_shin", "right_upper_arm", "right_forearm", "right_thigh",    "right_shin"};

const Choices RAGDOLL_PARTS = {"a part of a ragdoll", NAMES, RAGDOLL_BODIES};

typedef struct {
    tp_shape_kind kind;
    Vec3 extent, centre;
    float share;  // of the mass
} Part;

/// The trunk, and the left limbs, which hang down on the +X side.
static const Part PARTS[PART_COUNT] = {
    [HIPS] = {TP_BOX, {0.34f, 0.18f, 0.2f}, {0, 1, 0}, 0.15f},
    [CHEST] = {TP_BOX, {0.38f, 0.4f, 0.2f}, {0, 1.31f, 0}, 0.31f},
    [HEAD] = {TP_SPHERE, {0.24f, 0.24f, 0.24f}, {0, 1.68f, 0}, 0.08f},
    [UPPER_ARM] = {TP_CAPSULE, {0.1f, 0.3f, 0.1f}, {0.26f, 1.31f, 0}, 0.03f},
    [FOREARM] = {TP_CAPSULE, {0.09f, 0.36f, 0.09f}, {0.26f, 0.98f, 0}, 0.025f},
    [THIGH] = {TP_CAPSULE, {0.15f, 0.42f, 0.15f}, {0.1f, 0.7f, 0}, 0.11f},
    [SHIN] = {TP_CAPSULE, {0.12f, 0.49f, 0.12f}, {0.1f, 0.245f, 0}, 0.065f},
};

/// What joins a part to its parent: a ball, or without a cone a hinge.
typedef struct {
    uint32_t parent;
    Vec3 anchor, axis;
    float cone, low, high;
} PartJoint;

static const PartJoint JOINTS[PART_COUNT] = {
    [CHEST] = {HIPS, {0, 1.1f, 0}, {0, 1, 0}, 0.6f, -0.5f, 0.5f},
    [HEAD] = {CHEST, {0, 1.54f, 0}, {0, 1, 0}, 0.6f, -0.9f, 0.9f},
    [UPPER_ARM] = {CHEST, {0.26f, 1.46f, 0}, {1, 0, 0}, 1.9f, -0.8f, 0.8f},
    [FOREARM] = {UPPER_ARM, {0.26f, 1.16f, 0}, {-1, 0, 0}, 0, -0.1f, 2.4f},
    [THIGH] = {HIPS, {0.1f, 0.9f, 0}, {0, -1, 0}, 1.3f, -0.4f, 0.4f},
    [SHIN] = {THIGH, {0.1f, 0.49f, 0}, {1, 0, 0}, 0, -0.1f, 2.4f},
};

bool ragdoll_read(const Json *object, Ragdoll *ragdoll, Error *error) {
    *ragdoll = (Ragdoll){.height = USUAL_HEIGHT, .arms = -90};
    tp_vec3 position = {0};
    tp_quat orientation = {0, 0, 0, 1};
    const Json *already_read;
    const JsonField fields[] = {
        {"build", .other = &already_read},         {"body", .other = &already_read},
        {"name", .other = &already_read},          {"position", .vector = &position},
        {"orientation", .rotation = &orientation}, {"height", .number = &ragdoll->height},
        {"arms", .number = &ragdoll->arms},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    ragdoll->pose = (Pose){vec3_from_physics(position), quat_from_physics(orientation)};
    if (ragdoll->height < MIN_HEIGHT || ragdoll->height > MAX_HEIGHT)
        return error_fail(error, ".height: must be from %g to %g m", (double)MIN_HEIGHT,
                          (double)MAX_HEIGHT);
    return fabsf(ragdoll->arms) <= 90
           || error_fail(error,
                         ".arms: must be from -90 degrees, which is down, to 90, which is up");
}

/// From the table's axes to the world's, for one part.
typedef struct {
    Vec3 scale;  // negative in x on the right side
    Pose pose;
} Placement;

static tp_vec3 placed(const Placement *placement, Vec3 point) {
    Vec3 arm = quat_rotate(placement->pose.orientation, vec3_mul(placement->scale, point));
    return vec3_to_physics(vec3_add(placement->pose.position, arm));
}

static Quat about_z(Quat frame, float degrees) {
    return quat_from_axis_angle(quat_rotate(frame, vec3(0, 0, 1)), degrees * (PI / 180));
}

/// An arm is raised about its shoulder.
static Placement placement_of(const Ragdoll *ragdoll, uint32_t part, float side) {
    float scale = ragdoll->height / USUAL_HEIGHT;
    Placement placement = {vec3(side * scale, scale, scale), ragdoll->pose};
    if (part != UPPER_ARM && part != FOREARM) return placement;
    Quat raise = about_z(ragdoll->pose.orientation, side * (ragdoll->arms + 90));
    Vec3 shoulder = vec3_from_physics(placed(&placement, JOINTS[UPPER_ARM].anchor));
    Vec3 arm = vec3_sub(ragdoll->pose.position, shoulder);
    placement.pose = (Pose){vec3_add(shoulder, quat_rotate(raise, arm)),
                            quat_mul(raise, ragdoll->pose.orientation)};
    return placement;
}

static tp_shape shape_of(const Part *part, float scale) {
    Vec3 size = vec3_scale(part->extent, scale);
    if (part->kind == TP_BOX) return tp_box(size.x, size.y, size.z);
    return part->kind == TP_SPHERE ? tp_sphere(size.x / 2)
                                   : tp_capsule(size.x / 2, size.y - size.x);
}

static tp_joint_def joint_of(const Ragdoll *ragdoll, uint32_t index, float side,
                             const Placement *placement) {
    const PartJoint *part = &JOINTS[index];
    tp_joint_def def =
        tp_hinge((tp_body){0}, (tp_body){0}, placed(placement, part->anchor),
                 vec3_to_physics(quat_rotate(placement->pose.orientation, part->axis)));
    def.low = part->low;
    def.high = part->high;
    if (part->cone == 0) return def;
    def.kind = TP_JOINT_BALL;
    def.cone = part->cone;
    if (index != UPPER_ARM) return def;
    // A shoulder's cone points sideways, wherever the arm begins.
    def.axis =
        vec3_to_physics(quat_rotate(ragdoll->pose.orientation, vec3_scale(part->axis, side)));
    def.turned = quat_to_physics(about_z(ragdoll->pose.orientation, side * ragdoll->arms));
    return def;
}

void ragdoll_expand(const Ragdoll *ragdoll, SceneBody body, SceneBodies *bodies,
                    SceneJoints *joints) {
    uint32_t first = (uint32_t)bodies->count;
    float mass = body.def.mass;
    for (uint32_t i = 0; i < RAGDOLL_BODIES; i++) {
        uint32_t shift = i < PART_COUNT ? 0 : LIMB_COUNT;  // from a left limb to the right one
        const Part *part = &PARTS[i - shift];
        float side = shift > 0 ? -1 : 1;
        Placement placement = placement_of(ragdoll, i - shift, side);
        body.def.shape = shape_of(part, placement.scale.y);
        body.def.position = placed(&placement, part->centre);
        body.def.orientation = quat_to_physics(placement.pose.orientation);
        body.def.mass = mass * part->share;
        array_push(bodies, body);
        uint32_t parent = JOINTS[i - shift].parent;
        parent += first + (parent >= UPPER_ARM ? shift : 0);
        if (i != HIPS)
            array_push(joints, (SceneJoint){joint_of(ragdoll, i - shift, side, &placement), parent,
                                            first + i});
    }
}
