// Starts a program for a test or a benchmark. Unlike the product's `Child`, it shares the caller's
// standard input and process group, and writes wherever the caller says.
#pragma once

#include <sys/types.h>

/// Returns its id, or -1 with errno. It gets SIGTERM when the caller ends, and exits with status
/// 127 if it cannot be run. `out` and `err` become its standard output and error.
///
/// `arguments` and `settings` end with NULL. A setting is "NAME=value", for the environment, or
/// "NAME" to remove one; `settings` may be NULL.
pid_t spawn(const char *const *arguments, const char *const *settings, int out, int err);
