#include "server/host/monitor/stats.h"

#include <inttypes.h>

#define LONGEST_HEALTHY_PAUSE (3 * SECOND)

/// In microseconds. A tick that takes more than 16,667 is late.
static const int64_t tick_bounds[TICK_BOUNDS] = {250,  500,   1000,  2000,   4000,
                                                 8000, 16667, 33333, 100000, 1000000};

static const struct {
    const char *label;  // in the metrics
    const char *words;  // in the log
} reasons[REASON_COUNT] = {
    [DISCONNECT_NONE] = {"lost", "the connection was lost"},
    [DISCONNECT_LEFT] = {"left", "quit"},
    [DISCONNECT_SERVER_STOPPED] = {"stopped", "the server stopped"},
    [DISCONNECT_SERVER_FULL] = {"full", "the server is full"},
    [DISCONNECT_CLIENT_TOO_OLD] = {"old_client", "the client is too old"},
    [DISCONNECT_SERVER_TOO_OLD] = {"new_client", "the client is newer than this server"},
    [DISCONNECT_SILENCE] = {"silence", "fell silent"},
    [DISCONNECT_SMALL_MTU] = {"small_mtu", "its MTU is too small"},
    [DISCONNECT_WRONG_PASSWORD] = {"wrong_password", "wrong password"},
    [DISCONNECT_KICKED] = {"kicked", "kicked"},
    [DISCONNECT_BANNED] = {"banned", "banned"},
    [DISCONNECT_CROWDED_ADDRESS] = {"crowded_address", "too many connections from one address"},
    [DISCONNECT_TOO_MANY_JOINS] = {"too_many_joins", "too many attempts to join"},
    [DISCONNECT_FLOODING] = {"flooding", "sent too much"},
    [DISCONNECT_REPLACED] = {"replaced", "connected again"},
};

const char *reason_words(uint32_t disconnect_reason) {
    return reasons[disconnect_reason < REASON_COUNT ? disconnect_reason : DISCONNECT_NONE].words;
}

const char *recording_state_name(RecordingState state) {
    return (const char *const[]){"off", "on", "failed"}[state];
}

void tick_times_add(TickTimes *times, Nanoseconds duration) {
    size_t bucket = 0;
    while (bucket < TICK_BOUNDS && duration > tick_bounds[bucket] * 1000) bucket++;
    times->counts[bucket]++;
    times->total += duration;
}

bool server_stats_are_healthy(const ServerStats *stats, Nanoseconds now) {
    return now - stats->ticked_at < LONGEST_HEALTHY_PAUSE;
}

static void describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_gauge(FILE *out, const char *name, double value, const char *help) {
    describe(out, name, "gauge", help);
    fprintf(out, "%s %.15g\n", name, value);
}

static void print_counter(FILE *out, const char *name, uint64_t value, const char *help) {
    describe(out, name, "counter", help);
    fprintf(out, "%s %" PRIu64 "\n", name, value);
}

static void print_info(FILE *out, const char *name) {
    describe(out, "topple_info", "gauge", "The server's name and version.");
    fputs("topple_info{name=\"", out);
    for (; *name; name++) {
        if (*name == '"' || *name == '\\' || *name == '\n') fputc('\\', out);
        fputc(*name == '\n' ? 'n' : *name, out);
    }
    fputs("\",version=\"" TOPPLE_VERSION "\"} 1\n", out);
}

static void print_tick_times(FILE *out, const TickTimes *times) {
    describe(out, "topple_tick_seconds", "histogram", "The time that a tick's work takes.");
    uint64_t count = 0;
    for (size_t i = 0; i < TICK_BOUNDS; i++) {
        count += times->counts[i];
        fprintf(out, "topple_tick_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                (double)tick_bounds[i] / 1e6, count);
    }
    count += times->counts[TICK_BOUNDS];
    fprintf(out, "topple_tick_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", count);
    fprintf(out, "topple_tick_seconds_sum %.9f\n", time_to_seconds(times->total));
    fprintf(out, "topple_tick_seconds_count %" PRIu64 "\n", count);
}

static void print_refusals(FILE *out, const uint64_t refusals[REASON_COUNT]) {
    describe(out, "topple_refusals_total", "counter", "Connections that the server turned away.");
    for (uint32_t i = DISCONNECT_SERVER_FULL; i < REASON_COUNT; i++)
        fprintf(out, "topple_refusals_total{reason=\"%s\"} %" PRIu64 "\n", reasons[i].label,
                refusals[i]);
}

/// A gauge, since a new world or a rewind lowers it.
static void print_shortfalls(FILE *out, const uint64_t shortfalls[TP_COUNTER_COUNT]) {
    describe(out, "topple_shortfalls", "gauge", "Where this world's physics was not exact.");
    for (tp_counter counter = 0; counter < TP_COUNTER_COUNT; counter++)
        fprintf(out, "topple_shortfalls{kind=\"%s\"} %" PRIu64 "\n", tp_counter_name(counter),
                shortfalls[counter]);
}

static void print_recording(FILE *out, RecordingState recording) {
    describe(out, "topple_recording", "gauge", "1 for the state that the recording is in.");
    for (RecordingState state = RECORDING_OFF; state <= RECORDING_FAILED; state++)
        fprintf(out, "topple_recording{state=\"%s\"} %d\n", recording_state_name(state),
                state == recording);
}

static void print_round(FILE *out, const ServerStats *stats) {
    static const char *const phases[PHASE_COUNT] = {"playing", "countdown", "over"};
    const Round *round = &stats->round;
    describe(out, "topple_mode", "gauge", "1 for the mode that is played.");
    for (Mode mode = 0; mode < MODE_COUNT; mode++)
        fprintf(out, "topple_mode{mode=\"%s\"} %d\n", mode_name(mode), mode == round->mode);
    describe(out, "topple_round_phase", "gauge", "1 for the phase that the round is in.");
    for (RoundPhase phase = 0; phase < PHASE_COUNT; phase++)
        fprintf(out, "topple_round_phase{phase=\"%s\"} %d\n", phases[phase], phase == round->phase);
    print_gauge(out, "topple_bodies_fallen", round->fallen, "Bodies brought down in this round.");
    print_counter(out, "topple_rounds_total", stats->rounds_finished, "Rounds with a result.");
}

void server_stats_print(const ServerStats *stats, uint64_t resident_bytes, FILE *out) {
    print_info(out, stats->name);
    print_gauge(out, "topple_uptime_seconds", time_to_seconds(stats->ticked_at - stats->started_at),
                "From the start to the last tick.");
    print_tick_times(out, &stats->tick_times);
    print_gauge(out, "topple_pace_ratio", stats->pace / 100.0, "The share of full speed.");
    print_gauge(out, "topple_players", stats->players, "Players now.");
    print_gauge(out, "topple_players_max", stats->max_players, "The most players allowed.");
    print_counter(out, "topple_players_joined_total", stats->players_joined, "Joins.");
    print_gauge(out, "topple_bodies", (double)stats->bodies, "Bodies in the scene.");
    print_gauge(out, "topple_bodies_awake", (double)stats->bodies_awake, "Bodies that move.");
    print_gauge(out, "topple_bonds", (double)stats->bonds, "Bonds that are whole.");
    print_gauge(out, "topple_bonds_broken", (double)stats->bonds_broken,
                "Bonds that have broken in this world.");
    print_gauge(out, "topple_shots", (double)stats->shots, "Shots in flight.");
    print_counter(out, "topple_shots_fired_total", stats->shots_fired, "Shots by players.");
    print_counter(out, "topple_received_bytes_total", stats->bytes_received,
                  "Messages from clients, with headers.");
    print_counter(out, "topple_sent_bytes_total", stats->bytes_sent,
                  "Messages to clients, with headers.");
    print_counter(out, "topple_ignored_datagrams_total", stats->datagrams_ignored,
                  "Stray, forged and repeated datagrams.");
    print_shortfalls(out, stats->shortfalls);
    print_round(out, stats);
    print_refusals(out, stats->refusals);
    print_recording(out, stats->recording);
    print_gauge(out, "process_resident_memory_bytes", (double)resident_bytes, "Resident memory.");
}
