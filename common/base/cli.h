// The command line, read by a table:
//
//     int64_t port = 7777;
//     const char *scene = "castle";
//     const CliOption options[] = {
//         {"SCENE", .help = "a file or a built-in name", .text = &scene},
//         {"--port", "N", "the UDP port (default 7777)", .integer = &port, .max = 65535},
//     };
//     CliCommand command = {"topple-server", "Hosts a world.", options, COUNT_OF(options)};
//     ExitStatus status;
//     if (!cli_read(&command, argc, argv, &status)) return status;
//
// A flag takes `--name value` or `--name=value`, and the last use of it counts. After `--` there
// are no more flags. What is not given keeps the value that it had.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"

enum { CLI_MAX_OPTIONS = 64 };

typedef struct {
    const char *name;        // "--port" for a flag, or "SCENE" for a positional argument
    const char *value_name;  // for the help, such as "FILE"
    const char *help;

    // Where the value goes: set exactly one.
    bool *toggle;  // takes no value, and becomes true
    const char **text;
    int64_t *integer;
    double *number;

    double min, max;  // of an integer or a number, inclusive
    bool required;
} CliOption;

typedef struct {
    const char *name;  // as typed, such as "topple-server sim"
    const char *summary;
    const CliOption *options;
    size_t option_count;
    const char *epilogue;  // examples and the like, printed as they are; may be NULL
} CliCommand;

typedef enum { CLI_RUN, CLI_HELP, CLI_VERSION, CLI_REFUSED } CliOutcome;

/// Fills in the options from argv[1] onwards, and prints nothing.
CliOutcome cli_parse(const CliCommand *command, int argc, char *const *argv, Error *error);

/// Returns true when the program should run. Otherwise it has printed the help, the version or an
/// error, and the program should exit with `status`.
bool cli_read(const CliCommand *command, int argc, char *const *argv, ExitStatus *status);
