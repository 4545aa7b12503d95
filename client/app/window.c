#include "client/app/window.h"

#include <glad/gl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/system/clock.h"

enum { WIDTH = 1280, HEIGHT = 720 };
enum { DEFAULT_REFRESH_RATE = 60, BACKGROUND_FRAME_RATE = 30, MINIMISED_FRAME_RATE = 10 };  // Hz

// A build against GLFW 3.3 may run with 3.4. The older one ignores this hint.
#ifndef GLFW_WAYLAND_APP_ID
#define GLFW_WAYLAND_APP_ID 0x00026001
#endif

#define CLICK_SLOP 4.0  // of the desktop's units: a press that moves farther is a drag

/// With MOUSE_DRAGGED.
typedef struct {
    unsigned buttons;  // a bit for each that is down
    double x, y;       // of the pointer
    double travel;     // since the first went down
} Drag;

/// In the desktop's units.
typedef struct {
    int x, y, width, height;
} Area;

struct Window {
    GLFWwindow *handle;
    ARRAY(WindowEvent) events;
    size_t events_taken;
    bool holds_mouse, needs_click, knows_pointer;
    MouseMode mouse_mode;
    Drag drag;
    bool has_focus, has_had_focus;
    bool is_full;
    Area windowed;  // to go back to from the full screen
    Nanoseconds frame_began;
    int refresh_rate;  // Hz
    char title[WINDOW_TITLE_SIZE];
};

// ---- Events ----

static void post(GLFWwindow *handle, WindowEvent event) {
    Window *window = glfwGetWindowUserPointer(handle);
    array_push(&window->events, event);
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    post(handle,
         (WindowEvent){.kind = ON_KEY, .code = key, .action = action, .modifiers = modifiers});
}

static void on_character(GLFWwindow *handle, unsigned code) {
    post(handle, (WindowEvent){.kind = ON_CHARACTER, .code = (int)code});
}

static void on_wheel(GLFWwindow *handle, double x, double y) {
    post(handle, (WindowEvent){.kind = ON_WHEEL, .x = x, .y = y});
}

static void post_pointer(Window *window, double x, double y) {
    int width, height, pixel_width, pixel_height;
    glfwGetWindowSize(window->handle, &width, &height);
    if (!window_drawable_size(window, &pixel_width, &pixel_height) || !width || !height) return;
    post(window->handle, (WindowEvent){.kind = ON_POINTER,
                                       .x = x * pixel_width / width,
                                       .y = y * pixel_height / height});
    window->knows_pointer = true;
}

static bool looks_by_dragging(const Window *window) {
    return window->holds_mouse && window->mouse_mode == MOUSE_DRAGGED;
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    Window *window = glfwGetWindowUserPointer(handle);
    Drag *drag = &window->drag;
    *drag = (Drag){drag->buttons, x, y, drag->travel + hypot(x - drag->x, y - drag->y)};
    if (!window->holds_mouse)
        post_pointer(window, x, y);
    else if (!looks_by_dragging(window) || (drag->buttons && drag->travel > CLICK_SLOP))
        post(handle, (WindowEvent){.kind = ON_CURSOR, .x = x, .y = y});
}

/// Returns whether the game is to hear of this press or release.
static bool follow_drag(Window *window, int button, int action) {
    Drag *drag = &window->drag;
    unsigned bit = 1U << button;
    if (action == GLFW_PRESS) {
        if (!drag->buttons) {
            drag->travel = 0;
            post(window->handle, (WindowEvent){.kind = ON_CURSOR_JUMP});
            post(window->handle, (WindowEvent){.kind = ON_CURSOR, .x = drag->x, .y = drag->y});
        }
        drag->buttons |= bit;
        return button != GLFW_MOUSE_BUTTON_LEFT;
    }
    if (button == GLFW_MOUSE_BUTTON_LEFT && (drag->buttons & bit) && drag->travel <= CLICK_SLOP)
        post(window->handle,
             (WindowEvent){.kind = ON_BUTTON, .code = button, .action = GLFW_PRESS});
    drag->buttons &= ~bit;
    return true;
}

static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
    Window *window = glfwGetWindowUserPointer(handle);
    if (action == GLFW_PRESS) window->needs_click = false;
    if (looks_by_dragging(window) && !follow_drag(window, button, action)) return;
    if (!window->holds_mouse && !window->knows_pointer) {
        double x, y;
        glfwGetCursorPos(handle, &x, &y);
        post_pointer(window, x, y);
    }
    post(handle, (WindowEvent){
                     .kind = ON_BUTTON, .code = button, .action = action, .modifiers = modifiers});
}

static void on_focus(GLFWwindow *handle, int has_focus) {
    Window *window = glfwGetWindowUserPointer(handle);
    window->has_focus = has_focus;
    post(handle, (WindowEvent){.kind = has_focus ? ON_CURSOR_JUMP : ON_FOCUS_LOST});
}

// The desktop pushes a held cursor along to keep it inside the window.
static void on_reshape(GLFWwindow *handle, int x, int y) {
    (void)x, (void)y;
    post(handle, (WindowEvent){.kind = ON_CURSOR_JUMP});
}

static void listen_to_events(Window *window) {
    glfwSetWindowUserPointer(window->handle, window);
    glfwSetKeyCallback(window->handle, on_key);
    glfwSetCharCallback(window->handle, on_character);
    glfwSetScrollCallback(window->handle, on_wheel);
    glfwSetMouseButtonCallback(window->handle, on_button);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetWindowFocusCallback(window->handle, on_focus);
    glfwSetWindowSizeCallback(window->handle, on_reshape);
    glfwSetWindowPosCallback(window->handle, on_reshape);
}

bool window_take_event(Window *window, WindowEvent *event) {
    if (window->events_taken < window->events.count) {
        *event = window->events.items[window->events_taken++];
        return true;
    }
    window->events_taken = window->events.count = 0;
    return false;
}

// ---- Opening and closing ----

static const char *last_glfw_error(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

static GLFWwindow *create_handle(void) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // a full screen stays while another is used
    glfwWindowHint(GLFW_ALPHA_BITS, 0);  // or a compositor may show the desktop through us
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Topple");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "topple");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "topple");  // names the desktop entry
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

// Only there has a window no position. glfwGetPlatform would need GLFW 3.4 at build time.
static bool is_on_wayland(GLFWwindow *handle) {
    glfwGetError(NULL);
    glfwGetWindowPos(handle, NULL, NULL);
    return glfwGetError(NULL) != GLFW_NO_ERROR;
}

Window *window_open(Error *error) {
    if (!glfwInit()) {
        error_set(error,
                  "there is no display (%s); play from a desktop, or host with topple-server",
                  last_glfw_error());
        return NULL;
    }
    GLFWwindow *handle = create_handle();
    if (handle) glfwMakeContextCurrent(handle);
    if (!handle || !gladLoadGL(glfwGetProcAddress) || !GLAD_GL_VERSION_3_3) {
        error_set(error, "this display has no OpenGL 3.3 (%s); install a graphics driver or Mesa",
                  last_glfw_error());
        glfwTerminate();
        return NULL;
    }
    // On Wayland, a swap that waits for the screen blocks for as long as the window is out of
    // sight. Nothing tears there, and window_begin_frame sets the pace.
    glfwSwapInterval(is_on_wayland(handle) ? 0 : 1);

    Window *window = memory_allocate(1, sizeof *window);
    window->handle = handle;
    window->refresh_rate = fastest_refresh_rate();
    listen_to_events(window);
    return window;
}

void window_close(Window *window) {
    if (!window) return;
    glfwTerminate();
    array_free(&window->events);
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
static int frame_rate(const Window *window, int max_rate) {
    if (glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED)) return MINIMISED_FRAME_RATE;
    int rate = max_rate > 0 ? max_rate : window->refresh_rate + 3;
    return window->has_focus || rate < BACKGROUND_FRAME_RATE ? rate : BACKGROUND_FRAME_RATE;
}

// GLFW can miss the change of focus when a full screen is minimised or restored. It would then
// think that it still holds the mouse, and the keys that were down would stay so.
static void follow_minimising(Window *window) {
    bool is_minimised = glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED);
    if (window->has_focus && is_minimised)
        on_focus(window->handle, false);
    else if (!window->has_focus && !is_minimised
             && glfwGetWindowAttrib(window->handle, GLFW_FOCUSED))
        on_focus(window->handle, true);
}

bool window_begin_frame(Window *window, int max_rate) {
    clock_sleep_until(window->frame_began + SECOND / frame_rate(window, max_rate));
    window->frame_began = clock_now();
    glfwPollEvents();
    follow_minimising(window);

    // A window can gain and lose focus in one breath, so what counts is how each poll leaves it.
    if (window->has_had_focus && !window->has_focus) window->needs_click = true;
    window->has_had_focus |= window->has_focus;
    return !glfwWindowShouldClose(window->handle);
}

void window_end_frame(Window *window) {
    glfwSwapBuffers(window->handle);
}

static void apply_mouse(Window *window) {
    GLFWwindow *handle = window->handle;
    bool is_captured = window->holds_mouse && !looks_by_dragging(window);
    window->knows_pointer = false;
    post(handle, (WindowEvent){.kind = ON_CURSOR_JUMP});
    if (glfwRawMouseMotionSupported())
        glfwSetInputMode(handle, GLFW_RAW_MOUSE_MOTION, window->mouse_mode == MOUSE_RAW);
    glfwSetInputMode(handle, GLFW_CURSOR, is_captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    window->drag = (Drag){0};
    glfwGetCursorPos(handle, &window->drag.x, &window->drag.y);
}

void window_set_mouse_mode(Window *window, MouseMode mode) {
    if (mode == window->mouse_mode) return;
    window->mouse_mode = mode;
    apply_mouse(window);
}

void window_want_mouse(Window *window, bool wants) {
    if (!wants) window->needs_click = false;
    bool should_hold = wants && window->has_focus && !window->needs_click;
    if (should_hold == window->holds_mouse) return;
    window->holds_mouse = should_hold;
    apply_mouse(window);
}

bool window_holds_mouse(const Window *window) {
    return window->holds_mouse;
}

bool window_drawable_size(const Window *window, int *width, int *height) {
    glfwGetFramebufferSize(window->handle, width, height);
    return *width > 0 && *height > 0 && !glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED);
}

// ---- The desktop ----

static GLFWmonitor *monitor_under(Area area) {
    int count = 0, x = area.x + area.width / 2, y = area.y + area.height / 2;
    GLFWmonitor **monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        int left, top;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        if (mode && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

void window_set_full_screen(Window *window, bool is_full) {
    if (is_full == window->is_full) return;
    window->is_full = is_full;
    Area *area = &window->windowed;
    if (!is_full) {
        glfwSetWindowMonitor(window->handle, NULL, area->x, area->y, area->width, area->height, 0);
        return;
    }
    glfwGetWindowPos(window->handle, &area->x, &area->y);
    glfwGetWindowSize(window->handle, &area->width, &area->height);
    GLFWmonitor *monitor = monitor_under(*area);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    if (!mode) return;
    // The desktop's own key for a full screen leaves no smaller place to go back to.
    if (area->width == mode->width && area->height == mode->height && mode->width > WIDTH
        && mode->height > HEIGHT)
        *area = (Area){area->x + (mode->width - WIDTH) / 2, area->y + (mode->height - HEIGHT) / 2,
                       WIDTH, HEIGHT};
    glfwSetWindowMonitor(window->handle, monitor, 0, 0, mode->width, mode->height,
                         mode->refreshRate);
}

void window_set_title(Window *window, const char *title) {
    if (strcmp(title, window->title) == 0) return;
    snprintf(window->title, sizeof window->title, "%s", title);
    glfwSetWindowTitle(window->handle, title);
}

const char *window_clipboard(Window *window) {
    const char *text = glfwGetClipboardString(window->handle);
    return text ? text : "";
}

const char *window_key_name(int key) {
    // On Wayland, GLFW crashes if it is asked before a keyboard has given it a layout.
    const Window *window = glfwGetWindowUserPointer(glfwGetCurrentContext());
    if (!window->has_had_focus) return NULL;
    bool may_vary = key > GLFW_KEY_SPACE && key <= GLFW_KEY_WORLD_2;
    return may_vary ? glfwGetKeyName(key, 0) : NULL;
}
