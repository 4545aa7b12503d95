#include "server/scene/scene_write.h"

#include "common/base/decimal.h"
#include "server/scene/convert.h"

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

static void put_pose(FILE *out, tp_vec3 position, tp_quat q) {
    put_vector(out, "\"position\": ", position);
    put_number(out, ", \"orientation\": [", q.x);
    put_number(out, ", ", q.y);
    put_number(out, ", ", q.z);
    put_number(out, ", ", q.w);
    fputs("]", out);
}

static void put_camera(FILE *out, Pose camera) {
    put_pose(out, vec3_to_physics(camera.position), quat_to_physics(camera.orientation));
}

static void put_shape(FILE *out, tp_shape shape) {
    if (shape.kind == TP_BOX) put_vector(out, "\"shape\": \"box\", \"size\": ", shape.size);
    if (shape.kind == TP_SPHERE)
        put_number(out, "\"shape\": \"sphere\", \"radius\": ", shape.radius);
    if (shape.kind != TP_CAPSULE) return;
    put_number(out, "\"shape\": \"capsule\", \"radius\": ", shape.radius);
    put_number(out, ", \"length\": ", shape.length);
}

static void put_unless(FILE *out, const char *before, float number, float usual) {
    if (number != usual) put_number(out, before, number);
}

static void put_unless_zero(FILE *out, const char *before, tp_vec3 v) {
    if (v.x != 0 || v.y != 0 || v.z != 0) put_vector(out, before, v);
}

static void put_body(FILE *out, const SceneBody *body) {
    const tp_body_def *def = &body->def, usual = tp_body_def_default();
    put_shape(out, def->shape);
    fputs(", ", out);
    put_pose(out, def->position, def->orientation);
    if (def->is_static) fputs(", \"static\": true", out);
    put_unless(out, ", \"mass\": ", def->mass, usual.mass);
    put_unless_zero(out, ", \"velocity\": ", def->velocity);
    put_unless_zero(out, ", \"angular_velocity\": ", def->angular_velocity);
    put_unless(out, ", \"friction\": ", def->friction, usual.friction);
    put_unless(out, ", \"restitution\": ", def->restitution, usual.restitution);
    put_unless(out, ", \"linear_damping\": ", def->linear_damping, usual.linear_damping);
    put_unless(out, ", \"angular_damping\": ", def->angular_damping, usual.angular_damping);
    if (body->colour != NO_COLOUR) fprintf(out, ", \"colour\": \"#%06x\"", body->colour);
}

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
    put_number(out, ",\n  \"blast\": {\"radius\": ", blast.radius);
    put_number(out, ", \"impulse\": ", blast.impulse);
    fputs("}", out);
}

void scene_write(const Scene *scene, FILE *out) {
    fprintf(out, "{\n  \"format\": %d", SCENE_FORMAT);
    put_challenge(out, &scene->challenge);
    put_world(out, &scene->world, scene->blast);
    fputs(",\n  \"camera\": {", out);
    put_camera(out, scene->start_view);
    fputs("},\n  \"bodies\": [", out);
    for (size_t i = 0; i < scene->bodies.count; i++) {
        fputs(i == 0 ? "\n    {" : ",\n    {", out);
        put_body(out, &scene->bodies.items[i]);
        fputs("}", out);
    }
    if (scene->shots.count > 0) fputs("\n  ],\n  \"shots\": [", out);
    for (size_t i = 0; i < scene->shots.count; i++) {
        const SceneShot *shot = &scene->shots.items[i];
        fprintf(out, "%s\n    {\"tick\": %u, \"type\": \"%s\", ", i == 0 ? "" : ",", shot->tick,
                shot_spec(shot->type)->name);
        put_camera(out, shot->camera);
        fputs("}", out);
    }
    fputs("\n  ]\n}\n", out);
}
