#include <string.h>

#include "common/base/memory.h"
#include "common/protocol/messages.h"
#include "tests/support/test.h"

// Packed from the tables of docs/protocol.md without this code.
static const uint8_t REQUEST_BYTES[] = {
    0x05, 0x01, 0x00, 0x02, 0x00, 0x11, 0x44, 0x02, 0xe6, 0xd1, 0x00, 0xc8, 0x17, 0xa8,
    0x04, 0x44, 0x04, 0x46, 0x05, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xfc, 0x0b, 0x00,
    0x00, 0x00, 0x00, 0x00, 0x00, 0xf8, 0x0b, 0x00, 0x00, 0xf0, 0x03, 0x30, 0x32, 0x01,
    0x00, 0x00, 0xfa, 0x00, 0x00, 0x00, 0x01, 0x05, 0x02, 0x04, 0x06, 0x00, 0x00, 0xfc,
    0x01, 0x00, 0x00, 0x00, 0x02, 0x00, 0x00, 0x02, 0x8e, 0x0e, 0x10, 0x44, 0x84, 0x80,
    0x00, 0x00, 0x00, 0x00, 0x7e, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00};
static const uint8_t NEWS_BYTES[] = {0x05, 0x01, 0x00, 0x02, 0x00, 0x53, 0x21, 0x01, 0x00, 0x00,
                                     0x00, 0x00, 0x00, 0x80, 0x7f, 0x01, 0x00, 0x00, 0x00, 0x00,
                                     0x00, 0x00, 0x7f, 0x01, 0x00, 0x00, 0x7e, 0x00, 0x56, 0x02,
                                     0x20, 0xc3, 0x97, 0x40, 0xc1, 0x20, 0x51, 0x46, 0x00};
static const uint8_t INTEREST_BYTES[] = {0x03, 0x09, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00,
                                         0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xf0, 0x3f};
static const uint8_t PAGE_BYTES[] = {0x06, 0x02, 0x01, 0xaa, 0x00, 0xbb};

#define WORLD_SETTINGS                                                                             \
    { {0, -1.5f, 0}, -1, 0.5f, 256 }

/// Writing is checked against the bytes, and reading by writing again.
static void assert_is_coded_as(Message *message, const uint8_t *bytes, size_t size) {
    Message read;
    memset(&read, 0xab, sizeof read);
    assert_true(message_read(&read, bytes, size));
    Message *both[] = {message, &read};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        Datagram datagram;
        assert_true(message_write(both[i], &datagram, MAX_MESSAGE_BYTES));
        assert_int_equal(datagram.size, size);
        assert_memory_equal(datagram.bytes, bytes, size);
    }
}

static void requests_have_their_stored_bytes(void **state) {
    (void)state;
    ShapeDesc capsule = {SHAPE_CAPSULE, .radius = 0.25f, .length = 3, .colour = 0xc08040,
                         .has_colour = true};
    const LabRequest requests[] = {{.kind = LAB_PAUSE},
                                   {LAB_STEP, .ticks = -60},
                                   {LAB_SEEK, .tick = 5000000000},
                                   {LAB_SLOW, .slowness = 32},
                                   {LAB_SET_WORLD_SETTINGS, .world_settings = WORLD_SETTINGS},
                                   {LAB_SPAWN, .desc = capsule, .point = {1, 2, -3}},
                                   {LAB_DELETE, .slot = 8320},
                                   {LAB_GRAB, .slot = 128, .point = {0.5f, 0, 0}}};
    Message message = {MESSAGE_NOTES, .notes = {1, 2, .count = COUNT_OF(requests)}};
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        message.notes.items[i] = (Note){NOTE_REQUEST, .request = requests[i]};
    assert_is_coded_as(&message, REQUEST_BYTES, sizeof REQUEST_BYTES);
}

static void the_status_and_a_lesson_have_their_stored_bytes(void **state) {
    (void)state;
    Message message = {MESSAGE_NOTES, .notes = {1, 2, .count = 3}};
    message.notes.items[0] =
        (Note){NOTE_LAB, .lab = {true, false, true, false, 8, true, WORLD_SETTINGS}};
    message.notes.items[1] = (Note){NOTE_CAPTION, .piece = " \xc3"};
    message.notes.items[2] =
        (Note){NOTE_LESSON, .lesson = {2, 5, {SHOW_CONTACTS | SHOW_LEDGER, true, 9000}}};
    assert_is_coded_as(&message, NEWS_BYTES, sizeof NEWS_BYTES);
}

static void an_interest_and_a_page_have_their_stored_bytes(void **state) {
    (void)state;
    Message message = {MESSAGE_INPUT, .input = {9, .interest.shows = SHOW_EVERYTHING}};
    assert_is_coded_as(&message, INTEREST_BYTES, sizeof INTEREST_BYTES);
    message = (Message){MESSAGE_READINGS, .readings = {258, {3, {0xaa, 0x00, 0xbb}}}};
    assert_is_coded_as(&message, PAGE_BYTES, sizeof PAGE_BYTES);
}

static void an_empty_page_and_one_that_is_too_long_are_refused(void **state) {
    (void)state;
    uint8_t bytes[MAX_MESSAGE_BYTES] = {MESSAGE_READINGS};
    Message message;
    for (size_t size = 1; size <= sizeof bytes; size++)
        assert_int_equal(message_read(&message, bytes, size), size >= 4 && size <= 1181);
}

static void requests_out_of_range_are_not_valid(void **state) {
    (void)state;
    const ShapeDesc ball = {SHAPE_SPHERE, .radius = 1};
    const LabRequest requests[] = {
        {.kind = LAB_REQUEST_KIND_COUNT},
        {LAB_STEP, .ticks = INT32_MIN},
        {LAB_SEEK, .tick = UINT64_MAX},
        {LAB_SLOW, .slowness = 0},
        {LAB_SLOW, .slowness = 33},
        {LAB_SET_WORLD_SETTINGS, .world_settings = {{0, NAN, 0}, 0, 0, 4}},
        {LAB_SET_WORLD_SETTINGS, .world_settings = {{0, 0, 0}, -INFINITY, 0, 4}},
        {LAB_SET_WORLD_SETTINGS, .world_settings = {{0, 0, 0}, 0, 1.5f, 4}},
        {LAB_SET_WORLD_SETTINGS, .world_settings = {{0, 0, 0}, 0, 0, 0}},
        {LAB_SPAWN, .desc = {SHAPE_BOX, .size = {1, 0, 1}}},
        {LAB_SPAWN, .desc = {SHAPE_CAPSULE, .radius = 1, .length = NAN}},
        {LAB_SPAWN, .desc = ball, .point = {0, 1e9f, 0}},
        {LAB_DELETE, .slot = 3},
        {LAB_GRAB, .slot = NO_SLOT}};
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        assert_false(lab_request_is_valid(&requests[i]));
}

static void no_flipped_bit_gets_a_bad_request_through(void **state) {
    (void)state;
    size_t accepted = 0, refused = 0;
    for (size_t bit = 8; bit < 8 * sizeof REQUEST_BYTES; bit++) {
        uint8_t bytes[sizeof REQUEST_BYTES];
        memcpy(bytes, REQUEST_BYTES, sizeof bytes);
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        Message message;
        bool is_read = message_read(&message, bytes, sizeof bytes);
        accepted += is_read;
        refused += !is_read;
        for (uint32_t i = 0; is_read && i < message.notes.count; i++)
            if (message.notes.items[i].kind == NOTE_REQUEST)
                assert_true(lab_request_is_valid(&message.notes.items[i].request));
    }
    assert_at_least(accepted, 100);
    assert_at_least(refused, 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_have_their_stored_bytes),
        cmocka_unit_test(the_status_and_a_lesson_have_their_stored_bytes),
        cmocka_unit_test(an_interest_and_a_page_have_their_stored_bytes),
        cmocka_unit_test(an_empty_page_and_one_that_is_too_long_are_refused),
        cmocka_unit_test(requests_out_of_range_are_not_valid),
        cmocka_unit_test(no_flipped_bit_gets_a_bad_request_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
