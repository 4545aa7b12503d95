#include "tests/soak/program.h"

#include <inttypes.h>

#include "common/base/log.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/system/clock.h"
#include "server/host/output/report.h"
#include "server/scene/scene_file.h"
#include "tests/soak/crash.h"
#include "tests/soak/flags.h"
#include "tests/soak/jobs.h"
#include "tests/soak/series.h"
#include "tests/soak/summary.h"

#define LOG_INTERVAL (30 * SECOND)  // between lines of progress, when there is no terminal

enum { MAX_FAILED_SEEDS = 20 };  // each leaves a file

typedef struct {
    SoakFlags flags;
    SceneText scene;
    SoakConfig config;
    Series series;
    json_t *summary;
    Progress progress;
    Nanoseconds started_at, logged_at;
    uint64_t seeds_done;
    int failed_seeds;
    bool is_child;  // this is a job's process, which shows no progress

    ExitStatus status;  // and the error, of the first failure that is no violation
    Error error;
} Run;

static void fail(Run *run, ExitStatus status, const Error *error) {
    if (run->status != EXIT_STATUS_OK) return;
    run->status = status;
    run->error = *error;
}

/// `ticks` are those of the seeds that are not yet done.
static void show_progress(Run *run, uint64_t ticks) {
    double seeds = (double)run->seeds_done + (double)ticks / (double)run->config.ticks;
    double fraction = seeds / (double)run->flags.seeds;
    progress_update(&run->progress, fraction);
    Nanoseconds now = clock_now();
    if (run->progress.is_on || now - run->logged_at < LOG_INTERVAL) return;
    run->logged_at = now;
    char text[128];
    progress_describe(text, sizeof text, fraction, time_to_seconds(now - run->started_at));
    log_info("seed %" PRIu64 " %s", (uint64_t)run->flags.seed + run->seeds_done, text);
}

// ---- One seed ----

static bool read_scene(Run *run, uint64_t seed, Error *error) {
    char name[BUILT_IN_NAME_SIZE];
    scene_text_free(&run->scene);
    return scene_file_read(&run->scene, soak_flags_scene(&run->flags, seed, name), error);
}

static ExitStatus run_soak(Run *run, Outcome *outcome, Error *error) {
    run->config.seed = outcome->seed;
    if (!run->flags.scene && !read_scene(run, outcome->seed, error)) return EXIT_STATUS_BAD_INPUT;
    Soak *soak = soak_create(run->config, error);
    if (!soak) return EXIT_STATUS_BAD_INPUT;
    bool is_well = true;
    while (is_well && !soak_is_over(soak) && !stop_is_requested()) {
        soak_tick(soak);
        is_well = series_tick(&run->series, soak, error);
        outcome->ticks = soak->findings.tick;
        if (!run->is_child) show_progress(run, soak->findings.tick);
    }
    if (is_well && !soak_is_over(soak))
        is_well = error_fail(error, "stopped at tick %" PRIu64 " of %" PRIu64 " of seed %" PRIu64,
                             soak->findings.tick, run->config.ticks, outcome->seed);
    soak_finish(soak, &outcome->result);
    outcome->has_result = true;
    return is_well ? EXIT_STATUS_OK : EXIT_STATUS_FAILED;
}

static void play_seed(Run *run, Outcome *outcome) {
    ShellLine command = soak_flags_command(&run->flags, outcome->seed);
    crash_name_command(command.items);
    outcome->status = run_soak(run, outcome, &outcome->error);
    crash_name_command(NULL);
    array_free(&command);
}

static void tell_of_violations(const Outcome *outcome, const char *command) {
    const SoakResult *result = &outcome->result;
    for (size_t i = 0; i < result->findings.count; i++) {
        const Violation *violation = &result->findings.items[i];
        fprintf(stderr, "violation (%s) at tick %" PRIu64 " of seed %" PRIu64 ": %s\n",
                check_name(violation->check), violation->tick, outcome->seed,
                violation->cause.message);
    }
    fprintf(stderr, "  reproduce it:  %s\n", command);
    if (result->recording[0] == '\0') return;
    ShellLine path = {0};
    shell_line_add(&path, result->recording);
    fprintf(stderr, "  its recording: topple-server replay %s\n", path.items);
    array_free(&path);
}

static void add_outcome(Run *run, const Outcome *outcome) {
    fail(run, outcome->status, &outcome->error);
    if (!outcome->has_result) return;
    ShellLine command = soak_flags_command(&run->flags, outcome->seed);
    summary_add(run->summary, outcome->seed, &outcome->result, command.items);
    run->seeds_done++;
    if (outcome->result.findings.count > 0) {
        progress_clear(&run->progress);
        tell_of_violations(outcome, command.items);
        run->failed_seeds++;
    }
    array_free(&command);
}

// ---- All the seeds ----

/// In this process, where a debugger can follow them.
static void run_in_a_row(Run *run) {
    for (int64_t i = 0; i < run->flags.seeds && run->status == EXIT_STATUS_OK; i++) {
        if (run->failed_seeds == MAX_FAILED_SEEDS) {
            error_set(&run->error, "stopped after %d seeds had failed", MAX_FAILED_SEEDS);
            run->status = EXIT_STATUS_FAILED;
            return;
        }
        Outcome outcome = {.seed = (uint64_t)(run->flags.seed + i)};
        play_seed(run, &outcome);
        add_outcome(run, &outcome);
    }
}

static void play_in_child(void *context, Outcome *outcome) {
    Run *run = context;
    run->is_child = true;
    if (run->series.file) run->series.file = outcome->rows;
    play_seed(run, outcome);
}

static void run_side_by_side(Run *run) {
    Error error;
    Jobs *jobs = jobs_create((JobsConfig){(uint64_t)run->flags.seed, (uint64_t)run->flags.seeds,
                                          (int)run->flags.jobs, play_in_child, run},
                             &error);
    if (!jobs) {
        fail(run, EXIT_STATUS_FAILED, &error);
        return;
    }
    while (!jobs_are_over(jobs)) {
        const Outcome *outcome = jobs_take(jobs);
        if (outcome) add_outcome(run, outcome);
        if (outcome && !series_append(&run->series, outcome->rows, &error)) {
            fail(run, EXIT_STATUS_FAILED, &error);
            jobs_stop(jobs);
        }
        show_progress(run, jobs_ticks(jobs));
    }
    jobs_destroy(jobs);
}

static ExitStatus run_and_report(Run *run) {
    Error error;
    stop_catch_signals();
    run->summary = summary_create();
    run->progress = progress_start_beside("soak", run->flags.csv);
    run->started_at = run->logged_at = clock_now();
    if (run->flags.jobs > 1 && run->flags.seeds > 1)
        run_side_by_side(run);
    else
        run_in_a_row(run);
    progress_clear(&run->progress);
    if (!series_close(&run->series, &error)) fail(run, EXIT_STATUS_FAILED, &error);
    if (run->status != EXIT_STATUS_OK) error_report(&run->error, run->status);
    if (run->seeds_done == 0) {
        json_decref(run->summary);
        return run->status;
    }
    json_object_set_new(run->summary, "real_seconds",
                        json_real(time_to_seconds(clock_now() - run->started_at)));
    if (!report_print(run->summary, &error)) return error_report(&error, EXIT_STATUS_FAILED);
    return run->status != EXIT_STATUS_OK || run->failed_seeds > 0 ? EXIT_STATUS_FAILED
                                                                  : EXIT_STATUS_OK;
}

ExitStatus soak_main(int argc, char **argv) {
    Run run = {0};
    ExitStatus status;
    if (!soak_flags_read(&run.flags, argc, argv, &status)) return status;
    Error error;
    if (!read_scene(&run, (uint64_t)run.flags.seed, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);
    run.config = (SoakConfig){.scene = &run.scene,
                              .players = (uint32_t)run.flags.players,
                              .ticks = (uint64_t)llround(run.flags.duration * TICKS_PER_SECOND),
                              .threads = (int)run.flags.threads,
                              .recordings = run.flags.recordings,
                              .uses_lab = run.flags.uses_lab};
    status = series_open(&run.series, run.flags.csv, &error)
                 ? run_and_report(&run)
                 : error_report(&error, EXIT_STATUS_BAD_INPUT);
    scene_text_free(&run.scene);
    return status;
}
