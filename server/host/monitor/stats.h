// How the server is doing at one moment, and that in Prometheus's text format.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <topple/physics.h>

#include "common/protocol/outbox.h"
#include "common/protocol/round.h"
#include "common/protocol/time.h"

enum { TICK_BOUNDS = 10, REASON_COUNT = DISCONNECT_REPLACED + 1 };

/// All zeroes is empty.
typedef struct {
    uint64_t counts[TICK_BOUNDS + 1];  // of the ticks between one bound and the next
    Nanoseconds total;
} TickTimes;

typedef enum { RECORDING_OFF, RECORDING_ON, RECORDING_FAILED } RecordingState;

typedef struct {
    const char *name;  // of the server, which outlives the stats
    Nanoseconds started_at, ticked_at;
    TickTimes tick_times;
    uint32_t pace;  // percent
    uint32_t players, max_players;
    uint64_t players_joined, shots_fired;
    size_t bodies, bodies_awake, shots;
    size_t bonds, bonds_broken;
    uint64_t shortfalls[TP_COUNTER_COUNT];
    uint64_t bytes_received, bytes_sent, datagrams_ignored;
    uint64_t refusals[REASON_COUNT];
    Round round;
    uint64_t rounds_finished;
    RecordingState recording;
} ServerStats;

/// Why a connection ended, for the log. It takes any number, since a client may send any.
const char *reason_words(uint32_t disconnect_reason);

/// "off", "on" or "failed".
const char *recording_state_name(RecordingState state);

void tick_times_add(TickTimes *times, Nanoseconds duration);

/// False once no tick has ended for 3 s.
bool server_stats_are_healthy(const ServerStats *stats, Nanoseconds now);

void server_stats_print(const ServerStats *stats, uint64_t resident_bytes, FILE *out);
