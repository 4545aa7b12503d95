#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/system/clock.h"
#include "server/host/monitor/metrics.h"
#include "tests/server/host/monitor/http.h"
#include "tests/support/test.h"

typedef struct {
    Metrics *metrics;
    Address address;
    ServerStats stats;
} Served;

static int serve(void **state) {
    Served *served = *state = memory_allocate(1, sizeof(Served));
    Error error;
    served->stats =
        (ServerStats){.name = "a \"b\" \\ c\n", .ticked_at = clock_now() + 600 * SECOND};
    assert_true(metrics_parse_address("0", &served->address, &error));
    served->metrics = metrics_start(&served->address, &served->stats, &error);
    return served->metrics == NULL;
}

static int stop(void **state) {
    Served *served = *state;
    metrics_stop(served->metrics);
    free(served);
    return 0;
}

static void assert_answers(const Served *served, const char *request, const char *words) {
    const char *response = http_ask(served->address.port, request);
    if (!strstr(response, words)) fail_msg("no \"%s\" in: %s", words, response);
}

static void the_histogram_is_cumulative_and_its_bounds_are_inclusive(void **state) {
    Served *served = *state;
    tick_times_add(&served->stats.tick_times, MILLISECOND);
    tick_times_add(&served->stats.tick_times, MILLISECOND + 1);
    tick_times_add(&served->stats.tick_times, 2 * SECOND);
    metrics_publish(served->metrics, &served->stats);
    assert_answers(served, "GET /metrics",
                   "{le=\"0.0005\"} 0\ntopple_tick_seconds_bucket{le=\"0.001\"} 1\n"
                   "topple_tick_seconds_bucket{le=\"0.002\"} 2\n");
    assert_answers(served, "GET /metrics",
                   "{le=\"1\"} 2\ntopple_tick_seconds_bucket{le=\"+Inf\"} 3\n"
                   "topple_tick_seconds_sum 2.002000001\ntopple_tick_seconds_count 3\n");
}

static void whole_and_broken_bonds_are_counted_apart(void **state) {
    Served *served = *state;
    served->stats.bonds = 7;
    served->stats.bonds_broken = 2;
    metrics_publish(served->metrics, &served->stats);
    assert_answers(served, "GET /metrics", "\ntopple_bonds 7\n");
    assert_answers(served, "GET /metrics", "\ntopple_bonds_broken 2\n");
}

static void a_name_cannot_leave_its_label(void **state) {
    assert_answers(*state, "GET /metrics", "\ntopple_info{name=\"a \\\"b\\\" \\\\ c\\n\",version=");
}

static void health_fails_once_ticks_have_stopped(void **state) {
    Served *served = *state;
    assert_answers(served, "GET /healthz", "HTTP/1.1 200");
    served->stats.ticked_at = clock_now() - 3 * SECOND;
    metrics_publish(served->metrics, &served->stats);
    assert_answers(served, "GET /healthz", "HTTP/1.1 503");
}

static void other_requests_are_refused_and_a_stalled_one_holds_up_nobody(void **state) {
    Served *served = *state;
    int stalled = http_connect(served->address.port);
    dprintf(stalled, "GET /metr");
    assert_answers(served, "GET /", "HTTP/1.1 404");
    assert_answers(served, "POST /metrics", "HTTP/1.1 405");
    assert_answers(served, "HEAD /metrics", "version=0.0.4");
    close(stalled);
}

static void slow_clients_make_way_for_a_new_one(void **state) {
    Served *served = *state;
    int slow[40];
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        slow[i] = http_connect(served->address.port);
        assert_int_equal(send(slow[i], "GET /metr", 9, MSG_NOSIGNAL), 9);
        assert_answers(served, "GET /healthz", "HTTP/1.1 200");
    }
    for (size_t i = 0; i < COUNT_OF(slow); i++) close(slow[i]);
}

static void an_address_is_loopback_unless_given_and_a_bad_one_is_refused(void **state) {
    Served *served = *state;
    Error error;
    assert_string_equal(served->address.host, "127.0.0.1");
    assert_null(metrics_start(&served->address, &served->stats, &error));
    assert_non_null(strstr(error.message, "choose another --metrics"));

    Address address;
    assert_true(metrics_parse_address("127.0.0.2:9447", &address, &error));
    assert_string_equal(address.host, "127.0.0.2");
    assert_int_equal(address.port, 9447);
    const char *bad[] = {"65536", "-1", ":80", "127.0.0.1", "127.0.0.1:", "80x", "[::1]:80"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(metrics_parse_address(bad[i], &address, &error));
}

#define SERVED(test) cmocka_unit_test_setup_teardown(test, serve, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED(the_histogram_is_cumulative_and_its_bounds_are_inclusive),
        SERVED(whole_and_broken_bonds_are_counted_apart),
        SERVED(a_name_cannot_leave_its_label),
        SERVED(health_fails_once_ticks_have_stopped),
        SERVED(other_requests_are_refused_and_a_stalled_one_holds_up_nobody),
        SERVED(slow_clients_make_way_for_a_new_one),
        SERVED(an_address_is_loopback_unless_given_and_a_bad_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
