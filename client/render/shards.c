#include "client/render/shards.h"

// How far a shard may be out of place: twice the error of a pose at rest, and about a pixel.
#define LEAST_PLAY 0.005f  // m
#define PLAY_PER_METRE 0.0015f

size_t shards_join(const View *view, size_t first, Vec3 eye, ViewBody *box) {
    *box = view->bodies[first];
    Vec3 low = {0}, high = {0};
    float play = LEAST_PLAY + PLAY_PER_METRE * vec3_distance(box->pose.position, eye);
    size_t count = 0;
    for (; count < box->desc.shard_count && first + count < view->body_count; count++) {
        const ViewBody *shard = &view->bodies[first + count];
        const ShapeData *hull = shape_table_find(view->shapes, &shard->desc);
        if (!hull || !shard->desc.is_seamless || shard->id != box->id + count) break;
        Pose origin = pose_mul(shard->pose, (Pose){hull->origin, quat_identity()});
        if (count == 0) box->pose = origin;

        Quat turn = quat_mul(origin.orientation, quat_conjugate(box->pose.orientation));
        float swing = vec3_length(vec3(turn.x, turn.y, turn.z)) * vec3_length(shard->desc.size);
        if (!(vec3_distance(origin.position, box->pose.position) + swing <= play)) break;
        low = vec3_min(low, vec3_sub(hull->low, hull->origin));
        high = vec3_max(high, vec3_sub(hull->high, hull->origin));
    }
    box->desc.shape = SHAPE_BOX;
    box->desc.size = vec3_sub(high, low);
    return count;
}
