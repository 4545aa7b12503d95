#include "server/scene/expand.h"

#include <string.h>

#include "server/scene/convert.h"
#include "server/scene/group.h"

#define AXIS_TOLERANCE 1e-6f  // the squared sine of the angle within which two axes are the same

/// How long the lists were before something was added.
typedef struct {
    size_t body, joint, path;
} Mark;

static Mark mark(const Expansion *into) {
    return (Mark){into->bodies->count, into->joints->count, into->paths->count};
}

static bool check_ranges(const Expansion *into, Mark from, Error *error) {
    for (size_t i = from.body; i < into->bodies->count; i++) {
        tp_problem problem = tp_body_def_check(&into->bodies->items[i].def);
        if (problem.field)
            return error_fail(error, ": makes a body out of range: its %s %s", problem.field,
                              problem.reason);
    }
    for (size_t i = from.joint; i < into->joints->count; i++) {
        const SceneJoint *joint = &into->joints->items[i];
        tp_problem problem = tp_joint_def_check(&joint->def);
        if (problem.field)
            return error_fail(error, ": makes a joint out of range: its %s %s", problem.field,
                              problem.reason);
        if (joint->a == joint->b)
            return error_fail(error, ": ties body %u to itself; name another for that end",
                              joint->b);
    }
    return true;
}

static bool build(const Builder *builder, const Expansion *into, Error *error) {
    size_t first = into->bodies->count;
    tp_problem of_hull = builder_expand(builder, into->shapes, into->bodies, into->joints);
    if (of_hull.field)
        return error_fail(error, ": makes a stone that is too thin or too large: its %s %s",
                          of_hull.field, of_hull.reason);
    for (size_t i = first; i < into->bodies->count; i++) {
        if (builder->kind == BUILD_TERRAIN) array_push(into->terrains, (uint32_t)i);
        if (!scene_body_weigh(&into->bodies->items[i], error)) {
            error_prefix(error, ": makes a body of ");
            return false;
        }
    }
    return true;
}

// ---- From a group's axes into those that it is placed in ----

static void turn_vector(Quat turn, tp_vec3 *vector) {
    *vector = vec3_to_physics(quat_rotate(turn, vec3_from_physics(*vector)));
}

static void move_point(Pose pose, tp_vec3 *point) {
    turn_vector(pose.orientation, point);
    *point = vec3_to_physics(vec3_add(pose.position, vec3_from_physics(*point)));
}

/// The physics locks only the world's axes, so each must end wholly within the locked ones or
/// wholly outside them.
static bool turn_locks(Quat turn, uint32_t *locks) {
    static const Vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    uint32_t turned = 0;
    for (int bit = 0; *locks && bit < 6; bit++) {
        int axis = bit % 3;
        uint32_t own = *locks >> (bit - axis);
        Vec3 was = quat_unrotate(turn, axes[axis]);
        float share = (own & 1 ? was.x * was.x : 0) + (own & 2 ? was.y * was.y : 0)
                      + (own & 4 ? was.z * was.z : 0);
        if (float_min(share, vec3_dot(was, was) - share) > AXIS_TOLERANCE) return false;
        if (share > 0.5f) turned |= 1U << bit;
    }
    *locks = turned;
    return true;
}

static bool move(Pose pose, const Expansion *into, Mark from, Error *error) {
    Quat turn = pose.orientation;
    for (size_t i = from.body; i < into->bodies->count; i++) {
        tp_body_def *def = &into->bodies->items[i].def;
        move_point(pose, &def->position);
        def->orientation = quat_to_physics(quat_mul(turn, quat_from_physics(def->orientation)));
        turn_vector(turn, &def->velocity);
        turn_vector(turn, &def->angular_velocity);
        turn_vector(turn, &def->force);
        turn_vector(turn, &def->torque);
        if (!turn_locks(turn, &def->locked_axes))
            return error_fail(error, ": turns a body's \"locked_axes\" off the world's axes; turn "
                                     "the group by right angles, or use a joint in their place");
    }
    for (size_t i = from.joint; i < into->joints->count; i++) {
        tp_joint_def *def = &into->joints->items[i].def;
        move_point(pose, &def->anchor_a);
        move_point(pose, &def->anchor_b);
        turn_vector(turn, &def->axis);
        Vec3 about = quat_rotate(turn, vec3(def->turned.x, def->turned.y, def->turned.z));
        def->turned = (tp_quat){about.x, about.y, about.z, def->turned.w};
    }
    for (size_t i = from.path; i < into->paths->count; i++) {
        BodyPath *path = &into->paths->items[i];
        if (!path_move(path, pose, error)) return false;
        into->bodies->items[path->body].def.position = vec3_to_physics(path_position_at(path, 0));
    }
    return true;
}

// ---- Copies of a group ----
// NOLINTBEGIN(misc-no-recursion): to MAX_GROUP_DEPTH at most

static void shift(BodyRef *ref, uint32_t first) {
    if (*ref != SCENE_WORLD) *ref += first;
}

/// Of the bodies from `first` to the last so far.
static void note_origin(const Group *group, uint32_t builder, size_t first, const Expansion *into) {
    Origin origin = {(uint32_t)first, (uint32_t)(into->bodies->count - first), .builder = builder};
    memcpy(origin.group, group->name, sizeof origin.group);
    if (origin.count > 0) array_push(into->origins, origin);
}

/// In the group's own axes.
static bool copy(const Group *group, const Expansion *into, Error *error) {
    uint32_t first = (uint32_t)into->bodies->count;
    for (size_t i = 0; i < group->bodies.count; i++)
        array_push(into->bodies, group->bodies.items[i]);
    note_origin(group, ORIGIN_LISTED, first, into);
    for (size_t i = 0; i < group->joints.count; i++) {
        SceneJoint joint = group->joints.items[i];
        shift(&joint.a, first);
        shift(&joint.b, first);
        array_push(into->joints, joint);
    }
    for (size_t i = 0; i < group->paths.count; i++) {
        BodyPath path = group->paths.items[i];
        shift(&path.body, first);
        array_push(into->paths, path);
    }
    for (uint32_t i = 0; i < group->builders.count; i++) {
        Builder builder = group->builders.items[i];
        size_t start = into->bodies->count;
        for (int end = 0; end < 2 && builder_is_span(&builder); end++)
            shift(&builder.span.ends[end].body, first);
        if (!expand_builder(&builder, into, error)) {
            error_prefix(error, ": groups.%s.builders[%u]", group->name, i);
            return false;
        }
        if (builder.kind != BUILD_GROUP) note_origin(group, i, start, into);
    }
    return true;
}

bool expand_builder(const Builder *builder, const Expansion *into, Error *error) {
    Mark start = mark(into);
    if (builder->kind != BUILD_GROUP)
        return build(builder, into, error) && check_ranges(into, start, error);
    for (uint32_t i = 0; i < builder->copies; i++) {
        Mark from = mark(into);
        if (!copy(builder->group, into, error)
            || !move(builder_pose_of_copy(builder, i), into, from, error))
            return false;
    }
    return check_ranges(into, start, error);
}

// NOLINTEND(misc-no-recursion)
