// The inputs of the vertex stages that draw instances. They mirror Vertex in client/render/mesh.c
// and Instance in client/render/picture.h.

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 orientation;
layout(location = 4) in vec4 extents;  // the core's half extents (xyz) and the radius around it (w)
layout(location = 5) in vec4 colour;    // sRGB
layout(location = 6) in vec4 finish;   // gloss, glow, stripe and grain

// Every shape is a box-shaped core, grown by a radius: a sphere's core is a point, a capsule's is a
// line, and a box has no radius.
vec3 local_point() {
    return corner * extents.xyz + normal * extents.w;
}

vec3 world_point() {
    return position + rotate(orientation, local_point());
}

// For each of the body's axes, 1 or -1 as it points with `direction` or against it.
vec3 sides_towards(vec3 direction) {
    return 2.0 * step(0.0, rotate(vec4(-orientation.xyz, orientation.w), direction)) - 1.0;
}

// A point of the body's outline as the sun sees it, from an outline mesh. The sheet between those
// points lies inside the body, and casts the same shadow with far fewer triangles.
vec3 outline_point() {
    vec3 to_sun = frame.to_sun.xyz;
    if (extents.w == 0.0)
        return position + rotate(orientation, corner * sides_towards(to_sun) * extents.xyz);
    vec3 axis = rotate(orientation, vec3(0.0, 1.0, 0.0));
    vec3 across = normalize(cross(to_sun, axis + vec3(1e-5, 0.0, 0.0)));
    vec3 rim = normal.x * across + normal.y * cross(across, to_sun);
    return position + axis * corner.y * extents.y + rim * extents.w;
}
