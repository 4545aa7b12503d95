// Steps a recording of this SIMULATION_VERSION again, and checks its hashes.
#pragma once

#include "server/timeline/history.h"
#include "server/timeline/recording/reader.h"

typedef struct {
    RecordingReader *reader;
    GameOptions options;

    Game game;              // from the first REPLAY_NEW_WORLD on
    uint64_t tick;          // of the recording
    uint64_t checked_tick;  // the last with a hash that matched
    uint64_t step_time;     // of the last step, by the options' clock

    bool has_unchecked_span, is_rewinding;
    History history;
    GameCommands commands;
} Replayer;

/// Borrows an open reader. Of `options`, the recording overrides those that change the bits.
Replayer replayer_start(RecordingReader *reader, GameOptions options);

/// Do not call it again after the end or a bad file. The game stays as it was then.
ReplayResult replayer_next(Replayer *replayer, Error *error);

/// In place of the first replayer_next, when another has read as far as the start of a world.
ReplayResult replayer_begin_world(Replayer *replayer, Error *error);

/// Goes on from a copy of the game that it had at `tick` of the recording, at the end of a span.
/// It is in that world, and the caller has put the reader back there. The world cannot then go
/// back further than that.
void replayer_resume(Replayer *replayer, const Game *game, uint64_t tick);

void replayer_free(Replayer *replayer);
