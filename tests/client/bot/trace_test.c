// The real bots, and a port on loopback that never answers.

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/process/process.h"
#include "tests/support/test.h"

static void assert_bots_fail(const char *trace, int status, const char *words) {
    int silent = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in bound = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof bound;
    if (silent < 0 || bind(silent, (struct sockaddr *)&bound, size) != 0
        || getsockname(silent, (struct sockaddr *)&bound, &size) != 0)
        fail_msg("there is no port to be had on loopback");
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", ntohs(bound.sin_port));

    Process bots = {0};
    process_start(
        &bots,
        (const char *[]){BOTS_PATH, address, "--count=1", "--duration=1", "--trace", trace, NULL},
        NULL);
    assert_int_equal(process_finish(&bots), status);
    assert_non_null(strstr(process_output(&bots), words));
    process_dispose(&bots);
    close(silent);
}

static void assert_file_is_spared(const char *old, int status, const char *words) {
    char path[] = "/tmp/topple-trace-XXXXXX", text[16] = "";
    int file = mkstemp(path);
    assert_int_equal(write(file, old, strlen(old)), strlen(old));
    assert_bots_fail(path, status, words);
    unlink(path);
    assert_int_equal(pread(file, text, sizeof text - 1, 0), strlen(old));
    assert_string_equal(text, old);
    close(file);
}

static void an_absent_server_leaves_an_old_trace_as_it_was(void **state) {
    (void)state;
    assert_file_is_spared("{\"tick\":0}\n", 1, "did not answer");
}

static void a_file_that_is_no_trace_is_refused(void **state) {
    (void)state;
    assert_file_is_spared("my notes\n", 2, "/tmp/topple-trace-");
}

static void a_path_that_cannot_be_written_is_refused_before_joining(void **state) {
    (void)state;
    assert_bots_fail("/dev/null/trace", 2, "/dev/null/trace: cannot write the trace");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_absent_server_leaves_an_old_trace_as_it_was),
        cmocka_unit_test(a_file_that_is_no_trace_is_refused),
        cmocka_unit_test(a_path_that_cannot_be_written_is_refused_before_joining),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
