#include "client/connection/simulated_link.h"
#include "tests/support/test.h"

enum { SENT = 20000 };

typedef struct {
    int received, overtaken;
    int64_t least_ms, most_ms;
} Outcome;

/// Sends one message each millisecond, with its time in place of a peer.
static Outcome run(LinkFaults faults) {
    SimulatedLink link = {.faults = faults, .random = {1}};
    Outcome outcome = {.least_ms = INT64_MAX};
    uint32_t last = 0;
    for (uint32_t ms = 0; ms < SENT + 1000; ms++) {
        if (ms < SENT) simulated_link_send(&link, &(Datagram){.peer = ms}, ms * MILLISECOND);
        for (Datagram got; simulated_link_receive(&link, ms * MILLISECOND, &got); last = got.peer) {
            outcome.received++;
            outcome.overtaken += got.peer < last;
            if (ms - got.peer < outcome.least_ms) outcome.least_ms = ms - got.peer;
            if (ms - got.peer > outcome.most_ms) outcome.most_ms = ms - got.peer;
        }
    }
    simulated_link_free(&link);
    return outcome;
}

static void a_link_without_faults_passes_everything_at_once(void **state) {
    (void)state;
    Outcome outcome = run((LinkFaults){0});
    assert_int_equal(outcome.received, SENT);
    assert_int_equal(outcome.most_ms, 0);
}

static void half_the_lag_falls_on_each_direction_and_jitter_reorders(void **state) {
    (void)state;
    Outcome outcome = run((LinkFaults){.lag = 100, .jitter = 10});
    assert_between(outcome.least_ms, 40, 41);
    assert_int_equal(outcome.most_ms, 60);
    assert_at_least(outcome.overtaken, 1000);
}

static void loss_and_duplicates_affect_their_percentage(void **state) {
    (void)state;
    assert_near(run((LinkFaults){.loss = 30}).received, 0.7 * SENT, 300);
    assert_near(run((LinkFaults){.duplicates = 10}).received, 1.1 * SENT, 300);
}

static void messages_that_are_sent_together_keep_their_order(void **state) {
    (void)state;
    SimulatedLink link = {0};
    for (uint32_t i = 0; i < 5; i++) simulated_link_send(&link, &(Datagram){.peer = i}, 0);
    for (uint32_t i = 0; i < 5; i++) {
        Datagram got;
        assert_true(simulated_link_receive(&link, 0, &got));
        assert_int_equal(got.peer, i);
    }
    simulated_link_free(&link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_without_faults_passes_everything_at_once),
        cmocka_unit_test(half_the_lag_falls_on_each_direction_and_jitter_reorders),
        cmocka_unit_test(loss_and_duplicates_affect_their_percentage),
        cmocka_unit_test(messages_that_are_sent_together_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
