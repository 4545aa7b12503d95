#include "server/scene/joint.h"

#include <string.h>

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

/// The members that are more than a plain value; NULL for one that is absent.
typedef struct {
    const Json *a, *b, *limits, *motor, *servo, *turns;
} JointMembers;

static bool read_keys(const Json *object, tp_joint_def *def, JointMembers *members, Error *error) {
    tp_joint_kind kind = def->kind;
    bool has_length = joint_kind_has_length(kind), has_drive = joint_kind_has_drive(kind);
    bool is_ball = kind == TP_JOINT_BALL, is_spring = kind == TP_JOINT_SPRING;
    bool has_two = has_length || json_member(object, "anchor_a") || json_member(object, "anchor_b");
    const char *driven = "a hinge or a slider", *with_axis = "a ball, a hinge or a slider";
    const char *sprung = "a spring, a hinge or a slider";
    const Json *already_read;
    const JsonField fields[] = {
        {"type", .other = &already_read},
        {"a", .other = &members->a},
        {"b", .other = &members->b, .required = true},
        field_if(!has_length, "a joint at one point, and this takes \"anchor_a\" and \"anchor_b\"",
                 (JsonField){"anchor", .vector = &def->anchor_a, .required = !has_two}),
        {"anchor_a", .vector = &def->anchor_a, .required = has_two},
        {"anchor_b", .vector = &def->anchor_b, .required = has_two},
        field_if(has_drive || is_ball, with_axis,
                 (JsonField){"axis", .vector = &def->axis, .required = has_drive}),
        field_if(has_drive || is_ball, with_axis, (JsonField){"limits", .other = &members->limits}),
        field_if(is_ball, "a ball", (JsonField){"cone", .number = &def->cone}),
        field_if(has_drive, driven, (JsonField){"motor", .other = &members->motor}),
        field_if(has_drive, driven, (JsonField){"servo", .other = &members->servo}),
        field_if(has_drive, driven, (JsonField){"target", .number = &def->target}),
        field_if(has_drive, driven, (JsonField){"friction", .number = &def->friction}),
        field_if(has_drive || is_spring, sprung,
                 (JsonField){"stiffness", .number = &def->stiffness, .required = is_spring}),
        field_if(has_drive || is_spring, sprung, (JsonField){"damping", .number = &def->damping}),
        field_if(has_length, "a rod, a rope or a spring",
                 (JsonField){"length", .number = &def->length}),
        field_if(!has_length, "a ball, a hinge, a slider or a weld",
                 (JsonField){"turned", .rotation = &def->turned}),
        field_if(kind == TP_JOINT_HINGE, "a hinge", (JsonField){"turns", .other = &members->turns}),
        {"collide", .flag = &def->collide},
        {"break_force", .number = &def->break_force},
        {"break_torque", .number = &def->break_torque},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    if (has_two && json_member(object, "anchor"))
        return error_fail(
            error,
            ": has \"anchor\" beside \"anchor_a\" and \"anchor_b\"; keep one or the other two");
    if (!has_two) def->anchor_b = def->anchor_a;
    if (has_length && !json_member(object, "length"))
        def->length = tp_rod(def->a, def->b, def->anchor_a, def->anchor_b).length;
    return true;
}

static bool read_limits(const Json *list, tp_joint_def *def, Error *error) {
    if (list->kind != JSON_KIND_LIST || list->count != 2) {
        error_set(error, ": must be [low, high], with null for an end that is open");
        return list->count > 2 && json_hint_decimal_comma(list, error);
    }
    for (size_t i = 0; i < 2; i++)
        if (list->items[i].kind != JSON_KIND_NULL
            && !field_read(&list->items[i], &(JsonField){.number = i ? &def->high : &def->low},
                           error))
            return field_fail_at(i, error);
    if (def->low <= def->high) return true;
    return error_fail(error, ": are reversed; the lower comes first, as in [%g, %g]",
                      (double)def->high, (double)def->low);
}

static bool read_motor(const Json *object, tp_motor *motor, Error *error) {
    const JsonField fields[] = {
        {"speed", .number = &motor->speed, .required = true},
        {"limit", .number = &motor->limit, .required = true},
    };
    return fields_read(object, fields, COUNT_OF(fields), error);
}

static bool read_turns(const Json *value, int32_t *turns, Error *error) {
    double number;
    if (!json_to_number(value, &number) || number != floor(number) || number < INT32_MIN
        || number > INT32_MAX)
        return error_fail(error, ": must be a whole number from %d to %d", INT32_MIN, INT32_MAX);
    *turns = (int32_t)number;
    return true;
}

static bool read_members(const JointMembers *members, Names *names, SceneJoint *joint,
                         Error *error) {
    tp_joint_def *def = &joint->def;
    const Json *motor = members->servo ? members->servo : members->motor;
    def->motor.is_servo = members->servo != NULL;
    if (members->a && !names_read_ref(names, members->a, &joint->a, error))
        return field_fail_in(members->a->key, error);
    if (!names_read_ref(names, members->b, &joint->b, error)) return field_fail_in("b", error);
    if (joint->b == SCENE_WORLD)
        return error_fail(error, ".b: must be a body; only \"a\" may be the world");
    if (members->limits && !read_limits(members->limits, def, error))
        return field_fail_in(members->limits->key, error);
    if (members->servo && members->motor)
        return error_fail(error, ": has both \"motor\" and \"servo\"; keep one");
    if (motor && !read_motor(motor, &def->motor, error)) return field_fail_in(motor->key, error);
    return !members->turns || read_turns(members->turns, &def->turns, error)
           || field_fail_in(members->turns->key, error);
}

/// Says what the physics refuses, under the scene's own key for it.
static bool check_ranges(const Json *object, const tp_joint_def *def, Error *error) {
    tp_problem problem = tp_joint_def_check(def);
    const char *key = problem.field;
    if (!key) return true;
    if (strncmp(key, "motor", 5) == 0 && def->motor.is_servo)
        return error_fail(error, ".servo%s: %s", key + 5, problem.reason);
    if (strncmp(key, "anchor", 6) == 0 && json_member(object, "anchor")) key = "anchor";
    return error_fail(error, ".%s: %s", key, problem.reason);
}

bool scene_joint_read(const Json *object, Names *names, SceneJoint *joint, Error *error) {
    const char *kinds[TP_JOINT_KIND_COUNT];
    for (tp_joint_kind i = 0; i < TP_JOINT_KIND_COUNT; i++) kinds[i] = tp_joint_kind_name(i);
    size_t kind;
    if (!field_read_choice(object, "type", (Choices){"a joint", kinds, COUNT_OF(kinds)}, &kind,
                           error))
        return false;
    *joint = (SceneJoint){tp_ball((tp_body){0}, (tp_body){0}, (tp_vec3){0}), .a = SCENE_WORLD};
    joint->def.kind = (tp_joint_kind)kind;
    JointMembers members = {0};
    if (!read_keys(object, &joint->def, &members, error)
        || !read_members(&members, names, joint, error))
        return false;
    if (json_member(object, "target") && !members.servo && !json_member(object, "stiffness"))
        return error_fail(error, ".target: nothing drives the joint there; add a \"servo\" or a "
                                 "\"stiffness\"");
    return check_ranges(object, &joint->def, error);
}

bool scene_joint_resolve(SceneJoint *joint, const Names *names, Error *error) {
    if (!names_resolve(names, &joint->a, error)) return field_fail_in("a", error);
    if (!names_resolve(names, &joint->b, error)) return field_fail_in("b", error);
    if (joint->a != joint->b) return true;
    return error_fail(error, ": joins body %u to itself; without \"a\" it is held to the world",
                      joint->b);
}
