#include "common/base/utf8.h"

#include <string.h>

#include "common/base/memory.h"
#include "tests/support/test.h"

static void characters_are_stepped_over_whole(void **state) {
    (void)state;
    const char *text = "a\xc3\xa9\xed\x95\x9c\xf0\x9f\x98\x80\xed\xa0\x80\xe2\x82";
    size_t at = 0;
    assert_int_equal(utf8_next(text, &at), 'a');
    assert_int_equal(utf8_next(text, &at), 0xe9);
    assert_int_equal(utf8_next(text, &at), 0xd55c);
    assert_int_equal(utf8_next(text, &at), 0x1f600);
    assert_int_equal(utf8_previous(text, at), 6);
    while (text[at]) assert_int_equal(utf8_next(text, &at), 0xfffd);  // a surrogate, and a stump
    assert_int_equal(at, strlen(text));
    assert_string_equal(utf8_encode(0xd55c).text, "\xed\x95\x9c");
    assert_string_equal(utf8_encode(0xd800).text, "");
    assert_string_equal(utf8_encode(0x110000).text, "");
}

static void letters_of_any_alphabet_have_their_capitals(void **state) {
    (void)state;
    assert_int_equal(utf8_capital('z'), 'Z');
    assert_int_equal(utf8_capital(U'ц'), U'Ц');
    assert_int_equal(utf8_capital(U'ß'), U'ß');
    assert_int_equal(utf8_capital(U'한'), U'한');
}

static void each_length_begins_and_ends_where_the_standard_says(void **state) {
    (void)state;
    static const struct {
        uint32_t code;
        const char *text;
    } cases[] = {
        {0x7f, "\x7f"},
        {0x80, "\xc2\x80"},
        {0x7ff, "\xdf\xbf"},
        {0x800, "\xe0\xa0\x80"},
        {0xffff, "\xef\xbf\xbf"},
        {0x10000, "\xf0\x90\x80\x80"},
        {0x10ffff, "\xf4\x8f\xbf\xbf"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t at = 0;
        assert_string_equal(utf8_encode(cases[i].code).text, cases[i].text);
        assert_int_equal(utf8_next(cases[i].text, &at), cases[i].code);
        assert_int_equal(at, strlen(cases[i].text));
    }
    static const char *const too_long[] = {"\xc1\xbf", "\xe0\x9f\xbf", "\xf0\x8f\xbf\xbf"};
    for (size_t i = 0; i < COUNT_OF(too_long); i++)
        assert_int_equal(utf8_next(too_long[i], &(size_t){0}), 0xfffd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_are_stepped_over_whole),
        cmocka_unit_test(letters_of_any_alphabet_have_their_capitals),
        cmocka_unit_test(each_length_begins_and_ends_where_the_standard_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
