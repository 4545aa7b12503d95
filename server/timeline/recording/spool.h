// Writes to a file on a thread of its own, so that a slow disk holds up nobody.
#pragma once

#include "common/protocol/time.h"
#include "server/timeline/recording/recording_folder.h"
#include "server/timeline/recording/writer.h"

typedef struct Spool Spool;

/// The failure of a spool whose disk did not keep up. All others are values of errno.
#define SPOOL_TOO_SLOW (-1)

/// No failure: all was written, but the disk had yet to say that it is stored.
#define SPOOL_UNSYNCED (-2)

#define SPOOL_FOREVER (-1)

/// Takes over `descriptor`. It accepts bytes while fewer than `limit` are unwritten. When it cannot
/// start, it returns NULL with errno set, and the descriptor is still the caller's. If the file is
/// the newest of a `folder`, the spool keeps a copy of that, and keeps it within its limit.
Spool *spool_start(int descriptor, size_t limit, const RecordingFolder *folder);

/// Whether it has a folder, and has done with the last spool_rotate.
bool spool_can_rotate(Spool *spool);

/// Ends the file after the bytes so far. Those to come go to a new one, after `opening`, which it
/// takes over and which may be empty.
void spool_rotate(Spool *spool, RecordingOpening opening);

/// Takes all of `bytes`, and leaves it empty. When the spool is full, it waits if it may, and else
/// fails. Returns 0, or the spool's first failure, after which it accepts nothing more.
int spool_write(Spool *spool, Bytes *bytes, bool may_wait);

/// Waits for the rest to be written and synced, for `timeout` at most, closes the file and frees
/// the spool. Returns 0, SPOOL_UNSYNCED or the first failure.
int spool_finish(Spool *spool, Nanoseconds timeout);
