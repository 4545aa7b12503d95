#include "common/base/memory.h"

#include <errno.h>
#include <stdio.h>

#include "common/base/error.h"

static void *checked(void *block, size_t count, size_t size) {
    if (block) return block;
    // Not through an Error: the physics library carries this file, and none of the text's code.
    fprintf(stderr, "%s: out of memory, asking for %zu times %zu bytes\n",
            program_invocation_short_name, count, size);
    exit(EXIT_STATUS_FAILED);
}

// A request for no bytes may be answered with NULL, so these never make one.

void *memory_allocate(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size), count, size);
}

void *memory_resize(void *block, size_t count, size_t size) {
    return checked(reallocarray(block, count ? count : 1, size), count, size);
}

void *memory_allocate_aligned(size_t count, size_t size) {
    enum { CACHE_LINE = 64 };
    size_t bytes = 0;
    void *block = NULL;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes)
        || posix_memalign(&block, CACHE_LINE, bytes) != 0)
        block = NULL;
    return checked(block, count, size);
}
