#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/protocol/words.h"
#include "tests/support/test.h"

static void names_lose_blanks_controls_and_what_cannot_be_seen(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"  Zoë \r\n", "Zoë"},
        {"김 철수", "김 철수"},
        {"a\x1b[31mb", "a?[31mb"},
        {"a\xc2\x9bm", "a??m"},                      // the one-character CSI
        {"a\xe2\x80\xaez\xe2\x80\xac", "a???z???"},  // right-to-left override
        {"a\xc0\xafz\xed\xa0\x80", "a??z???"},       // an overlong slash, and a surrogate
        {"an\xe2\x80\x8bn\xe2\x80\x8d", "ann"},
        {"\xe3\x85\xa4 \xef\xbb\xbf", ""},
        {"👩\xe2\x80\x8d🚀", "👩\xe2\x80\x8d🚀"},
        {"%s \"x\" \\", "%s \"x\" \\"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Name name = name_from(cases[i][0]), again = name_from(name.text);
        assert_string_equal(name.text, cases[i][1]);
        assert_string_equal(again.text, cases[i][1]);
    }
}

static void long_text_is_cut_between_characters(void **state) {
    (void)state;
    char typed[1 + 3 * 100 + 1] = "x";
    for (size_t i = 0; i < 100; i++) memcpy(typed + 1 + 3 * i, "한", 4);
    Name name = name_from(typed), numbered = name_numbered(&name, 12);
    Line line = line_from(typed);
    assert_int_equal(strlen(name.text), 1 + 3 * 15);
    assert_int_equal(strlen(line.text), 1 + 3 * 66);
    assert_string_equal(&numbered.text[40], "한 (12)");
    assert_null(strchr(line.text, '?'));
}

static void every_kind_of_space_keeps_words_apart(void **state) {
    (void)state;
    static const char *const spaces[] = {"\u00a0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003",
                                         "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
                                         "\u200a", "\u202f", "\u205f", "\u3000"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        char typed[32];
        snprintf(typed, sizeof typed, "%sAda%sKing%s", spaces[i], spaces[i], spaces[i]);
        Name name = name_from(typed);
        Line line = line_from(typed);
        assert_string_equal(name.text, "Ada King");
        assert_string_equal(line.text, "Ada King");
    }
    Name name = name_from("a\u2800b\u3164c");  // these only look like spaces
    assert_string_equal(name.text, "a b c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_lose_blanks_controls_and_what_cannot_be_seen),
        cmocka_unit_test(long_text_is_cut_between_characters),
        cmocka_unit_test(every_kind_of_space_keeps_words_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
