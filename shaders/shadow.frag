// A shadow map holds depth alone. What is clear fills one texel in three, which the filter over three
// texels turns into an even, light shadow.
void main() {
#if LOOKS
    if (int(gl_FragCoord.x + gl_FragCoord.y) % 3 != 0) discard;
#endif
}
