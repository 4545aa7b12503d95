// What the parser and the printers read from a command's table. For the files of this folder alone.
#pragma once

#include "common/base/cli/cli.h"

/// The flags that every command has.
extern const CliOption CLI_HELP_OPTION, CLI_VERSION_OPTION;

/// The command's own options, then those two, then NULL.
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
