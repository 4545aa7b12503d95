// Snapshots from which a replayer can go on, within a budget of memory. When that is spent they
// thin out with their distance from the newest, so that a short way back stays quick.
#pragma once

#include "server/timeline/recording/replayer.h"

enum { MAX_BOOKMARKS = 256 };

typedef struct {
    uint64_t tick;  // of the recording
    Game game;

    // The reader's place.
    uint64_t next_offset, undone;
    RecordedSpan span;
    ChunkHead head;
    uint32_t last_type;
} Bookmark;

/// All zeroes but for the budget is none.
typedef struct {
    size_t budget, bytes;
    ARRAY(Bookmark) marks;  // by tick
} Bookmarks;

/// The replayer is at the end of a span. One at a tick that has a bookmark does nothing.
void bookmarks_add(Bookmarks *bookmarks, const Replayer *replayer);

/// The last from `first` to `last`, or NULL.
const Bookmark *bookmarks_find(const Bookmarks *bookmarks, uint64_t first, uint64_t last);

/// The replayer and its reader are somewhere in the bookmark's world.
void bookmark_resume(const Bookmark *mark, Replayer *replayer);

/// Leaves none.
void bookmarks_free(Bookmarks *bookmarks);
