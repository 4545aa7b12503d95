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

int ids_compare(const void *first, const void *second) {
    const uint32_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

void ids_sort_unique(Ids *ids) {
    if (ids->count < 2) return;
    qsort(ids->items, ids->count, sizeof *ids->items, ids_compare);
    size_t kept = 1;
    for (size_t i = 1; i < ids->count; i++)
        if (ids->items[i] != ids->items[kept - 1]) ids->items[kept++] = ids->items[i];
    ids->count = kept;
}
