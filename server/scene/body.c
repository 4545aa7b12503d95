#include "server/scene/body.h"

#include <string.h>

#include "common/base/memory.h"
#include "server/scene/shape_read.h"

static const char *const AXES[] = {"x", "y", "z", "turn_x", "turn_y", "turn_z"};
const Choices LOCKED_AXES = {"an axis", AXES, COUNT_OF(AXES)};

static bool check_ranges(const Json *object, const tp_body_def *def, Error *error) {
    if (def->is_static && def->is_kinematic)
        return error_fail(error, ": is both \"static\" and \"kinematic\"; keep one");
    if (def->shape.kind == TP_MESH && body_is_dynamic(def))
        return error_fail(error,
                          ": is a mesh, which cannot be pushed; add \"static\": true, or make "
                          "it a hull or a compound");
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

bool scene_body_read(const Json *object, BodyForm form, ShapeLibrary *shapes, SceneBody *body,
                     Error *error) {
    bool has_pose = form == BODY_WITH_POSE;
    *body = (SceneBody){tp_body_def_default(), NO_COLOUR};
    tp_body_def *def = &body->def;
    const Json *read_elsewhere, *locks = NULL;
    const char *builder = "the builder itself, beside \"build\"";
    const JsonField fields[] = {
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
    if (!(form == BODY_WITHOUT_SHAPE
              ? shapeless_read(object, fields, COUNT_OF(fields), error)
              : shape_read(object, fields, COUNT_OF(fields), shapes, &def->shape, error)))
        return false;
    if (locks
        && !field_read_set(locks, LOCKED_AXES, "[\"z\", \"turn_x\"]", &def->locked_axes, error))
        return field_fail_in(locks->key, error);
    return check_ranges(object, def, error);
}
