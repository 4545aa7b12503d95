#include "client/render/surfaces/texel_buffer.h"

static void send(const Surfaces *surfaces, size_t first, size_t count) {
    glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)(first * sizeof(Texel)),
                    (GLsizeiptr)(count * sizeof(Texel)), surfaces->texels.items + first);
}

/// With room to grow by half, so that a mesh that comes in pieces is seldom sent again.
static TexelBuffer texel_buffer_create(const Surfaces *surfaces) {
    TexelBuffer copy = {.serial = surfaces->serial,
                        .capacity = surfaces->texels.count + surfaces->texels.count / 2};
    glGenBuffers(1, &copy.buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, copy.buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(copy.capacity * sizeof(Texel)), NULL,
                 GL_DYNAMIC_DRAW);
    glGenTextures(1, &copy.texture);
    glBindTexture(GL_TEXTURE_BUFFER, copy.texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32UI, copy.buffer);
    return copy;
}

void texel_buffer_follow(TexelBuffer *copy, const Surfaces *surfaces) {
    if (!surfaces || copy->serial != surfaces->serial || copy->capacity < surfaces->texels.count) {
        glDeleteTextures(1, &copy->texture);
        glDeleteBuffers(1, &copy->buffer);
        *copy = surfaces ? texel_buffer_create(surfaces) : (TexelBuffer){0};
    }
    if (!surfaces) return;
    glBindBuffer(GL_TEXTURE_BUFFER, copy->buffer);
    glBindTexture(GL_TEXTURE_BUFFER, copy->texture);
    for (; copy->change_count < surfaces->changes.count; copy->change_count++) {
        TexelRange change = surfaces->changes.items[copy->change_count];
        if (change.first < copy->texel_count) send(surfaces, change.first, change.count);
    }
    if (copy->texel_count < surfaces->texels.count)
        send(surfaces, copy->texel_count, surfaces->texels.count - copy->texel_count);
    copy->texel_count = surfaces->texels.count;
}
