#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "server/host/monitor/event_log.h"
#include "tests/support/test.h"

static int real_errors;

static int capture(void **state) {
    (void)state;
    real_errors = dup(STDERR_FILENO);
    int file = memfd_create("log", 0);
    dup2(file, STDERR_FILENO);
    return close(file);
}

static int release(void **state) {
    (void)state;
    dup2(real_errors, STDERR_FILENO);
    return close(real_errors);
}

static size_t count_logged(const char *words) {
    static char text[1 << 20];
    ssize_t size = pread(STDERR_FILENO, text, sizeof text - 1, 0);
    assert_between(size, 0, sizeof text - 2);
    text[size] = '\0';
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, words)); at++) count++;
    return count;
}

static void a_flood_of_refusals_is_counted_and_leaves_room_for_the_players(void **state) {
    (void)state;
    EventLog event_log = event_log_start(0);
    for (int i = 0; i < 5000; i++)
        event_log_dismissed(&event_log, 3, 0xc0000207, DISCONNECT_BANNED, false, 0);
    event_log_event(&event_log, &(SessionEvent){SESSION_JOINED, .info.name = {"Ada"}}, 1, 0);
    event_log_tick(&event_log, 100, 60 * SECOND);
    assert_int_equal(count_logged("refused 192.0.2.7: banned\n"), 20);
    assert_int_equal(count_logged("warning: 4980 more refusals"), 1);
    assert_int_equal(count_logged("joined: #0 0.0.0.1 \"Ada\"; 1 playing\n"), 1);
    assert_int_equal(event_log.refusals[DISCONNECT_BANNED], 5000);
}

static void endless_chat_is_logged_at_two_lines_a_second(void **state) {
    (void)state;
    EventLog event_log = event_log_start(0);
    for (Nanoseconds now = 0; now <= 100 * SECOND; now += 10 * MILLISECOND)
        event_log_event(&event_log, &(SessionEvent){SESSION_CHAT, .line = {"hi"}}, 1, now);
    assert_near(count_logged(": hi\n"), 1000 + 2 * 100, 1);
}

static void a_client_cannot_choose_the_reason_for_its_leaving(void **state) {
    (void)state;
    EventLog event_log = event_log_start(0);
    event_log_event(&event_log, &(SessionEvent){.kind = SESSION_JOINED}, 1, 0);
    event_log_disconnected(&event_log, 0, DISCONNECT_BANNED);
    event_log_event(&event_log, &(SessionEvent){SESSION_LEFT, .disconnect_reason = DISCONNECT_LEFT},
                    1, 0);
    assert_int_equal(count_logged("left (the connection was lost)"), 1);
}

static void a_name_cannot_end_its_quotes(void **state) {
    (void)state;
    EventLog event_log = event_log_start(0);
    event_log_event(&event_log,
                    &(SessionEvent){SESSION_RENAMED, .info.name = {"a\": b"}, .line = {"c\\"}}, 1,
                    0);
    assert_int_equal(count_logged("\"a\\\": b\", who was \"c\\\\\"\n"), 1);
}

static void a_pause_of_over_a_second_is_logged(void **state) {
    (void)state;
    event_log_woke(900 * MILLISECOND);
    event_log_woke(2500 * MILLISECOND);
    assert_int_equal(count_logged("did not run"), 1);
    assert_int_equal(count_logged("did not run for 2.5 s"), 1);
}

#define CAPTURED(test) cmocka_unit_test_setup_teardown(test, capture, release)

int main(void) {
    const struct CMUnitTest tests[] = {
        CAPTURED(a_flood_of_refusals_is_counted_and_leaves_room_for_the_players),
        CAPTURED(a_name_cannot_end_its_quotes),
        CAPTURED(a_pause_of_over_a_second_is_logged),
        CAPTURED(endless_chat_is_logged_at_two_lines_a_second),
        CAPTURED(a_client_cannot_choose_the_reason_for_its_leaving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
