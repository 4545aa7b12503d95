#include "server/physics/dynamics/pair_set.h"

static uint64_t key_of(BodyId a, BodyId b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static size_t home_of(const PairSet *set, uint64_t key) {
    return (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & (set->keys.count - 1);
}

/// The first place from `place` on that has the key, or is empty.
static size_t probe(const PairSet *set, size_t place, uint64_t key) {
    while (set->keys.items[place] != key && set->keys.items[place] != 0)
        place = (place + 1) & (set->keys.count - 1);
    return place;
}

static void insert(PairSet *set, uint64_t key) {
    set->keys.items[probe(set, home_of(set, key), 0)] = key;
}

void pair_set_add(PairSet *set, BodyId a, BodyId b) {
    if (2 * ++set->count > set->keys.count) {
        PairSet larger = {.count = set->count};
        array_resize(&larger.keys, set->keys.count > 0 ? 2 * set->keys.count : 16);
        for (size_t i = 0; i < set->keys.count; i++)
            if (set->keys.items[i] != 0) insert(&larger, set->keys.items[i]);
        array_free(&set->keys);
        *set = larger;
    }
    insert(set, key_of(a, b));
}

bool pair_set_has(const PairSet *set, BodyId a, BodyId b) {
    uint64_t key = key_of(a, b);
    return set->count > 0 && set->keys.items[probe(set, home_of(set, key), key)] != 0;
}

bool pair_set_remove(PairSet *set, BodyId a, BodyId b) {
    if (!pair_set_has(set, a, b)) return false;
    uint64_t *keys = set->keys.items, key = key_of(a, b);
    size_t mask = set->keys.count - 1, place = probe(set, home_of(set, key), key);
    keys[place] = 0;
    set->count--;
    // A later key of the same run may have been probed for across the new gap.
    for (place = (place + 1) & mask; keys[place] != 0; place = (place + 1) & mask) {
        key = keys[place];
        keys[place] = 0;
        insert(set, key);
    }
    return true;
}

void pair_set_clear(PairSet *set) {
    for (size_t i = 0; set->count > 0 && i < set->keys.count; i++) set->keys.items[i] = 0;
    set->count = 0;
}
