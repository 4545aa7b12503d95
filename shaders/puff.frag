in vec2 from_centre;
in float clearance;
flat in vec4 puff_colour;
flat in vec4 puff_style;

out vec4 pixel;  // premultiplied

// From -1 to 1: waves that bend each other, which costs less than a texture without a GPU.
float lumps(vec2 at) {
    vec2 wave = abs(fract(at * 0.83 + 0.31) - 0.5) * 2.0;
#if FINE
    wave = wave * wave * (3.0 - 2.0 * wave);
    wave = abs(fract(at * vec2(1.13, 0.91) + 0.45 * wave.yx) - 0.5) * 2.0;
    wave = wave * wave * (3.0 - 2.0 * wave);
#endif
    return wave.x + wave.y - 1.0;
}

void main() {
    float glow = puff_style.x, billow = puff_style.y;
    vec2 turned = mat2(puff_style.zw, -puff_style.w, puff_style.z) * from_centre;
    float lump = billow * lumps(turned + puff_style.zw);
    float depth = max(1.0 - dot(from_centre, from_centre) * (1.25 - 0.25 * lump), 0.0);
    float cover = mix(depth * depth * depth, smoothstep(0.0, 0.75, depth), billow);
    cover *= puff_colour.a * clamp(4.0 * clearance, 0.0, 1.0);

    // Smoke is lit from above, and fire is hottest in the middle.
    vec3 smoke = puff_colour.rgb * (1.0 + billow * 0.16 * from_centre.y + 0.06 * lump);
    vec3 fire = puff_colour.rgb + vec3(0.3, 0.3, 0.16) * depth * depth * (1.0 + 0.6 * lump);
    pixel = vec4(mix(smoke, fire, glow), 1.0 - 0.2 * glow) * cover;
}
