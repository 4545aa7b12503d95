// Worn rims show each drum of a column, and a spoke on each end shows how a wheel turns.

void main() {
    float radius = body_extents.x, from_axis = length(local.xz), is_end = abs(local_normal.y);
    // From the rim along the end, and along the side.
    vec2 inside = vec2(radius - from_axis, body_extents.y - abs(local.y));
    vec2 edge = seams(inside.xyxy, fwidth(inside).xyxy).xy * vec2(is_end, 1.0 - is_end);
    vec3 outward = vec3(local.x / max(from_axis, 1e-6), sign(local.y), local.z / max(from_axis, 1e-6));

    float off_spoke = length(vec2(min(local.x, 0.0), local.z));
    float spoke = clamp(0.5 + (0.08 * radius - off_spoke) / (fwidth(off_spoke) + 1e-6), 0.0, 1.0);
    vec3 colour = body_colour * (1.0 - 0.4 * spoke * is_end * body_coat.z);
    vec3 worn = local_normal + outward * edge.xyx;
#if LOOKS
    pixel = shade_look(body_colour, max(edge.x, edge.y), worn, local_normal);
#else
    pixel = shade(Surface(colour * wear(max(edge.x, edge.y)) * mottling(), worn), local_normal);
#endif
}
