#include "server/timeline/playback/cinema.h"

#include <inttypes.h>

#include "common/base/memory.h"
#include "server/timeline/playback/seeker.h"
#include "server/timeline/time_control.h"

enum { MAX_ADVANCES_PER_TICK = 3600, KEPT_NOTICES = 4 };

struct Cinema {
    Seeker seeker;
    TimeControl control;
    uint64_t last_tick;  // the recording's, unless it failed before that
    bool has_failed;
    size_t shown_world;
    Error notices[KEPT_NOTICES];  // by number
    uint64_t notices_taken, notices_added;
};

static Error *add_notice(Cinema *cinema) {
    if (cinema->notices_added - cinema->notices_taken == KEPT_NOTICES) cinema->notices_taken++;
    return &cinema->notices[cinema->notices_added++ % KEPT_NOTICES];
}

bool cinema_take_notice(Cinema *cinema, Error *notice) {
    if (cinema->notices_taken == cinema->notices_added) return false;
    *notice = cinema->notices[cinema->notices_taken++ % KEPT_NOTICES];
    return true;
}

Cinema *cinema_open(RecordingSource source, CinemaOptions options, Error *error) {
    Cinema *cinema = memory_allocate(1, sizeof *cinema);
    Seeker *seeker = &cinema->seeker;
    size_t budget = options.snapshot_bytes ? options.snapshot_bytes : CINEMA_SNAPSHOT_BYTES;
    if (!seeker_open(seeker, source, options.game, budget, error)
        || seeker_advance(seeker, 0, error) != SEEKER_OK) {
        cinema_close(cinema);
        return NULL;
    }
    seeker_show(seeker);
    cinema->shown_world = seeker->world;
    cinema->last_tick = seeker->timeline.last_tick;
    if (seeker->has_other_bits)
        error_set(add_notice(cinema),
                  "this recording is of simulation version %" PRIu64
                  ", not %d, so its keyframes are shown, with no contacts or sparks",
                  seeker->reader.simulation, SIMULATION_VERSION);
    else if (seeker->reader.begins_mid_world)
        error_set(add_notice(cinema), "this recording begins in the middle of a world, so that "
                                      "world's keyframes are shown, with no contacts or sparks");
    if (!seeker->timeline.is_complete)
        error_set(add_notice(cinema),
                  "this recording's end is missing, as after a kill or a full disk; the first "
                  "%.1f s are there",
                  (double)cinema->last_tick / TICKS_PER_SECOND);
    return cinema;
}

void cinema_close(Cinema *cinema) {
    if (!cinema) return;
    seeker_close(&cinema->seeker);
    free(cinema);
}

static void obey(Cinema *cinema, LabRequest request) {
    time_control_request(&cinema->control, &request, cinema_time(cinema), 0);
}

bool cinema_ask(Cinema *cinema, const LabRequest *request, Error *refusal) {
    uint64_t goal = cinema->control.is_seeking ? cinema->control.goal : cinema->seeker.tick;
    if (request->kind == LAB_RESTART || (request->kind == LAB_PLAY && goal >= cinema->last_tick)) {
        obey(cinema, (LabRequest){LAB_SEEK, .tick = 0});
        obey(cinema, (LabRequest){.kind = LAB_PLAY});
    } else if (lab_request_is_about_time(request->kind)) {
        obey(cinema, *request);
    } else {
        return error_fail(refusal, "this is a recording, so only time can be changed");
    }
    return true;
}

// If it could not even enter the goal's world, then all before that world is still good.
static void fail(Cinema *cinema, uint64_t goal, const Error *error) {
    const Seeker *seeker = &cinema->seeker;
    size_t world = timeline_segment_at(&seeker->timeline, goal)->world;
    uint64_t start = seeker->timeline.segments.items[world].tick;
    cinema->last_tick = start > seeker->tick ? start - 1 : seeker->tick;
    cinema->has_failed = true;
    error_set(add_notice(cinema), "this recording cannot go on: %s", error->message);
    obey(cinema, (LabRequest){LAB_SEEK, .tick = seeker->tick});
}

// A seeker that is lost begins again some way before the goal, which must then outlast this tick.
static void keep_goal(Cinema *cinema, uint64_t goal) {
    cinema->control.is_seeking = true;
    cinema->control.goal = goal;
}

static void turn_to_keyframes(Cinema *cinema, uint64_t goal) {
    error_set(add_notice(cinema),
              "stepping this recording again gave other bits by %.1f s, so its keyframes are "
              "shown, with no contacts or sparks",
              (double)cinema->seeker.tick / TICKS_PER_SECOND);
    keep_goal(cinema, goal);
}

static void advance_towards(Cinema *cinema, uint64_t goal) {
    Seeker *seeker = &cinema->seeker;
    uint64_t (*clock)(void) = seeker->options.clock;
    uint64_t start = clock ? clock() : 0;
    for (int i = 0; i < MAX_ADVANCES_PER_TICK && !seeker_is_at(seeker, goal); i++) {
        if (i > 0 && clock && clock() - start >= CINEMA_SEEK_TIME) return;
        Error error;
        SeekerResult result = seeker_advance(seeker, goal, &error);
        if (result == SEEKER_DIFFERS) turn_to_keyframes(cinema, goal);
        if (result != SEEKER_FAILED) continue;
        fail(cinema, goal, &error);
        return;
    }
    if (seeker_is_at(seeker, goal)) time_control_arrive(&cinema->control);
}

static void play(Cinema *cinema) {
    const Seeker *seeker = &cinema->seeker;
    if (!seeker->is_lost && !seeker_is_at(seeker, seeker->tick)) {
        advance_towards(cinema, seeker->tick);  // a rewind in the recording takes its time
        return;
    }
    if (!time_control_tick(&cinema->control)) return;
    if (seeker->tick >= cinema->last_tick) {
        obey(cinema, (LabRequest){.kind = LAB_PAUSE});
        return;
    }
    if (seeker->is_lost) keep_goal(cinema, seeker->tick + 1);
    advance_towards(cinema, seeker->tick + 1);
}

TickResult cinema_tick(Cinema *cinema, bool *is_new_world) {
    Seeker *seeker = &cinema->seeker;
    if (cinema->control.is_seeking)
        advance_towards(cinema, cinema->control.goal);
    else
        play(cinema);
    *is_new_world = seeker->world != cinema->shown_world;
    cinema->shown_world = seeker->world;
    TickResult tick_result = {.change = seeker_show(seeker),
                              .time = cinema_time(cinema),
                              .step_time = seeker->uses_keyframes ? 0 : seeker->replayer.step_time};
    tick_result.game = seeker->game;
    time_control_fill_result(&cinema->control, &tick_result);
    return tick_result;
}

Game *cinema_game(Cinema *cinema) {
    return cinema->seeker.game;
}

const char *cinema_scene_name(const Cinema *cinema) {
    return cinema->seeker.scene_name;
}

LabTime cinema_time(const Cinema *cinema) {
    return (LabTime){cinema->seeker.tick, 0, cinema->last_tick};
}

LabStatus cinema_status(const Cinema *cinema) {
    LabStatus status = {.is_recording = true,
                        .has_world_settings = true,
                        .world_settings = cinema->seeker.game->world_settings};
    time_control_fill_status(&cinema->control, &status);
    return status;
}

bool cinema_has_failed(const Cinema *cinema) {
    return cinema->has_failed;
}
