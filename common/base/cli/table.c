#include "common/base/cli/table.h"

#include <assert.h>
#include <string.h>

const CliOption CLI_HELP_OPTION = {"--help", .help = "show the help"};
const CliOption CLI_VERSION_OPTION = {"--version", .help = "show the version"};

const CliOption *cli_option_at(const CliCommand *command, size_t index) {
    if (index < command->option_count) return &command->options[index];
    if (index == command->option_count) return &CLI_HELP_OPTION;
    return index == command->option_count + 1 ? &CLI_VERSION_OPTION : NULL;
}

const CliManual *cli_manual_of(const CliCommand *command) {
    static const CliManual empty;
    return command->manual ? command->manual : &empty;
}

size_t cli_list_subcommands(const CliCommand *command, const char *names[CLI_MAX_OPTIONS]) {
    size_t count = 0;
    for (const CliSubcommand *each = cli_manual_of(command)->subcommands; each && each->name;
         each++) {
        assert(count < CLI_MAX_OPTIONS);
        if (each->summary) names[count++] = each->name;
    }
    return count;
}

bool cli_is_flag(const CliOption *option) {
    return option->name[0] == '-';
}

const char *cli_value_name(const CliOption *option) {
    return cli_is_flag(option) ? option->value_name : option->name;
}

bool cli_takes_scene(const CliOption *option) {
    const char *value = cli_value_name(option);
    return value && strstr(value, "SCENE") == value;
}
