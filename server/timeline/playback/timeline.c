#include "server/timeline/playback/timeline.h"

#include <inttypes.h>

#include "common/protocol/limits.h"
#include "server/timeline/recording/journal.h"

static void find_reaches(Timeline *timeline) {
    Segment *segments = timeline->segments.items;
    uint64_t reach = UINT64_MAX;
    for (size_t i = timeline->segments.count; i-- > 0;) {
        Segment *segment = &segments[i];
        uint64_t steps = segment->tick - segments[segment->world].tick - segment->undone;
        segment->reach = reach;
        if (steps < reach) reach = steps;
        if (segment->world == i) reach = UINT64_MAX;
    }
}

static void note_world_settings(Timeline *timeline, RecordingReader *reader) {
    uint32_t type = reader->head.type;
    if (type == CHUNK_WORLD || type == CHUNK_BACK)
        array_push(&timeline->world_settings,
                   (WorldSettingsChange){reader->head.tick, reader->world.world_settings});
    for (Cursor *in = &reader->rest; type == CHUNK_TICKS && in->left > 0 && !in->has_failed;) {
        uint64_t due = cursor_varint(in, reader->span.end - reader->span.start - 1);
        GameCommand command;
        if (journal_take(in, &command, &(Error){0})
            && command.kind == GAME_COMMAND_SET_WORLD_SETTINGS)
            array_push(&timeline->world_settings,
                       (WorldSettingsChange){reader->span.start + due + 1, command.world_settings});
    }
}

// A segment counts once its poses have followed, for the file may have been cut between the two.
bool timeline_read(Timeline *timeline, RecordingReader *reader, Error *error) {
    *timeline = (Timeline){0};
    Segment segment = {0};
    for (bool is_waiting = false; reader->head.type != CHUNK_DONE;) {
        if (!recording_next(reader, error)) return false;
        uint32_t type = reader->head.type;
        if (type == CHUNK_WORLD && reader->world.body_count > MAX_BODIES)
            return error_fail(error, "has a world of %" PRIu32 " bodies, and at most %d are shown",
                              reader->world.body_count, MAX_BODIES);
        if (type == CHUNK_WORLD)
            segment = (Segment){.world = timeline->segments.count,
                                .offset = reader->offset,
                                .worlds_before = reader->world_count - 1};
        if (reader->world.is_continued) note_world_settings(timeline, reader);
        segment.tick = reader->head.tick;
        segment.undone = reader->world.undone;
        if (type == CHUNK_FULL && is_waiting) array_push(&timeline->segments, segment);
        is_waiting = type == CHUNK_WORLD || type == CHUNK_BACK;
    }
    timeline->last_tick = reader->span.end;
    timeline->is_complete = reader->is_complete;
    find_reaches(timeline);
    return timeline->segments.count > 0 || error_fail(error, "ends before its first world");
}

void timeline_free(Timeline *timeline) {
    array_free(&timeline->segments);
    array_free(&timeline->world_settings);
}

const Segment *timeline_segment_at(const Timeline *timeline, uint64_t tick) {
    size_t low = 0, high = timeline->segments.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (timeline->segments.items[middle].tick <= tick)
            low = middle;
        else
            high = middle;
    }
    return &timeline->segments.items[low];
}

const WorldSettings *timeline_world_settings_at(const Timeline *timeline, uint64_t tick) {
    size_t last = timeline->world_settings.count - 1;
    while (last > 0 && timeline->world_settings.items[last].tick > tick) last--;
    return &timeline->world_settings.items[last].world_settings;
}

void timeline_find_world(const Timeline *timeline, const Segment *segment,
                         RecordingReader *reader) {
    const Segment *world = &timeline->segments.items[segment->world];
    reader->next_offset = world->offset;
    reader->world_count = world->worlds_before;
    reader->last_type = 0;
    reader->last_tick = reader->span.end = world->tick;
}
