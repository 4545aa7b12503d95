#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/durations.h"
#include "common/base/memory.h"
#include "common/system/clock.h"
#include "server/host/launch.h"
#include "tests/bench/bench.h"
#include "tests/bench/turns.h"
#include "tests/process/spawn.h"

enum {
    SIZE_TICKS = 120,  // nothing changes after these, and they are slow
    SLEEP_TICKS = 300,
};

static void print_row(const char *label, const Entrant *pair, Figure figure) {
    printf("%-56s %9.3f %9.3f %7.2f\n", label, turns_median(&pair[0], figure),
           turns_median(&pair[1], figure), turns_ratio(&pair[0], &pair[1], figure));
}

void scaling_print_heading(void) {
    printf("%-56s %9s %9s %7s\n", "A against B", "A", "B", "A / B");
}

static bool compare_threads(const Bench *bench, BenchScene scene, int a, int b,
                            const char *condition, Error *error) {
    Path path;
    Entrant pair[] = {{bench->server, path.text, bench->ticks, .threads = a},
                      {bench->server, path.text, bench->ticks, .threads = b}};
    if (!bench_scene_write(scene, bench->folder, &path, error)
        || !turns_take(pair, COUNT_OF(pair), bench->rounds, error))
        return false;
    char label[80];
    snprintf(label, sizeof label, "%s%s, %d against %d threads: step ms", bench_scene_name(scene),
             condition, a, b);
    print_row(label, pair, MEAN_MS);
    return true;
}

bool scaling_measure_threads(const Bench *bench, Error *error) {
    return compare_threads(bench, BENCH_ISLANDS, 1, 2, "", error);
}

/// Holds this process, and so its children, to the first two of its CPUs. Gives one of them.
static bool keep_to_two_cpus(const cpu_set_t *usable, size_t *kept, Error *error) {
    cpu_set_t two;
    CPU_ZERO(&two);
    for (size_t cpu = 0; cpu < CPU_SETSIZE && CPU_COUNT(&two) < 2; cpu++) {
        if (!CPU_ISSET(cpu, usable)) continue;
        CPU_SET(cpu, &two);
        *kept = cpu;
    }
    if (CPU_COUNT(&two) < 2) return error_fail(error, "busy: needs two CPUs; leave this part out");
    if (sched_setaffinity(0, sizeof two, &two) == 0) return true;
    return error_fail(error, "busy: cannot keep to two CPUs: %s", strerror(errno));
}

static void stop_spinner(pid_t spinner) {
    kill(spinner, SIGKILL);
    waitpid(spinner, NULL, 0);
}

/// Starts a process that keeps one CPU busy.
static bool start_spinner(pid_t *spinner, size_t cpu, Error *error) {
    const char *spin[] = {"sh", "-c", "while :; do :; done", NULL};
    *spinner = spawn(spin, NULL, STDOUT_FILENO, STDERR_FILENO);
    if (*spinner < 0) return error_fail(error, "busy: cannot start a process: %s", strerror(errno));

    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    if (sched_setaffinity(*spinner, sizeof one, &one) == 0) return true;
    error_set(error, "busy: cannot hold a process to CPU %zu: %s", cpu, strerror(errno));
    stop_spinner(*spinner);
    return false;
}

/// The pyramid is the harder case: its threads share one island, and often wait for each other.
bool scaling_measure_busy_core(const Bench *bench, Error *error) {
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return error_fail(error, "busy: cannot list the CPUs: %s", strerror(errno));
    size_t cpu = 0;
    pid_t spinner;
    bool measured = keep_to_two_cpus(&usable, &cpu, error) && start_spinner(&spinner, cpu, error);
    if (measured) {
        measured = compare_threads(bench, BENCH_ISLANDS, 2, 1, ", one core busy", error)
                   && compare_threads(bench, BENCH_PYRAMID, 2, 1, ", one core busy", error);
        stop_spinner(spinner);
    }
    sched_setaffinity(0, sizeof usable, &usable);
    return measured;
}

bool scaling_measure_size(const Bench *bench, Error *error) {
    Path large, small;
    int64_t ticks = bench->ticks < SIZE_TICKS ? bench->ticks : SIZE_TICKS;
    Entrant runs[] = {{bench->server, large.text, ticks, .threads = bench->threads},
                      {bench->server, small.text, ticks, .threads = bench->threads},
                      {bench->server, large.text, 0, .threads = bench->threads},
                      {bench->server, small.text, 0, .threads = bench->threads}};
    if (!bench_scene_write(BENCH_CUBES_100K, bench->folder, &large, error)
        || !bench_scene_write(BENCH_CUBES_10K, bench->folder, &small, error)
        || !turns_take(runs, COUNT_OF(runs), bench->rounds, error))
        return false;
    print_row("100,000 against 10,000 awake cubes: step ms", runs, MEAN_MS);
    print_row("100,000 against 10,000 awake cubes: peak MB", runs, PEAK_MB);
    print_row("100,000 against 10,000 awake cubes: loading s", runs + 2, TOTAL_SECONDS);
    return true;
}

bool scaling_measure_mortar(const Bench *bench, Error *error) {
    const BenchScene scenes[] = {BENCH_MORTARED_SIEGE, BENCH_SIEGE, BENCH_BUILDING, BENCH_ISLANDS};
    Path paths[COUNT_OF(scenes)];
    Entrant runs[COUNT_OF(scenes)];
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        if (!bench_scene_write(scenes[i], bench->folder, &paths[i], error)) return false;
        runs[i] = (Entrant){bench->server, paths[i].text, bench->ticks, .threads = bench->threads};
    }
    if (!turns_take(runs, COUNT_OF(runs), bench->rounds, error)) return false;
    print_row("the siege, bonded against loose: step ms", runs, MEAN_MS);
    print_row("the siege, bonded against loose: p99 ms", runs, P99_MS);
    print_row("one building against the islands: step ms", runs + 2, MEAN_MS);
    printf("%-56s %9.3f\n", "one building: worst step ms", turns_median(&runs[2], MAX_MS));
    return true;
}

static bool only_the_shot_moved(const Game *game) {
    return game->entities.live_shots.count == 1 && tp_world_moved_bodies(game->world, NULL, 0) <= 1;
}

static bool time_steps_asleep(Game *game, Durations *steps, Error *error) {
    while (steps->count < SLEEP_TICKS && game->tick + 1 < ASLEEP_TICKS) {
        Nanoseconds start = clock_now();
        game_step(game, NULL);
        Nanoseconds duration = clock_now() - start;
        if (only_the_shot_moved(game)) durations_add(steps, duration);
    }
    if (steps->count == SLEEP_TICKS) return true;
    return error_fail(error, "asleep: the cubes did not sleep for %d of %d ticks", SLEEP_TICKS,
                      ASLEEP_TICKS);
}

/// In this process, because the report of `sim` would count the steps before the cubes sleep.
bool scaling_measure_sleep(const Bench *bench, Error *error) {
    Path path;
    Game game;
    LaunchFlags flags = {.scene = path.text, .threads = bench->threads};
    if (!bench_scene_write(BENCH_ASLEEP_100K, bench->folder, &path, error)
        || !launch_game(&game, &flags, error))
        return false;
    Durations steps = {0};
    bool slept = time_steps_asleep(&game, &steps, error);
    game_destroy(&game);
    if (!slept) return false;
    DurationSummary ms = durations_summarise(&steps);
    printf("%-56s %9.4f\n", "100,000 asleep and one shot: step ms", ms.mean);
    printf("%-56s %9.4f\n", "100,000 asleep and one shot: p99 ms", ms.p99);
    return true;
}
