flat in vec4 stroke_ends;
flat in float stroke_radius;
flat in vec4 stroke_color;

out vec4 pixel;  // premultiplied

void main() {
    vec2 line = stroke_ends.zw - stroke_ends.xy, here = gl_FragCoord.xy - stroke_ends.xy;
    float along = clamp(dot(here, line) / max(dot(line, line), 1e-6), 0.0, 1.0);
    float cover = clamp(0.5 + stroke_radius - distance(here, along * line), 0.0, 1.0);
    pixel = vec4(stroke_color.rgb, 1.0) * stroke_color.a * cover;
}
