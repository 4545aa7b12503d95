#include "common/base/utf8.h"

#include <locale.h>
#include <stdbool.h>
#include <wctype.h>

enum { REPLACEMENT = 0xfffd };

/// In bytes, or 0 for a number that is no character.
static size_t encoded_length(uint32_t code) {
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (is_surrogate || code > 0x10ffff) return 0;
    return 1 + (size_t)(code >= 0x80) + (size_t)(code >= 0x800) + (size_t)(code >= 0x10000);
}

size_t utf8_decode(const char *text, uint32_t *code) {
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80) return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8) return 0;

    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | (bytes[i] & 0x3fu);
    }
    return encoded_length(*code) == length ? length : 0;
}

uint32_t utf8_next(const char *text, size_t *at) {
    uint32_t code;
    size_t length = utf8_decode(text + *at, &code);
    *at += length > 0 ? length : 1;
    return length > 0 ? code : REPLACEMENT;
}

size_t utf8_previous(const char *text, size_t at) {
    while (at > 0 && (text[--at] & 0xc0) == 0x80) continue;
    return at;
}

Utf8 utf8_encode(uint32_t code) {
    static const uint8_t first_marks[] = {0, 0, 0xc0, 0xe0, 0xf0};  // by length
    Utf8 result = {0};
    size_t length = encoded_length(code);
    if (length == 0) return result;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        result.text[i] = (char)(0x80 | (code & 0x3f));
    result.text[0] = (char)(first_marks[length] | code);
    return result;
}

uint32_t utf8_capital(uint32_t code) {
    // The program's own locale stays "C", which knows only ASCII.
    static locale_t unicode;
    if (!unicode) unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return unicode ? towupper_l(code, unicode) : towupper(code);
}
