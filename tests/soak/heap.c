#include "tests/soak/heap.h"

#include <malloc.h>
#include <stdlib.h>

// Only a sanitiser's allocator defines this.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

/// glibc counts the small blocks in a thread's cache as in use. Filling the cache makes that a
/// constant.
static void fill_thread_cache(void) {
    enum { SMALLEST = 24, LARGEST = 1032, STRIDE = 16, BLOCKS = 32 };
    for (size_t size = SMALLEST; size <= LARGEST; size += STRIDE) {
        void *volatile blocks[BLOCKS];
        for (size_t i = 0; i < BLOCKS; i++) blocks[i] = malloc(size);
        for (size_t i = 0; i < BLOCKS; i++) free(blocks[i]);
    }
}

size_t heap_in_use(void) {
    if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
    fill_thread_cache();
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
