// Boxes, spheres and capsules.

// Worn edges show each brick of a wall. `blur` is a pixel's size on each axis, in metres.
vec3 box_edges(vec3 blur) {
    return seams((body_extents.xyz - abs(local)).xyzz, blur.xyzz).xyz * (1.0 - abs(local_normal));
}

// A stripe shows how a round body spins.
float round_stripe(vec3 blur) {
    float stripe = clamp(0.5 + (0.2 * body_extents.w - abs(local.y)) / (blur.y + 1e-6), 0.0, 1.0);
    return stripe * body_coat.z;
}

void main() {
    vec3 blur = fwidth(local);
    bool is_round = body_extents.w > 0.0;
    vec3 edge = is_round ? vec3(0.0) : box_edges(blur), worn = local_normal + sign(local) * edge;
    float seam = max(edge.x, max(edge.y, edge.z));
#if LOOKS
    pixel = shade_look(body_colour, seam, worn, local_normal);
#else
    vec3 colour = mix(body_colour * wear(seam), vec3(0.85), is_round ? round_stripe(blur) : 0.0);
    pixel = shade(Surface(colour * mottling(), worn), local_normal);
#endif
}
