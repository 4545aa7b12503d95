#include "server/cinema/programme.h"

#include <inttypes.h>

#include "common/protocol/limits.h"

static void find_reaches(Programme *programme) {
    Splice *splices = programme->splices.items;
    uint64_t reach = UINT64_MAX;
    for (size_t i = programme->splices.count; i-- > 0;) {
        Splice *splice = &splices[i];
        uint64_t steps = splice->tick - splices[splice->world].tick - splice->undone;
        splice->reach = reach;
        if (steps < reach) reach = steps;
        if (splice->world == i) reach = UINT64_MAX;
    }
}

// A splice counts once its poses have followed, for the file may have been cut between the two.
bool programme_read(Programme *programme, RecordingReader *reader, Error *error) {
    *programme = (Programme){0};
    Splice splice = {0};
    for (bool is_waiting = false; reader->head.type != CHUNK_DONE;) {
        if (!recording_next(reader, error)) return false;
        uint32_t type = reader->head.type;
        if (type == CHUNK_WORLD && reader->world.body_count > MAX_BODIES)
            return error_fail(error, "has a world of %" PRIu32 " bodies, and at most %d are shown",
                              reader->world.body_count, MAX_BODIES);
        if (type == CHUNK_WORLD)
            splice = (Splice){.world = programme->splices.count,
                              .offset = reader->offset,
                              .worlds_before = reader->world_count - 1};
        splice.tick = reader->head.tick;
        splice.undone = reader->world.undone;
        if (type == CHUNK_FULL && is_waiting) array_push(&programme->splices, splice);
        is_waiting = type == CHUNK_WORLD || type == CHUNK_BACK;
    }
    programme->last_tick = reader->span.end;
    programme->is_complete = reader->is_complete;
    find_reaches(programme);
    return programme->splices.count > 0 || error_fail(error, "ends before its first world");
}

void programme_free(Programme *programme) {
    array_free(&programme->splices);
}

const Splice *programme_splice_at(const Programme *programme, uint64_t tick) {
    size_t low = 0, high = programme->splices.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (programme->splices.items[middle].tick <= tick)
            low = middle;
        else
            high = middle;
    }
    return &programme->splices.items[low];
}

void programme_find_world(const Programme *programme, const Splice *splice,
                          RecordingReader *reader) {
    const Splice *world = &programme->splices.items[splice->world];
    reader->next_offset = world->offset;
    reader->world_count = world->worlds_before;
    reader->last_type = 0;
    reader->last_tick = reader->span.end = world->tick;
}
