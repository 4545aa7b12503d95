// What the parser and the printers read from a command's table.

#include <assert.h>
#include <string.h>

#include "common/base/cli/internal.h"

const CliOption *cli_option_at(const CliCommand *command, size_t index) {
    static const CliOption common[] = {{"--help", .help = "show the help"},
                                       {"--version", .help = "show the version"}};
    if (index < command->option_count) return &command->options[index];
    return index < command->option_count + 2 ? &common[index - command->option_count] : NULL;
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
