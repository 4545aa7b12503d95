// The inputs of the vertex stages that draw instances. They mirror Vertex in client/render/mesh.c
// and Instance in client/render/picture.h.

layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 orientation;
layout(location = 4) in vec4 extents;  // the core's half extents (xyz) and the radius around it (w)
layout(location = 5) in vec4 color;    // sRGB
layout(location = 6) in vec4 finish;   // gloss, glow, stripe and grain

// Every shape is a box-shaped core, grown by a radius: a sphere's core is a point, a capsule's is a
// line, and a box has no radius.
vec3 local_point() {
    return corner * extents.xyz + normal * extents.w;
}

vec3 world_point() {
    return position + rotate(orientation, local_point());
}
