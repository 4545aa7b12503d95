// Where a recording seeks, a little at a time. While resimulation matches its hashes, it restores
// the nearest checkpoint, or makes the world afresh, and the replayer steps on from there.
// Otherwise it jumps to the nearest full keyframe, and the keyframe player goes on from that.
#pragma once

#include "server/game/tick_result.h"
#include "server/timeline/checkpoints.h"
#include "server/timeline/playback/index.h"
#include "server/timeline/playback/posed_game.h"
#include "server/timeline/recording/replayer.h"

/// Others read the first group of fields. It holds pointers to itself, so it is not to be copied.
typedef struct {
    RecordingIndex index;
    RecordingReader reader;
    bool cannot_resimulate;  // another version of the simulation, or a hash differed
    bool uses_keyframes;     // in this world
    uint64_t tick;           // of the recording
    size_t world;            // as in a RecordingSegment
    Game *game;              // of that world, whatever has failed since
    char scene_name[256];

    TickChange change;    // since seeker_take_change
    bool must_jump;       // before it can go on
    uint64_t jumped_for;  // the goal that the keyframe player last sought
    GameOptions options;
    Replayer replayer;
    Checkpoints checkpoints;  // by the recording's ticks
    KeyframePlayer player;
    PosedGame posed;
    Game last_game;  // shown until another has been made
} Seeker;

typedef enum {
    SEEKER_OK,
    SEEKER_DIFFERS,  // as the error says; it uses keyframes from now on
    SEEKER_FAILED,   // as the error says; it may still be moved to other ticks
} SeekerResult;

/// It has no game until it has advanced. Close it whether this fails or not.
bool seeker_open(Seeker *seeker, RecordingSource source, GameOptions options, size_t budget,
                 Error *error);
void seeker_close(Seeker *seeker);

bool seeker_is_at(const Seeker *seeker, uint64_t tick);

/// Does one step's work, or one jump, towards a tick that it is not at, up to the last.
SeekerResult seeker_advance(Seeker *seeker, uint64_t goal, Error *error);

/// Brings the game up to date, and says how it has changed since the last call.
TickChange seeker_take_change(Seeker *seeker);
