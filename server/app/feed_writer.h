// Writes what a world shows, tick by tick, as common/protocol/tick_feed.h has it.
#pragma once

#include <stdio.h>

#include "common/protocol/tick_feed.h"
#include "server/replication/snapshot_builder.h"

/// All zeroes but for the file is ready to use.
typedef struct {
    FILE *file;
    char notice[sizeof((FeedTick *)0)->notice];  // goes with the next tick

    bool has_snapshot;
    SnapshotBuilder builder;  // for the shapes and the impacts that a player would be sent
    Update update;            // scratch, as are the rest
    ARRAY(FeedBody) bodies;
    ARRAY(FeedShot) shots;
} FeedWriter;

/// These return false once the reader has gone.
bool feed_write_start(FeedWriter *writer, uint64_t last_tick);
bool feed_write_progress(FeedWriter *writer, uint64_t tick);

/// The game has at most MAX_BODIES bodies. The first is a new world in any case.
bool feed_write_tick(FeedWriter *writer, const TickResult *tick_result, bool is_new_world);

void feed_writer_free(FeedWriter *writer);
