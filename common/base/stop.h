// SIGINT, SIGTERM and SIGHUP, as a flag for a main loop to poll.
#pragma once

#include <stdbool.h>

/// From now on these signals raise the flag and interrupt a blocking call. A closed pipe, or a
/// file at its size limit, becomes an error of the write instead of the end of the program.
void stop_catch_signals(void);

/// Raises the flag as a signal does. It is for the main thread.
void stop_request(void);

bool stop_is_requested(void);
