#include "client/capture/offscreen.h"

#include <glad/gl.h>

static GLuint attach(const Offscreen *offscreen, GLenum format, GLenum attachment) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, offscreen->width, offscreen->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

bool offscreen_open(Offscreen *offscreen, const Quality *quality, int width, int height,
                    Error *error) {
    *offscreen = (Offscreen){width, height, .renderer = renderer_create(quality, error)};
    if (!offscreen->renderer) return false;
    glGenFramebuffers(1, &offscreen->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, offscreen->framebuffer);
    offscreen->colour = attach(offscreen, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    offscreen->depth = attach(offscreen, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    bool is_complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    renderer_set_target(offscreen->renderer, offscreen->framebuffer);
    return is_complete
           || error_fail(error, "OpenGL cannot draw %d by %d pixels here; choose a smaller size",
                         width, height);
}

void offscreen_close(Offscreen *offscreen) {
    if (!offscreen->renderer) return;
    renderer_destroy(offscreen->renderer);
    glDeleteFramebuffers(1, &offscreen->framebuffer);
    glDeleteRenderbuffers(1, &offscreen->colour);
    glDeleteRenderbuffers(1, &offscreen->depth);
    *offscreen = (Offscreen){0};
}

void offscreen_draw(Offscreen *offscreen, const Picture *picture, uint8_t *frame) {
    Picture sized = *picture;
    sized.width = offscreen->width;
    sized.height = offscreen->height;
    renderer_draw(offscreen->renderer, &sized);
    offscreen_read(offscreen->width, offscreen->height, frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void offscreen_read(int width, int height, uint8_t *frame) {
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, frame);
}
