// What a newcomer types at `topple-server` before reading its help.
#include <string.h>

#include "tests/server/app/program.h"

static void assert_same_help(const char *typed, const char *proper, const char *usage) {
    Run run = run_server(typed);
    assert_int_equal(run.status, 0);
    assert_non_null(strstr(run.out, usage));
    assert_string_equal(run.out, run_server(proper).out);
}

static void help_is_a_word_too(void **state) {
    (void)state;
    assert_same_help("help", "--help", "Usage: topple-server");
    assert_same_help("help --port", "--help", "Usage: topple-server");
    assert_same_help("help sim", "sim --help", "Usage: topple-server sim");
    assert_refused("help chekc", 2, "did you mean check?");
    assert_refused("help everything", 2, "use scenes, check, sim or replay");
}

static void a_mistyped_subcommand_is_told_the_nearest(void **state) {
    (void)state;
    assert_refused("chekc", 2, "did you mean check?");
    assert_refused("chekc castle", 2, "did you mean check?");
    assert_refused("teleport", 2, "was not expected here");
}

static void a_scene_without_its_ending_is_told_its_file(void **state) {
    (void)state;
    write_file("mine.json", "{}");
    write_file("castles.json", "{}");
    assert_refused("check mine", 2, "did you mean mine.json?");
    assert_refused("sim ./mine --ticks 1", 2, "did you mean ./mine.json?");
    assert_refused("--bind 127.0.0.1 --port 0 --scene mine", 2, "did you mean mine.json?");
    assert_refused("check castles", 2, "did you mean castles.json?");
    assert_refused("check castel", 2, "did you mean the built-in castle?");
}

static void a_mistyped_file_is_told_its_neighbour(void **state) {
    (void)state;
    write_file("fortress.json", "{}");
    assert_refused("check fortres.json", 2, "did you mean fortress.json?");
    assert_refused("check ./Fortress.jsn", 2, "did you mean ./fortress.json?");
    assert_refused("check nowhere/fortres.json", 2, "give a JSON file, or the built-in");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_is_a_word_too),
        cmocka_unit_test(a_mistyped_subcommand_is_told_the_nearest),
        cmocka_unit_test(a_scene_without_its_ending_is_told_its_file),
        cmocka_unit_test(a_mistyped_file_is_told_its_neighbour),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
