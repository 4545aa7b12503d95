#version 330 core

in vec2 quad_offset;
flat in vec4 quad_shape;  // half the size of its core, its radius and its border
flat in vec2 quad_texel;  // of a glyph's centre; negative for a plain shape
flat in vec4 quad_colour;

uniform sampler2D atlas;

out vec4 pixel;  // premultiplied

void main() {
    vec2 past = abs(quad_offset) - quad_shape.xy;
    float depth = quad_shape.z - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0);
    float cover = clamp(0.5 + min(depth, quad_shape.w - depth), 0.0, 1.0);
    if (quad_texel.x >= 0.0) {
        // Blending in sRGB thins pale strokes on dark, so their edges are given a little more.
        float ink = texelFetch(atlas, ivec2(quad_texel + quad_offset), 0).r;
        cover = ink + 0.5 * quad_colour.g * ink * (1.0 - ink);
    }
    pixel = quad_colour * cover;
}
