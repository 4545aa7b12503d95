#include "server/game/modes/records.h"

#include <string.h>

/// A step of FNV-1a, on a word and not a byte.
static uint64_t mix(uint64_t hash, float metres) {
    return (hash ^ (uint64_t)llround((double)metres * 1000)) * UINT64_C(0x100000001b3);
}

uint64_t records_layout(const Game *game, uint32_t goal) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325) ^ goal;
    for (EntityId id = 0; id < game->body_count; id++) {
        Vec3 position = game_entity_state(game, id).pose.position;
        hash = mix(mix(mix(hash, position.x), position.y), position.z);
    }
    return hash;
}

static size_t index_of(const Records *records, const Name *scene, uint64_t layout) {
    size_t i = 0;
    while (i < records->count
           && (records->items[i].layout != layout
               || strcmp(records->items[i].scene.text, scene->text) != 0))
        i++;
    return i;
}

uint32_t records_find(const Records *records, const Name *scene, uint64_t layout) {
    size_t i = index_of(records, scene, layout);
    return i < records->count ? records->items[i].shots : 0;
}

void records_set(Records *records, const Record *record) {
    size_t old = index_of(records, &record->scene, record->layout);
    if (old == MAX_RECORDS) old = 0;
    if (old < records->count)
        memmove(&records->items[old], &records->items[old + 1],
                (--records->count - old) * sizeof(Record));
    records->items[records->count++] = *record;
    records->changes++;
}
