in vec3 scaled_across;
in vec4 line_colour;
flat in float line_glow;

out vec4 pixel;  // premultiplied

void main() {
    vec2 across = scaled_across.xy / scaled_across.z;
    // The edge is a pixel wide, or for a wide or glowing line a share of its radius.
    float inside = across.y + 0.5 - abs(across.x);
    float cover = clamp(inside / max(1.0, (0.3 + 0.5 * line_glow) * across.y), 0.0, 1.0);
    float core = clamp(inside / (across.y + 0.5), 0.0, 1.0);
    vec3 colour = mix(line_colour.rgb, vec3(1.0), line_glow * core * core * core);
    pixel = vec4(colour, 1.0) * line_colour.a * cover;
}
