// Centroids, because a multisampled pixel's centre may lie beyond the edge of a face.
centroid out vec3 local;
centroid out vec3 local_normal;
out vec3 world;
flat out vec4 body_orientation;
flat out vec4 body_extents;
flat out vec4 body_coat;
flat out vec3 body_colour;
#if LOOKS
flat out vec3 body_origin;
#endif
#ifdef IS_HULL
centroid out vec4 to_edges;
#endif

void main() {
    local = vertex_point();
    local_normal = vertex_normal();
    world = to_world(local);
#ifdef IS_HULL
    to_edges = vertex_to_edges();
#endif
#if LOOKS && defined(IS_SURFACE)
    body_origin = origin;
#elif LOOKS
    body_origin = vec3(0.0);
#endif
    body_orientation = orientation;
    body_extents = extents;
    body_coat = coat;
    body_colour = linear_from_srgb(colour.rgb);
    gl_Position = frame.clip_from_world * vec4(world, 1.0);
}
