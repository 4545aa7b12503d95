#include <stdio.h>
#include <string.h>

#include "tests/server/game/load.h"

#define BALL "'bodies': [{'shape': 'sphere', 'radius': 1, 'position': [0, 3, 0]}]"
#define LESSON                                                                                     \
    "'lesson': [{'tick': 5, 'caption': 'Look'}, {'tick': 9, 'caption': 'Again', 'inspect': 0,"     \
    " 'show': ['sweeps', 'time'], 'pause': true, 'slowness': 4, 'iterations': 2}]"

static void a_lesson_gives_the_part_that_a_tick_has_reached(void **state) {
    (void)state;
    Scene scene = load_scene("{" LESSON ", " BALL "}");
    assert_null(lesson_cue_at(&scene.lesson, 4));
    const LessonCue *first = lesson_cue_at(&scene.lesson, 5),
                    *last = lesson_cue_at(&scene.lesson, 9);
    assert_ptr_equal(lesson_cue_at(&scene.lesson, 8), first);
    assert_ptr_equal(lesson_cue_at(&scene.lesson, UINT64_MAX), last);

    assert_string_equal(first->part.caption, "Look");
    assert_true(first->part.number == 1 && first->part.count == 2 && last->part.number == 2);
    assert_true(!first->pauses && first->slowness == 0 && first->iterations == 0);
    assert_true(first->part.interest.shows == 0 && !first->part.interest.inspects);
    assert_true(last->pauses && last->slowness == 4 && last->iterations == 2);
    assert_int_equal(last->part.interest.shows, SHOW_SWEEPS | SHOW_TIME);
    assert_true(last->part.interest.inspects && last->part.interest.slot == FIRST_BODY_SLOT);
    scene_free(&scene);
}

static uint64_t hash_after_landing(const char *json) {
    Game game = load_game(json);
    run_ticks(&game, 50);
    uint64_t hash = game_hash(&game);
    game_destroy(&game);
    return hash;
}

static void a_lesson_alone_changes_nothing_and_the_key_iterations_does(void **state) {
    (void)state;
    uint64_t plain = hash_after_landing("{" BALL "}");
    assert_true(hash_after_landing("{" LESSON ", " BALL "}") == plain);
    assert_true(hash_after_landing("{'iterations': 8, " BALL "}") == plain);
    assert_true(hash_after_landing("{'iterations': 2, " BALL "}") != plain);

    Scene scene = load_scene("{'iterations': 2}");
    Game game;
    Error error;
    assert_true(game_create(&game, &scene, (GameOptions){.iterations = 30}, &error));
    assert_int_equal(game.world_settings.iterations, 30);
    game_destroy(&game);
    scene_free(&scene);
}

static void assert_refused(const char *parts, const char *wanted) {
    char json[2048];
    snprintf(json, sizeof json, "{'lesson': [%s], " BALL "}", parts);
    Scene scene;
    Error error;
    assert_false(try_scene(&scene, json, &error));
    if (!strstr(error.message, wanted)) fail_msg("got: %s\nwanted: %s", error.message, wanted);
}

static void a_bad_part_is_refused_with_its_place_and_cause(void **state) {
    (void)state;
    assert_refused("7", "s: lesson[0]: must be an object");
    assert_refused("{}", "lesson[0].caption: is missing");
    assert_refused("{'caption': ''}", "lesson[0].caption: must not be empty");
    assert_refused("{'caption': 1}", "lesson[0].caption: must be text");
    assert_refused("{'caption': 'a\\nb'}", "lesson[0].caption: must be one line");
    assert_refused("{'caption': 'a', 'show': 'time'}", "lesson[0].show: must be a list");
    assert_refused("{'caption': 'a', 'show': [1]}", "lesson[0].show[0]: must be text");
    assert_refused("{'caption': 'a', 'show': ['time', 'contact']}",
                   "show[1]: \"contact\" is not a reading; did you mean \"contacts\"?");
    assert_refused("{'caption': 'a', 'inspect': 1}", "lesson[0].inspect: there is no body 1");
    assert_refused("{'caption': 'a', 'slowness': 33}",
                   "slowness: must be a whole number from 1 to 32");
    assert_refused("{'caption': 'a', 'iterations': 0}",
                   "iterations: must be a whole number from 1");
    assert_refused("{'caption': 'a', 'tick': 3}, {'caption': 'b', 'tick': 3}",
                   "lesson[1].tick: must be later than 3");
}

static void a_lesson_and_its_captions_are_bounded(void **state) {
    (void)state;
    char parts[1024];
    snprintf(parts, sizeof parts, "{'caption': '%0601d'}", 0);
    assert_refused(parts, "caption: has 601 bytes, and the limit is 600");
    size_t used = 0;
    for (int i = 0; i <= MAX_LESSON_PARTS; i++)
        used += (size_t)snprintf(parts + used, sizeof parts - used,
                                 "%s{'caption': 'a', 'tick': %d}", i ? "," : "", i);
    assert_refused(parts, "lesson[12]: a lesson may have at most 12 parts");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lesson_gives_the_part_that_a_tick_has_reached),
        cmocka_unit_test(a_lesson_alone_changes_nothing_and_the_key_iterations_does),
        cmocka_unit_test(a_bad_part_is_refused_with_its_place_and_cause),
        cmocka_unit_test(a_lesson_and_its_captions_are_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
