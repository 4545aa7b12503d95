#include "common/base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

#include "common/base/utf8.h"

static const utf8proc_property_t *properties_of(uint32_t code) {
    return utf8proc_get_property((utf8proc_int32_t)code);
}

static bool is_control(uint32_t code) {
    int category = properties_of(code)->category;
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL
           || category == UTF8PROC_CATEGORY_ZP;
}

/// The embeddings, overrides and isolates, which reorder the text that follows them.
static bool sets_direction(uint32_t code) {
    int class = properties_of(code)->bidi_class;
    return class == UTF8PROC_BIDI_CLASS_LRE || class == UTF8PROC_BIDI_CLASS_LRO
           || (class >= UTF8PROC_BIDI_CLASS_RLE && class <= UTF8PROC_BIDI_CLASS_PDF)
           || (class >= UTF8PROC_BIDI_CLASS_LRI && class <= UTF8PROC_BIDI_CLASS_PDI);
}

void text_make_safe(char *text) {
    for (size_t start = 0, end = 0; text[start]; start = end) {
        uint32_t code = utf8_next(text, &end);
        bool is_invalid = code == UTF8_REPLACEMENT && end - start == 1;
        if (is_invalid || is_control(code) || sets_direction(code))
            memset(text + start, '?', end - start);
    }
}

void text_copy_trimmed(char *out, size_t size, const char *text) {
    static const char blanks[] = " \t\r\n";
    size_t used = 0;
    for (size_t at = 0; text[at];) {
        const char *character = text + at;
        if (properties_of(utf8_next(text, &at))->category == UTF8PROC_CATEGORY_ZS) character = " ";
        size_t length = *character == ' ' ? 1 : (size_t)(text + at - character);
        if (used == 0 && strchr(blanks, *character)) continue;
        if (used + length >= size) break;
        memcpy(out + used, character, length);
        used += length;
    }
    while (used > 0 && strchr(blanks, out[used - 1])) used--;
    out[used] = '\0';
    text_make_safe(out);
}

/// The joiners and the variation selectors are invisible, but some scripts and emoji need them.
static bool shapes_previous(uint32_t code) {
    return code == 0x200c || code == 0x200d
           || properties_of(code)->category == UTF8PROC_CATEGORY_MN;
}

/// The blank Braille pattern and the Hangul fillers, for which Unicode has no class.
static bool looks_like_space(uint32_t code) {
    return code == 0x2800 || code == 0x3164 || code == 0xffa0;
}

void text_drop_invisible(char *text) {
    char *kept = text;
    bool follows_ascii = true;  // which nothing invisible shapes
    for (size_t start = 0, end = 0; text[start]; start = end) {
        uint32_t code = utf8_next(text, &end);
        if (looks_like_space(code)) {
            *kept++ = ' ';
            follows_ascii = true;
        } else if (!properties_of(code)->ignorable || (shapes_previous(code) && !follows_ascii)) {
            memmove(kept, text + start, end - start);
            kept += end - start;
            follows_ascii = end - start == 1;
        }
    }
    *kept = '\0';
}

void text_format_safe(char *out, size_t size, const char *format, va_list arguments) {
    int length = vsnprintf(out, size, format, arguments);
    if (length < 0)
        out[0] = '\0';
    else if ((size_t)length >= size)
        memcpy(out + size - 4, "...", 4);
    text_make_safe(out);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

enum { LONGEST_WORD = 63, SHORTEST_BEGINNING = 3 };

static bool is_same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/// The Damerau-Levenshtein distance: how many letters were added, dropped, changed or swapped with
/// the next. SIZE_MAX when that is too many for `word` to have been meant.
static size_t edit_distance(const char *typed, const char *word) {
    size_t length = strlen(word), typed_length = strlen(typed);
    if (length > LONGEST_WORD || typed_length > LONGEST_WORD) return SIZE_MAX;

    uint8_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];  // between the first i and the first j
    for (size_t i = 0; i <= typed_length; i++) edits[i][0] = (uint8_t)i;
    for (size_t j = 0; j <= length; j++) edits[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= typed_length; i++) {
        for (size_t j = 1; j <= length; j++) {
            size_t changed =
                edits[i - 1][j - 1] + (size_t)!is_same_letter(typed[i - 1], word[j - 1]);
            size_t fewest = least(changed, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && is_same_letter(typed[i - 1], word[j - 2])
                && is_same_letter(typed[i - 2], word[j - 1]))
                fewest = least(fewest, edits[i - 2][j - 2] + 1u);
            edits[i][j] = (uint8_t)fewest;
        }
    }
    size_t count = edits[typed_length][length];
    return count <= (length > 4 ? 2 : 1) ? count : SIZE_MAX;
}

bool text_resembles(const char *typed, const char *word) {
    return edit_distance(typed, word) != SIZE_MAX;
}

/// As "body" is of "bodies".
static bool is_singular_of(const char *typed, const char *word) {
    size_t stem = strlen(typed) - 1;
    return typed[0] && is_same_letter(typed[stem], 'y') && strncasecmp(typed, word, stem) == 0
           && strcmp(word + stem, "ies") == 0;
}

const char *text_nearest(const char *typed, const char *const *words, size_t count) {
    const char *nearest = NULL;
    size_t length = strlen(typed), fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t edits = edit_distance(typed, words[i]);
        if (edits >= strlen(words[i])) edits = SIZE_MAX;  // nothing of it is left
        if (length >= SHORTEST_BEGINNING && strncasecmp(typed, words[i], length) == 0)
            edits = least(edits, 2);
        if (is_singular_of(typed, words[i])) edits = 1;
        if (edits >= fewest) continue;
        fewest = edits;
        nearest = words[i];
    }
    return nearest;
}

Advice text_advise(const char *typed, const char *const *words, size_t count) {
    Advice advice = {"use "};
    size_t used = strlen(advice.text);
    const char *nearest = text_nearest(typed, words, count);
    if (nearest) snprintf(advice.text, sizeof advice.text, "did you mean %s?", nearest);
    for (size_t i = 0; i < count && !nearest; i++)
        text_append_choice(advice.text + used, sizeof advice.text - used, words[i], i, count);
    return advice;
}

void text_append_choice(char *list, size_t size, const char *choice, size_t index, size_t count) {
    const char *separator = index + 1 == count ? " or " : ", ";
    size_t used = index == 0 ? 0 : strlen(list);
    snprintf(list + used, size - used, "%s%s", index == 0 ? "" : separator, choice);
}
