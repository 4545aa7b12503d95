#include "client/capture/offscreen.h"

#include <glad/gl.h>
#include <stddef.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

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
    offscreen_draw_with_canvas(offscreen, picture, NULL, NULL, frame);
}

void offscreen_draw_with_canvas(Offscreen *offscreen, const Picture *picture,
                                CanvasRenderer *renderer, const Canvas *canvas, uint8_t *frame) {
    Picture sized = *picture;
    sized.width = offscreen->width;
    sized.height = offscreen->height;
    renderer_draw(offscreen->renderer, &sized);
    if (renderer) canvas_renderer_draw(renderer, canvas);
    offscreen_read(offscreen->width, offscreen->height, frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void offscreen_read(int width, int height, uint8_t *frame) {
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, frame);
}

static bool open_on(Headless *headless, EGLenum platform, void *device) {
    // clang-format off
    static const EGLint version[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    // clang-format on
    headless->display = eglGetPlatformDisplay(platform, device, NULL);
    if (headless->display && eglInitialize(headless->display, NULL, NULL)
        && eglBindAPI(EGL_OPENGL_API))
        headless->context =
            eglCreateContext(headless->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (headless->context
        && eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, headless->context)
        && gladLoadGL(eglGetProcAddress))
        return true;
    headless_close(headless);
    return false;
}

// For drivers that are not Mesa's.
static bool open_on_first_device(Headless *headless) {
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLint count = 0;
    return query && query(1, &device, &count) && count > 0
           && open_on(headless, EGL_PLATFORM_DEVICE_EXT, device);
}

bool headless_open(Headless *headless, Error *error) {
    *headless = (Headless){0};
    return open_on(headless, EGL_PLATFORM_SURFACELESS_MESA, NULL) || open_on_first_device(headless)
           || error_fail(error, "EGL gives no OpenGL 3.3 here; install Mesa's drivers (on Debian: "
                                "sudo apt install libegl-mesa0 libgl1-mesa-dri)");
}

void headless_close(Headless *headless) {
    if (headless->context) {
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
    }
    if (headless->display) eglTerminate(headless->display);
    eglReleaseThread();
    *headless = (Headless){0};
}
