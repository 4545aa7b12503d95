#include "server/scene/scene_write.h"

#include <float.h>
#include <search.h>

#include "common/base/decimal.h"
#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/material.h"

/// `before` is all that comes before the value, such as its key.
static void put_number(FILE *out, const char *before, float number) {
    char digits[DECIMAL_MAX_LENGTH + 1];
    *decimal_write(digits, number) = '\0';
    fputs(before, out);
    fputs(digits, out);
}

static void put_vector(FILE *out, const char *before, tp_vec3 v) {
    fputs(before, out);
    put_number(out, "[", v.x);
    put_number(out, ", ", v.y);
    put_number(out, ", ", v.z);
    fputs("]", out);
}

static void put_rotation(FILE *out, const char *before, tp_quat q) {
    fputs(before, out);
    put_number(out, "[", q.x);
    put_number(out, ", ", q.y);
    put_number(out, ", ", q.z);
    put_number(out, ", ", q.w);
    fputs("]", out);
}

static void put_camera(FILE *out, Pose camera) {
    put_vector(out, "\"position\": ", vec3_to_physics(camera.position));
    put_rotation(out, ", \"orientation\": ", quat_to_physics(camera.orientation));
}

static void put_unless(FILE *out, const char *before, float number, float usual) {
    if (number != usual) put_number(out, before, number);
}

static void put_unless_zero(FILE *out, const char *before, tp_vec3 v) {
    if (v.x != 0 || v.y != 0 || v.z != 0) put_vector(out, before, v);
}

static void put_colour(FILE *out, uint32_t colour) {
    if (colour != NO_COLOUR) fprintf(out, ", \"colour\": \"#%06x\"", colour);
}

static void put_material(FILE *out, const char *key, MaterialKind kind) {
    if (kind != MATERIAL_NONE) fprintf(out, ", \"%s\": \"%s\"", key, MATERIAL_NAMES[kind]);
}

// ---- Shapes ----

/// An entry of "shapes", which has every hull, compound and mesh.
typedef struct {
    const tp_geometry *geometry;
    size_t number;
} Listed;

typedef struct {
    void *tree;  // of Listed
    size_t count;
} ShapeList;

static int by_geometry(const void *first, const void *second) {
    uintptr_t a = (uintptr_t)((const Listed *)first)->geometry;
    uintptr_t b = (uintptr_t)((const Listed *)second)->geometry;
    return (a > b) - (a < b);
}

static const Listed *find_listed(const ShapeList *list, tp_shape shape) {
    Listed **found = (Listed **)tfind(&(Listed){shape.geometry, 0}, &list->tree, by_geometry);
    return found ? *found : NULL;
}

/// One with a geometry has been listed.
static void put_shape(FILE *out, const ShapeList *list, tp_shape shape) {
    fprintf(out, "\"shape\": \"%s", SHAPE_KINDS.names[shape.kind]);
    if (shape.geometry) {
        fprintf(out, "-%zu\"", find_listed(list, shape)->number);
    } else if (shape.kind == TP_BOX) {
        put_vector(out, "\", \"size\": ", shape.size);
    } else {
        put_number(out, "\", \"radius\": ", shape.radius);
        if (shape.kind != TP_SPHERE) put_number(out, ", \"length\": ", shape.length);
    }
}

static void put_parts(FILE *out, const ShapeList *list, tp_shape compound) {
    size_t count;
    const tp_part *parts = tp_shape_parts(compound, &count);
    bool has_materials = shape_density(compound) > 0;
    for (const tp_part *part = parts; part < parts + count; part++) {
        fputs(part == parts ? ", \"parts\": [\n      {" : ",\n      {", out);
        put_shape(out, list, part->shape);
        put_unless_zero(out, ", \"position\": ", part->position);
        if (part->orientation.x != 0 || part->orientation.y != 0 || part->orientation.z != 0)
            put_rotation(out, ", \"orientation\": ", part->orientation);
        put_material(out, "material", part_material(part));
        if (has_materials || part->density != 1) put_number(out, ", \"density\": ", part->density);
        if (part->friction >= 0) put_number(out, ", \"friction\": ", part->friction);
        if (part->restitution >= 0) put_number(out, ", \"restitution\": ", part->restitution);
        put_colour(out, part_colour(part));
        fputs("}", out);
    }
}

static void put_surface(FILE *out, tp_shape shape) {
    enum { PER_LINE = 4 };
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(shape, &count);
    fputs(shape.kind == TP_HULL ? ", \"points\": [" : ", \"vertices\": [", out);
    for (size_t i = 0; i < count; i++)
        put_vector(out, i == 0 ? "\n      " : i % PER_LINE ? ", " : ",\n      ", vertices[i]);
    if (shape.kind == TP_HULL) return;
    const tp_triangle *triangles = tp_shape_triangles(shape, &count);
    fputs("], \"triangles\": [", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s[%u, %u, %u]",
                i == 0         ? "\n      "
                : i % PER_LINE ? ", "
                               : ",\n      ",
                triangles[i].vertex[0], triangles[i].vertex[1], triangles[i].vertex[2]);
}

// NOLINTNEXTLINE(misc-no-recursion): a part is not a compound
static void list_shape(FILE *out, ShapeList *list, tp_shape shape) {
    if (!shape.geometry || find_listed(list, shape)) return;
    size_t count;
    const tp_part *parts = tp_shape_parts(shape, &count);
    for (size_t i = 0; i < count; i++) list_shape(out, list, parts[i].shape);

    Listed *listed = memory_allocate(1, sizeof *listed);
    *listed = (Listed){shape.geometry, list->count++};
    tsearch(listed, &list->tree, by_geometry);
    const char *kind = SHAPE_KINDS.names[shape.kind];
    fprintf(out, "%s\n    \"%s-%zu\": {\"shape\": \"%s\"",
            listed->number == 0 ? ",\n  \"shapes\": {" : ",", kind, listed->number, kind);
    if (shape.kind == TP_COMPOUND)
        put_parts(out, list, shape);
    else
        put_surface(out, shape);
    fputs("]}", out);
}

// ---- Bodies and joints ----

static void put_locked_axes(FILE *out, uint32_t locks) {
    const char *before = ", \"locked_axes\": [";
    for (size_t bit = 0; bit < LOCKED_AXES.count; bit++) {
        if (!(locks >> bit & 1)) continue;
        fprintf(out, "%s\"%s\"", before, LOCKED_AXES.names[bit]);
        before = ", ";
    }
    if (locks != 0) fputs("]", out);
}

static void put_path(FILE *out, const BodyPath *path) {
    for (uint32_t i = 0; i < path->count; i++)
        put_vector(out, i == 0 ? ", \"path\": {\"points\": [" : ", ",
                   vec3_to_physics(path->points[i]));
    put_number(out, "], \"speed\": ", path->speed);
    put_unless(out, ", \"wait\": ", path->wait, 0);
    put_unless(out, ", \"phase\": ", path->phase, 0);
    if (path->is_loop) fputs(", \"loop\": true", out);
    if (path->is_smooth) fputs(", \"smooth\": true", out);
    fputs("}", out);
}

/// One "material" says most of it for a body that sounds as it looks.
static void put_substance(FILE *out, const SceneBody *body) {
    const tp_body_def *def = &body->def, plain = tp_body_def_default();
    Finish finish = body->finish;
    MaterialSpec usual = {shape_density(def->shape), plain.friction, plain.restitution};
    if (finish.look == finish.sound && finish.look != MATERIAL_NONE) {
        put_material(out, "material", finish.look);
        usual = material_spec(finish.look);
    } else {
        put_material(out, "look", finish.look);
        put_material(out, "sound", finish.sound);
    }
    if (finish.is_seamless) fputs(", \"seamless\": true", out);
    if (usual.density > 0 || def->mass != plain.mass) put_number(out, ", \"mass\": ", def->mass);
    put_unless(out, ", \"friction\": ", def->friction, usual.friction);
    put_unless(out, ", \"restitution\": ", def->restitution, usual.restitution);
    put_unless(out, ", \"mortar\": ", def->mortar, 0);
}

/// It leaves the object open.
static void put_blast(FILE *out, const char *before, BlastSpec blast) {
    fputs(before, out);
    put_number(out, "{\"radius\": ", blast.radius);
    put_unless(out, ", \"impulse\": ", blast.impulse, 0);
    put_unless(out, ", \"pressure\": ", blast.pressure, 0);
}

static void put_explosive(FILE *out, const Explosive *explosive) {
    if (explosive->blast.radius == 0) return;
    put_blast(out, ", \"explosive\": ", explosive->blast);
    put_number(out, ", \"trigger\": ", explosive->trigger);
    fprintf(out, ", \"delay\": %u", explosive->delay);
    if (explosive->fuse > 0) fprintf(out, ", \"fuse\": %u", explosive->fuse);
    fputs("}", out);
}

/// `path` may be NULL. It stands in for the position and the velocity.
static void put_body(FILE *out, const ShapeList *shapes, const SceneBody *body,
                     const BodyPath *path) {
    const tp_body_def *def = &body->def, usual = tp_body_def_default();
    put_shape(out, shapes, def->shape);
    if (path)
        put_path(out, path);
    else
        put_vector(out, ", \"position\": ", def->position);
    put_rotation(out, ", \"orientation\": ", def->orientation);
    if (def->is_kinematic) fputs(", \"kinematic\": true", out);
    if (def->is_static) fputs(", \"static\": true", out);
    put_substance(out, body);
    if (!path) put_unless_zero(out, ", \"velocity\": ", def->velocity);
    put_unless_zero(out, ", \"angular_velocity\": ", def->angular_velocity);
    put_unless_zero(out, ", \"force\": ", def->force);
    put_unless_zero(out, ", \"torque\": ", def->torque);
    put_locked_axes(out, def->locked_axes);
    put_unless(out, ", \"rolling_resistance\": ", def->rolling_resistance, 0);
    put_unless(out, ", \"linear_damping\": ", def->linear_damping, usual.linear_damping);
    put_unless(out, ", \"angular_damping\": ", def->angular_damping, usual.angular_damping);
    put_explosive(out, &body->explosive);
    put_colour(out, body->colour);
}

static void put_limit(FILE *out, const char *before, float limit) {
    if (isfinite(limit))
        put_number(out, before, limit);
    else
        fprintf(out, "%snull", before);
}

static void put_drive(FILE *out, const tp_joint_def *def) {
    if (def->motor.limit > 0) {
        fputs(def->motor.is_servo ? ", \"servo\": " : ", \"motor\": ", out);
        put_number(out, "{\"speed\": ", def->motor.speed);
        put_number(out,
                   ", \"limit\": ", float_min(def->motor.limit, FLT_MAX));  // JSON has no infinity
        fputs("}", out);
    }
    put_unless(out, ", \"friction\": ", def->friction, 0);
    put_unless(out, ", \"stiffness\": ", def->stiffness, 0);
    if (def->stiffness > 0 || (def->motor.limit > 0 && def->motor.is_servo))
        put_unless(out, ", \"target\": ", def->target, 0);
}

static void put_joint(FILE *out, const SceneJoint *joint) {
    const tp_joint_def *def = &joint->def;
    tp_joint_kind kind = def->kind;
    fprintf(out, "\"type\": \"%s\"", tp_joint_kind_name(kind));
    if (joint->a != SCENE_WORLD) fprintf(out, ", \"a\": %u", joint->a);
    fprintf(out, ", \"b\": %u", joint->b);
    put_vector(out, ", \"anchor_a\": ", def->anchor_a);
    put_vector(out, ", \"anchor_b\": ", def->anchor_b);
    if (joint_kind_has_length(kind))
        put_number(out, ", \"length\": ", def->length);
    else if (def->turned.x != 0 || def->turned.y != 0 || def->turned.z != 0)
        put_rotation(out, ", \"turned\": ", def->turned);
    if (kind == TP_JOINT_HINGE && def->turns != 0) fprintf(out, ", \"turns\": %d", def->turns);
    bool has_axis = kind == TP_JOINT_BALL || joint_kind_has_drive(kind);
    if (has_axis) put_vector(out, ", \"axis\": ", def->axis);
    if (has_axis && (isfinite(def->low) || isfinite(def->high))) {
        put_limit(out, ", \"limits\": [", def->low);
        put_limit(out, ", ", def->high);
        fputs("]", out);
    }
    if (kind == TP_JOINT_BALL && def->cone < PI) put_number(out, ", \"cone\": ", def->cone);
    if (joint_kind_has_drive(kind)) put_drive(out, def);
    if (kind == TP_JOINT_SPRING) put_number(out, ", \"stiffness\": ", def->stiffness);
    if (kind == TP_JOINT_SPRING || joint_kind_has_drive(kind))
        put_unless(out, ", \"damping\": ", def->damping, 0);
    put_unless(out, ", \"break_force\": ", def->break_force, INFINITY);
    put_unless(out, ", \"break_torque\": ", def->break_torque, INFINITY);
    if (def->collide) fputs(", \"collide\": true", out);
}

// ---- The whole ----

static void put_challenge(FILE *out, const Challenge *challenge) {
    if (challenge->description[0]) {
        fputs(",\n  \"description\": ", out);
        json_write_text(out, challenge->description);
    }
    if (challenge->par > 0) fprintf(out, ",\n  \"par\": %u", challenge->par);
    put_unless(out, ",\n  \"goal\": ", challenge->goal, SCENE_DEFAULT_GOAL);
}

static void put_world(FILE *out, const tp_world_def *world, BlastSpec blast) {
    put_vector(out, ",\n  \"gravity\": ", world->gravity);
    if (world->has_ground) {
        put_number(out, ",\n  \"ground\": {\"friction\": ", world->ground_friction);
        put_number(out, ", \"restitution\": ", world->ground_restitution);
        fputs("}", out);
    } else {
        fputs(",\n  \"ground\": false", out);
    }
    if (!world->sleep) fputs(",\n  \"sleep\": false", out);
    if (world->iterations != tp_world_def_default().iterations)
        fprintf(out, ",\n  \"iterations\": %d", world->iterations);
    if (blast.radius == 0) return;
    put_blast(out, ",\n  \"blast\": ", blast);
    fputs("}", out);
}

static void put_tunings(FILE *out, const ShotTunings *tunings) {
    bool is_open = false;
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++) {
        const ShotTuning *shot = &tunings->of[type];
        if (!shot_is_tuned(shot)) continue;
        fprintf(out, "%s\"%s\": {\"cooldown\": %d", is_open ? ", " : ",\n  \"tuning\": {",
                SHOT_NAMES[type], shot_tuned(tunings, type).cooldown_ticks);
        put_unless(out, ", \"mass\": ", shot->mass, 0);
        put_unless(out, ", \"radius\": ", shot->radius, 0);
        put_unless(out, ", \"speed\": ", shot->speed, 0);
        fputs("}", out);
        is_open = true;
    }
    if (is_open) fputs("}", out);
}

/// With their shapes. It leaves the list open.
static void put_bodies(FILE *out, const Scene *scene) {
    ShapeList shapes = {0};
    for (size_t i = 0; i < scene->bodies.count; i++)
        list_shape(out, &shapes, scene->bodies.items[i].def.shape);
    if (shapes.count > 0) fputs("\n  }", out);
    fputs(",\n  \"bodies\": [", out);
    for (size_t i = 0, paths = 0; i < scene->bodies.count; i++) {
        bool has_path = paths < scene->paths.count && scene->paths.items[paths].body == i;
        fputs(i == 0 ? "\n    {" : ",\n    {", out);
        put_body(out, &shapes, &scene->bodies.items[i],
                 has_path ? &scene->paths.items[paths++] : NULL);
        fputs("}", out);
    }
    tdestroy(shapes.tree, free);
}

void scene_write(const Scene *scene, FILE *out) {
    fprintf(out, "{\n  \"format\": %d", SCENE_FORMAT);
    put_challenge(out, &scene->challenge);
    put_world(out, &scene->world, scene->blast);
    put_tunings(out, &scene->tunings);
    fputs(",\n  \"camera\": {", out);
    put_camera(out, scene->start_view);
    fputs("}", out);
    put_bodies(out, scene);
    for (size_t i = 0; i < scene->joints.count; i++) {
        fputs(i == 0 ? "\n  ],\n  \"joints\": [\n    {" : ",\n    {", out);
        put_joint(out, &scene->joints.items[i]);
        fputs("}", out);
    }
    if (scene->lists_bonds) fputs("\n  ],\n  \"bonds\": [", out);
    bond_list_write(&scene->bonds, out);
    if (scene->cracks.count > 0) fputs("\n  ],\n  \"cracks\": [", out);
    bond_list_write(&scene->cracks, out);
    if (scene->shots.count > 0) fputs("\n  ],\n  \"shots\": [", out);
    for (size_t i = 0; i < scene->shots.count; i++) {
        const SceneShot *shot = &scene->shots.items[i];
        fprintf(out, "%s\n    {\"tick\": %u, \"type\": \"%s\", ", i == 0 ? "" : ",", shot->tick,
                SHOT_NAMES[shot->type]);
        put_camera(out, shot->camera);
        fputs("}", out);
    }
    fputs("\n  ]\n}\n", out);
}
