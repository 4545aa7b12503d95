// `topple render`, run as a user would, with no display.

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/client/capture/files.h"
#include "tests/process/process.h"
#include "tests/support/test.h"

enum { WIDTH = 96, HEIGHT = 64 };

// A magenta cube that drifts at 2 m/s, from 2 m to the left of the line of sight and 1 m above it.
static const char DRIFTER[] =
    "{\"gravity\": [0, 0, 0], \"camera\": {\"position\": [0, 5, 6], \"look_at\": [0, 5, 0]},"
    " \"bodies\": [{\"shape\": \"box\", \"size\": [0.5, 0.5, 0.5], \"position\": [-2, 6, 0],"
    " \"velocity\": [2, 0, 0], \"colour\": \"#ff00ff\"}]}";

static Process topple;

#define START(path, ...)                                                                           \
    (process_dispose(&topple),                                                                     \
     process_start(&topple,                                                                        \
                   (const char *[]){TOPPLE_PATH, "render", "--size=96x64", "--quality=low",        \
                                    __VA_ARGS__, NULL},                                            \
                   (const char *[]){"DISPLAY", "WAYLAND_DISPLAY", path, NULL}))
#define RENDER(...) (START(NULL, __VA_ARGS__), process_finish(&topple))

static int begin(void **state) {
    if (enter_home(state) != 0) return 1;
    write_file("scene.json", DRIFTER);
    return 0;
}

static int end(void **state) {
    process_dispose(&topple);
    return leave_folder(state);
}

static void assert_said(const char *words) {
    if (!strstr(process_output(&topple), words)) fail_msg("%s", topple.text);
}

/// At 6 m, a view of 60 degrees is 12 tan 30 = 6.93 m high.
static void assert_cube_at(const char *name, int frame, double x) {
    const double pixels_per_metre = HEIGHT / 6.928;
    Image image = {0};
    read_frame(name, frame, &image);
    Patch cube = image_find_magenta(&image);
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    assert_near((cube.left + cube.right + 1) / 2.0, WIDTH / 2.0 + x * pixels_per_metre, 1);
    assert_near((cube.top + cube.bottom + 1) / 2.0, HEIGHT / 2.0 - pixels_per_metre, 1);
    image_free(&image);
}

static void a_png_shows_the_moment_and_needs_no_ffmpeg(void **state) {
    (void)state;
    START("PATH=.", "scene.json", "--from=1.5", "-o", "a.png");
    assert_int_equal(process_finish(&topple), 0);
    assert_cube_at("a.png", 0, 1);
}

static void a_gif_has_each_frame_at_its_time(void **state) {
    (void)state;
    assert_int_equal(RENDER("scene.json", "--seconds=2", "--fps=2", "--slow=2", "-o", "a.gif"), 0);
    assert_said("8 frames");
    for (int frame = 0; frame < 8; frame++) assert_cube_at("a.gif", frame, frame / 2.0 - 2);
}

/// Within rows `top` to `bottom` of a frame.
static int count_pixels(const char *name, int frame, int top, int bottom, bool (*is_it)(Pixel)) {
    Image image = {0};
    read_frame(name, frame, &image);
    int count = 0;
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < image.width; x++) count += is_it(image_at(&image, x, y));
    image_free(&image);
    return count;
}

static bool is_arrow(Pixel pixel) {
    return pixel.g > pixel.r + 50 && pixel.g > pixel.b + 40 && pixel.g > 190;
}

static bool is_panel(Pixel pixel) {
    return pixel.r < 50 && pixel.g < 50 && pixel.b < 70;
}

static void an_overlay_is_drawn_with_its_legend(void **state) {
    (void)state;
    assert_int_equal(
        RENDER("scene.json", "--size=320x180", "--show=bounds,velocities", "-o", "a.png"), 0);
    assert_at_least(count_pixels("a.png", 0, 50, 80, is_arrow), 3);
    assert_at_least(count_pixels("a.png", 0, 0, 30, is_panel), 500);
}

static void a_lesson_has_its_caption_from_its_tick_and_stands_at_its_pause(void **state) {
    (void)state;
    char scene[512];
    snprintf(scene, sizeof scene,
             "{\"lesson\": [{\"tick\": 30, \"pause\": true, \"caption\": \"Look.\"}],%s",
             DRIFTER + 1);
    write_file("scene.json", scene);
    assert_int_equal(
        RENDER("scene.json", "--lesson", "--hold=1", "--seconds=1.5", "--fps=2", "-o", "a.gif"), 0);
    assert_said("5 frames");
    const double places[] = {-2, -1, -1, -1, 0};
    for (int frame = 0; frame < 5; frame++) {
        assert_cube_at("a.gif", frame, places[frame]);
        assert_int_equal(count_pixels("a.gif", frame, 48, HEIGHT, is_panel) > 100, frame > 0);
    }
}

static void a_rope_is_in_the_picture(void **state) {
    (void)state;
    // It passes between the camera and a small magenta cube.
    write_file(
        "rope.json",
        "{\"gravity\": [0, 0, 0], \"camera\": {\"position\": [0, 5, 1], \"look_at\": [0, 5, 0]},"
        " \"bodies\": [{\"shape\": \"box\", \"size\": [0.1, 0.1, 0.1], \"position\": [0, 5, -1],"
        " \"colour\": \"#ff00ff\"}, {\"shape\": \"sphere\", \"radius\": 1, \"position\": [9, 5, "
        "0]}],"
        " \"joints\": [{\"type\": \"rope\", \"b\": 1, \"anchor_a\": [-9, 5, 0], \"anchor_b\": [8, "
        "5, 0]}]}");
    assert_int_equal(RENDER("rope.json", "-o", "a.png"), 0);
    Image image = {0};
    read_frame("a.png", 0, &image);
    assert_int_equal(image_find_magenta(&image).count, 0);
    image_free(&image);
}

static void a_rope_that_falls_upwards_is_stopped_by_a_mesh(void **state) {
    (void)state;
    // Its ends are 1 m under the line of sight to a magenta cube, and the mesh is just over that.
    write_file(
        "rope.json",
        "{\"gravity\": [0, 9, 0], \"camera\": {\"position\": [0, 5, 1], \"look_at\": [0, 5, 0]},"
        " \"bodies\": [{\"shape\": \"box\", \"size\": [0.1, 0.1, 0.1], \"position\": [0, 5, -1],"
        " \"colour\": \"#ff00ff\"}, {\"shape\": \"sphere\", \"radius\": 1, \"position\": [4, 4, "
        "0]},"
        " {\"shape\": \"mesh\", \"static\": true, \"position\": [0, 5.08, 0],"
        " \"triangles\": [[0, 1, 2]], \"vertices\": [[-2, 0, 0.5], [2, 0, 0.5], [0, 0, -2]]}],"
        " \"joints\": [{\"type\": \"rope\", \"b\": 1, \"anchor_a\": [-3, 4, 0],"
        " \"anchor_b\": [3, 4, 0], \"length\": 9}]}");
    assert_int_equal(RENDER("rope.json", "-o", "a.png"), 0);
    Image image = {0};
    read_frame("a.png", 0, &image);
    assert_int_equal(image_find_magenta(&image).count, 0);
    image_free(&image);
}

static void awkward_names_are_names(void **state) {
    (void)state;
    static const char *const names[] = {"-y.gif", "a:b.mp4", "-i %d: x/50%d $(b).gif"};
    assert_int_equal(mkdir("-i %d: x", 0700), 0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(RENDER("scene.json", "--seconds=0.1", "-o", names[i]), 0);
        assert_int_equal(access(names[i], R_OK), 0);
    }
    assert_cube_at(names[2], 0, -2);
    assert_int_equal(count_files("."), 3);
    assert_int_equal(count_files("-i %d: x"), 1);
}

static void a_recording_is_rendered_to_its_end(void **state) {
    (void)state;
    assert_int_equal(RENDER(RECORDING, "--from=3", "--fps=3", "-o", "a.gif"), 0);
    assert_said("11 frames");  // it has 400 ticks
    assert_int_equal(RENDER(RECORDING, "--from=7", "-o", "b.gif"), 2);
    assert_said("ends at 6.66 s");
}

static void a_file_is_replaced_only_by_force(void **state) {
    (void)state;
    write_file("a.png", "mine");
    assert_int_equal(RENDER("scene.json", "-o", "a.png"), 2);
    assert_said("--force");
    assert_int_equal(RENDER("missing.json", "--force", "-o", "a.png"), 2);
    assert_said("topple: missing.json: cannot read");
    struct stat file;
    assert_true(stat("a.png", &file) == 0 && file.st_size == 4);
    assert_int_equal(RENDER("scene.json", "--force", "-o", "a.png"), 0);
    assert_cube_at("a.png", 0, -2);
    assert_int_equal(count_files("."), 2);
}

static void a_missing_or_failing_ffmpeg_is_named_and_leaves_no_file(void **state) {
    (void)state;
    START("PATH=.", "scene.json", "-o", "a.gif");
    assert_int_equal(process_finish(&topple), 1);
    assert_said("ffmpeg is missing");

    write_file("ffmpeg", "#!/bin/sh\necho 'No space left on device' >&2\nexit 1\n");
    assert_int_equal(chmod("ffmpeg", 0700), 0);
    START("PATH=.", "scene.json", "-o", "a.gif");
    assert_int_equal(process_finish(&topple), 1);
    assert_said("a.gif was not written; ffmpeg says: No space left");
    assert_int_equal(count_files("."), 2);
}

/// Whether the film is open, as a file of this file system that has no name yet.
static bool has_draft(void) {
    struct stat here, file;
    assert_int_equal(stat(".", &here), 0);
    for (int descriptor = STDERR_FILENO + 1; descriptor < 32; descriptor++) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", topple.id, descriptor);
        if (stat(path, &file) == 0 && file.st_dev == here.st_dev && file.st_nlink == 0) return true;
    }
    return false;
}

static void await_draft(void) {
    for (Nanoseconds limit = patience_begin(); !has_draft();) assert_true(patience_lasts(limit));
}

static void an_interruption_leaves_no_file(void **state) {
    (void)state;
    START(NULL, "scene.json", "--seconds=80000", "-o", "a.mp4");
    await_draft();
    kill(topple.id, SIGINT);
    assert_int_equal(process_finish(&topple), 1);
    assert_said("stopped; a.mp4 was not written");
    assert_int_equal(count_files("."), 1);
}

static void a_kill_leaves_no_file(void **state) {
    (void)state;
    START(NULL, "scene.json", "--seconds=80000", "-o", "a.mp4");
    await_draft();
    kill(topple.id, SIGKILL);
    process_finish(&topple);
    assert_int_equal(count_files("."), 1);
}

static void a_film_whose_name_was_taken_meanwhile_is_kept(void **state) {
    (void)state;
    START(NULL, "scene.json", "--seconds=1", "--size=64x36", "-o", "a.mp4");
    await_draft();
    write_file("a.mp4", "theirs");
    char kept[64], text[8];
    snprintf(kept, sizeof kept, "a.mp4.%d.mp4", topple.id);
    assert_int_equal(process_finish(&topple), 1);
    assert_said(kept);
    assert_int_equal(access(kept, R_OK), 0);
    read_file("a.mp4", text, sizeof text);
    assert_string_equal(text, "theirs");
}

static void bad_flags_are_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"--fps=1", "a.avi", ".gif, .mp4 or .png"},
        {"--size=641x360", "a.mp4", "use 640x360"},
        {"--size=640", "a.png", "like 640x360"},
        {"--camera=1,nan,3", "a.png", "--camera"},
        {"--show=joints,contcts", "a.png", "did you mean \"contacts\"?"},
        {"--lesson", "a.png", "scene.json: has no lesson"},
        {"--seconds=9000", "a.gif", "fewer --seconds"},
        {"--fps=1", "nowhere/a.png", "No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(RENDER("scene.json", cases[i][0], "-o", cases[i][1]), 2);
        assert_said(cases[i][2]);
    }
    assert_int_equal(count_files("."), 1);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_png_shows_the_moment_and_needs_no_ffmpeg),
        IN_FOLDER(a_gif_has_each_frame_at_its_time),
        IN_FOLDER(an_overlay_is_drawn_with_its_legend),
        IN_FOLDER(a_lesson_has_its_caption_from_its_tick_and_stands_at_its_pause),
        IN_FOLDER(a_rope_is_in_the_picture),
        IN_FOLDER(a_rope_that_falls_upwards_is_stopped_by_a_mesh),
        IN_FOLDER(awkward_names_are_names),
        IN_FOLDER(a_recording_is_rendered_to_its_end),
        IN_FOLDER(a_file_is_replaced_only_by_force),
        IN_FOLDER(a_missing_or_failing_ffmpeg_is_named_and_leaves_no_file),
        IN_FOLDER(an_interruption_leaves_no_file),
        IN_FOLDER(a_kill_leaves_no_file),
        IN_FOLDER(a_film_whose_name_was_taken_meanwhile_is_kept),
        IN_FOLDER(bad_flags_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
