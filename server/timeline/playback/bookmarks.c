#include "server/timeline/playback/bookmarks.h"

#include <string.h>

/// The one that leaves the smallest gap for its distance from `tick`.
static size_t least_missed(const Bookmarks *bookmarks, uint64_t tick) {
    const Bookmark *marks = bookmarks->marks.items;
    size_t count = bookmarks->marks.count, least = 0;
    double least_loss = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double at = (double)marks[i].tick, before = i > 0 ? (double)marks[i - 1].tick : 0;
        double after = i + 1 < count ? (double)marks[i + 1].tick : at + TICKS_PER_SECOND;
        double loss = (after - before) / (fabs(at - (double)tick) + TICKS_PER_SECOND);
        if (loss >= least_loss) continue;
        least_loss = loss;
        least = i;
    }
    return least;
}

static void drop(Bookmarks *bookmarks, size_t index) {
    Bookmark *mark = &bookmarks->marks.items[index];
    bookmarks->bytes -= history_snapshot_bytes(&mark->game);
    game_destroy(&mark->game);
    memmove(mark, mark + 1, (--bookmarks->marks.count - index) * sizeof *mark);
}

void bookmarks_add(Bookmarks *bookmarks, const Replayer *replayer) {
    uint64_t tick = replayer->tick;
    size_t size = history_snapshot_bytes(&replayer->game);
    if (size > bookmarks->budget || bookmarks_find(bookmarks, tick, tick)) return;
    while (bookmarks->bytes + size > bookmarks->budget || bookmarks->marks.count == MAX_BOOKMARKS)
        drop(bookmarks, least_missed(bookmarks, tick));

    array_push(&bookmarks->marks, (Bookmark){0});
    Bookmark *mark = &bookmarks->marks.items[bookmarks->marks.count - 1];
    for (; mark > bookmarks->marks.items && mark[-1].tick > tick; mark--) *mark = mark[-1];
    const RecordingReader *reader = replayer->reader;
    *mark = (Bookmark){.tick = tick,
                       .next_offset = reader->next_offset,
                       .undone = reader->world.undone,
                       .span = reader->span,
                       .head = reader->head,
                       .last_type = reader->last_type};
    game_copy(&mark->game, &replayer->game);
    bookmarks->bytes += size;
}

const Bookmark *bookmarks_find(const Bookmarks *bookmarks, uint64_t first, uint64_t last) {
    for (size_t i = bookmarks->marks.count; i-- > 0;) {
        const Bookmark *mark = &bookmarks->marks.items[i];
        if (mark->tick <= last) return mark->tick >= first ? mark : NULL;
    }
    return NULL;
}

void bookmark_resume(const Bookmark *mark, Replayer *replayer) {
    RecordingReader *reader = replayer->reader;
    reader->next_offset = mark->next_offset;
    reader->world.undone = mark->undone;
    reader->span = mark->span;
    reader->head = mark->head;
    reader->last_type = mark->last_type;
    replayer_resume(replayer, &mark->game, mark->tick);
}

void bookmarks_free(Bookmarks *bookmarks) {
    while (bookmarks->marks.count > 0) drop(bookmarks, bookmarks->marks.count - 1);
    array_free(&bookmarks->marks);
}
