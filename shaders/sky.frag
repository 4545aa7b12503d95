in vec3 ray;

out vec4 pixel;

vec3 sun(vec3 direction) {
    float off = 1.0 - dot(direction, frame.to_sun.xyz);
    return SUNLIGHT * (0.0012 / (off + 0.002) + 4.0 * (1.0 - smoothstep(2e-4, 3e-4, off)));
}

#if FINE
vec3 with_clouds(vec3 colour, vec3 direction) {
    vec2 at = 0.3 * direction.xz / (abs(direction.y) + 0.3);
    float density = texture(patterns, at).g;
    float sunward = texture(patterns, at + 0.012 * frame.to_sun.xz).g;
    vec3 cloud = mix(vec3(0.66, 0.71, 0.82), vec3(1.15, 1.1, 1.02),
                     clamp(0.65 + 6.0 * (density - sunward), 0.0, 1.0));
    float cover = smoothstep(0.54, 0.68, density) * smoothstep(0.02, 0.2, direction.y);
    return mix(colour, cloud, 0.92 * cover);
}

// A far range of hills, whose foot is lost in the haze. `height` is in radians.
vec3 with_hills(vec3 colour, vec3 direction, float scale, float height, vec3 tint) {
    float top = height * (textureLod(patterns, scale * direction.xz, 0.0).r - 0.15);
    float inside = clamp((top - direction.y) / (fwidth(direction.y) + 1e-6), 0.0, 1.0);
    return mix(colour, mix(HORIZON, tint, smoothstep(-0.002, 0.022, direction.y)),
               inside * step(0.0, direction.y));
}
#endif

void main() {
    vec3 direction = normalize(ray);
    vec3 colour = clear_sky(direction) + sun(direction);
#if FINE
    colour = with_clouds(colour, direction);
    colour = with_hills(colour, direction, 0.83, 0.17, vec3(0.36, 0.52, 0.68));
    colour = with_hills(colour, direction, 0.59, 0.11, vec3(0.28, 0.44, 0.53));
    pixel = to_screen(colour);
#else
    pixel = vec4(srgb_from_midtone(min(colour, 1.0)), 1.0);
#endif
}
