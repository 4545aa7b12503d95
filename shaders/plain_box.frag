uniform sampler2DArrayShadow shadow_maps;

in vec3 in_shade;
in vec3 in_sun;
in vec3 in_map;
in vec2 on_face;
flat in vec3 face;
#if LOOKS
in vec3 on_body;
flat in vec3 body_normal, body_half_size, body_colour;
flat in vec4 body_coat;
#endif

out vec4 pixel;

void main() {
    vec2 off_centre = abs(in_map.xy - 0.5);
    float beyond = clamp(14.0 * max(off_centre.x, off_centre.y) - 6.0, 0.0, 1.0);
    float sun = max(texture(shadow_maps, vec4(in_map.xy, 0.0, in_map.z)), beyond);

    vec2 per_width = 1.0 / max(fwidth(on_face), face.z);
    vec2 edge = max(1.0 - (face.xy - abs(on_face)) * per_width, 0.0);
    edge *= edge * face.z * per_width;
#if LOOKS
    int grain = int(255.0 * body_coat.w + 0.5);
    float seam = grain < SEAMLESS || body_coat.z == 1.0 ? sqrt(max(edge.x, edge.y)) : 0.0;
    Spot spot = Spot(grain, on_body, body_normal, body_half_size, body_colour, seam);
    vec3 colour = pattern_at(spot).colour;
    pixel = vec4(mix(in_shade, in_sun, sun) * sqrt((colour + 0.004) / (body_colour + 0.004)), 1.0);
#else
    pixel = vec4(mix(in_shade, in_sun, sun) * (1.0 - 0.42 * max(edge.x, edge.y)), 1.0);
#endif
}
