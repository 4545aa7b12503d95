centroid in vec4 to_edges;

void main() {
    vec4 edge = seams(abs(to_edges), fwidth(to_edges));
    float seam = max(max(edge.x, edge.y), max(edge.z, edge.w));
#if LOOKS
    pixel = shade_look(body_colour, seam, local_normal, local_normal);
#else
    pixel = shade(Surface(body_colour * wear(seam) * mottling(), local_normal), local_normal);
#endif
}
