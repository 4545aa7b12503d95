#include "tests/e2e/host/fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/server/host/monitor/http.h"

int fixture_set_up(void **state) {
    HostFixture *fixture = *state = memory_allocate(1, sizeof(HostFixture));
    fixture->console = -1;
    unsetenv("TOPPLE_PASSWORD");
    unsetenv("TOPPLE_ADMIN_PASSWORD");
    assert_non_null(freopen("/dev/null", "r", stdin));
    return enter_folder(state);
}

int fixture_tear_down(void **state) {
    HostFixture *fixture = *state;
    process_dispose(&fixture->other);
    process_dispose(&fixture->bots);
    process_dispose(&fixture->server);
    if (fixture->console >= 0) close(fixture->console);
    free(fixture);
    return leave_folder(state);
}

void fixture_host(HostFixture *fixture, const char *const *arguments, const char *const *settings) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    if (fixture->console >= 0) close(fixture->console);
    fixture->console = ends[1];
    process_start(&fixture->server, arguments, settings);
    assert_non_null(freopen("/dev/null", "r", stdin));

    const char *port = process_wait_for(&fixture->server, "listening on 127.0.0.1:");
    snprintf(fixture->port, sizeof fixture->port, "%.*s", (int)strspn(port, "0123456789"), port);
    snprintf(fixture->address, sizeof fixture->address, "127.0.0.1:%s", fixture->port);
}

void fixture_type(HostFixture *fixture, const char *lines, const char *words) {
    assert_true(dprintf(fixture->console, "%s\n", lines) > 0);
    process_wait_for(&fixture->server, words);
}

void fixture_join_and_leave(HostFixture *fixture, const char *name, const char *const *settings) {
    char joined[64];
    snprintf(joined, sizeof joined, "\"%s 1\"; ", name);
    process_start(&fixture->bots,
                  BOTS(fixture->address, "--count=1", "--duration=600", "--name", name), settings);
    process_wait_for(&fixture->server, joined);
    kill(fixture->bots.id, SIGTERM);
    assert_int_equal(process_finish(&fixture->bots), 0);
}

void fixture_await_metric(HostFixture *fixture, const char *words, double least) {
    uint16_t port =
        (uint16_t)strtoul(process_wait_for(&fixture->server, "http://127.0.0.1:"), NULL, 10);
    for (Nanoseconds limit = patience_begin();;) {
        const char *response = http_ask(port, "GET /metrics"), *found = strstr(response, words);
        if (found && strtod(found + strlen(words), NULL) >= least) return;
        if (!patience_lasts(limit)) fail_msg("no %s%g in: %s", words, least, response);
    }
}

void assert_ends_saying(Process *process, int status, const char *words) {
    assert_int_equal(process_finish(process), status);
    if (!strstr(process_output(process), words))
        fail_msg("no \"%s\" in: %s", words, process_output(process));
}

json_t *report_of(Process *process) {
    const char *start = strchr(process_output(process), '{');
    assert_non_null(start);
    json_t *report = json_loads(start, JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(report);
    return report;
}

double number_in(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}
