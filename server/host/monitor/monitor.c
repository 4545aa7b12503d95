#include "server/host/monitor/monitor.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "server/host/output/report.h"

enum { REPORT_TIMEOUT_MS = 100 };

bool monitor_serve_metrics(Monitor *monitor, const Address *address, Error *error) {
    ServerStats stats = monitor_stats(monitor, monitor->started_at);
    monitor->metrics_address = *address;
    monitor->metrics = metrics_start(&monitor->metrics_address, &stats, error);
    return monitor->metrics != NULL;
}

void monitor_add_tick(Monitor *monitor, Nanoseconds start, Nanoseconds end) {
    durations_add(&monitor->ticks, end - start);
    tick_times_add(&monitor->tick_times, end - start);
    if (!monitor->metrics) return;
    ServerStats stats = monitor_stats(monitor, end);
    metrics_publish(monitor->metrics, &stats);
}

ServerStats monitor_stats(const Monitor *monitor, Nanoseconds now) {
    const Network *network = monitor->network;
    const Game *game = timeline_status(monitor->timeline).game;
    SessionsStats sessions = sessions_stats(network->sessions);
    AdmissionStats admission = admission_stats(network->admission);
    size_t moved = tp_world_moved_bodies(game->world, NULL, 0),
           shots = game->entities.live_shots.count;
    ServerStats stats = {.name = network->name.text,
                         .started_at = monitor->started_at,
                         .ticked_at = now,
                         .tick_times = monitor->tick_times,
                         .pace = sessions.pace,
                         .players = sessions.players,
                         .max_players = network->max_players,
                         .players_joined = sessions.players_joined,
                         .shots_fired = sessions.shots_fired,
                         .bodies = game->body_count,
                         .bodies_awake = moved > shots ? moved - shots : 0,
                         .shots = shots,
                         .bonds = tp_world_bond_count(game->world),
                         .bonds_broken = game_broken_bonds(game),
                         .bytes_received = admission.bytes_in,
                         .bytes_sent = admission.bytes_out,
                         .datagrams_ignored = admission.forged + admission.dropped
                                              + transport_stats(network->transport).strays,
                         .round = monitor->referee->round,
                         .rounds_finished = monitor->referee->rounds_finished,
                         .recording = *monitor->recording};
    for (tp_counter counter = 0; counter < TP_COUNTER_COUNT; counter++)
        stats.shortfalls[counter] = tp_world_counter(game->world, counter);
    memcpy(stats.refusals, network->event_log.refusals, sizeof stats.refusals);
    return stats;
}

bool monitor_print_report(const Monitor *monitor, Error *error) {
    // It may share a full pipe with the log.
    if (poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, REPORT_TIMEOUT_MS) == 0)
        return error_fail(error, "cannot write the report: nothing reads standard output");
    SessionsStats stats = sessions_stats(monitor->network->sessions);
    json_t *report = report_create(timeline_status(monitor->timeline).game, &monitor->steps);
    report_add_count(report, "ticks", monitor->steps.count);
    report_add_durations(report, "tick_ms", &monitor->ticks);
    report_add_durations(report, "replication_ms", &monitor->replication);
    report_add_durations(report, "rules_ms", &monitor->rules);
    report_add_count(report, "rounds", monitor->referee->rounds_finished);
    report_add_count(report, "players_joined", stats.players_joined);
    report_add_count(report, "shots_fired", stats.shots_fired);
    return report_print(report, error);
}
