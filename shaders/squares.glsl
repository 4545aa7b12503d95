// Squares of a known size, which give the eye scale and distance on open land.

const float SQUARE = 4.0;  // m

// From -1 to 1, and fading to 0 where the squares are too small to draw.
float squares(vec2 metres) {
    vec2 at = metres / SQUARE, blur = max(fwidth(at), 0.01);
    vec2 wave = clamp((abs(fract(0.5 * at - 0.25) - 0.5) * 4.0 - 1.0) / blur, -1.0, 1.0);
    wave *= clamp(1.5 - 1.5 * blur, 0.0, 1.0);
    return wave.x * wave.y;
}
