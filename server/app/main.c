#include <string.h>

#include "common/base/text.h"
#include "server/app/hosting.h"
#include "server/app/subcommands.h"

static ExitStatus refuse_topic(const char *topic) {
    const char *names[CLI_MAX_OPTIONS];
    size_t count = 0;
    for (const CliSubcommand *each = server_subcommands; each->name; each++)
        if (each->summary) names[count++] = each->name;
    Error error;
    error_set(&error, "\"%.80s\" is not a subcommand; %s", topic,
              text_advise(topic, names, count).text);
    return error_report(&error, EXIT_STATUS_BAD_INPUT);
}

/// `help` stands for `--help`, and `help sim` for `sim --help`. argv[0] is "help".
static ExitStatus help_main(int argc, char **argv) {
    char flag[] = "--help", *asking[] = {argv[0], flag, NULL};
    if (argc == 1 || argv[1][0] == '-') return hosting_main(2, asking);
    const CliSubcommand *topic = cli_find_subcommand(server_subcommands, argc, argv);
    return topic ? topic->main(2, asking) : refuse_topic(argv[1]);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "help") == 0) return (int)help_main(argc - 1, argv + 1);
    const CliSubcommand *subcommand = cli_find_subcommand(server_subcommands, argc, argv);
    return (int)(subcommand ? subcommand->main(argc - 1, argv + 1) : hosting_main(argc, argv));
}
