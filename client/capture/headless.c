#include "client/capture/headless.h"

#include <glad/gl.h>
#include <stddef.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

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
