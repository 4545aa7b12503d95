// A mesh is seen from both sides, as it collides from both.

// Terrain is large, so it is mottled at several scales. The finest is blended from three sides,
// which leaves no seam on a slope. Without textures it has the lawn's squares.
float weathering(vec3 normal) {
#if FINE
    vec3 share = normal * normal, at = 0.23 * local;
    float grain = dot(share, vec3(texture(patterns, at.yz).b, texture(patterns, at.zx).b,
                                  texture(patterns, at.xy).b));
    float patches = texture(patterns, local.xz / 19.0).b + texture(patterns, local.xz / 130.0).g;
    return 0.7 + 0.6 * grain + 0.5 * share.y * (patches - 1.0);
#else
    return 1.0 + 0.07 * normal.y * normal.y * squares(local.xz);
#endif
}

void main() {
    vec3 normal = normalize(gl_FrontFacing ? local_normal : -local_normal);
#if LOOKS
    pixel = shade_look(body_colour, 0.0, normal, normal);
#else
    pixel = shade(Surface(body_colour * weathering(normal), normal), normal);
#endif
}
