// The plane y = 0, as a fan of four triangles from below the eye to points at infinity.

out vec4 homogeneous;
flat out vec3 light;

const vec2 RIM[4] = vec2[](vec2(1, 0), vec2(0, -1), vec2(-1, 0), vec2(0, 1));

void main() {
    vec2 rim = RIM[(gl_VertexID + 3) % 4];
    homogeneous = gl_VertexID == 0 ? vec4(eye().x, 0.0, eye().z, 1.0) : vec4(rim.x, 0.0, rim.y, 0.0);
    light = daylight(vec3(0.0, 1.0, 0.0), 1.0);
    gl_Position = frame.clip_from_world
                  * mix(homogeneous, vec4(eye(), 1.0) * homogeneous.w, -frame.ground_setback);
}
