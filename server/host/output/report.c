#include "server/host/output/report.h"

#include <inttypes.h>

#include "common/base/output.h"

static size_t count_awake_bodies(const Game *game) {
    size_t count = 0;
    for (EntityId id = 0; id < game->entities.count; id++)
        count += game_has_body(game, id) && game_entity_state(game, id).awake;
    return count;
}

/// The mean over all steps, in milliseconds.
static json_t *phase_times(const Game *game) {
    json_t *phases = json_object();
    uint64_t steps = game->steps_run;
    for (tp_phase phase = 0; phase < TP_PHASE_COUNT; phase++) {
        double total = (double)tp_world_phase_time(game->world, phase) / 1e6;
        json_object_set_new(phases, tp_phase_name(phase),
                            json_real(steps ? total / (double)steps : 0));
    }
    return phases;
}

static json_t *shortfalls(const Game *game) {
    json_t *counts = json_object();
    for (tp_counter counter = 0; counter < TP_COUNTER_COUNT; counter++)
        report_add_count(counts, tp_counter_name(counter), tp_world_counter(game->world, counter));
    return counts;
}

json_t *report_create(const Game *game, const Durations *steps) {
    json_t *report = json_object();
    report_add_count(report, "ticks", game->tick - game->first_tick);
    report_add_count(report, "bodies", game->body_count);
    report_add_count(report, "awake", count_awake_bodies(game));
    report_add_count(report, "bonds", tp_world_bond_count(game->world));
    report_add_count(report, "broken_bonds", game_broken_bonds(game));
    report_add_count(report, "threads", (uint64_t)game->threads);
    json_object_set_new(report, "simd", json_string(tp_simd_name(tp_world_simd(game->world))));
    report_add_durations(report, "step_ms", steps);
    json_object_set_new(report, "phase_ms", phase_times(game));
    json_object_set_new(report, "shortfalls", shortfalls(game));
    json_object_set_new(report, "hash", json_sprintf("%016" PRIx64, game_hash(game)));
    return report;
}

void report_add_durations(json_t *report, const char *key, const Durations *durations) {
    DurationSummary ms = durations_summarise(durations);
    json_object_set_new(report, key,
                        json_pack("{s:f, s:f, s:f, s:f}", "mean", ms.mean, "p50", ms.p50, "p99",
                                  ms.p99, "max", ms.max));
}

void report_add_count(json_t *report, const char *key, uint64_t count) {
    json_object_set_new(report, key, json_integer((json_int_t)count));
}

bool report_print(json_t *report, Error *error) {
    json_dumpf(report, stdout, JSON_REAL_PRECISION(5));
    putchar('\n');
    json_decref(report);
    return output_flush("the report", error);
}
