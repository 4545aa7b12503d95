#include "client/render/noise.h"

#include <stb_perlin.h>
#include <stdint.h>

#include "common/base/memory.h"
#include "common/math/scalar.h"

enum { SIZE = 256, CHANNELS = 4 };

typedef struct {
    int cells;          // across the texture, in the coarsest octave
    float persistence;  // each octave's strength, against the one before
} Pattern;

static uint8_t sample(int channel, int x, int y) {
    static const Pattern patterns[CHANNELS] = {{4, 0.42f}, {4, 0.52f}, {8, 0.8f}, {16, 1}};
    float value = 0.5f, strength = 0.7f - 0.4f * patterns[channel].persistence;
    for (int cells = patterns[channel].cells; cells < SIZE; cells *= 2) {
        float scale = (float)cells / SIZE;
        value += strength
                 * stb_perlin_noise3_seed((float)x * scale, (float)y * scale, 0.37f, cells, cells,
                                          0, cells + channel);
        strength *= patterns[channel].persistence;
    }
    return (uint8_t)(255 * float_clamp(value, 0, 1));
}

GLuint noise_create_texture(void) {
    uint8_t *texels = memory_allocate((size_t)SIZE * SIZE, CHANNELS), *next = texels;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            for (int channel = 0; channel < CHANNELS; channel++) *next++ = sample(channel, x, y);

    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIZE, SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    free(texels);
    return texture;
}
