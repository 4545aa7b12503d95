#include "client/app/window.h"

#include <ctype.h>
#include <glad/gl.h>
#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/io/clock.h"

enum { WIDTH = 1280, HEIGHT = 720 };
enum { DEFAULT_REFRESH_RATE = 60, BACKGROUND_FRAME_RATE = 30 };  // Hz

struct Window {
    GLFWwindow *handle;
    Input input;
    bool holds_mouse;
    bool has_focus, has_had_focus;
    Nanoseconds frame_began;
    int refresh_rate;  // Hz
    char title[WINDOW_TITLE_SIZE];
};

// ---- Events ----

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    input_on_key(window_input(glfwGetWindowUserPointer(handle)), key, action);
}

// A click that brings the window to the front takes the mouse, and fires nothing.
static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    (void)modifiers;
    Window *window = glfwGetWindowUserPointer(handle);
    if (window->holds_mouse)
        input_on_button(&window->input, button, action);
    else if (action == GLFW_PRESS)
        input_start_aiming(&window->input);
}

// Between the click that asks for the mouse and our taking it, positions are still the desktop's.
static void on_cursor(GLFWwindow *handle, double x, double y) {
    Window *window = glfwGetWindowUserPointer(handle);
    if (window->holds_mouse) input_on_cursor(&window->input, x, y);
}

static void on_focus(GLFWwindow *handle, int has_focus) {
    Window *window = glfwGetWindowUserPointer(handle);
    window->has_focus = has_focus;
    if (!has_focus) input_on_focus_lost(&window->input);
}

// The desktop pushes a held cursor along to keep it inside the window.
static void on_reshape(GLFWwindow *handle, int x, int y) {
    (void)x, (void)y;
    input_expect_cursor_jump(window_input(glfwGetWindowUserPointer(handle)));
}

static void listen_to_events(Window *window) {
    glfwSetWindowUserPointer(window->handle, window);
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetMouseButtonCallback(window->handle, on_button);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetWindowFocusCallback(window->handle, on_focus);
    glfwSetWindowSizeCallback(window->handle, on_reshape);
    glfwSetWindowPosCallback(window->handle, on_reshape);
    if (glfwRawMouseMotionSupported())
        glfwSetInputMode(window->handle, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
}

// ---- Opening and closing ----

static const char *last_glfw_error(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static GLFWwindow *create_handle(int samples) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SAMPLES, samples);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);  // or a compositor may show the desktop through us
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Topple");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "topple");
    return glfwCreateWindow(WIDTH, HEIGHT, "Topple", NULL, NULL);
}

static int fastest_refresh_rate(void) {
    int count = 0, rate = DEFAULT_REFRESH_RATE;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && mode->refreshRate > rate) rate = mode->refreshRate;
    }
    return rate;
}

static Window *create_window(int samples, Error *error) {
    GLFWwindow *handle = create_handle(samples);
    if (handle) glfwMakeContextCurrent(handle);
    if (!handle || !gladLoadGL(glfwGetProcAddress) || !GLAD_GL_VERSION_3_3) {
        error_set(error, "this display has no OpenGL 3.3 (%s); install a graphics driver or Mesa",
                  last_glfw_error());
        glfwTerminate();
        return NULL;
    }
    glfwSwapInterval(1);

    Window *window = memory_allocate(1, sizeof *window);
    window->handle = handle;
    window->refresh_rate = fastest_refresh_rate();
    listen_to_events(window);
    return window;
}

Window *window_open(int samples, Error *error) {
    if (glfwInit()) return create_window(samples, error);
    error_set(error, "there is no display (%s); play from a desktop, or host with topple-server",
              last_glfw_error());
    return NULL;
}

// The display stays open: an X server resets when its last client leaves, and meanwhile lets no one
// in.
Window *window_reopen(Window *window, int samples, Error *error) {
    glfwDestroyWindow(window->handle);
    free(window);
    return create_window(samples, error);
}

void window_close(Window *window) {
    if (!window) return;
    glfwTerminate();
    free(window);
}

bool window_lacks_gpu(void) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name && (strstr(name, "llvmpipe") || strstr(name, "softpipe"));
}

void window_show(Window *window) {
    glfwShowWindow(window->handle);
}

// ---- Frames ----

// Not every driver waits for the screen. The cap is a little faster than the screen, so that it
// stays out of the way of one that does.
static void wait_for_frame(Window *window) {
    int rate = window->has_focus ? window->refresh_rate + 3 : BACKGROUND_FRAME_RATE;
    clock_sleep_until(window->frame_began + 1000000000 / rate);
    window->frame_began = clock_now();
}

// A new window can gain and lose focus in one breath, so what counts is how each poll leaves it.
static void hold_or_free_mouse(Window *window) {
    if (window->has_focus && !window->has_had_focus) input_start_aiming(&window->input);
    window->has_had_focus |= window->has_focus;

    bool should_hold = window->input.is_aiming && window->has_focus;
    if (should_hold == window->holds_mouse) return;
    window->holds_mouse = should_hold;
    glfwSetInputMode(window->handle, GLFW_CURSOR,
                     should_hold ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
}

bool window_begin_frame(Window *window) {
    wait_for_frame(window);
    glfwPollEvents();
    hold_or_free_mouse(window);
    return !glfwWindowShouldClose(window->handle);
}

void window_end_frame(Window *window) {
    glfwSwapBuffers(window->handle);
}

Input *window_input(Window *window) {
    return &window->input;
}

bool window_holds_mouse(const Window *window) {
    return window->holds_mouse;
}

bool window_drawable_size(const Window *window, int *width, int *height) {
    glfwGetFramebufferSize(window->handle, width, height);
    return *width > 0 && *height > 0 && !glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED);
}

void window_set_title(Window *window, const char *title) {
    if (strcmp(title, window->title) == 0) return;
    snprintf(window->title, sizeof window->title, "%s", title);
    glfwSetWindowTitle(window->handle, title);
}

KeyLabel window_key_label(int key) {
    KeyLabel label = {{(char)key}};  // a letter key's code is its capital on a US keyboard
    const char *name = glfwGetKeyName(key, 0);
    if (name) snprintf(label.text, sizeof label.text, "%s", name);
    label.text[0] = (char)toupper((unsigned char)label.text[0]);
    return label;
}
