#include "server/scene/body.h"

#include <string.h>

#include "common/base/memory.h"
#include "server/scene/material.h"
#include "server/scene/shape_read.h"

#define MAX_DENSITY 1e6f  // kg/m^3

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

bool scene_body_weigh(SceneBody *body, Error *error) {
    float volume = body->density > 0 ? tp_shape_get_details(body->def.shape).volume : 0;
    if (volume == 0 || !body_is_dynamic(&body->def)) return true;
    float mass = body->def.mass = body->density * volume;
    if (mass >= TP_MIN_MASS && mass <= TP_MAX_MASS) return true;
    return error_fail(error,
                      "%.7g kg, and a mass must be from %g to %.0f kg; change its size, or give "
                      "it a \"mass\"",
                      (double)mass, (double)TP_MIN_MASS, (double)TP_MAX_MASS);
}

/// It is read first, so that the other keys overrule it.
static bool read_material(const Json *object, SceneBody *body, Error *error) {
    if (!material_read(object, "material", &body->finish.look, error)) return false;
    if (body->finish.look == MATERIAL_NONE) return true;
    MaterialSpec spec = material_spec(body->finish.look);
    body->finish.sound = body->finish.look;
    body->density = spec.density;
    body->def.friction = spec.friction;
    body->def.restitution = spec.restitution;
    return true;
}

/// The first of these decides: a mass, a density, the parts' materials, and the body's.
static bool settle_mass(const Json *object, SceneBody *body, Error *error) {
    const Json *density = json_member(object, "density");
    if (json_member(object, "mass")) {
        body->density = 0;
        return !density || error_fail(error, ": has both \"mass\" and \"density\"; keep one");
    }
    if (density && !(body->density > 0 && body->density <= MAX_DENSITY))
        return error_fail(error, ".%s: must be above 0 and at most %.0f kg/m^3", density->key,
                          (double)MAX_DENSITY);
    float of_parts = density ? 0 : shape_density(body->def.shape);
    if (of_parts > 0) body->density = of_parts;
    if (scene_body_weigh(body, error)) return true;
    error_prefix(error, ": at %g kg/m^3 it has ", (double)body->density);
    return false;
}

static bool read_explosive(const Json *item, SceneBody *body, Error *error) {
    if (!explosive_read(item, &body->explosive, error)) return false;
    if (body->explosive.blast.radius == 0 || body_is_dynamic(&body->def)) return true;
    return error_fail(error, ": is only for a body that can be pushed; hold it in place with "
                             "\"mortar\" or a joint instead");
}

bool scene_body_read(const Json *object, BodyForm form, ShapeLibrary *shapes, SceneBody *body,
                     Error *error) {
    bool has_pose = form == BODY_WITH_POSE;
    *body = (SceneBody){.def = tp_body_def_default(), .colour = NO_COLOUR};
    tp_body_def *def = &body->def;
    const Json *read_elsewhere, *locks = NULL, *explosive = NULL;
    const char *builder = "the builder itself, beside \"build\"";
    const JsonField fields[] = {
        field_if(has_pose, builder, (JsonField){"position", .vector = &def->position}),
        field_if(has_pose, builder, (JsonField){"orientation", .rotation = &def->orientation}),
        {"mass", .number = &def->mass},
        {"density", .number = &body->density},
        {"material", .other = &read_elsewhere},
        {"mortar", .number = &def->mortar},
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
        {"explosive", .other = &explosive},
        {"colour", .colour = &body->colour, .alias = "color"},
        {"look", .other = &read_elsewhere},
        {"sound", .other = &read_elsewhere},
        {"seamless", .flag = &body->finish.is_seamless},
    };
    if (!read_material(object, body, error)) return false;
    if (!(form == BODY_WITHOUT_SHAPE
              ? shapeless_read(object, fields, COUNT_OF(fields), error)
              : shape_read(object, fields, COUNT_OF(fields), shapes, &def->shape, error)))
        return false;
    if (locks
        && !field_read_set(locks, LOCKED_AXES, "[\"z\", \"turn_x\"]", &def->locked_axes, error))
        return field_fail_in(locks->key, error);
    if (explosive && !read_explosive(explosive, body, error))
        return field_fail_in(explosive->key, error);
    return material_read(object, "look", &body->finish.look, error)
           && material_read(object, "sound", &body->finish.sound, error)
           && settle_mass(object, body, error) && check_ranges(object, def, error);
}
