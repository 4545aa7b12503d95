// One triangle that covers the screen, behind everything.

out vec3 ray;

void main() {
    vec2 at = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    ray = mat3(frame.world_from_camera) * vec3(at * frame.lens, -1.0);
    gl_Position = vec4(at, 1.0, 1.0);
}
