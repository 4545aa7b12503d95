// UTF-8, a character at a time: utf8proc, for text that ends in a zero.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { UTF8_REPLACEMENT = 0xfffd };

typedef struct {
    char text[5];
} Utf8;

/// Gives the character at `*at` and steps over it. An invalid byte is UTF8_REPLACEMENT.
uint32_t utf8_next(const char *text, size_t *at);

/// Where the character before `at` begins; 0 at the start.
size_t utf8_previous(const char *text, size_t at);

/// Empty for a number that is no character.
Utf8 utf8_encode(uint32_t code);

/// As printed on a key, so ß stays. So does a character that has no capital.
uint32_t utf8_capital(uint32_t code);
