// The command line, read by a table:
//
//     int64_t port = 7777;
//     const char *scene = "castle";
//     const CliOption options[] = {
//         {"SCENE", .help = "a file or a built-in name", .text = &scene},
//         {"--port", "N", "the UDP port (default 7777)", .integer = &port, .max = 65535},
//     };
//     CliCommand command = {"topple-server", "Hosts a world.", options, COUNT_OF(options), NULL};
//     ExitStatus status;
//     if (!cli_read(&command, argc, argv, &status)) return status;
//
// A flag takes `--name value` or `--name=value`, and the last use of it counts. It cannot be
// abbreviated. After `--` there are no more flags. What is not given keeps the value that it had.
//
// The same table gives the help, the man page and the shells' completion. The name of a value says
// what completes it: FILE, MODEL, RECORDING, FOLDER, SCENE or SCENE_OR_RECORDING. Two flags that no
// help lists serve the build and the tests, and count only as a command's first argument:
//
//     --describe FORM [SCENE...]  prints `subcommands`, `man`, or the rows for `bash`, `zsh` or
//                                 `fish`, given the names of the built-in scenes
//     --parse-only ARGUMENT...    reads the arguments, and runs nothing
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

enum { CLI_MAX_OPTIONS = 64 };

typedef struct {
    const char *name;        // "--port" for a flag, or "SCENE" for a positional argument
    const char *value_name;  // such as "FILE", for a flag that takes a value
    const char *help;

    // Where the value goes: set exactly one.
    bool *toggle;  // takes no value, and becomes true
    const char **text;
    int64_t *integer;
    double *number;

    double min, max;  // of an integer or a number, inclusive
    bool required;
    const char *words;  // what completes a text, such as "high low"; the program checks the value
} CliOption;

typedef ExitStatus CliMain(int argc, char **argv);

typedef struct {
    const char *name;     // such as "sim"
    const char *summary;  // NULL for one that is not meant for people, and is listed nowhere
    CliMain *main;        // argv[0] is the name
} CliSubcommand;

typedef struct {
    const char *name, *meaning;
} CliEntry;

/// What the help and the man page say besides the flags. Each list ends with {0}, and any member
/// may be NULL. In a text, each line is a paragraph, or is kept as it is if it begins with a space.
typedef struct {
    const char *notes;
    const CliSubcommand *subcommands;
    const CliEntry *examples;  // each name is a whole command, with no quotes

    // For the man page alone:
    const char *title;  // such as "host a world"
    const char *description;
    const CliEntry *environment, *files;
    const char *failure;   // what exit status 1 means
    const char *see_also;  // such as "topple topple-server-sim"
} CliManual;

typedef struct {
    const char *name;  // as typed, such as "topple-server sim"
    const char *summary;
    const CliOption *options;
    size_t option_count;
    const CliManual *manual;  // may be NULL
} CliCommand;

typedef enum { CLI_RUN, CLI_HELP, CLI_VERSION, CLI_REFUSED } CliOutcome;

/// Fills in the options from argv[1] onwards, and prints nothing. It uses getopt's globals.
CliOutcome cli_parse(const CliCommand *command, int argc, char *const *argv, Error *error);

/// Returns true when the program should run. Otherwise it has printed the help, the version or an
/// error, and the program should exit with `status`.
bool cli_read(const CliCommand *command, int argc, char *const *argv, ExitStatus *status);

/// Runs the subcommand that argv[1] names, or else `plain`. `help` stands for `--help`, and
/// `help sim` for `sim --help`.
ExitStatus cli_dispatch(const CliSubcommand *subcommands, CliMain *plain, int argc, char **argv);
