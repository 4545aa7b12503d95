// The real server and the real bots, over ENet on loopback, in a folder of their own.
#pragma once

#include <jansson.h>

#include "tests/process/process.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

#define SERVER(...)                                                                                \
    ((const char *[]){SERVER_PATH, "--threads=2", "--bind=127.0.0.1", __VA_ARGS__, NULL})
#define BOTS(...) ((const char *[]){BOTS_PATH, __VA_ARGS__, NULL})
#define REPLAY(...) ((const char *[]){SERVER_PATH, "replay", __VA_ARGS__, NULL})

/// The server, started by a shell after `setup`, such as "ulimit -f 1".
#define SERVER_AFTER(setup, ...)                                                                   \
    ((const char *[]){"sh", "-c", (setup " && exec \"$0\" \"$@\""), SERVER_PATH, "--threads=2",    \
                      "--bind=127.0.0.1", __VA_ARGS__, NULL})

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

typedef struct {
    Process server, bots, other;
    int console;  // writes to the server's standard input
    char port[8], address[32];
} HostFixture;

/// Changes to a new, empty folder.
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

/// Returns once the server listens. `settings` are as for process_start.
void fixture_host(HostFixture *fixture, const char *const *arguments, const char *const *settings);

/// Types `lines` at the console, and waits until the server's output has `words`.
void fixture_type(HostFixture *fixture, const char *lines, const char *words);

/// A bot called "`name` 1" joins, and leaves once the server has logged that. `settings` are as for
/// process_start.
void fixture_join_and_leave(HostFixture *fixture, const char *name, const char *const *settings);

/// Waits until the server's metrics have `words`, followed by a number of at least `least`.
void fixture_await_metric(HostFixture *fixture, const char *words, double least);

void assert_ends_saying(Process *process, int status, const char *words);

/// The caller frees it.
json_t *report_of(Process *process);

double number_in(const json_t *object, const char *key);
