#include <string.h>

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "tests/support/test.h"

typedef struct {
    CliOutcome outcome;
    Error error;
    char line[256];
    const char *scene, *camera, *output;
    int64_t port;
    double rate;
    bool quiet;
} Parsed;

/// `line` is split at its spaces.
static void parse(Parsed *parsed, const char *line) {
    *parsed = (Parsed){.port = 7};
    memccpy(parsed->line, line, 0, sizeof parsed->line);
    char *argv[16] = {NULL};
    int argc = 1;
    for (char *word = strtok(parsed->line, " "); word; word = strtok(NULL, " "))
        argv[argc++] = word;
    const CliOption options[] = {
        {"SCENE", .text = &parsed->scene, .required = true},
        {"--camera", "POSE", .text = &parsed->camera},
        {"--port", "N", .integer = &parsed->port, .max = 65535},
        {"--rate", "R", .number = &parsed->rate, .min = -1, .max = 2.5},
        {"-o", "FILE", .text = &parsed->output},
        {"--quiet", .toggle = &parsed->quiet},
    };
    CliCommand command = {"demo", "", options, COUNT_OF(options), NULL};
    parsed->outcome = cli_parse(&command, argc, argv, &parsed->error);
}

static void a_value_follows_a_space_or_an_equals_sign(void **state) {
    (void)state;
    Parsed parsed;
    parse(&parsed, "--port 80 castle --camera=-1,a=b --rate -0.5 --quiet");
    assert_int_equal(parsed.outcome, CLI_RUN);
    assert_string_equal(parsed.scene, "castle");
    assert_string_equal(parsed.camera, "-1,a=b");
    assert_int_equal(parsed.port, 80);
    assert_near(parsed.rate, -0.5, 0);
    assert_true(parsed.quiet);
}

static void a_short_flag_is_written_as_a_long_one_is(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"a -o b", "b"},
                                           {"-o=b a", "b"},
                                           {"a -o b -o -", "-"},
                                           {"a -o=--b", "--b"},
                                           {"a -o -h", "-h"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Parsed parsed;
        parse(&parsed, cases[i][0]);
        assert_int_equal(parsed.outcome, CLI_RUN);
        assert_string_equal(parsed.output, cases[i][1]);
    }
}

static void flags_may_follow_an_argument_whatever_the_environment_says(void **state) {
    (void)state;
    Parsed parsed;
    setenv("POSIXLY_CORRECT", "1", 1);
    parse(&parsed, "castle --port 80");
    unsetenv("POSIXLY_CORRECT");
    assert_int_equal(parsed.outcome, CLI_RUN);
    assert_int_equal(parsed.port, 80);
}

static void defaults_stay_and_two_dashes_end_the_flags(void **state) {
    (void)state;
    Parsed parsed;
    parse(&parsed, "-- --help");
    assert_int_equal(parsed.outcome, CLI_RUN);
    assert_string_equal(parsed.scene, "--help");
    assert_int_equal(parsed.port, 7);
}

static void help_and_version_need_no_other_argument(void **state) {
    (void)state;
    Parsed parsed;
    parse(&parsed, "--help");
    assert_int_equal(parsed.outcome, CLI_HELP);
    parse(&parsed, "--port 1 --version");
    assert_int_equal(parsed.outcome, CLI_VERSION);
}

static void each_mistake_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "SCENE is missing; see demo --help"},
        {"a b", "\"b\" was not expected here; see demo --help"},
        {"a --prot 1", "--prot is not a flag; did you mean --port?"},
        {"a --bandwidth=1", "--bandwidth is not a flag; see demo --help"},
        {"a --por 1", "--por is not a flag; did you mean --port?"},
        {"a --q", "--q is not a flag; see demo --help"},
        {"a --hel", "--hel is not a flag; did you mean --help?"},
        {"a -port 1", "-port is not a flag; did you mean --port?"},
        {"a --o b", "--o is not a flag; did you mean -o?"},
        {"a -output b", "-output is not a flag; see demo --help"},
        {"a -:", "-: is not a flag; see demo --help"},
        {"a --help=1", "--help takes no value"},
        {"a -- b", "\"b\" was not expected here; see demo --help"},
        {"a --camera -- b", "--camera needs a value: --camera POSE"},
        {"a --port", "--port needs a value: --port N"},
        {"a --port=", "--port needs a value: --port N"},
        {"a --camera --quiet", "--camera needs a value: --camera POSE"},
        {"a --quiet=no", "--quiet takes no value"},
        {"a --port 65536", "--port: \"65536\" is not a whole number from 0 to 65535"},
        {"a --port -1", "--port: \"-1\" is not a whole number from 0 to 65535"},
        {"a --port 1.5", "--port: \"1.5\" is not a whole number from 0 to 65535"},
        {"a --rate nan", "--rate: \"nan\" is not a number from -1 to 2.5"},
        {"a --rate 1,5", "--rate: \"1,5\" is not a number from -1 to 2.5"},
        {"a --rate \x1b[2J", "--rate: \"?[2J\" is not a number from -1 to 2.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Parsed parsed;
        parse(&parsed, cases[i][0]);
        assert_int_equal(parsed.outcome, CLI_REFUSED);
        assert_string_equal(parsed.error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_follows_a_space_or_an_equals_sign),
        cmocka_unit_test(a_short_flag_is_written_as_a_long_one_is),
        cmocka_unit_test(flags_may_follow_an_argument_whatever_the_environment_says),
        cmocka_unit_test(defaults_stay_and_two_dashes_end_the_flags),
        cmocka_unit_test(help_and_version_need_no_other_argument),
        cmocka_unit_test(each_mistake_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
