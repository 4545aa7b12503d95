#include "server/scene/body.h"

#include <string.h>

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

static const char *const AXES[] = {"x", "y", "z", "turn_x", "turn_y", "turn_z"};
const Choices LOCKED_AXES = {"an axis", AXES, COUNT_OF(AXES)};

static bool check_ranges(const Json *object, const tp_body_def *def, Error *error) {
    if (def->is_static && def->is_kinematic)
        return error_fail(error, ": is both \"static\" and \"kinematic\"; keep one");
    tp_problem problem = tp_body_def_check(def);
    // The physics ignores a static body's mass, but a negative one is surely a mistake.
    if (!problem.field && def->mass < 0) return error_fail(error, ".mass: must not be negative");
    if (!problem.field) return true;
    const Json *typed = json_member(object, problem.field);
    error_set(error, ".%s: %s", typed ? typed->key : problem.field, problem.reason);
    if (strcmp(problem.field, "mass") != 0 || def->mass > 0) return false;
    return error_fail(error, "%s, not %s; a body that never moves has \"static\": true",
                      error->message, def->mass < 0 ? "negative" : "zero");
}

bool scene_body_read(const Json *object, BodyForm form, SceneBody *body, Error *error) {
    static const char *const shapes[] = {
        [TP_BOX] = "box", [TP_SPHERE] = "sphere", [TP_CAPSULE] = "capsule"};
    bool has_pose = form == BODY_WITH_POSE, has_shape = form != BODY_WITHOUT_SHAPE;
    size_t kind = TP_BOX;
    if (has_shape
        && !field_read_choice(object, "shape", (Choices){"a shape", shapes, COUNT_OF(shapes)},
                              &kind, error))
        return false;

    *body = (SceneBody){tp_body_def_default(), NO_COLOUR};
    tp_body_def *def = &body->def;
    if (has_shape) def->shape = (tp_shape){.kind = (tp_shape_kind)kind};
    const Json *read_elsewhere, *locks = NULL;
    const char *builder = "the builder itself, beside \"build\"";
    const char *shaped = "other builders, and this one shapes its own bodies";
    const JsonField fields[] = {
        field_if(has_shape, shaped, (JsonField){"shape", .other = &read_elsewhere}),
        field_if(has_shape && kind == TP_BOX,
                 has_shape ? "a box, and this shape has a \"radius\"" : shaped,
                 (JsonField){"size", .vector = &def->shape.size, .required = true}),
        field_if(kind != TP_BOX,
                 has_shape ? "a sphere or a capsule, and a box has a \"size\"" : builder,
                 (JsonField){"radius", .number = &def->shape.radius, .required = true}),
        field_if(kind == TP_CAPSULE, "a capsule",
                 (JsonField){"length", .number = &def->shape.length, .required = true}),
        field_if(has_pose, builder, (JsonField){"position", .vector = &def->position}),
        field_if(has_pose, builder, (JsonField){"orientation", .rotation = &def->orientation}),
        {"mass", .number = &def->mass},
        {"velocity", .vector = &def->velocity},
        {"angular_velocity", .vector = &def->angular_velocity},
        {"static", .flag = &def->is_static},
        {"kinematic", .flag = &def->is_kinematic},
        {"force", .vector = &def->force},
        {"torque", .vector = &def->torque},
        field_if(has_pose, builder, (JsonField){"name", .other = &read_elsewhere}),
        field_if(has_pose, "one of \"bodies\"", (JsonField){"path", .other = &read_elsewhere}),
        {"locked_axes", .other = &locks},
        {"friction", .number = &def->friction},
        {"rolling_resistance", .number = &def->rolling_resistance},
        {"restitution", .number = &def->restitution},
        {"linear_damping", .number = &def->linear_damping},
        {"angular_damping", .number = &def->angular_damping},
        {"colour", .colour = &body->colour},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    if (locks
        && !field_read_set(locks, LOCKED_AXES, "[\"z\", \"turn_x\"]", &def->locked_axes, error))
        return field_fail_in(locks->key, error);
    return check_ranges(object, def, error);
}

Vec3 shape_extent(tp_shape shape) {
    if (shape.kind == TP_BOX) return vec3_from_physics(shape.size);
    float diameter = 2 * shape.radius;
    return vec3(diameter, diameter + (shape.kind == TP_CAPSULE ? shape.length : 0), diameter);
}
