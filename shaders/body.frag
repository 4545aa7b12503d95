// Boxes, spheres and capsules.

// Worn, darker edges show each brick of a wall. `blur` is a pixel's size on each axis, in metres.
Surface box_surface(vec3 blur) {
    vec3 edge = seams((body_extents.xyz - abs(local)).xyzz, blur.xyzz).xyz;
    edge *= 1.0 - abs(local_normal);
    float seam = max(edge.x, max(edge.y, edge.z));
    return Surface(body_colour * wear(seam), local_normal + sign(local) * edge);
}

// A pale stripe shows how a round body spins.
Surface round_surface(vec3 blur) {
    float stripe = clamp(0.5 + (0.2 * body_extents.w - abs(local.y)) / (blur.y + 1e-6), 0.0, 1.0);
    return Surface(mix(body_colour, vec3(0.85), stripe * body_finish.z), local_normal);
}

void main() {
    vec3 blur = fwidth(local);
    Surface surface = body_extents.w > 0.0 ? round_surface(blur) : box_surface(blur);
    surface.colour *= mottling();
    pixel = shade(surface, local_normal);
}
