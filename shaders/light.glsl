// Daylight, for the stages that draw the world. All colours are linear.

uniform sampler2DArrayShadow shadow_maps;

const vec3 SUNLIGHT = vec3(1.30, 1.13, 0.88);
const vec3 SKYLIGHT = vec3(0.33, 0.42, 0.58);
const vec3 GROUNDLIGHT = vec3(0.20, 0.20, 0.15);
const vec3 ZENITH = vec3(0.05, 0.23, 0.62);
const vec3 HORIZON = vec3(0.54, 0.69, 0.80);
const vec3 FLASHLIGHT = vec3(2.6, 1.3, 0.45);

vec3 clear_sky(vec3 direction) {
    float low = 1.0 - abs(direction.y);
    return mix(ZENITH, HORIZON, low * low * low * low);
}

float sample_shadow(vec2 at, int cascade, float depth) {
#if FINE
    // Nine filtered taps, a texel apart, soften the edge over four texels.
    vec2 texel = 1.0 / vec2(textureSize(shadow_maps, 0).xy);
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += texture(shadow_maps, vec4(at + vec2(x, y) * texel, cascade, depth));
    return sum / 9.0;
#else
    return texture(shadow_maps, vec4(at, cascade, depth));
#endif
}

// From 0 in full shadow to 1 in full sun, by the finest map that covers the point.
float sunshine(vec3 point, vec3 normal) {
    vec3 in_sun = (frame.sun_from_world * vec4(point, 1.0)).xyz;
    int chosen = CASCADES - 1;
    vec4 cascade = frame.cascades[CASCADES - 1];
    for (int i = CASCADES - 2; i >= 0; i--) {
        vec2 offset = abs(in_sun.xy - frame.cascades[i].xy);
        if (max(offset.x, offset.y) < 0.98 * frame.cascades[i].z) {
            chosen = i;
            cascade = frame.cascades[i];
        }
    }

    // Looking up a point just off the surface keeps the surface from shading itself.
    in_sun += mat3(frame.sun_from_world) * normal * cascade.w * (FINE == 1 ? 2.0 : 1.0);
    vec2 at = (in_sun.xy - cascade.xy) / cascade.z;
    float lit = sample_shadow(0.5 + 0.5 * at, chosen, 0.5 + 0.5 * in_sun.z);
    float beyond = chosen == CASCADES - 1 ? max(abs(at.x), abs(at.y)) : 0.0;
    return max(lit, smoothstep(0.85, 1.0, beyond));
}

// What falls on a matte surface. `sun` is sunshine().
vec3 daylight(vec3 normal, float sun) {
    vec3 ambient = mix(GROUNDLIGHT, SKYLIGHT, 0.5 + 0.5 * normal.y);
    return ambient + SUNLIGHT * sun * max(dot(normal, frame.to_sun.xyz), 0.0);
}

vec3 flashlight(vec3 point, vec3 normal) {
    vec3 to_flash = frame.flash.xyz - point;
    float squared = dot(to_flash, to_flash) + 1e-4, reach = frame.flash.w * frame.flash.w;
    float facing = max(0.25 + 0.75 * dot(normal, to_flash) * inversesqrt(squared), 0.0);
    return FLASHLIGHT * (facing * reach / (squared + 0.4 * reach));
}

vec3 through_haze(vec3 colour, float distance) {
    return mix(HORIZON, colour, clearness(distance));
}

// Rolls highlights off, leaving all below the knee as it is, and encodes for the screen.
vec4 to_screen(vec3 colour) {
    const float KNEE = 0.75;
    vec3 over = max(colour - KNEE, 0.0);
    colour = srgb_from_linear(min(colour, KNEE) + over / (1.0 + over / (1.0 - KNEE)));
#if FINE && IS_FRAGMENT
    // Half a step of noise hides the bands in slow gradients (Jimenez's interleaved gradient).
    float grain = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    colour += (grain - 0.5) / 255.0;
#endif
    return vec4(colour, 1.0);
}
