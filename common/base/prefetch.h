#pragma once

#include <stddef.h>

/// Asks the cache for every line of an object that will soon be needed.
static inline void prefetch(const void *object, size_t size) {
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)object + at);
    __builtin_prefetch((const char *)object + size - 1);
}
