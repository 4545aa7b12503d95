#include "tests/admission/fixed_keys.h"

#include <string.h>

#include <sodium.h>

static uint64_t draws;

static void draw(void *bytes, size_t size) {
    uint8_t seed[randombytes_SEEDBYTES] = {0};
    memcpy(seed, &draws, sizeof draws);
    draws++;
    randombytes_buf_deterministic(bytes, size, seed);
}

void fixed_keys_restart(void) {
    static randombytes_implementation fixed = {.buf = draw};
    randombytes_set_implementation(&fixed);
    if (sodium_init() < 0) abort();  // it draws, but only the first time
    draws = 0;
}
