// Which of a program's commands its first word asks for.

#include <string.h>

#include "common/base/cli_print.h"
#include "common/base/text.h"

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
