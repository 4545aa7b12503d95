// Reading and writing UTF-8, a character at a time. Text ends in a zero.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char text[5];
} Utf8;

/// The length in bytes of the character at `text`, or 0 if it is not a valid one.
size_t utf8_decode(const char *text, uint32_t *code);

/// Gives the character at `*at` and steps over it. A byte that begins none is U+FFFD.
uint32_t utf8_next(const char *text, size_t *at);

/// Where the character before `at` begins; 0 at the start.
size_t utf8_previous(const char *text, size_t at);

/// Empty for a number that is no character.
Utf8 utf8_encode(uint32_t code);

/// The character itself when it has no capital. For one thread only.
uint32_t utf8_capital(uint32_t code);
