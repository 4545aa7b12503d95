#include "server/physics/arrays.h"

#include <string.h>

#include "common/base/memory.h"

void *array_grow_aligned(void *items, size_t count, size_t *capacity, size_t wanted,
                         size_t item_size) {
    if (items && wanted <= *capacity) return items;
    *capacity = wanted + wanted / 2 + 8;
    void *grown = memory_allocate_aligned(*capacity, item_size);
    if (items) memcpy(grown, items, count * item_size);
    free(items);
    return grown;
}
