// Uses the system's fonts, which must include DejaVu and one with Hangul, such as Nanum.

#include <stdlib.h>
#include <string.h>

#include "client/ui/text/layout.h"
#include "tests/support/test.h"

enum { FIRST_SYLLABLE = 0xac00, UNASSIGNED = 0xefffd };

static const Font BODY = {16, false};

static int open_fonts(void **state) {
    *state = fonts_create();
    return 0;
}

static int close_fonts(void **state) {
    fonts_destroy(*state);
    return 0;
}

static int pixel_of(const Fonts *fonts, Glyph glyph, int x, int y) {
    return fonts_atlas(fonts).pixels[(glyph.y + y) * ATLAS_SIZE + glyph.x + x];
}

static uint64_t fingerprint(const Fonts *fonts, Glyph glyph) {
    uint64_t sum = 0;
    for (int y = 0; y < glyph.height; y++)
        for (int x = 0; x < glyph.width; x++)
            sum = sum * 31 + (uint64_t)pixel_of(fonts, glyph, x, y);
    return sum;
}

static float width_of(Fonts *fonts, const char *text) {
    return layout_width(fonts, BODY, text, strlen(text));
}

static void hangul_shows_as_hangul_in_both_weights(void **state) {
    Fonts *fonts = *state;
    for (int is_bold = 0; is_bold < 2; is_bold++) {
        Font font = {32, is_bold};
        Glyph han = fonts_glyph(fonts, font, 0xd55c), rare = fonts_glyph(fonts, font, 0xbdc1);
        assert_false(han.is_missing || rare.is_missing);
        assert_between(han.advance, 26, 34);  // about an em
        assert_int_not_equal(fingerprint(fonts, han), fingerprint(fonts, rare));
    }
}

static void a_character_that_no_font_has_is_a_hollow_box(void **state) {
    Glyph box = fonts_glyph(*state, (Font){32, false}, UNASSIGNED);
    assert_true(box.is_missing);
    assert_at_least(box.advance, box.width);
    assert_int_equal(pixel_of(*state, box, 0, 0), 255);
    assert_int_equal(pixel_of(*state, box, box.width - 1, box.height - 1), 255);
    assert_int_equal(pixel_of(*state, box, box.width / 2, box.height / 2), 0);
}

static void a_glyph_is_drawn_into_the_atlas_once(void **state) {
    uint64_t empty = fonts_atlas(*state).version;
    fonts_glyph(*state, BODY, 'g');
    uint64_t filled = fonts_atlas(*state).version;
    fonts_glyph(*state, BODY, 'g');
    assert_int_not_equal(filled, empty);
    assert_int_equal(fonts_atlas(*state).version, filled);
    assert_false(fonts_make_room(*state));
}

static void a_full_atlas_keeps_its_glyphs_and_then_starts_over(void **state) {
    Fonts *fonts = *state;
    const Font huge = {MAX_FONT_PIXELS, false};
    Glyph first = fonts_glyph(fonts, BODY, 'g'), last = first;
    uint64_t shape = fingerprint(fonts, first);
    for (uint32_t i = 0; i < 80; i++) last = fonts_glyph(fonts, huge, FIRST_SYLLABLE + i);
    assert_int_equal(last.width, 0);
    assert_at_least(last.advance, 300);
    assert_int_equal(fingerprint(fonts, first), shape);

    assert_true(fonts_make_room(fonts));
    assert_at_least(fonts_glyph(fonts, huge, FIRST_SYLLABLE + 79).width, 200);
    assert_int_equal(fingerprint(fonts, fonts_glyph(fonts, BODY, 'g')), shape);
}

static void more_small_glyphs_than_the_table_holds_start_it_over_too(void **state) {
    for (int pixels = 1; pixels <= 8; pixels++)
        for (uint32_t i = 0; i < 2500; i++) fonts_glyph(*state, (Font){pixels, false}, 0xe1000 + i);
    assert_true(fonts_make_room(*state));
    assert_at_least(fonts_glyph(*state, BODY, 'g').width, 4);
}

static void the_pen_kerns_as_the_font_says(void **state) {
    const Font font = {100, false};
    Glyph a = fonts_glyph(*state, font, 'A'), v = fonts_glyph(*state, font, 'V');
    float kerning = fonts_kerning(*state, font, &a, &v);
    assert_between(kerning, -20, -1);
    assert_near(layout_width(*state, font, "AV", 2), a.advance + v.advance + kerning, 0);
}

static void eliding_leaves_room_for_the_ellipsis(void **state) {
    const char *text = "한글한글";
    assert_int_equal(layout_elide(*state, BODY, text, width_of(*state, text)), 12);
    assert_int_equal(layout_elide(*state, BODY, text, width_of(*state, "한글" ELLIPSIS)), 6);
    assert_int_equal(layout_elide(*state, BODY, text, width_of(*state, "한글" ELLIPSIS) - 1), 3);
    assert_int_equal(layout_elide(*state, BODY, text, 0), 0);
}

static void wrapping_prefers_spaces_and_always_advances(void **state) {
    const char *text = "knock it down";
    assert_int_equal(layout_wrap(*state, BODY, text, 1000), 13);
    assert_int_equal(layout_wrap(*state, BODY, text, width_of(*state, "knock it do")), 8);
    assert_int_equal(layout_wrap(*state, BODY, text, width_of(*state, "knock it")), 8);
    assert_int_equal(layout_wrap(*state, BODY, text, width_of(*state, "kno")), 3);
    assert_int_equal(layout_wrap(*state, BODY, "한글", 0), 3);
}

static void no_font_at_all_is_reported_and_text_is_boxes(void **state) {
    Error error;
    assert_true(fonts_check(*state, &error));

    setenv("FONTCONFIG_FILE", TEST_FOLDER "/no_fonts.conf", 1);
    Fonts *none = fonts_create();
    unsetenv("FONTCONFIG_FILE");
    assert_false(fonts_check(none, &error));
    assert_non_null(strstr(error.message, "install"));
    assert_true(fonts_glyph(none, BODY, 'a').is_missing);
    assert_at_least(width_of(none, "a b"), 24);
    fonts_destroy(none);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_fonts, close_fonts)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(hangul_shows_as_hangul_in_both_weights),
        TEST(a_character_that_no_font_has_is_a_hollow_box),
        TEST(a_glyph_is_drawn_into_the_atlas_once),
        TEST(a_full_atlas_keeps_its_glyphs_and_then_starts_over),
        TEST(more_small_glyphs_than_the_table_holds_start_it_over_too),
        TEST(the_pen_kerns_as_the_font_says),
        TEST(eliding_leaves_room_for_the_ellipsis),
        TEST(wrapping_prefers_spaces_and_always_advances),
        TEST(no_font_at_all_is_reported_and_text_is_boxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
