#include "client/text/utf8.h"

#include <fontconfig/fontconfig.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <wctype.h>

enum { REPLACEMENT = 0xfffd, LONGEST = 4 };

static bool is_character(uint32_t code) {
    return code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

uint32_t utf8_next(const char *text, size_t *at) {
    const char *start = text + *at;
    FcChar32 code = 0;
    int length = FcUtf8ToUcs4((const FcChar8 *)start, &code, (int)strnlen(start, LONGEST));
    bool is_valid = length > 0 && is_character(code);
    *at += is_valid ? (size_t)length : 1;
    return is_valid ? code : REPLACEMENT;
}

size_t utf8_previous(const char *text, size_t at) {
    while (at > 0 && (text[--at] & 0xc0) == 0x80) continue;
    return at;
}

Utf8 utf8_encode(uint32_t code) {
    Utf8 result = {0};
    FcChar8 bytes[FC_UTF8_MAX_LEN];
    if (is_character(code)) memcpy(result.text, bytes, (size_t)FcUcs4ToUtf8(code, bytes));
    return result;
}

uint32_t utf8_capital(uint32_t code) {
    // The program's own locale stays "C", which knows only ASCII.
    static locale_t unicode;
    if (!unicode) unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return unicode ? towupper_l(code, unicode) : towupper(code);
}
