// Allocation that cannot fail: running out of memory ends the program with a message.
// Release what these return with free().
#pragma once

#include <stddef.h>
#include <stdlib.h>

/// The number of elements of a true array.
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/// Room for `count` elements of `size` bytes, zeroed.
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t size);

/// As realloc: `block` may be NULL, and added bytes are not zeroed.
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t size);

/// Room that begins on a cache line, not zeroed.
__attribute__((returns_nonnull)) void *memory_allocate_aligned(size_t count, size_t size);
