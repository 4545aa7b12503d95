#include "common/base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "common/base/utf8.h"

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f)
           || (code >= 0x2028 && code <= 0x202e)   // line separators, direction overrides
           || (code >= 0x2066 && code <= 0x2069);  // direction isolates
}

void text_make_safe(char *text) {
    while (*text) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        if (length == 0 || is_control(code))
            *text++ = '?';
        else
            text += length;
    }
}

/// Unicode's space separators.
static bool is_space(uint32_t code) {
    return code == ' ' || code == 0xa0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200a)
           || code == 0x202f || code == 0x205f || code == 0x3000;
}

void text_copy_trimmed(char *out, size_t size, const char *text) {
    static const char blanks[] = " \t\r\n";
    size_t used = 0;
    for (size_t at = 0; text[at];) {
        const char *character = text + at;
        if (is_space(utf8_next(text, &at))) character = " ";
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

/// The joiners, 200C and 200D, are not among them: some scripts and emoji need those.
static bool is_invisible(uint32_t code) {
    static const uint32_t ranges[][2] = {
        {0xad, 0xad},     {0x34f, 0x34f},   {0x61c, 0x61c},   {0x115f, 0x1160}, {0x180e, 0x180e},
        {0x200b, 0x200b}, {0x200e, 0x200f}, {0x2060, 0x206f}, {0xfeff, 0xfeff}, {0xe0000, 0xe007f}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (code >= ranges[i][0] && code <= ranges[i][1]) return true;
    return false;
}

/// The blank Braille pattern and the Hangul fillers.
static bool looks_like_space(uint32_t code) {
    return code == 0x2800 || code == 0x3164 || code == 0xffa0;
}

void text_drop_invisible(char *text) {
    char *kept = text;
    bool follows_ascii = true;  // where a joiner has nothing to join
    while (*text) {
        uint32_t code;
        size_t length = utf8_decode(text, &code);
        if (length == 0) length = 1;
        bool is_joiner = code == 0x200c || code == 0x200d;
        if (length > 1 && looks_like_space(code)) {
            *kept++ = ' ';
            follows_ascii = true;
        } else if (length == 1 || !(is_invisible(code) || (is_joiner && follows_ascii))) {
            memmove(kept, text, length);
            kept += length;
            follows_ascii = length == 1;
        }
        text += length;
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

/// How many letters were added, dropped, changed or swapped with the next, or else SIZE_MAX when
/// that is too many for `word` to have been meant.
static size_t count_slips(const char *typed, const char *word) {
    size_t length = strlen(word), typed_length = strlen(typed);
    if (length > LONGEST_WORD || typed_length > LONGEST_WORD) return SIZE_MAX;

    uint8_t slips[LONGEST_WORD + 1][LONGEST_WORD + 1];  // between the first i and the first j
    for (size_t i = 0; i <= typed_length; i++) slips[i][0] = (uint8_t)i;
    for (size_t j = 0; j <= length; j++) slips[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= typed_length; i++) {
        for (size_t j = 1; j <= length; j++) {
            size_t changed =
                slips[i - 1][j - 1] + (size_t)!is_same_letter(typed[i - 1], word[j - 1]);
            size_t fewest = least(changed, least(slips[i - 1][j], slips[i][j - 1]) + 1);
            if (i > 1 && j > 1 && is_same_letter(typed[i - 1], word[j - 2])
                && is_same_letter(typed[i - 2], word[j - 1]))
                fewest = least(fewest, slips[i - 2][j - 2] + 1u);
            slips[i][j] = (uint8_t)fewest;
        }
    }
    size_t count = slips[typed_length][length];
    return count <= (length > 4 ? 2 : 1) ? count : SIZE_MAX;
}

bool text_resembles(const char *typed, const char *word) {
    return count_slips(typed, word) != SIZE_MAX;
}

const char *text_nearest(const char *typed, const char *const *words, size_t count) {
    const char *nearest = NULL;
    size_t length = strlen(typed), fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t slips = count_slips(typed, words[i]);
        if (slips >= strlen(words[i])) slips = SIZE_MAX;  // nothing of it is left
        if (length >= SHORTEST_BEGINNING && strncasecmp(typed, words[i], length) == 0)
            slips = least(slips, 2);
        if (slips >= fewest) continue;
        fewest = slips;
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
