#include "server/cinema/cinema.h"

#include <inttypes.h>

#include "common/base/memory.h"
#include "server/cinema/deck.h"
#include "server/lab/pace.h"

enum { MAX_WINDS_PER_TICK = 3600, KEPT_NOTICES = 4 };

struct Cinema {
    Deck deck;
    Pace pace;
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
    Deck *deck = &cinema->deck;
    size_t budget = options.snapshot_bytes ? options.snapshot_bytes : CINEMA_SNAPSHOT_BYTES;
    if (!deck_open(deck, source, options.game, budget, error)
        || deck_wind(deck, 0, error) != DECK_OK) {
        cinema_close(cinema);
        return NULL;
    }
    deck_show(deck);
    cinema->shown_world = deck->world;
    cinema->last_tick = deck->programme.last_tick;
    if (deck->is_projecting)
        error_set(add_notice(cinema),
                  "this recording is of simulation version %" PRIu64
                  ", not %d, so its keyframes are "
                  "shown, with no contacts or sparks",
                  deck->reader.simulation, SIMULATION_VERSION);
    if (!deck->programme.is_complete)
        error_set(add_notice(cinema),
                  "this recording's end is missing, as after a kill or a full disk; the first %.1f "
                  "s are there",
                  (double)cinema->last_tick / TICKS_PER_SECOND);
    return cinema;
}

void cinema_close(Cinema *cinema) {
    if (!cinema) return;
    deck_close(&cinema->deck);
    free(cinema);
}

static void obey(Cinema *cinema, LabRequest request) {
    pace_obey(&cinema->pace, &request, cinema_time(cinema), 0);
}

bool cinema_ask(Cinema *cinema, const LabRequest *request, Error *refusal) {
    uint64_t goal = cinema->pace.is_seeking ? cinema->pace.goal : cinema->deck.tick;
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
    const Deck *deck = &cinema->deck;
    size_t world = programme_splice_at(&deck->programme, goal)->world;
    uint64_t start = deck->programme.splices.items[world].tick;
    cinema->last_tick = start > deck->tick ? start - 1 : deck->tick;
    cinema->has_failed = true;
    error_set(add_notice(cinema), "this recording cannot go on: %s", error->message);
    obey(cinema, (LabRequest){LAB_SEEK, .tick = deck->tick});
}

// A deck that is lost begins again some way before the goal, which must then outlast this tick.
static void keep_goal(Cinema *cinema, uint64_t goal) {
    cinema->pace.is_seeking = true;
    cinema->pace.goal = goal;
}

static void turn_to_keyframes(Cinema *cinema, uint64_t goal) {
    error_set(add_notice(cinema),
              "stepping this recording again gave other bits by %.1f s, so its keyframes are "
              "shown, with no "
              "contacts or sparks",
              (double)cinema->deck.tick / TICKS_PER_SECOND);
    keep_goal(cinema, goal);
}

static void wind_towards(Cinema *cinema, uint64_t goal) {
    Deck *deck = &cinema->deck;
    uint64_t (*clock)(void) = deck->options.clock;
    uint64_t start = clock ? clock() : 0;
    for (int i = 0; i < MAX_WINDS_PER_TICK && !deck_is_at(deck, goal); i++) {
        if (i > 0 && clock && clock() - start >= CINEMA_SEEK_TIME) return;
        Error error;
        DeckResult result = deck_wind(deck, goal, &error);
        if (result == DECK_DIFFERS) turn_to_keyframes(cinema, goal);
        if (result != DECK_FAILED) continue;
        fail(cinema, goal, &error);
        return;
    }
    if (deck_is_at(deck, goal)) pace_arrive(&cinema->pace);
}

static void play(Cinema *cinema) {
    const Deck *deck = &cinema->deck;
    if (!deck->is_lost && !deck_is_at(deck, deck->tick)) {
        wind_towards(cinema, deck->tick);  // a rewind in the recording takes its time
        return;
    }
    if (!pace_tick(&cinema->pace)) return;
    if (deck->tick >= cinema->last_tick) {
        obey(cinema, (LabRequest){.kind = LAB_PAUSE});
        return;
    }
    if (deck->is_lost) keep_goal(cinema, deck->tick + 1);
    wind_towards(cinema, deck->tick + 1);
}

Showing cinema_tick(Cinema *cinema, bool *is_new_world) {
    Deck *deck = &cinema->deck;
    if (cinema->pace.is_seeking)
        wind_towards(cinema, cinema->pace.goal);
    else
        play(cinema);
    *is_new_world = deck->world != cinema->shown_world;
    cinema->shown_world = deck->world;
    Showing showing = {.news = deck_show(deck),
                       .time = cinema_time(cinema),
                       .step_time = deck->is_projecting ? 0 : deck->replayer.step_time};
    showing.game = deck->game;
    pace_show(&cinema->pace, &showing);
    return showing;
}

Game *cinema_game(Cinema *cinema) {
    return cinema->deck.game;
}

const char *cinema_scene_name(const Cinema *cinema) {
    return cinema->deck.scene_name;
}

LabTime cinema_time(const Cinema *cinema) {
    return (LabTime){cinema->deck.tick, 0, cinema->last_tick};
}

LabStatus cinema_status(const Cinema *cinema) {
    LabStatus status = {.is_recording = true, .has_laws = true, .laws = cinema->deck.game->laws};
    pace_tell(&cinema->pace, &status);
    return status;
}

bool cinema_has_failed(const Cinema *cinema) {
    return cinema->has_failed;
}
