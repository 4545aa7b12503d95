// What is printed from a command's table. For the files of this folder alone.
#pragma once

#include "common/base/cli/table.h"

/// The names of the built-in scenes, which only the server knows. The build passes them on.
typedef struct {
    char *const *names;
    int count;
} CliScenes;

void cli_print_help(const CliCommand *command);

void cli_print_man(const CliCommand *command, CliScenes scenes);

/// The command's rows in the script for `shell`, whose frame is in cmake/completion. Returns false
/// when that is not bash, zsh or fish.
bool cli_print_completion(const CliCommand *command, const char *shell, CliScenes scenes);
