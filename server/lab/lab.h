// Runs a game on the host's clock, which may pause it, slow it, turn it back and change it. It does
// no I/O. With nothing asked of it, a tick is one game_step. On each of the host's ticks:
//
//     lab_attend(&lab, audience);
//     lab_submit(&lab, &shots);
//     TickResult showing = lab_tick(&lab);
//     if (lab.has_new_step) record(&lab.new_step);
//     lab_obey, of requests.h, for whatever was asked
//
// After a rewind the journal is played again. Any command ends that future.
#pragma once

#include "server/lab/grabs.h"
#include "server/timeline/history.h"
#include "server/timeline/time_control.h"

enum {
    LAB_SNAPSHOT_SPACING = 30,    // ticks, unless the world is too large for that
    LAB_SEEK_TIME = 8000000,      // ns of each of the host's ticks, by the game's clock
    LAB_SEEK_STEPS = 16,          // instead of that, for a game without a clock
    MAX_CHANGES_PER_STEP = 1024,  // which bounds what a long pause adds to the journal
};

/// What a recording needs beyond the new steps. Both functions may be NULL.
typedef struct {
    void *context;
    /// The game may be about to leave the state of its last new step, other than by stepping on.
    void (*holds)(void *context, Game *game);
    /// The game is `ticks` behind its last new step, and its next step will be a new one.
    void (*went_back)(void *context, const Game *game, uint64_t ticks);
} LabHooks;

typedef struct {
    bool wants_history;   // somebody may come to rewind
    bool can_end_pause;   // somebody who is here may control time
    bool is_anyone_here;  // a lesson waits for that
} Audience;

/// Others read the first five fields, and move and release the grabs.
typedef struct {
    Game *game;
    TimeControl control;
    Grabs grabs;
    bool has_new_step;      // in the last lab_tick: one that had not been run before
    GameCommands new_step;  // all that it was given

    LabHooks hooks;
    uint64_t (*clock)(void);
    uint64_t step_time;
    History history;

    GameCommands waiting;  // for the next lab_tick, or for the end of a seek
    GameCommands newest;   // of the furthest tick, which has not been stepped
    size_t applied;        // how many of those the game has had
    uint32_t changes;      // that were asked for since the last step

    bool has_shot;
    Firing last_shot;
    uint64_t last_shot_tick;
    bool is_retaking;
    WorldSettings retake_world_settings;

    bool is_teaching, is_awaiting_audience, is_paused_by_lesson;
    const LessonCue *cue;  // that the world has reached
    bool is_cue_due;       // it has yet to pause or slow the world
} Lab;

/// Borrows a game that has not stepped, and must not move. `may_teach` says whether to carry out
/// the scene's lesson, if it has one.
void lab_create(Lab *lab, Game *game, LabHooks hooks, bool may_teach);

/// Accepts all zeroes.
void lab_destroy(Lab *lab);

/// Starts or drops the history, and ends a pause or slow motion that nobody else could.
void lab_attend(Lab *lab, Audience audience);

/// Valid commands, for the tick that is shown. In a pause they are seen at once, and during a seek
/// they wait for its end.
void lab_submit(Lab *lab, const GameCommands *commands);

TickResult lab_tick(Lab *lab);

LabTime lab_time(const Lab *lab);

/// With any change that is still waiting.
WorldSettings lab_world_settings(const Lab *lab);

/// All zeroes outside a lesson.
const LessonPart *lab_lesson_part(const Lab *lab);

/// For requests.c: ties the waiting commands to the tick that is shown, unless a seek is under way.
void lab_settle(Lab *lab);
