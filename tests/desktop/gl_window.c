#include "tests/desktop/gl_window.h"

#include <glad/gl.h>
#include <stdlib.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "tests/support/test.h"

void gl_window_open(Desktop *desktop, int width, int height) {
    putenv(desktop->setting);
    assert_true(glfwInit());
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    GLFWwindow *window = glfwCreateWindow(width, height, "Test", NULL, NULL);
    assert_non_null(window);
    glfwMakeContextCurrent(window);
    assert_true(gladLoadGL(glfwGetProcAddress));
}

void gl_window_close(void) {
    glfwTerminate();
}

void gl_window_swap(void) {
    glfwSwapBuffers(glfwGetCurrentContext());
}

void gl_window_read(Image *image, int width, int height) {
    image_reset(image, width, height);
    for (ptrdiff_t y = 0; y < height; y++)
        glReadPixels(0, height - 1 - (int)y, width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     image->pixels + y * width);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

// ---- Counting ----

static struct {
    PFNGLDRAWARRAYSPROC arrays;
    PFNGLDRAWARRAYSINSTANCEDPROC arrays_instanced;
    PFNGLDRAWELEMENTSPROC elements;
    PFNGLDRAWELEMENTSINSTANCEDPROC elements_instanced;
} real;

static int calls;

static void count_arrays(GLenum mode, GLint first, GLsizei count) {
    calls++;
    real.arrays(mode, first, count);
}

static void count_arrays_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    calls++;
    real.arrays_instanced(mode, first, count, instances);
}

static void count_elements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    calls++;
    real.elements(mode, count, type, indices);
}

static void count_elements_instanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                                     GLsizei instances) {
    calls++;
    real.elements_instanced(mode, count, type, indices, instances);
}

void gl_window_start_counting(void) {
    calls = 0;
    real.arrays = glDrawArrays;
    real.arrays_instanced = glDrawArraysInstanced;
    real.elements = glDrawElements;
    real.elements_instanced = glDrawElementsInstanced;
    glDrawArrays = count_arrays;
    glDrawArraysInstanced = count_arrays_instanced;
    glDrawElements = count_elements;
    glDrawElementsInstanced = count_elements_instanced;
}

int gl_window_stop_counting(void) {
    glDrawArrays = real.arrays;
    glDrawArraysInstanced = real.arrays_instanced;
    glDrawElements = real.elements;
    glDrawElementsInstanced = real.elements_instanced;
    return calls;
}
