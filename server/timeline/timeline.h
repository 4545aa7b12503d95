// The game that the players are shown, and its place in time. The host's clock never stops, but the
// game's can be paused, slowed, and moved to another tick. There are two kinds of timeline:
//
//     live.h                a game that is being played, with its last 30 s
//     playback/playback.h   a recording
//
// Neither does any I/O of its own.
#pragma once

#include "server/game/tick_result.h"

/// Who is connected, as far as a timeline cares.
typedef struct {
    bool wants_history;   // somebody may come to rewind
    bool can_end_pause;   // somebody who is here may control time
    bool is_anyone_here;  // a person, be it at the console: a lesson waits for that
    bool has_players;     // playback waits for that
} Audience;

/// A valid request, with what the host knows of its sender and of the body that it names.
typedef struct {
    LabRequest request;
    EntityId entity;  // what is in the request's slot, or NO_ENTITY
    uint32_t player;  // these two are for LAB_GRAB and LAB_RELEASE alone
    Pose camera;
} LabAction;

typedef struct {
    TickResult result;
    bool is_new_step;   // the game stepped, and not to repeat a step that a rewind undid
    bool is_new_world;  // the result's game is another world's, and must be sent afresh
} TimelineTick;

/// Its pointers are valid until the timeline advances.
typedef struct {
    const Game *game;
    const char *scene_name;
    LabTime time;
    LabStatus lab;  // but for the two fields about rights, which are the host's to fill in
    const LessonPart *lesson;  // all zeroes outside a lesson
    bool is_paused_by_lesson;
    bool is_waiting;  // for an audience
} TimelineStatus;

/// What a recorder needs to hear from a live timeline, besides the new steps. Both functions may be
/// NULL.
typedef struct {
    void *context;
    /// The game may be about to leave the state of its last new step, other than by stepping on.
    void (*will_leave_latest)(void *context, Game *game);
    /// The game is `ticks` behind its last new step, and its next step will be a new one.
    void (*did_rewind)(void *context, const Game *game, uint64_t ticks);
} RewindHooks;

/// The first field of each kind of timeline.
typedef struct Timeline Timeline;
struct Timeline {
    TimelineTick (*advance)(Timeline *timeline, Audience audience, const GameCommands *shots);
    bool (*request)(Timeline *timeline, const LabAction *action, Error *refusal);
    TimelineStatus (*status)(const Timeline *timeline);
};

/// Call it once for each tick of the host's clock, with the players' valid shots, or NULL.
static inline TimelineTick timeline_advance(Timeline *timeline, Audience audience,
                                            const GameCommands *shots) {
    return timeline->advance(timeline, audience, shots);
}

/// It takes effect as the timeline advances. A refusal is a sentence for the sender, whose rights
/// the caller has checked.
static inline bool timeline_request(Timeline *timeline, const LabAction *action, Error *refusal) {
    return timeline->request(timeline, action, refusal);
}

static inline TimelineStatus timeline_status(const Timeline *timeline) {
    return timeline->status(timeline);
}
