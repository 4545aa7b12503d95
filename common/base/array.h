// Growable arrays of any type. All zeroes is an empty array.
//
//     typedef ARRAY(Vec3) Points;
//     Points points = {0};
//     array_push(&points, vec3(1, 2, 3));
//     array_free(&points);
//
// The macros evaluate `array` more than once. Growing moves the items.
#pragma once

#include <stddef.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses
#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

/// Makes room for `wanted` items in all.
#define array_reserve(array, wanted)                                                               \
    ((array)->items = array_grow((array)->items, &(array)->capacity, (wanted),                     \
                                 sizeof(__typeof__(*(array)->items))))

/// Appends a value, which may be a compound literal.
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__),     \
     (void)(array)->count++)

/// Sets the count. Added items are zeroed.
#define array_resize(array, wanted)                                                                \
    ((array)->items = array_set_count((array)->items, &(array)->count, &(array)->capacity,         \
                                      (wanted), sizeof(__typeof__(*(array)->items))))

/// Gives `array` the items of `from`, which is another.
#define array_assign(array, from)                                                                  \
    ((array)->items = array_copy_items((array)->items, &(array)->capacity, (from)->items,          \
                                       (from)->count, sizeof(__typeof__(*(array)->items))),        \
     (void)((array)->count = (from)->count))

/// Removes and gives the last item, which must exist.
#define array_pop(array) ((array)->items[--(array)->count])

/// Empties the array and keeps its memory.
#define array_clear(array) ((void)((array)->count = 0))

#define array_free(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

// For the macros above.
__attribute__((returns_nonnull)) void *array_grow(void *items, size_t *capacity, size_t wanted,
                                                  size_t item_size);
__attribute__((returns_nonnull)) void *array_set_count(void *items, size_t *count, size_t *capacity,
                                                       size_t wanted, size_t item_size);
__attribute__((returns_nonnull)) void *
array_copy_items(void *items, size_t *capacity, const void *from, size_t count, size_t item_size);
