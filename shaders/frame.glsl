// What every stage knows about the frame. It is compiled ahead of each of them, after the settings
// FINE, LOOKS and IS_FRAGMENT (0 or 1) and CASCADES. The block mirrors FrameUniforms in
// client/render/uniforms.h.

layout(std140) uniform Frame {
    mat4 clip_from_world;
    mat4 world_from_camera;
    mat4 sun_from_world;  // x and y in metres across the light, z from -1 to 1 along it
    vec4 cascades[3];     // each shadow map's centre (xy), half width (z) and texel (w), m
    vec4 to_sun;
    vec4 flash;   // its position and reach
    vec2 lens;    // the tangents of half the field of view, across and up
    vec2 screen;  // pixels
    bool has_ground;
    float ground_setback;  // the share of its distance by which it is drawn farther off
} frame;

uniform sampler2D patterns;  // tiles; each channel is unrelated noise around 0.5

const float HAZE_DISTANCE = 520.0;  // m at which haze is half of what is seen

// The share of a thing's light that comes through the haze.
float clearness(float distance) {
    float thickness = distance / HAZE_DISTANCE;
    return 1.0 / (1.0 + thickness * sqrt(thickness));
}

vec3 eye() {
    return frame.world_from_camera[3].xyz;
}

vec3 rotate(vec4 q, vec3 v) {
    vec3 twice = 2.0 * cross(q.xyz, v);
    return v + q.w * twice + cross(q.xyz, twice);
}

vec3 linear_from_srgb(vec3 c) {
    return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
}

vec3 srgb_from_linear(vec3 c) {
#if FINE
    return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));
#else
    // A fit by roots, which a CPU takes far faster than powers.
    vec3 root = sqrt(c);
    return min(c * 12.92, max(0.8188 * root + 0.311 * sqrt(root) - 0.0505 * c - 0.0797, 0.04));
#endif
}

// Cheaper again, for light from 0.02 to 1.
vec3 srgb_from_midtone(vec3 c) {
    return 1.1638 * sqrt(c) - 0.1626 * c - 0.0046;
}

// The width of a box's worn edges.
float bevel_of(vec3 half_size) {
    return min(0.14 * min(half_size.x, min(half_size.y, half_size.z)), 0.06);
}
