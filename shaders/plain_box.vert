// Boxes without a GPU: they are lit at their corners, once in the sun and once in shadow.

out vec3 in_shade;  // encoded for the screen
out vec3 in_sun;
out vec3 in_map;   // where to look in the shadow map, and at what depth
out vec2 on_face;  // m from its centre
flat out vec3 face;  // its half extents, and the width of its worn edge
#if LOOKS
out vec3 on_body;
flat out vec3 body_normal, body_half_size, body_colour;
flat out vec4 body_coat;
#endif

void main() {
    // The model's three faces are mirrored to the eye's side. An odd number of mirrors would turn
    // them inside out, so then each is also flipped about its diagonal.
    vec3 sides = sides_towards(eye() - position), across = normal.yzx, along = normal.zxy;
    vec2 place = vec2(dot(corner, across), dot(corner, along));
    if (sides.x * sides.y * sides.z < 0.0) place = place.yx;
    vec3 local = (normal + place.x * across + place.y * along) * sides * extents.xyz;
    vec3 world = position + rotate(orientation, local), facing = rotate(orientation, normal * sides);

    vec3 albedo = linear_from_srgb(colour.rgb), flash = flashlight(world, facing);
    float away = distance(eye(), world);
#if LOOKS
    on_body = local;
    body_normal = normal;
    body_half_size = extents.xyz;
    body_colour = albedo;
    body_coat = coat;
    const int STEEL = 4;
    if (int(255.0 * coat.w + 0.5) % 8 == STEEL) {
        vec3 way = reflect((world - eye()) / away, facing);
        vec3 around = mix(GROUNDLIGHT, HORIZON, smoothstep(-0.4, 0.2, way.y));
        flash += around * (0.7 + 0.6 * sin(9.0 * way.x + 1.0)) - 0.15;
    }
#endif
    in_shade = to_screen(through_haze(albedo * (daylight(facing, 0.0) + flash), away)).rgb;
    in_sun = to_screen(through_haze(albedo * (daylight(facing, 1.0) + flash), away)).rgb;

    vec4 map = frame.cascades[0];
    vec3 at = (frame.sun_from_world * vec4(world + facing * map.w, 1.0)).xyz;
    in_map = 0.5 + 0.5 * vec3((at.xy - map.xy) / map.z, at.z);

    on_face = vec2(dot(local, across), dot(local, along));
    face = vec3(dot(extents.xyz, across), dot(extents.xyz, along), bevel_of(extents.xyz));
    gl_Position = frame.clip_from_world * vec4(world, 1.0);
}
