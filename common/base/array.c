#include "common/base/array.h"

#include <string.h>

#include "common/base/memory.h"

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    if (items && wanted <= *capacity) return items;
    size_t doubled = *capacity ? 2 * *capacity : 8;
    *capacity = wanted > doubled ? wanted : doubled;
    return memory_resize(items, *capacity, item_size);
}

void *array_set_count(void *items, size_t *count, size_t *capacity, size_t wanted,
                      size_t item_size) {
    char *bytes = array_grow(items, capacity, wanted, item_size);
    if (wanted > *count) memset(bytes + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return bytes;
}

void *array_copy_items(void *items, size_t *capacity, const void *from, size_t count,
                       size_t item_size) {
    void *room = array_grow(items, capacity, count, item_size);
    if (count > 0) memcpy(room, from, count * item_size);
    return room;
}
