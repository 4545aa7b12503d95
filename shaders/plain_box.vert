// Boxes without a GPU: they are lit at their corners, once in the sun and once in shadow.

out vec3 in_shade;  // encoded for the screen
out vec3 in_sun;
out vec3 in_map;   // where to look in the shadow map, and at what depth
out vec2 on_face;  // m from its centre
flat out vec3 face;  // its half extents, and the width of its worn edge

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
    in_shade = to_screen(through_haze(albedo * (daylight(facing, 0.0) + flash), away)).rgb;
    in_sun = to_screen(through_haze(albedo * (daylight(facing, 1.0) + flash), away)).rgb;

    vec4 map = frame.cascades[0];
    vec3 at = (frame.sun_from_world * vec4(world + facing * map.w, 1.0)).xyz;
    in_map = 0.5 + 0.5 * vec3((at.xy - map.xy) / map.z, at.z);

    on_face = vec2(dot(local, across), dot(local, along));
    face = vec3(dot(extents.xyz, across), dot(extents.xyz, along), bevel_of(extents.xyz));
    gl_Position = frame.clip_from_world * vec4(world, 1.0);
}
