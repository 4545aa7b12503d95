#include <string.h>

#include "common/base/memory.h"
#include "common/net/discovery/beacon.h"
#include "common/net/discovery/finder.h"
#include "common/net/transport/enet_filter.h"
#include "tests/support/test.h"

// Packed by the tables of docs/protocol.md.
#define NONCE UINT64_C(0x0102030405060708)
static const uint8_t QUERY[STATUS_QUERY_BYTES] = "\xff\xfftopple?\1\2\3\4\5\6\7\10";
static const uint8_t REPLY[] = "\xff\xfftopple!\1\2\3\4\5\6\7\10\xa0\xa1\xa2\xa3\xa4\xa5\xa6\xa7"
                               "\0\2\2\1\0\3\0\x48\3den\6castle";
enum { REPLY_SIZE = sizeof REPLY - 1, MODE_AT = 27, NAME_AT = 34 };

static void the_datagrams_are_as_documented(void **state) {
    (void)state;
    uint8_t bytes[STATUS_QUERY_BYTES];
    status_query_write(NONCE, bytes);
    assert_memory_equal(bytes, QUERY, 256);
    assert_int_equal(classify_datagram(bytes, sizeof bytes), DATAGRAM_FOREIGN);

    StatusReply reply = {
        NONCE, UINT64_C(0xa0a1a2a3a4a5a6a7), 2, {{"den"}, {"castle"}, MODE_VERSUS, 3, 72, true}};
    assert_int_equal(status_reply_write(&reply, bytes), REPLY_SIZE);
    assert_memory_equal(bytes, REPLY, REPLY_SIZE);

    StatusReply read;
    assert_true(status_reply_read(REPLY, REPLY_SIZE, &read));
    assert_int_equal(status_reply_write(&read, bytes), REPLY_SIZE);
    assert_memory_equal(bytes, REPLY, REPLY_SIZE);
}

static void a_cut_reply_is_refused_and_a_strange_one_is_cleaned(void **state) {
    (void)state;
    StatusReply reply;
    for (size_t size = 1; size < REPLY_SIZE; size++) {
        uint8_t *exact = memcpy(memory_allocate(size, 1), REPLY, size);
        assert_false(status_reply_read(exact, size, &reply));
        free(exact);
    }
    assert_false(status_reply_read(QUERY, sizeof QUERY, &reply));

    uint8_t bytes[100] = {0};
    memcpy(bytes, REPLY, REPLY_SIZE);
    bytes[MODE_AT] = 200;
    bytes[NAME_AT] = '\033';
    bytes[NAME_AT + 2] = 0xff;
    assert_true(status_reply_read(bytes, sizeof bytes, &reply));
    assert_int_equal(reply.status.mode, MODE_COUNT);
    assert_string_equal(reply.status.name.text, "?e?");
}

static int replies(Beacon *beacon, uint32_t source, int queries, Nanoseconds now) {
    uint8_t reply[STATUS_QUERY_BYTES];
    int count = 0;
    while (queries-- > 0)
        count += beacon_answer(beacon, source, QUERY, sizeof QUERY, now, reply) > 0;
    return count;
}

static void only_whole_queries_from_nearby_are_answered(void **state) {
    (void)state;
    Beacon beacon = {0};
    const uint32_t ranges[][2] = {{0x0a000000, 0x0affffff},
                                  {0x7f000000, 0x7fffffff},
                                  {0xa9fe0000, 0xa9feffff},
                                  {0xac100000, 0xac1fffff},
                                  {0xc0a80000, 0xc0a8ffff}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        assert_int_equal(replies(&beacon, ranges[i][0] - 1, 1, 0), 0);
        assert_int_equal(replies(&beacon, ranges[i][0], 1, 0), 1);
        assert_int_equal(replies(&beacon, ranges[i][1], 1, 0), 1);
        assert_int_equal(replies(&beacon, ranges[i][1] + 1, 1, 0), 0);
    }
    uint8_t reply[STATUS_QUERY_BYTES], echo[STATUS_QUERY_BYTES] = {0};
    memcpy(echo, REPLY, REPLY_SIZE);
    assert_int_equal(beacon_answer(&beacon, IPV4_LOOPBACK, QUERY, 255, 0, reply), 0);
    assert_int_equal(beacon_answer(&beacon, IPV4_LOOPBACK, echo, sizeof echo, 0, reply), 0);
}

static void replies_are_limited_for_each_source_and_in_all(void **state) {
    (void)state;
    Beacon beacon = {0};
    assert_int_equal(replies(&beacon, 0x0a000001, 1000, 0), 16);
    assert_int_equal(replies(&beacon, 0x0a000002, 1, 0), 1);
    assert_int_equal(replies(&beacon, 0x0a000001, 1000, SECOND / 2), 8);
    int total = 0;
    for (uint32_t i = 0; i < 2000; i++) total += replies(&beacon, 0x0a000000 + i, 1, 9 * SECOND);
    assert_int_equal(total, 256);
}

static void note(ServerList *list, uint16_t port, uint64_t id, Nanoseconds now) {
    server_list_note(list, &(FoundServer){.address = {"10.0.0.1", port}}, id, now);
}

static void the_list_has_each_live_server_once_and_is_bounded(void **state) {
    (void)state;
    ServerList list = {0};
    note(&list, 1, 100, 0);
    note(&list, 2, 200, 0);
    note(&list, 3, 100, SECOND);  // another of its addresses
    note(&list, 2, 201, SECOND);  // it was started again
    server_list_forget(&list, 4 * SECOND - 1);
    assert_int_equal(list.count, 2);
    server_list_forget(&list, 4 * SECOND);
    assert_int_equal(list.count, 1);
    for (uint16_t port = 1000; port < 1100; port++) note(&list, port, port, 4 * SECOND);
    assert_int_equal(list.count, 64);
    assert_int_equal(list.servers[0].address.port, 2);
}

static void targets_are_addresses_with_or_without_a_port(void **state) {
    (void)state;
    QueryTargets targets;
    Error error;
    assert_true(targets_parse(" 10.0.0.255, 127.0.0.1:9000,", &targets, &error));
    const QueryTarget expected[] = {{0x0a0000ff, 7447, 8}, {0x7f000001, 9000, 1}};
    assert_int_equal(targets.count, 2);
    assert_memory_equal(targets.items, expected, sizeof expected);

    assert_false(targets_parse("10.0.0.1,den", &targets, &error));
    assert_non_null(strstr(error.message, "\"den\" is not an IPv4 address"));
    assert_false(targets_parse("10.0.0.1:0", &targets, &error));
    char many[33 * 9 + 1] = "";
    for (size_t i = 0; i < sizeof many - 1; i++) many[i] = "10.0.0.1,"[i % 9];
    assert_true(targets_parse(many + 9, &targets, &error));
    assert_false(targets_parse(many, &targets, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_datagrams_are_as_documented),
        cmocka_unit_test(a_cut_reply_is_refused_and_a_strange_one_is_cleaned),
        cmocka_unit_test(only_whole_queries_from_nearby_are_answered),
        cmocka_unit_test(replies_are_limited_for_each_source_and_in_all),
        cmocka_unit_test(the_list_has_each_live_server_once_and_is_bounded),
        cmocka_unit_test(targets_are_addresses_with_or_without_a_port),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
