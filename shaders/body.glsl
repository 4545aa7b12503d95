// Lights a body. Each kind of shape has a fragment stage that gives this its surface.

centroid in vec3 local;
centroid in vec3 local_normal;
in vec3 world;
flat in vec4 body_orientation;
flat in vec4 body_extents;
flat in vec4 body_coat;
flat in vec3 body_colour;

out vec4 pixel;

struct Surface {
    vec3 colour;
    vec3 normal;  // body axes
};

// The share of the light that is left on a worn edge, where `seam` goes from 0 to 1.
float wear(float seam) {
    return 1.0 - 0.62 * seam * seam;
}

// Where `inside` metres from an edge is on its bevel. `blur` is a pixel's size, in metres.
vec4 seams(vec4 inside, vec4 blur) {
    float bevel = bevel_of(body_extents.xyz);
#if LOOKS
    bevel = max(bevel, 0.01);  // or a pane would show no edge
#endif
    vec4 width = max(vec4(bevel), blur);
    return clamp(1.0 - inside / width, 0.0, 1.0) * sqrt(bevel / width);
}

float mottling() {
#if FINE
    vec3 facing = abs(local_normal);
    float most = max(facing.x, max(facing.y, facing.z));
    vec2 on_face = facing.x == most ? local.yz : facing.y == most ? local.zx : local.xy;
    float grain = texture(patterns, 0.23 * on_face + 37.0 * body_colour.rg).b - 0.5;
    return 1.0 + 0.6 * grain * body_coat.w;
#else
    return 1.0;
#endif
}

vec3 reflection(vec3 normal, vec3 to_eye, float sun) {
    vec3 mirrored = reflect(-to_eye, normal);
    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    vec3 around = mix(GROUNDLIGHT, clear_sky(mirrored), smoothstep(-0.15, 0.1, mirrored.y));
    float glint = pow(max(dot(mirrored, frame.to_sun.xyz), 0.0), 40.0);
    return around * (0.07 + 0.6 * grazing * grazing * grazing) + SUNLIGHT * glint * sun;
}

// White-hot in the middle, and the body's own colour at the rim.
vec3 glow(vec3 normal, vec3 to_eye) {
    float facing = clamp(dot(normal, to_eye), 0.0, 1.0);
    facing *= facing;
    return body_colour * (1.8 + 4.0 * facing) + 0.5 * facing * facing;
}

// `outward` is the normal before any wear, in the body's axes.
vec4 shade(Surface surface, vec3 outward) {
    vec3 normal = normalize(rotate(body_orientation, surface.normal));
    float distance = length(eye() - world);
    vec3 to_eye = (eye() - world) / distance;

    float sun = sunshine(world, rotate(body_orientation, outward));
    vec3 colour = surface.colour * (daylight(normal, sun) + flashlight(world, normal));
    colour += body_coat.x * reflection(normal, to_eye, sun);
    colour = mix(colour, glow(normal, to_eye), body_coat.y);
    return to_screen(through_haze(colour, distance));
}
