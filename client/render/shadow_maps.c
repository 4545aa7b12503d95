#include "client/render/shadow_maps.h"

#include <stddef.h>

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
