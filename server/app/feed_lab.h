// The lab's readings for the tick feed. A player is sent a choice of them, and a film gets all.
#pragma once

#include "common/protocol/tick_feed.h"
#include "server/lab/measurement/instruments.h"

/// Set the first two, which may both be zero.
typedef struct {
    uint32_t shows;
    bool has_lesson;           // whose parts add to those
    Instruments *instruments;  // their ledger alone, since they pace the rest
    WorldMarks marks;
    WorldBonds bonds;
    Inspector inspector;
} FeedLab;

/// Writes what follows a tick's joints to standard output. Returns false once the reader has gone.
bool feed_lab_write(FeedLab *lab, const TickResult *result, SlotMap slots, bool is_cut);

void feed_lab_free(FeedLab *lab);
