#include <string.h>

#include "common/base/memory.h"
#include "server/host/console/command.h"
#include "tests/support/test.h"

static const CommandPlayer players[] = {
    {0, 100, "Ada Byron"}, {1, 101, "twin"}, {2, 102, "Twin"}, {5, 105, "0"}, {6, 106, "192.0.2.7"},
};
static const CommandContext console = {players, COUNT_OF(players), .is_console = true};
static const CommandContext admin = {
    players, COUNT_OF(players), false, {{1, 2, 3}, 0.5f, 0.25f, 8}};

static ConsoleCommand parsed(const char *line, const CommandContext *context) {
    ConsoleCommand command;
    Error error;
    if (!command_parse(&command, line, context, &error)) fail_msg("%s: %s", line, error.message);
    return command;
}

static void assert_refused(const char *line, const CommandContext *context, const char *words) {
    ConsoleCommand command;
    Error error;
    assert_false(command_parse(&command, line, context, &error));
    if (!strstr(error.message, words)) fail_msg("no \"%s\" in: %s", words, error.message);
}

static void spaces_case_and_a_slash_make_no_difference(void **state) {
    (void)state;
    assert_int_equal(parsed("  /STATUS ", &console).kind, COMMAND_STATUS);
    assert_int_equal(parsed("  ", &console).kind, COMMAND_NOTHING);
    ConsoleCommand command = parsed("say   100%s  sure  ", &console);
    assert_string_equal(command.text, "100%s  sure");
}

static void a_typo_names_the_nearest_command(void **state) {
    (void)state;
    assert_refused("stauts", &console, "did you mean status?");
    assert_refused("kcik 1", &console, "did you mean kick?");
    assert_refused("rest", &console, "did you mean reset?");
    assert_refused("pl", &console, "did you mean players?");
    assert_refused("teleport", &console, "try help");
}

static void a_missing_or_a_spare_argument_is_refused(void **state) {
    (void)state;
    assert_refused("kick ", &console, "kick PLAYER");
    assert_refused("quit smoking", &console, "takes nothing");
    assert_refused("ban 192.0.2.0/24", &console, "one IPv4 address");
    assert_refused("ban 1.2.3", &console, "one IPv4 address");
    assert_refused("bots 17", &console, "0 to 16");
    assert_refused("unban 192.0.2", &console, "not an IPv4 address");
}

static void a_player_is_found_by_number_or_by_a_name_that_only_they_have(void **state) {
    (void)state;
    assert_int_equal(parsed("kick #2", &console).player, 2);
    assert_int_equal(parsed("ban ada byron", &console).ip, 100);
    assert_refused("kick twin", &console, "several");
    assert_refused("kick 3", &console, "no player");
    assert_refused("kick 4294967296", &console, "no player");
}

static void a_name_cannot_pass_for_a_number_or_an_address(void **state) {
    (void)state;
    assert_int_equal(parsed("kick 0", &console).player, 0);
    ConsoleCommand command = parsed("ban 192.0.2.7", &console);
    assert_int_equal(command.ip, 0xc0000207);
}

static void only_the_console_may_load_a_file(void **state) {
    (void)state;
    assert_int_equal(parsed("scene my scenes/a.json", &console).kind, COMMAND_SCENE);
    assert_int_equal(parsed("/scene classic", &admin).kind, COMMAND_SCENE);
    assert_refused("/scene ./classic", &admin, "only the console");
}

static LabRequest requested(const char *line) {
    return parsed(line, &admin).request;
}

static void a_command_for_the_lab_changes_only_what_it_names(void **state) {
    (void)state;
    assert_int_equal(requested("step").ticks, 1);
    assert_int_equal(requested("rewind 1.5").ticks, -90);
    assert_vec3_near(requested("gravity 1.62").world_settings.gravity, vec3(0, -1.62f, 0), 0);
    assert_vec3_near(requested("gravity 4  5 -6").world_settings.gravity, vec3(4, 5, -6), 0);
    WorldSettings world_settings = requested("friction scene").world_settings;
    assert_true(world_settings.friction < 0 && world_settings.restitution == 0.25f
                && world_settings.iterations == 8);
    assert_vec3_near(world_settings.gravity, vec3(1, 2, 3), 0);

    const char *bad[] = {"step 1.5",    "step 1801",    "rewind 31",    "rewind 5s",
                         "slow 0",      "gravity nan",  "gravity 1 2",  "gravity 1-2-3",
                         "friction -1", "iterations 0", "restitution 2"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) assert_refused(bad[i], &admin, " takes ");
}

static void help_may_name_one_command(void **state) {
    (void)state;
    assert_int_equal(parsed("help", &admin).topic, COMMAND_NOTHING);
    assert_int_equal(parsed("/help /kick", &admin).topic, COMMAND_KICK);
    assert_refused("help kcik", &admin, "did you mean kick?");
}

static const char *fault_of(TypedLine *line, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) assert_false(typed_line_add(line, bytes[i]));
    assert_true(typed_line_add(line, '\n'));
    return line->fault;
}

static void a_long_or_binary_line_is_refused_whole_and_the_next_is_read(void **state) {
    (void)state;
    TypedLine line = {0};
    char many[MAX_TYPED_BYTES + 1];
    memset(many, 'a', sizeof many);
    assert_null(fault_of(&line, many, MAX_TYPED_BYTES));
    assert_non_null(fault_of(&line, many, MAX_TYPED_BYTES + 1));
    assert_non_null(fault_of(&line, "quit\0x", 6));
    assert_non_null(fault_of(&line, "say \x1b[2J", 8));
    assert_non_null(fault_of(&line, "say \xff", 5));
    assert_null(fault_of(&line, "say\t\xc3\xa9\r", 7));
    assert_string_equal(line.text, "say \xc3\xa9 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spaces_case_and_a_slash_make_no_difference),
        cmocka_unit_test(a_typo_names_the_nearest_command),
        cmocka_unit_test(a_missing_or_a_spare_argument_is_refused),
        cmocka_unit_test(a_player_is_found_by_number_or_by_a_name_that_only_they_have),
        cmocka_unit_test(a_name_cannot_pass_for_a_number_or_an_address),
        cmocka_unit_test(a_command_for_the_lab_changes_only_what_it_names),
        cmocka_unit_test(help_may_name_one_command),
        cmocka_unit_test(only_the_console_may_load_a_file),
        cmocka_unit_test(a_long_or_binary_line_is_refused_whole_and_the_next_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
