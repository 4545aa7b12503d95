#include "common/base/memory.h"

#include "common/base/error.h"

static void *checked(void *block, size_t count, size_t size) {
    if (block) return block;
    Error error;
    error_set(&error, "out of memory, asking for %zu times %zu bytes", count, size);
    exit((int)error_report(&error, EXIT_STATUS_FAILED));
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
