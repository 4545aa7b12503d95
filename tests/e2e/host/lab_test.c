// The lab of a real server, through its console.
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/e2e/host/fixture.h"

#define BOX "{\"shape\": \"box\", \"size\": [1, 1, 1], \"position\": [0, 300, 0]}"
#define ONE_BOX "{\"bodies\": [" BOX "]}"

/// Gives the JSON, which the caller frees.
static json_t *save(HostFixture *fixture, char path[64]) {
    static int count;
    char mark[32];
    snprintf(mark, sizeof mark, "mark %d", ++count);
    assert_true(dprintf(fixture->console, "save\nsay ") > 0);
    fixture_type(fixture, mark, mark);
    const char *last = process_output(&fixture->server);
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
    HostFixture *fixture = *state;
    write_file("box.json", ONE_BOX);
    assert_int_equal(mkdir("kept", 0700), 0);
    fixture_host(
        fixture,
        SERVER("--scene=box.json", "--port=0", "--lab", "--record=game", "--save-folder=kept"),
        NULL);
    fixture_type(fixture, "step 20\nrewind 30", "paused at tick 0;");
    fixture_type(fixture, "gravity 4\nstep 30", "paused at tick 30; ticks 0 to 30 ");
    char first[64], second[64];
    assert_near(height_in(save(fixture, first)), 300 - 4 * 0.25 / 2, 0.01);
    fixture_type(fixture, "step -15", "paused at tick 15;");
    fixture_type(fixture, "step 45", "paused at tick 60;");
    assert_near(height_in(save(fixture, second)), 300 - 4 * 1.0 / 2, 0.01);
    assert_string_not_equal(first, second);
    fixture_type(fixture, "quit", "stopping");
    assert_int_equal(process_finish(&fixture->server), 0);

    process_start(&fixture->other, REPLAY("game"), NULL);
    assert_int_equal(process_finish(&fixture->other), 0);
    json_t *live = report_of(&fixture->server), *replay = report_of(&fixture->other);
    assert_near(number_in(replay, "ticks"), number_in(live, "ticks"), 0);
    assert_true(json_equal(json_object_get(replay, "hash"), json_object_get(live, "hash")));
    json_decref(live);
    json_decref(replay);

    fixture_host(fixture, SERVER("--scene", second, "--port=0", "--duration=0"), NULL);
    assert_int_equal(process_finish(&fixture->server), 0);
    assert_true(unlink(first) == 0 && unlink(second) == 0 && rmdir("kept") == 0);  // no other

    fixture_host(fixture, SERVER("--watch=game", "--port=0"), NULL);
    fixture_type(fixture, "step 7", "paused at tick 7;");
    fixture_type(fixture, "scene classic", "cannot be changed");
    fixture_type(fixture, "quit", "stopping");
    assert_int_equal(process_finish(&fixture->server), 0);
}

static void a_save_that_fails_is_logged_and_the_game_goes_on(void **state) {
    HostFixture *fixture = *state;
    assert_int_equal(mkdir("gone", 0700), 0);
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--save-folder=gone"), NULL);
    assert_int_equal(rmdir("gone"), 0);
    fixture_type(fixture, "save", "warning: cannot save the world: No such file");
    fixture_type(fixture, "quit", "stopping");
    assert_int_equal(process_finish(&fixture->server), 0);
}

static void a_changed_file_is_loaded_and_a_broken_one_is_told(void **state) {
    HostFixture *fixture = *state;
    write_file("box.json", ONE_BOX);
    fixture_host(fixture, SERVER("--scene=box.json", "--port=0", "--lab"), NULL);
    fixture_type(fixture, "status", "time running");
    write_file("box.json", "{\"bodies\": [" BOX);
    process_wait_for(&fixture->server, " (the game goes on)");
    write_file("box.json", "{\"bodies\": [" BOX ", " BOX "]}");
    process_wait_for(&fixture->server, "new world: box.json, with 2 bodies");
}

static void a_contest_cannot_be_paused_and_a_pause_ends_with_its_console(void **state) {
    HostFixture *fixture = *state;
    fixture_host(fixture, SERVER("--scene=classic", "--port=0", "--mode=par", "--metrics=0"), NULL);
    fixture_type(fixture, "pause", "during Par");
    fixture_type(fixture, "mode sandbox", "new world");
    fixture_type(fixture, "pause", "paused at tick");
    process_start(&fixture->bots, BOTS(fixture->address, "--count=1", "--duration=600"), NULL);
    fixture_await_metric(fixture, "\ntopple_shots ", 1);
    close(fixture->console);
    fixture->console = -1;
    fixture_await_metric(fixture, "\ntopple_bodies_fallen ", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(an_experiment_is_rewound_saved_and_replayed),
        WITH_FIXTURE(a_save_that_fails_is_logged_and_the_game_goes_on),
        WITH_FIXTURE(a_changed_file_is_loaded_and_a_broken_one_is_told),
        WITH_FIXTURE(a_contest_cannot_be_paused_and_a_pause_ends_with_its_console),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
