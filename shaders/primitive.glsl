// The vertices of boxes, spheres, capsules and cylinders. They mirror Vertex in
// client/render/model.c.

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;

// Every shape is a core, grown by a radius: a sphere's core is a point, a capsule's is a line, and a
// box and a cylinder have no radius.
vec3 vertex_point() {
    return corner * extents.xyz + normal * extents.w;
}

vec3 vertex_normal() {
    return normal;
}

// For each of the body's axes, 1 or -1 as it points with `direction` or against it.
vec3 sides_towards(vec3 direction) {
    return 2.0 * step(0.0, rotate(vec4(-orientation.xyz, orientation.w), direction)) - 1.0;
}

// A point of the body's outline as the sun sees it, from an outline model. The sheet between those
// points lies inside the body, and casts the same shadow with far fewer triangles.
vec3 outline_point() {
    vec3 to_sun = frame.to_sun.xyz;
    bool is_cylinder = normal.z > 0.0;
    if (extents.w == 0.0 && !is_cylinder)
        return to_world(corner * sides_towards(to_sun) * extents.xyz);
    vec3 axis = rotate(orientation, vec3(0.0, 1.0, 0.0));
    vec3 across = normalize(cross(to_sun, axis + vec3(1e-5, 0.0, 0.0)));
    // A capsule's rim faces the sun, and a cylinder's lies in its end.
    vec3 facing = is_cylinder ? (dot(axis, to_sun) < 0.0 ? -axis : axis) : to_sun;
    vec3 rim = normal.x * across + normal.y * cross(across, facing);
    return position + axis * corner.y * extents.y + rim * (extents.x + extents.w);
}
