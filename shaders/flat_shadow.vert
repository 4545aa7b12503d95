// A body, pressed onto the ground along the sun's light. Without a GPU, drawing that costs less than
// looking up every pixel of the ground in a shadow map.

out vec4 homogeneous;
flat out vec3 light;

void main() {
    vec3 world = outline_point();
    // A sunken part would cast towards the sun. A mesh may lie far under the ground, and is cut.
#ifdef IS_SURFACE
    gl_ClipDistance[0] = world.y;
#else
    world.y = max(world.y, 0.0);
#endif
    world -= frame.to_sun.xyz * (world.y / frame.to_sun.y);
    homogeneous = vec4(world, 1.0);
    light = daylight(vec3(0.0, 1.0, 0.0), 0.0);
    gl_Position = frame.clip_from_world * vec4(mix(world, eye(), 0.002 - frame.ground_setback), 1.0);
}
