// A ribbon that faces the eye. The inputs mirror WorldLine in client/render/picture.h.

layout(location = 0) in vec3 corner;  // x picks the end, and y the side
layout(location = 2) in vec4 from;    // the position and the radius
layout(location = 3) in vec4 from_colour;
layout(location = 4) in vec4 to;
layout(location = 5) in vec4 to_colour;
layout(location = 6) in vec2 style;  // the least width in pixels, and the glow

// Pixels from the middle and to the edge, and 1, each times w. That undoes perspective, as
// `noperspective` would, but Mesa gets that wrong in a clipped triangle.
out vec3 scaled_across;
out vec4 line_colour;
flat out float line_glow;

const float NEAREST = 0.2;  // m, just beyond the near plane

// Drawn a little nearer than it is, so that a line that lies on a surface shows.
vec4 project(vec3 point) {
    return frame.clip_from_world * vec4(mix(point, eye(), 0.004), 1.0);
}

void main() {
    vec4 a = project(from.xyz), b = project(to.xyz);
    float crossing = clamp((NEAREST - a.w) / (b.w - a.w + 1e-12), 0.0, 1.0);
    vec2 shown = vec2(a.w < NEAREST ? crossing : 0.0, b.w < NEAREST ? crossing : 1.0);
    vec4 first = mix(a, b, shown.x), last = mix(a, b, shown.y);
    vec2 along = (last.xy / last.w - first.xy / first.w) * frame.screen;
    along /= max(length(along), 1e-6);

    float fraction = corner.x < 0.0 ? shown.x : shown.y;
    vec4 here = corner.x < 0.0 ? first : last;
    float radius = mix(from.w, to.w, fraction) * 0.5 * frame.screen.y / (frame.lens.y * here.w);
    radius = max(radius, 0.5 * style.x);

    vec2 across = vec2(corner.y * (radius + 1.0), radius);
    scaled_across = vec3(across, 1.0) * here.w;
    line_colour = mix(from_colour, to_colour, fraction);
    line_glow = style.y;
    here.xy += vec2(-along.y, along.x) * across.x * 2.0 / frame.screen * here.w;
    gl_Position = max(a.w, b.w) < NEAREST ? vec4(2.0, 2.0, 2.0, 1.0) : here;
}
