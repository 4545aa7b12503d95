// Stands in for Agones's SDK server, on loopback, and notes what it is asked.
#pragma once

#include <stdint.h>

/// The port is open, but nothing answers until stand_in_serve.
uint16_t stand_in_listen(void);

/// Returns once a connection waits for an answer.
void stand_in_await_caller(void);

void stand_in_serve(void);

/// The GameServer's state, such as "Allocated", from now on.
void stand_in_set_state(const char *state);

/// From now on, requests for `path` get status 500. It may be NULL.
void stand_in_refuse(const char *path);

/// How many requests began with `words`, as in "POST /ready {}".
int stand_in_count(const char *words);

/// Waits until there are `least` of them.
void stand_in_await(const char *words, int least);

void stand_in_close(void);
