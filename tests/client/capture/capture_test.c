// Screenshots and clips, with a framebuffer off the screen in place of the window's.

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "client/capture/capture.h"
#include "client/capture/clip_history.h"
#include "client/capture/offscreen.h"
#include "tests/client/capture/files.h"
#include "tests/process/process.h"
#include "tests/support/test.h"

enum { WIDTH = 90, HEIGHT = 60 };

static Headless headless;
static Offscreen window;

static int open_window(void **state) {
    (void)state;
    Error error;
    return !headless_open(&headless, &error)
           || !offscreen_open(&window, quality_find("low"), WIDTH, HEIGHT, &error);
}

static int close_window(void **state) {
    (void)state;
    offscreen_close(&window);
    headless_close(&headless);
    return 0;
}

/// A magenta box above the middle, which crosses from left to right in a second.
static void show(Capture *capture, Nanoseconds now) {
    float x = 4 * float_min((float)time_to_seconds(now), 1) - 2;
    Instance box = {
        {{x, 1.5f, -6}, quat_identity()}, {0.5f, 0.5f, 0.5f}, .colour = {255, 0, 255, 255}};
    Picture picture = {WIDTH, HEIGHT, {.orientation = quat_identity()}, .boxes = {&box, 1, 1}};
    renderer_draw(window.renderer, &picture);
    capture_frame(capture, &picture, quality_find("low"), now);
}

/// Returns what follows `start`, with which the next line must begin.
static const char *wait_for_line(Capture *capture, Nanoseconds now, const char *start) {
    static Error line;
    for (Nanoseconds limit = patience_begin(); !capture_take_line(capture, &line);) {
        assert_true(patience_lasts(limit));
        show(capture, now);
    }
    if (strncmp(line.message, start, strlen(start)) != 0) fail_msg("%s", line.message);
    return line.message + strlen(start);
}

static void screenshots_are_new_files_in_the_pictures_folder(void **state) {
    (void)state;
    assert_true(mkdir(".config", 0700) == 0 && mkdir("Bilder", 0700) == 0);
    write_file(".config/user-dirs.dirs", "# made by hand\nXDG_PICTURES_DIR=\"$HOME/Bilder\"\n");
    Capture *capture = capture_create();
    Image image = {0};
    for (int i = 0; i < 3; i++) {
        capture_want_screenshot(capture);
        read_frame(wait_for_line(capture, 0, "Saved "), 0, &image);
        Patch box = image_find_magenta(&image);
        assert_true(image.width == WIDTH && image.height == HEIGHT && box.count > 0);
        assert_true(box.right < WIDTH / 2 && box.bottom < HEIGHT / 2);
    }
    assert_int_equal(count_files("Bilder"), 3);
    image_free(&image);
    capture_destroy(capture);
}

static void a_clip_shows_what_came_before_the_key(void **state) {
    (void)state;
    Capture *capture = capture_create();
    for (int frame = 0; frame <= 30; frame++) show(capture, frame * SECOND / 30);
    capture_want_clip(capture);
    wait_for_line(capture, SECOND, "Saving");
    const char *path = wait_for_line(capture, SECOND, "Saved ");
    Image image = {0};
    assert_int_equal(read_frame(path, 0, &image), CLIP_FPS + 1);
    assert_between(image_find_magenta(&image).right, 1, WIDTH / 2.0);
    read_frame(path, CLIP_FPS, &image);
    assert_at_least(image_find_magenta(&image).left, WIDTH / 2.0);
    image_free(&image);
    capture_destroy(capture);
}

static void leaving_finishes_the_clip(void **state) {
    (void)state;
    Capture *capture = capture_create();
    show(capture, 0);
    capture_want_clip(capture);
    show(capture, SECOND);
    capture_destroy(capture);
    assert_int_equal(count_files("."), 1);
    glob_t clips;
    assert_int_equal(glob("topple-*.gif", 0, NULL, &clips), 0);
    Image image = {0};
    assert_int_equal(read_frame(clips.gl_pathv[0], 0, &image), CLIP_FPS + 1);
    image_free(&image);
    globfree(&clips);
}

static void a_clip_without_ffmpeg_says_so(void **state) {
    (void)state;
    char path[4096];
    snprintf(path, sizeof path, "%s", getenv("PATH"));
    setenv("PATH", ".", 1);
    Capture *capture = capture_create();
    capture_want_clip(capture);
    wait_for_line(capture, 0, "Not saved: ffmpeg is missing");
    capture_destroy(capture);
    setenv("PATH", path, 1);
    assert_int_equal(count_files("."), 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_home, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(screenshots_are_new_files_in_the_pictures_folder),
        IN_FOLDER(a_clip_shows_what_came_before_the_key),
        IN_FOLDER(leaving_finishes_the_clip),
        IN_FOLDER(a_clip_without_ffmpeg_says_so),
    };
    return cmocka_run_group_tests(tests, open_window, close_window);
}
