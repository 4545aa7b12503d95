// What is printed from a command's table. For the files of cli.h alone.
#pragma once

#include "common/base/cli.h"

/// The names of the built-in scenes, which only the server knows. The build passes them on.
typedef struct {
    char *const *names;
    int count;
} CliScenes;

/// The command's manual, or an empty one.
const CliManual *cli_manual_of(const CliCommand *command);

/// Gives the names of the subcommands that are meant for people, and returns their number.
size_t cli_list_subcommands(const CliCommand *command, const char *names[CLI_MAX_OPTIONS]);

/// Such as "FILE" for `--trace FILE`, and "SCENE" for an argument of that name. NULL for a toggle.
const char *cli_value_name(const CliOption *option);

/// Whether a built-in scene's name will do as the value.
bool cli_takes_scene(const CliOption *option);

void cli_print_help(const CliCommand *command);

void cli_print_man(const CliCommand *command, CliScenes scenes);

/// The command's rows in the script for `shell`, whose frame is in cmake/completion. Returns false
/// when that is not bash, zsh or fish.
bool cli_print_completion(const CliCommand *command, const char *shell, CliScenes scenes);
