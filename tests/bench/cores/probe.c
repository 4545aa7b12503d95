// Linked into a server that is run with --threads 1, this times every item of work that threads
// would share. At the end it prints the share of a tick that is serial, and projects the tick onto
// more cores. docs/performance.md gives the method.
#include <stdio.h>

#include "common/base/durations.h"
#include "common/system/clock.h"
#include "server/host/monitor/monitor.h"
#include "server/physics/pool.h"
#include "server/session/player.h"

enum { HOSTS = 4, MOST_CORES = 1 << (HOSTS - 1) };  // host n has 2^n cores

static struct {
    Nanoseconds busy[HOSTS][MOST_CORES];  // in this job
    Nanoseconds saved[HOSTS];             // in this tick, against one core
    Nanoseconds shared;                   // the work of this tick that threads would share
    Nanoseconds task, task_ended_at;
    Nanoseconds total, serial;
    Durations ticks[HOSTS];
} probe;

/// Each item goes to the core that is free first.
static void add_item(Nanoseconds start) {
    Nanoseconds time = clock_now() - start;
    for (int host = 0; host < HOSTS; host++) {
        Nanoseconds *busy = probe.busy[host], *first = busy;
        for (int core = 1; core < 1 << host; core++)
            if (busy[core] < *first) first = &busy[core];
        *first += time;
    }
}

static void end_job(void) {
    Nanoseconds work = probe.busy[0][0];
    probe.shared += work;
    for (int host = 0; host < HOSTS; host++) {
        Nanoseconds longest = 0;
        for (Nanoseconds *busy = probe.busy[host]; busy < probe.busy[host] + MOST_CORES; busy++) {
            if (*busy > longest) longest = *busy;
            *busy = 0;
        }
        probe.saved[host] += work - longest;
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(pool_run) __wrap_pool_run;
__typeof__(player_send) __wrap_player_send, __real_player_send;
__typeof__(senders_run) __wrap_senders_run, __real_senders_run;
__typeof__(senders_begin_task) __wrap_senders_begin_task;
__typeof__(senders_finish_task) __wrap_senders_finish_task;
__typeof__(monitor_add_tick) __wrap_monitor_add_tick, __real_monitor_add_tick;

void __wrap_pool_run(Pool *pool, size_t items, Job *job, void *context) {
    if (pool_threads(pool) > 1) {
        fputs("topple-server-probed: give --threads 1\n", stderr);
        _Exit(EXIT_STATUS_BAD_INPUT);
    }
    for (size_t item = 0; item < items; item++) {
        Nanoseconds start = clock_now();
        job(context, item, 0);
        if (items > 1) add_item(start);
    }
    end_job();
}

void __wrap_player_send(Player *player, Replication *replication, const Roster *roster,
                        uint32_t pace, uint32_t thread, Nanoseconds now, Outbox *outbox) {
    Nanoseconds start = clock_now();
    __real_player_send(player, replication, roster, pace, thread, now, outbox);
    add_item(start);
}

void __wrap_senders_run(Senders *senders) {
    __real_senders_run(senders);
    end_job();
}

void __wrap_senders_begin_task(Senders *senders, Task task) {
    (void)senders;
    Nanoseconds start = clock_now();
    task.run(task.context);
    probe.task_ended_at = clock_now();
    probe.task = probe.task_ended_at - start;
}

/// The longer of the task and what is done beside it counts as serial.
void __wrap_senders_finish_task(Senders *senders) {
    (void)senders;
    Nanoseconds beside = clock_now() - probe.task_ended_at;
    Nanoseconds hidden = beside < probe.task ? beside : probe.task;
    probe.shared += hidden;
    for (int host = 1; host < HOSTS; host++) probe.saved[host] += hidden;
}

void __wrap_monitor_add_tick(Monitor *monitor, Nanoseconds start, Nanoseconds end) {
    __real_monitor_add_tick(monitor, start, end);
    probe.total += end - start;
    probe.serial += end - start - probe.shared;
    probe.shared = 0;
    for (int host = 0; host < HOSTS; host++) {
        durations_add(&probe.ticks[host], end - start - probe.saved[host]);
        probe.saved[host] = 0;
    }
}
// NOLINTEND(bugprone-reserved-identifier)

__attribute__((destructor)) static void report(void) {
    if (probe.total == 0) return;
    fprintf(stderr, "serial: %.1f%%\ncores  mean ms  p99 ms\n",
            100 * (double)probe.serial / (double)probe.total);
    for (int host = 0; host < HOSTS; host++) {
        DurationSummary ticks = durations_summarise(&probe.ticks[host]);
        fprintf(stderr, "%5d %8.1f %7.1f\n", 1 << host, ticks.mean, ticks.p99);
    }
}
