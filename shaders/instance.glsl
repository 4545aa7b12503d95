// The inputs of the vertex stages that draw instances. They mirror Instance in
// client/render/picture.h. Either primitive.glsl or surface.glsl follows, with the vertices.

layout(location = 2) in vec3 position;
layout(location = 3) in vec4 orientation;
layout(location = 4) in vec4 extents;  // the core's half extents (xyz) and the radius around it (w)
layout(location = 5) in vec4 colour;    // sRGB
layout(location = 6) in vec4 coat;     // gloss, glow, stripe and grain

vec3 to_world(vec3 local) {
    return position + rotate(orientation, local);
}
