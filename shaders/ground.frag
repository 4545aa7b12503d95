// A lawn, mown in squares.

in vec4 homogeneous;
flat in vec3 light;  // for when shadows are drawn flat, and not looked up

out vec4 pixel;

const vec3 LUSH = vec3(0.105, 0.215, 0.055);
const vec3 DRY = vec3(0.235, 0.270, 0.085);

vec3 grass(vec2 at) {
#if FINE
    vec3 colour = mix(LUSH, DRY, smoothstep(0.25, 0.85, texture(patterns, at / 230.0).r));
    colour *= 0.55 + 0.4 * texture(patterns, at / 19.0).b + 0.5 * texture(patterns, at / 1.7).a;
#else
    vec3 colour = mix(LUSH, DRY, 0.4);
#endif
    return colour * (1.0 + 0.09 * squares(at));
}

void main() {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
    vec3 world = homogeneous.xyz / max(homogeneous.w, 1e-6);
#if FINE
    vec3 colour = grass(world.xz) * (daylight(UP, sunshine(world, UP)) + flashlight(world, UP));
    pixel = to_screen(through_haze(colour, distance(eye(), world)));
#else
    vec3 to_flash = frame.flash.xyz - world;
    float reach = frame.flash.w * frame.flash.w;
    float flash = 0.4 * reach / (dot(to_flash, to_flash) + 0.4 * reach + 1e-4);
    vec3 lit = grass(world.xz) * (light + FLASHLIGHT * flash);
    vec3 colour = through_haze(lit, distance(eye(), world));
    pixel = vec4(srgb_from_midtone(colour), 1.0);
#endif
}
