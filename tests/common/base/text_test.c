#include <string.h>

#include "common/base/error.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/support/test.h"

static void only_what_a_terminal_would_act_on_is_replaced(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"성 café 🏰", "성 café 🏰"},
        {"a\x1b[31m\r\n\x7f", "a?[31m???"},
        {"\xc2\x9b", "??"},                // the one-character form of ESC [
        {"\xe2\x80\xa8", "???"},           // a line separator
        {"\xc0\x9b", "??"},                // ESC in too many bytes
        {"\xed\xa0\x80", "???"},           // a surrogate
        {"\xf4\x90\x80\x80", "????"},      // beyond Unicode
        {"\xef\xbf\xbd", "\xef\xbf\xbd"},  // the replacement character is itself valid
        {"cut \xec\x84", "cut ??"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[32];
        memccpy(text, cases[i][0], 0, sizeof text);
        text_make_safe(text);
        assert_string_equal(text, cases[i][1]);
    }
}

static void an_invisible_character_stays_only_where_it_shapes_another(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"ann\ufe0f", "ann"},              // a variation selector
        {"a\u034fn\U0001d173n", "ann"},    // a grapheme joiner, and a musical beam
        {"\u2764\ufe0f", "\u2764\ufe0f"},  // a heart in colour
        {"e\u0301\u200b", "e\u0301"},      // an accent can be seen
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[32];
        memccpy(text, cases[i][0], 0, sizeof text);
        text_drop_invisible(text);
        assert_string_equal(text, cases[i][1]);
    }
}

static void a_typo_resembles_its_word_and_another_word_does_not(void **state) {
    (void)state;
    assert_true(text_resembles("color", "colour"));
    assert_true(text_resembles("POSITION", "position"));
    assert_true(text_resembles("postiion", "position"));
    assert_false(text_resembles("cube", "box"));
    assert_false(text_resembles("", "mass"));
}

static void choices_are_listed_as_in_a_sentence(void **state) {
    (void)state;
    static const char *const words[] = {"a", "b", "c"}, *const lists[] = {"a", "a or b",
                                                                          "a, b or c"};
    for (size_t count = 1; count <= 3; count++) {
        char list[16];
        for (size_t i = 0; i < count; i++)
            text_append_choice(list, sizeof list, words[i], i, count);
        assert_string_equal(list, lists[count - 1]);
    }
}

static void a_very_long_place_leaves_room_for_the_cause(void **state) {
    (void)state;
    Error error;
    error_set(&error, "the cause");
    error_prefix(&error, "%5000s: ", "file");
    assert_non_null(strstr(error.message, "...the cause"));
}

static void the_nearest_word_wins_and_a_swap_is_one_typo(void **state) {
    (void)state;
    static const char *const words[] = {"seeds", "seed", "par", "o", "warning"};
    static const char *const cases[][2] = {
        {"sede", "did you mean seed?"},
        {"seedss", "did you mean seeds?"},
        {"PRA", "did you mean par?"},
        {"warn", "did you mean warning?"},
        {"x", "use seeds, seed, par, o or warning"},
        {"", "use seeds, seed, par, o or warning"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Advice advice = text_advise(cases[i][0], words, sizeof words / sizeof *words);
        assert_string_equal(advice.text, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_a_terminal_would_act_on_is_replaced),
        cmocka_unit_test(an_invisible_character_stays_only_where_it_shapes_another),
        cmocka_unit_test(a_typo_resembles_its_word_and_another_word_does_not),
        cmocka_unit_test(choices_are_listed_as_in_a_sentence),
        cmocka_unit_test(a_very_long_place_leaves_room_for_the_cause),
        cmocka_unit_test(the_nearest_word_wins_and_a_swap_is_one_typo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
