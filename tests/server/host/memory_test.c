// Scenes that are too large, with too little memory to build them: running out ends this program.
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/host/worlds/loader.h"
#include "server/timeline/playback/playback.h"
#include "tests/server/timeline/recording/sample.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

static char grid[] = "{\"builders\": [{\"build\": \"grid\", \"count\": [100, 50, 100],"
                     " \"body\": {\"shape\": \"box\", \"size\": [1, 1, 1]}}]}";

static void assert_has(const Error *error, const char *words) {
    if (!strstr(error->message, words)) fail_msg("%s", error->message);
}

/// At the start, and while a game runs.
static void assert_not_hosted(const char *path, const char *words) {
    LaunchFlags flags = {path, .threads = 1};
    World world;
    Error error;
    assert_false(world_load(&world, &flags, &error));
    assert_has(&error, words);
    Loader *loader = loader_start(path, &flags, &error);
    assert_false(loader && loader_finish(loader, &world, &error));
    assert_has(&error, words);
}

static void builders_are_refused_by_their_count(void **state) {
    (void)state;
    write_file("built", grid);
    assert_not_hosted("built", "built: builders[0]: brings the scene to 500000 bodies, which are "
                               "too many to host or show; use at most 65536");
}

static void listed_bodies_are_refused_by_their_count(void **state) {
    (void)state;
    FILE *file = fopen("listed", "we");
    assert_non_null(file);
    fputs("{\"bodies\": [", file);
    for (int i = 0; i < 500000; i++) fputs("{\"shape\":\"sphere\",\"radius\":1},", file);
    fputs("]}", file);
    assert_int_equal(fclose(file), 0);
    assert_not_hosted("listed", "bodies[65536]: brings the scene to 65537 bodies");
}

static void a_recorded_scene_is_refused_by_its_count_whatever_the_file_claims(void **state) {
    (void)state;
    Game game = sample_game((GameOptions){0});
    RecordingWriter writer = recording_begin(0);
    recording_begin_world(&writer, &(SceneText){SAMPLE_SCENE.name, grid, strlen(grid)}, &game);
    game_destroy(&game);
    Bytes file = sample_finish(&writer);
    for (int is_stepped = 1; is_stepped >= 0; is_stepped--) {
        Error error;
        assert_null(playback_open(recording_source_of(&file), (PlaybackOptions){0}, &error));
        assert_has(&error, "brings the scene to 500000 bodies");
        file.items[SIGNATURE_BYTES + CHUNK_HEAD_BYTES + 1] ^= 0x40;  // the simulation version
        sample_repair_checks(&file);
    }
    array_free(&file);
}

static void a_file_that_does_not_fit_in_memory_leaves_the_game_running(void **state) {
    (void)state;
    write_file("huge", "{");
    assert_int_equal(truncate("huge", SCENE_MAX_BYTES), 0);
    Error error;
    assert_null(loader_start("huge", &(LaunchFlags){0}, &error));
    assert_has(&error, "huge: the server has too little memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builders_are_refused_by_their_count),
        cmocka_unit_test(listed_bodies_are_refused_by_their_count),
        cmocka_unit_test(a_recorded_scene_is_refused_by_its_count_whatever_the_file_claims),
        cmocka_unit_test(a_file_that_does_not_fit_in_memory_leaves_the_game_running),
    };
    if (setrlimit(RLIMIT_DATA, &(struct rlimit){100 << 20, 100 << 20}) != 0) return 1;
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
