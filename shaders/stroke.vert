// A line with round ends, in pixels from the bottom left. The inputs mirror Stroke in
// client/render/picture.h.

layout(location = 0) in vec3 corner;
layout(location = 2) in vec4 ends;
layout(location = 3) in float radius;
layout(location = 4) in vec4 color;  // sRGB, and opacity

flat out vec4 stroke_ends;
flat out float stroke_radius;
flat out vec4 stroke_color;

void main() {
    stroke_ends = ends;
    stroke_radius = radius;
    stroke_color = color;
    vec2 reach = 0.5 * abs(ends.zw - ends.xy) + radius + 1.0;
    vec2 at = 0.5 * (ends.xy + ends.zw) + corner.xy * reach;
    gl_Position = vec4(2.0 * at / frame.screen - 1.0, 0.0, 1.0);
}
