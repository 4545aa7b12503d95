#include "server/timeline/playback/index.h"

#include <inttypes.h>

#include "common/protocol/limits.h"
#include "server/timeline/recording/journal.h"

static void find_reaches(RecordingIndex *index) {
    RecordingSegment *segments = index->segments.items;
    uint64_t earliest_rewind = UINT64_MAX;
    for (size_t i = index->segments.count; i-- > 0;) {
        RecordingSegment *segment = &segments[i];
        uint64_t steps = segment->tick - segments[segment->world].tick - segment->undone;
        segment->earliest_rewind = earliest_rewind;
        if (steps < earliest_rewind) earliest_rewind = steps;
        if (segment->world == i) earliest_rewind = UINT64_MAX;
    }
}

static void note_world_settings(RecordingIndex *index, RecordingReader *reader) {
    uint32_t type = reader->head.type;
    if (type == CHUNK_WORLD || type == CHUNK_BACK)
        array_push(&index->world_settings,
                   (WorldSettingsChange){reader->head.tick, reader->world.world_settings});
    for (Cursor *in = &reader->rest; type == CHUNK_TICKS && in->left > 0 && !in->has_failed;) {
        uint64_t due = cursor_varint(in, reader->span.end - reader->span.start - 1);
        GameCommand command;
        if (journal_take(in, &command, &(Error){0})
            && command.kind == GAME_COMMAND_SET_WORLD_SETTINGS)
            array_push(&index->world_settings,
                       (WorldSettingsChange){reader->span.start + due + 1, command.world_settings});
    }
}

// A segment counts once its poses have followed, for the file may have been cut between the two.
bool recording_index_read(RecordingIndex *index, RecordingReader *reader, Error *error) {
    *index = (RecordingIndex){0};
    RecordingSegment segment = {0};
    for (bool is_waiting = false; reader->head.type != CHUNK_DONE;) {
        if (!recording_next(reader, error)) return false;
        uint32_t type = reader->head.type;
        if (type == CHUNK_WORLD && reader->world.body_count > MAX_BODIES)
            return error_fail(error, "has a world of %" PRIu32 " bodies, and at most %d are shown",
                              reader->world.body_count, MAX_BODIES);
        if (type == CHUNK_WORLD)
            segment = (RecordingSegment){.world = index->segments.count,
                                         .offset = reader->offset,
                                         .worlds_before = reader->world_count - 1};
        if (reader->world.is_continued) note_world_settings(index, reader);
        segment.tick = reader->head.tick;
        segment.undone = reader->world.undone;
        if (type == CHUNK_FULL && is_waiting) array_push(&index->segments, segment);
        is_waiting = type == CHUNK_WORLD || type == CHUNK_BACK;
    }
    index->last_tick = reader->span.end;
    index->is_complete = reader->is_complete;
    find_reaches(index);
    return index->segments.count > 0 || error_fail(error, "ends before its first world");
}

void recording_index_free(RecordingIndex *index) {
    array_free(&index->segments);
    array_free(&index->world_settings);
}

const RecordingSegment *recording_index_segment_at(const RecordingIndex *index, uint64_t tick) {
    size_t low = 0, high = index->segments.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (index->segments.items[middle].tick <= tick)
            low = middle;
        else
            high = middle;
    }
    return &index->segments.items[low];
}

const WorldSettings *recording_index_world_settings_at(const RecordingIndex *index, uint64_t tick) {
    size_t last = index->world_settings.count - 1;
    while (last > 0 && index->world_settings.items[last].tick > tick) last--;
    return &index->world_settings.items[last].world_settings;
}
