#include <string.h>

#include "common/base/memory.h"
#include "common/net/address.h"
#include "tests/support/test.h"

static void a_host_alone_gets_the_default_port(void **state) {
    (void)state;
    Address address;
    Error error;
    assert_true(address_parse("castle.example", &address, &error));
    assert_string_equal(address.host, "castle.example");
    assert_int_equal(address.port, 7447);
    assert_true(address_parse("127.0.0.1:65535", &address, &error));
    assert_string_equal(address.host, "127.0.0.1");
    assert_int_equal(address.port, 65535);
}

static void a_bad_address_is_refused_with_its_cause(void **state) {
    (void)state;
    char too_long[300] = {0};
    memset(too_long, 'a', sizeof too_long - 1);
    const char *cases[][2] = {
        {"", "no host"},   {":80", "no host"},   {"a:", "port"},
        {"a:0", "port"},   {"a:65536", "port"},  {"a:-1", "port"},
        {"a:80x", "port"}, {"a: 80", "port"},    {"a:18446744073709551617", "port"},
        {"::1", "IPv6"},   {"[::1]:80", "IPv6"}, {too_long, "too long"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Address address;
        Error error;
        assert_false(address_parse(cases[i][0], &address, &error));
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_alone_gets_the_default_port),
        cmocka_unit_test(a_bad_address_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
