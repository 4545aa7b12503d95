// Chooses a program's command, and prints its help, its version or its refusal.

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "common/base/cli/internal.h"
#include "common/base/output.h"
#include "common/base/text.h"

static bool begins_with(const char *word, int argc, char *const *argv) {
    return argc > 1 && strcmp(argv[1], word) == 0;
}

static ExitStatus finish_printing(void) {
    Error error;
    return output_flush("to standard output", &error) ? EXIT_STATUS_OK
                                                      : error_report(&error, EXIT_STATUS_FAILED);
}

/// `words` are the form, and then the built-in scenes.
static ExitStatus describe(const CliCommand *command, int count, char *const *words) {
    const char *form = count > 0 ? words[0] : "", *names[CLI_MAX_OPTIONS];
    CliScenes scenes = {words + 1, count - 1};
    if (strcmp(form, "subcommands") == 0) {
        size_t subcommands = cli_list_subcommands(command, names);
        for (size_t i = 0; i < subcommands; i++) puts(names[i]);
    } else if (strcmp(form, "man") == 0) {
        cli_print_man(command, scenes);
    } else if (strcmp(form, "bash") == 0) {
        cli_print_bash(command, scenes);
    } else if (strcmp(form, "zsh") == 0) {
        cli_print_zsh(command, scenes);
    } else if (strcmp(form, "fish") == 0) {
        cli_print_fish(command, scenes);
    } else {
        Error error;
        error_set(&error, "--describe: use subcommands, man, bash, zsh or fish");
        return error_report(&error, EXIT_STATUS_BAD_INPUT);
    }
    return finish_printing();
}

bool cli_read(const CliCommand *command, int argc, char *const *argv, ExitStatus *status) {
    if (begins_with("--describe", argc, argv)) {
        *status = describe(command, argc - 2, argv + 2);
        return false;
    }
    bool parses_only = begins_with("--parse-only", argc, argv);
    Error error;
    *status = EXIT_STATUS_OK;
    switch (cli_parse(command, argc - parses_only, argv + parses_only, &error)) {
    case CLI_RUN: return !parses_only;
    case CLI_REFUSED: *status = error_report(&error, EXIT_STATUS_BAD_INPUT); return false;
    case CLI_HELP: cli_print_help(command); break;
    case CLI_VERSION: printf("%s %s\n", program_invocation_short_name, TOPPLE_VERSION); break;
    }
    *status = finish_printing();
    return false;
}

static const CliSubcommand *find_subcommand(const CliSubcommand *subcommands, const char *name) {
    for (; subcommands->name; subcommands++)
        if (strcmp(name, subcommands->name) == 0) return subcommands;
    return NULL;
}

static ExitStatus refuse_topic(const CliSubcommand *subcommands, const char *topic) {
    const char *names[CLI_MAX_OPTIONS];
    CliCommand program = {.manual = &(CliManual){.subcommands = subcommands}};
    size_t count = cli_list_subcommands(&program, names);
    Error error;
    error_set(&error, "\"%.80s\" is not a subcommand; %s", topic,
              text_advise(topic, names, count).text);
    return error_report(&error, EXIT_STATUS_BAD_INPUT);
}

/// argv[0] is "help".
static ExitStatus show_help(const CliSubcommand *subcommands, CliMain *plain, int argc,
                            char **argv) {
    char flag[] = "--help", *asking[] = {argv[0], flag, NULL};
    if (argc == 1 || argv[1][0] == '-') return plain(2, asking);
    const CliSubcommand *topic = find_subcommand(subcommands, argv[1]);
    return topic ? topic->main(2, asking) : refuse_topic(subcommands, argv[1]);
}

ExitStatus cli_dispatch(const CliSubcommand *subcommands, CliMain *plain, int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    if (strcmp(word, "help") == 0) return show_help(subcommands, plain, argc - 1, argv + 1);
    const CliSubcommand *subcommand = find_subcommand(subcommands, word);
    return subcommand ? subcommand->main(argc - 1, argv + 1) : plain(argc, argv);
}
