uniform int cascade;

void main() {
    vec3 in_sun = (frame.sun_from_world * vec4(outline_point(), 1.0)).xyz;
    vec4 map = frame.cascades[cascade];
    gl_Position = vec4((in_sun.xy - map.xy) / map.z, in_sun.z, 1.0);
}
