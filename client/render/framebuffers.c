#include "client/render/framebuffers.h"

#include <stddef.h>

static Multisample create(int width, int height, int samples) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_COLOR_TEXTURE_SAMPLES, &most);
    Multisample target = {.width = width, .height = height};
    target.samples = samples < most ? samples : most;
    if (target.samples < 2) return target;

    const GLenum kind = GL_TEXTURE_2D_MULTISAMPLE;
    glGenTextures(1, &target.colour_texture);
    glBindTexture(kind, target.colour_texture);
    glTexImage2DMultisample(kind, target.samples, GL_RGBA8, width, height, GL_TRUE);
    glGenRenderbuffers(1, &target.depth);
    glBindRenderbuffer(GL_RENDERBUFFER, target.depth);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target.samples, GL_DEPTH_COMPONENT24, width,
                                     height);

    glGenFramebuffers(1, &target.framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kind, target.colour_texture, 0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target.depth);
    target.is_usable = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    return target;
}

bool multisample_fit(Multisample *target, int width, int height, int samples) {
    if (target->width != width || target->height != height) {
        multisample_destroy(target);
        *target = create(width, height, samples);
    }
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, target->colour_texture);
    return target->is_usable;
}

void multisample_destroy(Multisample *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->colour_texture);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (Multisample){0};
}

ShadowMaps shadow_maps_create(const Quality *quality) {
    ShadowMaps maps = {0};
    const GLenum target = GL_TEXTURE_2D_ARRAY;
    glGenTextures(1, &maps.texture);
    glBindTexture(target, maps.texture);
    glTexImage3D(target, 0, GL_DEPTH_COMPONENT32F, quality->shadow_texels, quality->shadow_texels,
                 quality->cascade_count, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

    glGenFramebuffers(quality->cascade_count, maps.framebuffers);
    for (int i = 0; i < quality->cascade_count; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, maps.framebuffers[i]);
        glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps.texture, 0, i);
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    return maps;
}

void shadow_maps_destroy(ShadowMaps *maps) {
    glDeleteFramebuffers(MAX_CASCADES, maps->framebuffers);
    glDeleteTextures(1, &maps->texture);
}
