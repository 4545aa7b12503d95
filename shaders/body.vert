// Centroids, because a multisampled pixel's centre may lie beyond the edge of a face.
centroid out vec3 local;
centroid out vec3 local_normal;
out vec3 world;
flat out vec4 body_orientation;
flat out vec4 body_extents;
flat out vec4 body_finish;
flat out vec3 body_colour;

void main() {
    local = local_point();
    local_normal = normal;
    world = world_point();
    body_orientation = orientation;
    body_extents = extents;
    body_finish = finish;
    body_colour = linear_from_srgb(colour.rgb);
    gl_Position = frame.clip_from_world * vec4(world, 1.0);
}
