// The lab of a real server, through its console.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/e2e/host/stage.h"

#define BOX "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, 300, 0]}"
#define ONE_BOX "{\"bodies\": [" BOX "]}"

/// Gives the JSON, which the caller frees.
static json_t *save(Stage *stage, char path[64]) {
    static int count;
    char mark[32];
    snprintf(mark, sizeof mark, "mark %d", ++count);
    assert_true(dprintf(stage->console, "save\nsay ") > 0);
    stage_type(stage, mark, mark);
    const char *last = process_output(&stage->server);
    for (const char *next; (next = strstr(last + 1, "saved: "));) last = next;
    assert_int_equal(sscanf(last, "saved: %63s", path), 1);
    json_t *scene = json_load_file(path, 0, NULL);
    assert_non_null(scene);
    return scene;
}

static double height_in(json_t *scene) {
    json_t *body = json_array_get(json_object_get(scene, "bodies"), 0);
    double height = json_number_value(json_array_get(json_object_get(body, "position"), 1));
    json_decref(scene);
    return height;
}

static void an_experiment_is_rewound_saved_and_replayed(void **state) {
    Stage *stage = *state;
    write_file("box.json", ONE_BOX);
    assert_int_equal(mkdir("kept", 0700), 0);
    stage_host(
        stage,
        SERVER("--scene=box.json", "--port=0", "--lab", "--record=game", "--save-folder=kept"),
        NULL);
    stage_type(stage, "step 20\nrewind 30", "paused at tick 0;");
    stage_type(stage, "gravity 4\nstep 30", "paused at tick 30; ticks 0 to 30 ");
    char first[64], second[64];
    assert_near(height_in(save(stage, first)), 300 - 4 * 0.25 / 2, 0.01);
    stage_type(stage, "step -15", "paused at tick 15;");
    stage_type(stage, "step 45", "paused at tick 60;");
    assert_near(height_in(save(stage, second)), 300 - 4 * 1.0 / 2, 0.01);
    assert_string_not_equal(first, second);
    stage_type(stage, "quit", "stopping");
    assert_int_equal(process_finish(&stage->server), 0);

    process_start(&stage->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&stage->other), 0);
    json_t *live = report_of(&stage->server), *replay = report_of(&stage->other);
    assert_near(number_in(replay, "ticks"), number_in(live, "ticks"), 0);
    assert_true(json_equal(json_object_get(replay, "hash"), json_object_get(live, "hash")));
    json_decref(live);
    json_decref(replay);

    stage_host(stage, SERVER("--scene", second, "--port=0", "--duration=0"), NULL);
    assert_int_equal(process_finish(&stage->server), 0);
    assert_true(unlink(first) == 0 && unlink(second) == 0 && rmdir("kept") == 0);  // no other

    stage_host(stage, SERVER("--watch=game", "--port=0"), NULL);
    stage_type(stage, "step 7", "paused at tick 7;");
    stage_type(stage, "scene classic", "cannot be changed");
    stage_type(stage, "quit", "stopping");
    assert_int_equal(process_finish(&stage->server), 0);
}

static void a_save_that_fails_is_logged_and_the_game_goes_on(void **state) {
    Stage *stage = *state;
    assert_int_equal(mkdir("gone", 0700), 0);
    stage_host(stage, SERVER("--scene=classic", "--port=0", "--save-folder=gone"), NULL);
    assert_int_equal(rmdir("gone"), 0);
    stage_type(stage, "save", "warning: cannot save the world: No such file");
    stage_type(stage, "quit", "stopping");
    assert_int_equal(process_finish(&stage->server), 0);
}

static void a_changed_file_is_loaded_and_a_broken_one_is_told(void **state) {
    Stage *stage = *state;
    write_file("box.json", ONE_BOX);
    stage_host(stage, SERVER("--scene=box.json", "--port=0", "--lab"), NULL);
    stage_type(stage, "status", "time running");
    write_file("box.json", "{\"bodies\": [" BOX);
    process_wait_for(&stage->server, " (the game goes on)");
    write_file("box.json", "{\"bodies\": [" BOX ", " BOX "]}");
    process_wait_for(&stage->server, "new world: box.json, with 2 bodies");
}

static void a_contest_cannot_be_paused_and_a_pause_ends_with_its_console(void **state) {
    Stage *stage = *state;
    stage_host(stage, SERVER("--scene=classic", "--port=0", "--mode=par", "--metrics=0"), NULL);
    stage_type(stage, "pause", "during Par");
    stage_type(stage, "mode sandbox", "new world");
    stage_type(stage, "pause", "paused at tick");
    process_start(&stage->bots, BOTS(stage->address, "--count=1", "--duration=600"), NULL);
    stage_await_metric(stage, "\ntopple_shots ", 1);
    close(stage->console);
    stage->console = -1;
    stage_await_metric(stage, "\ntopple_bodies_fallen ", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_STAGE(an_experiment_is_rewound_saved_and_replayed),
        ON_STAGE(a_save_that_fails_is_logged_and_the_game_goes_on),
        ON_STAGE(a_changed_file_is_loaded_and_a_broken_one_is_told),
        ON_STAGE(a_contest_cannot_be_paused_and_a_pause_ends_with_its_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
