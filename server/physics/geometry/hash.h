// A quick hash of words, for shapes' contents. It is no defence against a chosen collision.
#pragma once

#include <stdint.h>
#include <string.h>

/// Adds `size` bytes, a multiple of four, that have no padding among them.
static inline uint64_t hash_words(uint64_t hash, const void *words, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + i, sizeof word);
        hash = (hash + word + 1) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}
