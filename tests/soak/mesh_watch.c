#include "tests/soak/mesh_watch.h"

#include "server/scene/convert.h"

void mesh_watch_start(MeshWatch *watch, const Game *game) {
    mesh_watch_free(watch);
    tp_world_def empty = tp_world_def_default();
    empty.has_ground = false;
    for (EntityId id = 0; id < game->body_count; id++) {
        const Entity *entity = &game->entities.items[id];
        if (entity->shape.kind != TP_MESH || !entity->is_static || !entity->is_alive) continue;
        if (!watch->world) watch->world = tp_world_create(&empty);
        Pose pose = game_entity_state(game, id).pose;
        tp_body_def def = tp_body_def_default();
        def.shape = entity->shape;
        def.position = vec3_to_physics(pose.position);
        def.orientation = quat_to_physics(pose.orientation);
        def.is_static = true;
        def.user_data = id;
        tp_world_add_body(watch->world, &def);
    }
}

void mesh_watch_free(MeshWatch *watch) {
    tp_world_destroy(watch->world);
    watch->world = NULL;
}

/// How far along the way it meets the triangle, from 0 to 1, or else -1.
static float crossing(const Vec3 corners[3], Vec3 normal, Vec3 from, Vec3 to) {
    float before = vec3_dot(normal, vec3_sub(from, corners[0]));
    float after = vec3_dot(normal, vec3_sub(to, corners[0]));
    if ((before < 0) == (after < 0)) return -1;
    float along = before / (before - after);
    Vec3 point = vec3_lerp(from, to, along);
    for (int i = 0; i < 3; i++) {
        Vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3_dot(vec3_cross(edge, vec3_sub(point, corners[i])), normal) < 0) return -1;
    }
    return along;
}

/// A body that bounces over a ridge within a step seems to go in and come out again. So the first
/// and the last crossing must both be inwards.
static bool goes_in(tp_shape mesh, Vec3 from, Vec3 to) {
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(mesh, &count);
    const tp_triangle *triangles = tp_shape_triangles(mesh, &count);
    float first = 2, last = -1;
    bool is_first_inwards = false, is_last_inwards = false;
    for (const tp_triangle *triangle = triangles; triangle < triangles + count; triangle++) {
        Vec3 corners[3];
        for (int i = 0; i < 3; i++) corners[i] = vec3_from_physics(vertices[triangle->vertex[i]]);
        Vec3 normal =
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
        float along = crossing(corners, normal, from, to);
        if (along < 0) continue;
        bool is_inwards = vec3_dot(normal, vec3_sub(to, from)) < 0;
        if (along < first) first = along, is_first_inwards = is_inwards;
        if (along > last) last = along, is_last_inwards = is_inwards;
    }
    return is_first_inwards && is_last_inwards;
}

EntityId mesh_watch_crossed(const MeshWatch *watch, const Game *game, Vec3 from, Vec3 to) {
    tp_hit hit;
    if (!watch->world
        || !tp_world_cast_ray(watch->world, vec3_to_physics(from),
                              vec3_to_physics(vec3_sub(to, from)), vec3_distance(from, to), &hit)
        || !game_has_body(game, (EntityId)hit.user_data))
        return NO_ENTITY;
    EntityId id = (EntityId)hit.user_data;
    Pose pose = game_entity_state(game, id).pose;
    return goes_in(game->entities.items[id].shape,
                   quat_unrotate(pose.orientation, vec3_sub(from, pose.position)),
                   quat_unrotate(pose.orientation, vec3_sub(to, pose.position)))
               ? id
               : NO_ENTITY;
}
