#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char text[5];
} Utf8;

/// Gives the character at `*at` and steps over it. A byte that begins none is U+FFFD.
uint32_t utf8_next(const char *text, size_t *at);

/// Where the character before `at` begins; 0 at the start.
size_t utf8_previous(const char *text, size_t at);

/// The character itself when it has no capital.
uint32_t utf8_capital(uint32_t code);

/// Empty for a number that is no character.
Utf8 utf8_encode(uint32_t code);
