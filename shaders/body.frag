centroid in vec3 local;
centroid in vec3 local_normal;
in vec3 world;
flat in vec4 body_orientation;
flat in vec4 body_extents;
flat in vec4 body_finish;
flat in vec3 body_colour;

out vec4 pixel;

struct Surface {
    vec3 colour;
    vec3 normal;  // body axes
};

// Worn, darker edges show each brick of a wall. `blur` is a pixel's size on each axis, in metres.
Surface box_surface(vec3 blur) {
    vec3 half_size = body_extents.xyz;
    float bevel = bevel_of(half_size);
    vec3 width = max(vec3(bevel), blur);
    vec3 edge = clamp(1.0 - (half_size - abs(local)) / width, 0.0, 1.0);
    edge *= (1.0 - abs(local_normal)) * sqrt(bevel / width);
    float seam = max(edge.x, max(edge.y, edge.z));
    return Surface(body_colour * (1.0 - 0.62 * seam * seam), local_normal + sign(local) * edge);
}

// A pale stripe shows how a round body spins.
Surface round_surface(vec3 blur) {
    float stripe = clamp(0.5 + (0.2 * body_extents.w - abs(local.y)) / (blur.y + 1e-6), 0.0, 1.0);
    return Surface(mix(body_colour, vec3(0.85), stripe * body_finish.z), local_normal);
}

float mottling() {
#if FINE
    vec3 facing = abs(local_normal);
    vec2 on_face = facing.x > 0.7 ? local.yz : facing.y > 0.7 ? local.zx : local.xy;
    float grain = texture(patterns, 0.23 * on_face + 37.0 * body_colour.rg).b - 0.5;
    return 1.0 + 0.6 * grain * body_finish.w;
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

void main() {
    vec3 blur = fwidth(local);
    Surface surface = body_extents.w > 0.0 ? round_surface(blur) : box_surface(blur);
    vec3 normal = normalize(rotate(body_orientation, surface.normal));
    float distance = length(eye() - world);
    vec3 to_eye = (eye() - world) / distance;

    float sun = sunshine(world, rotate(body_orientation, local_normal));
    vec3 colour = surface.colour * mottling() * (daylight(normal, sun) + flashlight(world, normal));
    colour += body_finish.x * reflection(normal, to_eye, sun);
    colour = mix(colour, glow(normal, to_eye), body_finish.y);
    pixel = to_screen(through_haze(colour, distance));
}
