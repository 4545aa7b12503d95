// Tells how to reproduce a crash.
#pragma once

/// If the program crashes or an assertion fails, it first says that `command` reproduces that.
/// The string is borrowed until the next call, which may give NULL.
void crash_name_command(const char *command);
