#include "common/base/utf8.h"

#include <string.h>
#include <utf8proc.h>

uint32_t utf8_next(const char *text, size_t *at) {
    const char *rest = text + *at;
    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)rest,
                                               (utf8proc_ssize_t)strnlen(rest, 3) + 1, &code);
    *at += length > 0 ? (size_t)length : 1;
    return length > 0 ? (uint32_t)code : UTF8_REPLACEMENT;
}

size_t utf8_previous(const char *text, size_t at) {
    while (at > 0 && (text[--at] & 0xc0) == 0x80) continue;
    return at;
}

Utf8 utf8_encode(uint32_t code) {
    Utf8 result = {0};
    if (utf8proc_codepoint_valid((utf8proc_int32_t)code))
        utf8proc_encode_char((utf8proc_int32_t)code, (utf8proc_uint8_t *)result.text);
    return result;
}

uint32_t utf8_capital(uint32_t code) {
    return code == U'ß' ? code : (uint32_t)utf8proc_toupper((utf8proc_int32_t)code);
}
