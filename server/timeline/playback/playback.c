#include "server/timeline/playback/playback.h"

#include <inttypes.h>

#include "common/base/memory.h"
#include "server/timeline/playback/seeker.h"
#include "server/timeline/time_control.h"

enum { SEEK_STEPS_WITHOUT_CLOCK = 3600, KEPT_NOTICES = 4 };

struct Playback {
    Timeline timeline;
    Seeker seeker;
    TimeControl control;
    uint64_t last_tick;  // the recording's, unless it failed before that
    bool has_failed, is_waiting;
    size_t shown_world;
    Error notices[KEPT_NOTICES];  // by number
    uint64_t notices_taken, notices_added;
};

static Error *add_notice(Playback *playback) {
    if (playback->notices_added - playback->notices_taken == KEPT_NOTICES)
        playback->notices_taken++;
    return &playback->notices[playback->notices_added++ % KEPT_NOTICES];
}

bool playback_take_notice(Playback *playback, Error *notice) {
    if (playback->is_waiting || playback->notices_taken == playback->notices_added) return false;
    *notice = playback->notices[playback->notices_taken++ % KEPT_NOTICES];
    return true;
}

static LabTime time_of(const Playback *playback) {
    return (LabTime){playback->seeker.tick, 0, playback->last_tick};
}

static void control(Playback *playback, LabRequest request) {
    time_control_request(&playback->control, &request, time_of(playback), 0);
}

// If it could not even enter the goal's world, then all before that world is still good.
static void fail(Playback *playback, uint64_t goal, const Error *error) {
    const Seeker *seeker = &playback->seeker;
    size_t world = recording_index_segment_at(&seeker->index, goal)->world;
    uint64_t start = seeker->index.segments.items[world].tick;
    playback->last_tick = start > seeker->tick ? start - 1 : seeker->tick;
    playback->has_failed = true;
    error_set(add_notice(playback), "this recording cannot go on: %s", error->message);
    control(playback, (LabRequest){LAB_SEEK, .tick = seeker->tick});
}

// A seeker that must jump begins again some way before the goal, which must then outlast this tick.
static void keep_goal(Playback *playback, uint64_t goal) {
    playback->control.is_seeking = true;
    playback->control.goal = goal;
}

static void report_desync(Playback *playback, uint64_t goal) {
    error_set(add_notice(playback),
              "the replay no longer matches the recording by %.1f s, so its keyframes are "
              "shown, with no contacts or sparks",
              (double)playback->seeker.tick / TICKS_PER_SECOND);
    keep_goal(playback, goal);
}

static void advance_towards(Playback *playback, uint64_t goal) {
    Seeker *seeker = &playback->seeker;
    SeekSlice slice = seek_slice_begin(seeker->options.clock, SEEK_STEPS_WITHOUT_CLOCK);
    for (bool is_first = true; !seeker_is_at(seeker, goal); is_first = false) {
        if (!is_first && seek_slice_is_over(&slice)) return;
        Error error;
        SeekerResult result = seeker_advance(seeker, goal, &error);
        if (result == SEEKER_DIFFERS) report_desync(playback, goal);
        if (result != SEEKER_FAILED) continue;
        fail(playback, goal, &error);
        return;
    }
    playback->control.is_seeking = false;
}

static void play(Playback *playback) {
    const Seeker *seeker = &playback->seeker;
    if (!seeker->must_jump && !seeker_is_at(seeker, seeker->tick)) {
        advance_towards(playback, seeker->tick);  // a rewind in the recording takes its time
        return;
    }
    if (!time_control_tick(&playback->control)) return;
    if (seeker->tick >= playback->last_tick) {
        control(playback, (LabRequest){.kind = LAB_PAUSE});
        return;
    }
    if (seeker->must_jump) keep_goal(playback, seeker->tick + 1);
    advance_towards(playback, seeker->tick + 1);
}

// ---- The timeline ----

static bool request(Timeline *timeline, const LabAction *action, Error *refusal) {
    Playback *playback = (Playback *)timeline;
    LabRequestKind kind = action->request.kind;
    uint64_t goal = playback->control.is_seeking ? playback->control.goal : playback->seeker.tick;
    if (kind == LAB_RESTART || (kind == LAB_PLAY && goal >= playback->last_tick)) {
        control(playback, (LabRequest){LAB_SEEK, .tick = 0});
        control(playback, (LabRequest){.kind = LAB_PLAY});
    } else if (lab_request_is_about_time(kind)) {
        control(playback, action->request);
    } else {
        return error_fail(refusal, "this is a recording, so only time can be changed");
    }
    playback->is_waiting = false;
    return true;
}

static TimelineTick advance(Timeline *timeline, Audience audience, const GameCommands *shots) {
    (void)shots;  // the sessions refuse them all
    Playback *playback = (Playback *)timeline;
    Seeker *seeker = &playback->seeker;
    if (playback->is_waiting && audience.has_players)
        request(timeline, &(LabAction){.request.kind = LAB_PLAY}, &(Error){0});
    if (playback->control.is_seeking)
        advance_towards(playback, playback->control.goal);
    else
        play(playback);

    TickChange change = seeker_take_change(seeker);
    TimelineTick tick = {.result = {seeker->game, change, .time = time_of(playback)},
                         .is_new_step = change == TICK_STEPPED,
                         .is_new_world = seeker->world != playback->shown_world};
    playback->shown_world = seeker->world;
    if (!seeker->uses_keyframes) tick.result.step_time = seeker->replayer.step_time;
    time_control_fill_result(&playback->control, &tick.result);
    return tick;
}

static TimelineStatus status(const Timeline *timeline) {
    static const LessonPart no_lesson;
    const Playback *playback = (const Playback *)timeline;
    const Game *game = playback->seeker.game;
    TimelineStatus result = {.game = game,
                             .scene_name = playback->seeker.scene_name,
                             .time = time_of(playback),
                             .lab = {.is_recording = true, .world_settings = game->world_settings},
                             .lesson = &no_lesson,
                             .is_waiting = playback->is_waiting};
    time_control_fill_status(&playback->control, &result.lab);
    return result;
}

Playback *playback_open(RecordingSource source, PlaybackOptions options, Error *error) {
    Playback *playback = memory_allocate(1, sizeof *playback);
    playback->timeline = (Timeline){advance, request, status};
    playback->control.is_paused = playback->is_waiting = options.waits_for_player;
    Seeker *seeker = &playback->seeker;
    size_t budget = options.checkpoint_bytes ? options.checkpoint_bytes : CHECKPOINT_BUDGET_BYTES;
    if (!seeker_open(seeker, source, options.game, budget, error)
        || seeker_advance(seeker, 0, error) != SEEKER_OK) {
        playback_close(playback);
        return NULL;
    }
    seeker_take_change(seeker);
    playback->shown_world = seeker->world;
    playback->last_tick = seeker->index.last_tick;
    if (seeker->cannot_resimulate)
        error_set(add_notice(playback),
                  "this recording is of simulation version %" PRIu64
                  ", not %d, so its keyframes are shown, with no contacts or sparks",
                  seeker->reader.simulation, SIMULATION_VERSION);
    else if (seeker->reader.begins_mid_world)
        error_set(add_notice(playback), "this recording begins in the middle of a world, so that "
                                        "world's keyframes are shown, with no contacts or sparks");
    if (!seeker->index.is_complete)
        error_set(add_notice(playback),
                  "this recording's end is missing, as after a kill or a full disk; the first "
                  "%.1f s are there",
                  (double)playback->last_tick / TICKS_PER_SECOND);
    return playback;
}

void playback_close(Playback *playback) {
    if (!playback) return;
    seeker_close(&playback->seeker);
    free(playback);
}

Timeline *playback_timeline(Playback *playback) {
    return &playback->timeline;
}

bool playback_has_failed(const Playback *playback) {
    return playback->has_failed;
}
