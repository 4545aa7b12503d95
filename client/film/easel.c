#include "client/film/easel.h"

#include <glad/gl.h>

static GLuint attach(const Easel *easel, GLenum format, GLenum attachment) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, easel->width, easel->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

bool easel_open(Easel *easel, const Quality *quality, int width, int height, Error *error) {
    *easel = (Easel){width, height, .renderer = renderer_create(quality, error)};
    if (!easel->renderer) return false;
    glGenFramebuffers(1, &easel->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, easel->framebuffer);
    easel->colour = attach(easel, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    easel->depth = attach(easel, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    bool is_complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    renderer_set_target(easel->renderer, easel->framebuffer);
    return is_complete
           || error_fail(error, "OpenGL cannot draw %d by %d pixels here; choose a smaller size",
                         width, height);
}

void easel_close(Easel *easel) {
    if (!easel->renderer) return;
    renderer_destroy(easel->renderer);
    glDeleteFramebuffers(1, &easel->framebuffer);
    glDeleteRenderbuffers(1, &easel->colour);
    glDeleteRenderbuffers(1, &easel->depth);
    *easel = (Easel){0};
}

void easel_draw(Easel *easel, const Picture *picture, uint8_t *frame) {
    Picture sized = *picture;
    sized.width = easel->width;
    sized.height = easel->height;
    renderer_draw(easel->renderer, &sized);
    easel_read(easel->width, easel->height, frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void easel_read(int width, int height, uint8_t *frame) {
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, frame);
}
