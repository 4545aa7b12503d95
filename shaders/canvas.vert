#version 330 core

// A rounded rectangle or a glyph, in pixels from the top left. The inputs mirror Quad in
// client/ui/widgets/canvas.h.

layout(location = 0) in vec4 box;    // its centre and half its size
layout(location = 1) in vec4 shape;  // the cosine and sine of its turn, its radius and its border
layout(location = 2) in vec2 texel;
layout(location = 3) in vec4 colour;  // sRGB, and opacity

uniform vec2 canvas_size;

out vec2 quad_offset;  // from its centre, in its own axes
flat out vec4 quad_shape;
flat out vec2 quad_texel;
flat out vec4 quad_colour;

void main() {
    bool is_glyph = texel.x >= 0.0;
    vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    quad_offset = corner * (box.zw + (is_glyph ? 0.0 : 1.0));  // room for a soft edge
    quad_shape = vec4(box.zw - shape.z, shape.z, shape.w > 0.0 ? shape.w : 1e6);
    quad_texel = is_glyph ? texel + box.zw : vec2(-1.0);
    quad_colour = vec4(colour.rgb, 1.0) * colour.a;

    vec2 at = box.xy + mat2(shape.x, shape.y, -shape.y, shape.x) * quad_offset;
    gl_Position = vec4((2.0 * at / canvas_size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
