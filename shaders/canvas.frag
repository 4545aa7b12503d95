#version 330 core

in vec2 mark_offset;
flat in vec4 mark_shape;  // half the size of its core, its radius and its border
flat in vec2 mark_texel;  // of a glyph's centre; negative for a plain shape
flat in vec4 mark_colour;

uniform sampler2D atlas;

out vec4 pixel;  // premultiplied

void main() {
    vec2 past = abs(mark_offset) - mark_shape.xy;
    float depth = mark_shape.z - length(max(past, 0.0)) - min(max(past.x, past.y), 0.0);
    float cover = clamp(0.5 + min(depth, mark_shape.w - depth), 0.0, 1.0);
    if (mark_texel.x >= 0.0) {
        // Blending in sRGB thins pale strokes on dark, so their edges are given a little more.
        float ink = texelFetch(atlas, ivec2(mark_texel + mark_offset), 0).r;
        cover = ink + 0.5 * mark_colour.g * ink * (1.0 - ink);
    }
    pixel = mark_colour * cover;
}
