// The timeline of a game that is being played. With nothing asked of it, a tick is one game_step.
// After a rewind the same commands are played again, until a new one discards that future. It also
// runs the scene's lesson, whose cues pause and slow the game.
#pragma once

#include "server/timeline/history.h"
#include "server/timeline/time_control.h"
#include "server/timeline/timeline.h"

enum {
    LIVE_CHECKPOINT_SPACING = 30,  // ticks, unless the world is too large for that
    MAX_CHANGES_PER_STEP = 1024,   // besides shots: bounds what a long pause adds to the journal
};

/// How server/lab takes part in the timeline.
typedef struct {
    void *context;
    /// Takes the requests that are not about time.
    bool (*request)(void *context, const LabAction *action, Error *refusal);
    /// A submitted command is about to be given to the present tick, after `count` others at
    /// `earlier` that the game has yet to have. It may be changed.
    void (*will_commit)(void *context, GameCommand *command, const GameCommand *earlier,
                        size_t count);
    void (*will_step)(void *context);
    void (*did_seek)(void *context);
} ExperimentHooks;

typedef struct {
    const char *scene_name;  // borrowed
    bool runs_lesson;        // if the scene has one
    RewindHooks recorder;
} LiveOptions;

/// Others read the first group of fields.
typedef struct {
    Timeline timeline;
    Game *game;
    TimeControl control;
    GameCommands new_step;          // all that the last new step was given
    bool is_retaking;               // from live_retake until it is back at that tick
    WorldSettings retake_settings;  // which it takes along; others may change them meanwhile

    LiveOptions options;
    ExperimentHooks experiments;
    uint64_t (*clock)(void);
    uint64_t step_time;
    bool has_new_step;  // in this advance
    History history;

    GameCommands waiting;  // for the next advance, or for the end of a seek
    GameCommands newest;   // of the furthest tick, which has not been stepped
    size_t applied;        // how many of those the game has had

    bool has_lesson, is_awaiting_audience, is_paused_by_lesson;
    const LessonCue *cue;  // that the world has reached
    bool is_cue_due;       // it has yet to pause or slow the world
} LiveTimeline;

/// Borrows a game that has not stepped, and must not move.
void live_create(LiveTimeline *live, Game *game, LiveOptions options, ExperimentHooks experiments);

/// Accepts all zeroes.
void live_destroy(LiveTimeline *live);

// ---- For experiments. Ticks are those of LabTime. ----

/// A valid command, for the tick that is shown. In a pause it is seen at once, and during a seek it
/// waits for the end.
void live_submit(LiveTimeline *live, GameCommand command);

/// How many of that kind were submitted, and have yet to reach the game.
size_t live_count_pending(const LiveTimeline *live, GameCommandKind kind);

/// Those of a tick that can be sought. They are valid until the next call.
const GameCommands *live_commands_at(LiveTimeline *live, uint64_t tick);

/// Goes back to a tick that can be sought, gives it the same commands and the present world
/// settings, and plays on. A seek that is asked for meanwhile cancels it.
void live_retake(LiveTimeline *live, uint64_t tick);
