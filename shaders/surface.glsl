// The vertices of hulls and meshes, which all lie in one buffer. The inputs mirror Batch and Texel
// in client/render/surfaces/.

#define IS_SURFACE

layout(location = 7) in uvec3 batch;  // its first texel, its corners, and the step to their edges
layout(location = 8) in vec3 origin;

uniform usamplerBuffer texels;

// Past the batch's end every vertex is its last, so those triangles have no area.
uvec4 fetch(uint step) {
    return texelFetch(texels, int(batch.x + min(uint(gl_VertexID), batch.y - 1u) + step));
}

vec3 vertex_point() {
    return uintBitsToFloat(fetch(0u).xyz);
}

vec3 vertex_normal() {
    return vec3((uvec3(fetch(0u).w) >> uvec3(0u, 10u, 20u)) & 1023u) / 511.0 - 1.0;
}

// Of a hull.
vec4 vertex_to_edges() {
    return uintBitsToFloat(fetch(batch.z));
}

vec3 outline_point() {
    return to_world(vertex_point());
}
