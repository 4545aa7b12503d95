// The parts of client/capture that need neither OpenGL nor another program.

#include <string.h>

#include "client/capture/clip_history.h"
#include "client/capture/film_file.h"
#include "client/capture/framing.h"
#include "common/base/memory.h"
#include "tests/support/test.h"

static void a_name_reaches_ffmpeg_only_as_a_file_of_a_stated_format(void **state) {
    (void)state;
    static const char *const names[] = {"-y.gif", "a:b.mp4", "50%d.gif", "pipe:1", "a b;c.gif"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        FfmpegCall call;
        ffmpeg_compose(&call, &(FilmFile){names[i], FORMAT_GIF, 64, 48, .fps = 20}, names[i]);
        size_t count = 0, mentions = 0;
        for (; call.arguments[count]; count++)
            mentions += !!strstr(call.arguments[count], names[i]);
        assert_int_equal(mentions, 1);
        assert_memory_equal(call.arguments[count - 1], "file:", 5);
        assert_string_equal(call.arguments[count - 1] + 5, names[i]);
        assert_string_equal(call.arguments[count - 4], "-f");
        assert_string_equal(call.arguments[count - 3], "gif");
    }
}

static void the_format_is_the_end_of_the_name(void **state) {
    (void)state;
    Format format;
    assert_true(format_of_path("a.gif/B.MP4", &format) && format == FORMAT_MP4);
    assert_false(format_of_path("a.gif/b", &format) || format_of_path("gif", &format));
}

static void a_slow_clients_pictures_last_as_long_as_they_were_shown(void **state) {
    (void)state;
    ClipHistory *history = memory_allocate(1, sizeof *history);
    Picture picture = {0};
    for (int frame = 0; frame <= 50; frame++) {  // five a second, for ten seconds
        array_push(&picture.boxes, (Instance){.radius = (float)frame});
        clip_history_offer(history, &picture, frame * SECOND / 5 + MILLISECOND);
    }
    picture_free(&picture);
    size_t count = clip_history_frame_count(history);
    assert_between(count, CLIP_FRAMES - 2, CLIP_FRAMES);
    for (size_t ago = 0; ago < count; ago++) {
        const Picture *kept = clip_history_picture(history, count - 1 - ago);
        size_t frame = 50 - (ago + 2) / 3;
        assert_int_equal(kept->boxes.count, frame + 1);
        assert_near(kept->boxes.items[frame].radius, frame, 0);
    }
    clip_history_free(history);
    free(history);
}

static void a_large_world_has_a_shorter_clip(void **state) {
    (void)state;
    ClipHistory *history = memory_allocate(1, sizeof *history);
    Picture picture = {0};
    array_resize(&picture.boxes, CLIP_MAX_BYTES / 10 / sizeof(Instance));
    for (int frame = 0; frame < 14; frame++)
        clip_history_offer(history, &picture, frame * SECOND / CLIP_FPS + MILLISECOND);
    assert_int_equal(clip_history_frame_count(history), 10);
    picture_free(&picture);
    clip_history_free(history);
    free(history);
}

static void the_camera_circles_what_the_scenes_view_looks_at(void **state) {
    (void)state;
    const ViewBody bodies[] = {{.pose.position = {1, 0, -1}},
                               {.pose.position = {0, 0, 0}},
                               {.pose.position = {0, 0, 900}}};
    Framing framing = framing_complete((Framing){.orbit = 45}, (Pose){{0, 2, 10}, quat_identity()},
                                       &(View){.bodies = bodies, .body_count = COUNT_OF(bodies)});
    Pose camera = framing_camera(&framing, 2);
    assert_vec3_near(camera.position, vec3(10, 2, 0), 1e-4);
    assert_vec3_near(quat_rotate(camera.orientation, vec3(0, 0, -1)), vec3(-1, 0, 0), 1e-5);
}

static void an_mp4_names_its_encoder_so_that_ffmpeg_cannot_choose_a_poorer_one(void **state) {
    (void)state;
    FfmpegCall call;
    ffmpeg_compose(&call, &(FilmFile){"a.mp4", FORMAT_MP4, 64, 48, .fps = 30}, "a.mp4");
    const char *const *word = call.arguments;
    while (*word && strcmp(*word, "-c:v") != 0) word++;
    assert_non_null(*word);
    assert_string_equal(word[1], "libx264");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_reaches_ffmpeg_only_as_a_file_of_a_stated_format),
        cmocka_unit_test(the_format_is_the_end_of_the_name),
        cmocka_unit_test(a_slow_clients_pictures_last_as_long_as_they_were_shown),
        cmocka_unit_test(a_large_world_has_a_shorter_clip),
        cmocka_unit_test(the_camera_circles_what_the_scenes_view_looks_at),
        cmocka_unit_test(an_mp4_names_its_encoder_so_that_ffmpeg_cannot_choose_a_poorer_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
