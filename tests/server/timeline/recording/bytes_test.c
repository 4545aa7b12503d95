#include "server/timeline/recording/bytes.h"

#include "tests/support/test.h"

static void numbers_have_the_documented_bytes_and_read_back(void **state) {
    (void)state;
    Bytes out = {0};
    bytes_put_fixed(&out, 0x01020304, 4);
    bytes_put_float(&out, -2);
    bytes_put_varint(&out, 300);
    bytes_put_signed(&out, -2);
    bytes_put_signed(&out, INT32_MIN);
    bytes_put_block(&out, "ab", 2);
    static const char expected[] = "\4\3\2\1\0\0\0\xc0\xac\2\3\xff\xff\xff\xff\x0f\2ab";
    assert_int_equal(out.count, sizeof expected - 1);
    assert_memory_equal(out.items, expected, out.count);

    bytes_put_varint(&out, UINT64_MAX);
    Cursor in = {.at = out.items, .left = out.count};
    assert_int_equal(cursor_fixed(&in, 4), 0x01020304);
    assert_near(cursor_float(&in), -2, 0);
    assert_int_equal(cursor_varint(&in, 300), 300);
    assert_int_equal(cursor_signed(&in), -2);
    assert_int_equal(cursor_signed(&in), INT32_MIN);
    assert_memory_equal(cursor_block(&in).at, "ab", 2);
    assert_int_equal(cursor_varint(&in, UINT64_MAX), UINT64_MAX);
    assert_true(in.left == 0 && !in.has_failed);
    array_free(&out);
}

static bool is_varint(const char *bytes, size_t size, uint64_t max) {
    Cursor in = {.at = (const uint8_t *)bytes, .left = size};
    cursor_varint(&in, max);
    return !in.has_failed;
}

static void a_number_that_is_cut_short_or_too_large_fails(void **state) {
    (void)state;
    assert_false(is_varint("\x80", 1, UINT64_MAX));
    assert_false(is_varint("\xac\2", 2, 299));
    assert_false(is_varint("\xff\xff\xff\xff\xff\xff\xff\xff\xff\2", 10, UINT64_MAX));
    Cursor in = {.at = (const uint8_t *)"\3ab", .left = 3};
    assert_int_equal(cursor_block(&in).left, 0);
    assert_true(in.has_failed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_the_documented_bytes_and_read_back),
        cmocka_unit_test(a_number_that_is_cut_short_or_too_large_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
