uniform sampler2DArrayShadow shadow_maps;

in vec3 in_shade;
in vec3 in_sun;
in vec3 in_map;
in vec2 on_face;
flat in vec3 face;

out vec4 pixel;

void main() {
    vec2 off_centre = abs(in_map.xy - 0.5);
    float beyond = clamp(14.0 * max(off_centre.x, off_centre.y) - 6.0, 0.0, 1.0);
    float sun = max(texture(shadow_maps, vec4(in_map.xy, 0.0, in_map.z)), beyond);

    vec2 per_width = 1.0 / max(fwidth(on_face), face.z);
    vec2 edge = max(1.0 - (face.xy - abs(on_face)) * per_width, 0.0);
    edge *= edge * face.z * per_width;
    pixel = vec4(mix(in_shade, in_sun, sun) * (1.0 - 0.42 * max(edge.x, edge.y)), 1.0);
}
