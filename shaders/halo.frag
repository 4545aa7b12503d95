in vec2 from_centre;
flat in vec3 halo_color;

out vec4 pixel;  // premultiplied

void main() {
    float strength = max(1.0 - length(from_centre), 0.0);
    strength = min(2.0 * strength * strength, 1.0);
    pixel = vec4(halo_color, 0.85) * strength;
}
