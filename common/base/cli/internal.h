// What is read and printed from a command's table. For the files of this folder alone.
#pragma once

#include "common/base/cli/cli.h"

/// The command's own options, then --help and --version, then NULL.
const CliOption *cli_option_at(const CliCommand *command, size_t index);

/// The command's manual, or an empty one.
const CliManual *cli_manual_of(const CliCommand *command);

/// Gives the names of the subcommands that are meant for people, and returns their number.
size_t cli_list_subcommands(const CliCommand *command, const char *names[CLI_MAX_OPTIONS]);

/// False for a positional argument.
bool cli_is_flag(const CliOption *option);

/// Such as "FILE" for `--trace FILE`, and "SCENE" for an argument of that name. NULL for a toggle.
const char *cli_value_name(const CliOption *option);

/// Whether a built-in scene's name will do as the value.
bool cli_takes_scene(const CliOption *option);

/// The names of the built-in scenes, which only the server knows. The build passes them on.
typedef struct {
    char *const *names;
    int count;
} CliScenes;

void cli_print_help(const CliCommand *command);

void cli_print_man(const CliCommand *command, CliScenes scenes);

/// The command's rows in each shell's script, whose frame is in cmake/completion.
void cli_print_bash(const CliCommand *command, CliScenes scenes);
void cli_print_zsh(const CliCommand *command, CliScenes scenes);
void cli_print_fish(const CliCommand *command, CliScenes scenes);
