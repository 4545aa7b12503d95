#pragma once

#include <stddef.h>

/// Asks the cache for every line of an object that will soon be needed.
static inline void prefetch(const void *object, size_t size) {
    for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)object + at);
    __builtin_prefetch((const char *)object + size - 1);
    __asm__ volatile("");  // or GCC drops a function that does nothing else
}

/// The same for whole lines that will be written, which another core must first give up.
static inline void prefetch_to_write(const void *object, size_t size) {
    for (const char *at = object; at < (const char *)object + size; at += 64) {
#if defined(__x86_64__)
        __asm__ volatile("prefetchw %0" : : "m"(*at));
#else
        __builtin_prefetch(at, 1);
        __asm__ volatile("");
#endif
    }
}
