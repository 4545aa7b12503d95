// A square that faces the eye, around something that glows.

out vec2 from_centre;
flat out vec3 halo_color;

void main() {
    from_centre = corner.xy;
    halo_color = color.rgb;
    vec3 offset = mat3(frame.world_from_camera) * corner * extents.w;
    gl_Position = frame.clip_from_world * vec4(position + offset, 1.0);
}
