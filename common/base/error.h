// A function that can fail takes an `Error *` last, and returns false after filling it in.
#pragma once

#include <stdbool.h>

typedef enum {
    EXIT_STATUS_OK = 0,
    EXIT_STATUS_FAILED = 1,     // the run failed
    EXIT_STATUS_BAD_INPUT = 2,  // a bad argument or input file
} ExitStatus;

/// One line for the user: the place, the cause and the way out. Always safe for a terminal.
typedef struct {
    char message[1024];
} Error;

__attribute__((format(printf, 2, 3))) void error_set(Error *error, const char *format, ...);

/// Sets the message and gives false: `return error_fail(error, "%s is empty", path);`
#define error_fail(...) (error_set(__VA_ARGS__), false)

/// Puts text before the message, such as the name of the file that it is about.
__attribute__((format(printf, 2, 3))) void error_prefix(Error *error, const char *format, ...);

/// Writes "PROGRAM: MESSAGE" to standard error, and returns `status`.
ExitStatus error_report(const Error *error, ExitStatus status);
