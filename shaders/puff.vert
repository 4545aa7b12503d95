// A square that faces the eye. The inputs mirror Puff in client/render/picture.h.

layout(location = 0) in vec3 corner;
layout(location = 2) in vec4 ball;   // the centre and the radius
layout(location = 3) in vec4 colour;  // sRGB, and opacity
layout(location = 4) in vec4 style;  // glow, billow and turn

out vec2 from_centre;
out float clearance;  // above the ground, in radii
flat out vec4 puff_colour;
flat out vec4 puff_style;  // glow, billow, and the turn's cosine and sine

void main() {
    from_centre = corner.xy;
    vec3 world = ball.xyz + mat3(frame.world_from_camera) * corner * ball.w;
    float away = distance(eye(), ball.xyz);
    clearance = frame.has_ground ? world.y / ball.w + 0.25 : 1.0;
    puff_colour = vec4(colour.rgb, colour.a * clearness(away));
    puff_style = vec4(style.xy, cos(6.2832 * style.z), sin(6.2832 * style.z));

    // It stands at the front of its ball, so that what is inside the ball does not cut it.
    world = mix(world, eye(), min(ball.w / away, 0.5));
    gl_Position = frame.clip_from_world * vec4(world, 1.0);
}
