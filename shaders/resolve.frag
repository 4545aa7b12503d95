// Averages each pixel's samples as light. Squares are near enough to sRGB for an edge.

uniform sampler2DMS samples;
uniform int sample_count;

out vec4 pixel;

void main() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < sample_count; i++) {
        vec3 colour = texelFetch(samples, ivec2(gl_FragCoord.xy), i).rgb;
        sum += colour * colour;
    }
    pixel = vec4(sqrt(sum / float(sample_count)), 1.0);
}
