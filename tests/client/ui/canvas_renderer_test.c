// Draws canvases with real OpenGL on a virtual screen, over black, and reads the pixels back.
// A unit is a pixel here.

#include <glad/gl.h>

#include "client/ui/widgets/canvas_renderer.h"
#include "tests/desktop/gl_window.h"
#include "tests/support/test.h"

enum { WIDTH = 1280, HEIGHT = 720 };

static const Colour WHITE = {255, 255, 255, 255};

static Desktop desktop;
static CanvasRenderer *renderer;
static Canvas canvas;
static uint8_t reds[HEIGHT][WIDTH];  // from the bottom

static int open_screen(void **state) {
    (void)state;
    desktop_start(&desktop);
    gl_window_open(&desktop, WIDTH, HEIGHT);
    Error error;
    renderer = canvas_renderer_create(&error);
    if (!renderer) fail_msg("%s", error.message);
    canvas.fonts = fonts_create();
    return 0;
}

static int close_screen(void **state) {
    (void)state;
    canvas_renderer_destroy(renderer);
    fonts_destroy(canvas.fonts);
    canvas_free(&canvas);
    gl_window_close();
    desktop_dispose(&desktop);
    return 0;
}

static void draw(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    canvas_renderer_draw(renderer, &canvas);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RED, GL_UNSIGNED_BYTE, reds);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static int red_at(int x, int y) {
    return reds[HEIGHT - 1 - y][x];
}

static void shapes_land_on_their_pixels_from_back_to_front(void **state) {
    (void)state;
    canvas_begin(&canvas, WIDTH, HEIGHT);
    canvas_fill(&canvas, (Rect){10, 20, 100, 50}, 12, WHITE);
    canvas_fill(&canvas, (Rect){50, 30, 10, 10}, 0, (Colour){0, 0, 0, 128});
    canvas_outline(&canvas, (Rect){200, 20, 100, 50}, 0, 2, WHITE);
    canvas_line(&canvas, 400, 100, 500, 200, 4, WHITE);
    glEnable(GL_CULL_FACE);
    draw();
    assert_int_equal(red_at(9, 45), 0);
    assert_int_equal(red_at(10, 45), 255);
    assert_int_equal(red_at(60, 69), 255);
    assert_int_equal(red_at(60, 70), 0);
    assert_int_equal(red_at(11, 21), 0);  // a round corner
    assert_near(red_at(55, 35), 127, 1);
    assert_int_equal(red_at(201, 45), 255);
    assert_int_equal(red_at(202, 45), 0);
    assert_int_equal(red_at(480, 180), 255);
    assert_int_equal(red_at(480, 120), 0);
}

static void glyphs_reach_the_screen_as_the_atlas_has_them(void **state) {
    (void)state;
    static const char *const letters[] = {"F", "한"};  // the second is new to the texture
    for (int i = 0; i < 2; i++) {
        canvas_begin(&canvas, WIDTH, HEIGHT);
        canvas_text(&canvas, (Rect){100, 100, 200, 60},
                    (TextStyle){.size = 40, .colour = {255, 0, 0, 255}}, letters[i]);
        draw();
        const Quad *quad = &canvas.quads.items[0];
        int left = (int)(quad->x - quad->half_width), top = (int)(quad->y - quad->half_height);
        const uint8_t *ink = fonts_atlas(canvas.fonts).pixels;
        ink += (size_t)quad->atlas_y * ATLAS_SIZE + (size_t)quad->atlas_x;
        int solid = 0;
        for (int y = 0; y < (int)(2 * quad->half_height); y++)
            for (int x = 0; x < (int)(2 * quad->half_width); x++) {
                assert_near(red_at(left + x, top + y), ink[y * ATLAS_SIZE + x], 1);
                solid += red_at(left + x, top + y) == 255;
            }
        assert_at_least(solid, 50);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_land_on_their_pixels_from_back_to_front),
        cmocka_unit_test(glyphs_reach_the_screen_as_the_atlas_has_them),
    };
    return cmocka_run_group_tests(tests, open_screen, close_screen);
}
