#include "tests/soak/program.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/cli/cli.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/system/clock.h"
#include "server/host/output/report.h"
#include "server/scene/built_in.h"
#include "server/scene/scene_file.h"
#include "tests/soak/crash.h"
#include "tests/soak/series.h"
#include "tests/soak/summary.h"

#define LOG_INTERVAL (30 * SECOND)  // between lines of progress, when there is no terminal

enum { MAX_FAILED_SEEDS = 20 };  // each leaves a file

typedef struct {
    const char *program, *scene, *csv, *recordings;
    int64_t players, seed, seeds, threads;
    double duration;
    bool uses_lab;
} SoakFlags;

typedef struct {
    SoakFlags flags;
    SoakConfig config;
    Series series;
    json_t *summary;
    Progress progress;
    Nanoseconds started_at, logged_at;
    uint64_t ticks_done;  // of earlier seeds, in full
    int failed_seeds;
} Job;

static const CliManual MANUAL = {
    .title = "test Topple's server and players on simulated time",
    .description = "All runs in one process, with no sockets, and the seed decides all that "
                   "happens. The report has ticks, hash and violations, a list that is empty when "
                   "all held.",
    .examples =
        (const CliEntry[]){
            {"topple-soak --players 3 --duration 20", "Make a short run."},
            {"topple-soak --scene castle --players 16 --duration 3600 --csv hour.csv",
             "Run an hour of play, and write down each second."},
            {"topple-soak --duration 60 --seeds 200", "Look for a seed that fails."},
            {0},
        },
    .failure = "There was a violation, the run was stopped, or a file could not be written.",
    .see_also = "topple-server topple-server-replay topple-bots",
};

static bool read_flags(SoakFlags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (SoakFlags){.program = argv[0],
                         .scene = DEFAULT_SCENE,
                         .recordings = ".",
                         .players = 8,
                         .seed = 1,
                         .seeds = 1,
                         .threads = 1,
                         .duration = 60};
    const CliOption options[] = {
        {"--scene", "SCENE", "a JSON file, or a built-in scene's name (default " DEFAULT_SCENE ")",
         .text = &flags->scene},
        {"--players", "N", "how many come and go (default 8)", .integer = &flags->players,
         .max = MAX_PLAYERS},
        {"--duration", "SECONDS", "of simulated time, for each seed (default 60)",
         .number = &flags->duration, .min = 0.1, .max = 1e8},
        {"--seed", "N", "decides the whole run (default 1)", .integer = &flags->seed, .max = 1e15},
        {"--seeds", "N", "run this many seeds in a row, from --seed up (default 1)",
         .integer = &flags->seeds, .min = 1, .max = 1e6},
        {"--threads", "N", "threads for the physics, which change no result (default 1)",
         .integer = &flags->threads, .min = 1, .max = TP_MAX_THREADS},
        {"--lab", .help = "the players also pause, rewind and change the world",
         .toggle = &flags->uses_lab},
        {"--csv", "FILE", "write a row there for each simulated second", .text = &flags->csv},
        {"--recordings", "FOLDER", "where a failed run leaves its recording (default: here)",
         .text = &flags->recordings},
    };
    CliCommand command = {
        "topple-soak",
        "Runs a server, its players and a faulty network on simulated time, checks them, and "
        "prints a report in JSON. A violation exits 1, and says how to reproduce it.",
        options, COUNT_OF(options), &MANUAL};
    return cli_read(&command, argc, argv, status);
}

static void add_number(ShellLine *line, const char *flag, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.16g", value);
    shell_line_add(line, flag);
    shell_line_add(line, text);
}

/// The duration stays, because it decides when the last calm begins.
static ShellLine command_for(const Job *job) {
    ShellLine line = {0};
    shell_line_add(&line, job->flags.program);
    shell_line_add(&line, "--scene");
    shell_line_add(&line, job->flags.scene);
    add_number(&line, "--players", job->config.players);
    add_number(&line, "--duration", job->flags.duration);
    add_number(&line, "--seed", (double)job->config.seed);
    if (job->config.threads > 1) add_number(&line, "--threads", job->config.threads);
    if (job->config.uses_lab) shell_line_add(&line, "--lab");
    return line;
}

static void show_progress(Job *job, uint64_t tick) {
    double fraction =
        (double)(job->ticks_done + tick) / ((double)job->config.ticks * (double)job->flags.seeds);
    progress_update(&job->progress, fraction);
    Nanoseconds now = clock_now();
    if (job->progress.is_on || now - job->logged_at < LOG_INTERVAL) return;
    job->logged_at = now;
    char text[128];
    progress_describe(text, sizeof text, fraction, time_to_seconds(now - job->started_at));
    log_info("seed %" PRIu64 " %s", job->config.seed, text);
}

static void tell_of_failure(Job *job, const SoakResult *result, const char *command) {
    progress_clear(&job->progress);
    for (size_t i = 0; i < result->findings.count; i++) {
        const Violation *violation = &result->findings.items[i];
        fprintf(stderr, "violation (%s) at tick %" PRIu64 " of seed %" PRIu64 ": %s\n",
                check_name(violation->check), violation->tick, job->config.seed,
                violation->cause.message);
    }
    fprintf(stderr, "  reproduce it:  %s\n", command);
    if (result->recording[0] == '\0') return;
    ShellLine path = {0};
    shell_line_add(&path, result->recording);
    fprintf(stderr, "  its recording: topple-server replay %s\n", path.items);
    array_free(&path);
}

/// A violation is no failure of this function.
static ExitStatus run_seed(Job *job, const char *command, Error *error) {
    Soak *soak = soak_create(job->config, error);
    if (!soak) return EXIT_STATUS_BAD_INPUT;
    bool is_well = true;
    while (is_well && !soak_is_over(soak) && !stop_is_requested()) {
        soak_tick(soak);
        is_well = series_tick(&job->series, soak, error);
        show_progress(job, soak->findings.tick);
    }
    if (is_well && !soak_is_over(soak))
        is_well = error_fail(error, "stopped at tick %" PRIu64 " of %" PRIu64 " of seed %" PRIu64,
                             soak->findings.tick, job->config.ticks, job->config.seed);
    SoakResult result;
    soak_finish(soak, &result);
    summary_add(job->summary, job->config.seed, &result, command);
    job->ticks_done += job->config.ticks;
    if (result.findings.count > 0) {
        tell_of_failure(job, &result, command);
        job->failed_seeds++;
    }
    return is_well ? EXIT_STATUS_OK : EXIT_STATUS_FAILED;
}

static ExitStatus run_seeds(Job *job, Error *error) {
    ExitStatus status = EXIT_STATUS_OK;
    for (int64_t i = 0; i < job->flags.seeds && status == EXIT_STATUS_OK; i++) {
        if (job->failed_seeds == MAX_FAILED_SEEDS) {
            error_set(error, "stopped after %d seeds had failed", MAX_FAILED_SEEDS);
            return EXIT_STATUS_FAILED;
        }
        job->config.seed = (uint64_t)(job->flags.seed + i);
        ShellLine command = command_for(job);
        crash_name_command(command.items);
        status = run_seed(job, command.items, error);
        crash_name_command(NULL);
        array_free(&command);
    }
    return status;
}

static ExitStatus run_job(Job *job) {
    Error error;
    stop_catch_signals();
    job->summary = summary_create();
    job->progress = progress_start_beside("soak", job->flags.csv);
    job->started_at = job->logged_at = clock_now();
    ExitStatus status = run_seeds(job, &error);
    progress_clear(&job->progress);
    if (status != EXIT_STATUS_OK) error_report(&error, status);
    if (!series_close(&job->series, &error) && status == EXIT_STATUS_OK)
        status = error_report(&error, EXIT_STATUS_FAILED);
    if (job->ticks_done == 0) {
        json_decref(job->summary);
        return status;
    }
    json_object_set_new(job->summary, "real_seconds",
                        json_real(time_to_seconds(clock_now() - job->started_at)));
    if (!report_print(job->summary, &error)) return error_report(&error, EXIT_STATUS_FAILED);
    return status != EXIT_STATUS_OK || job->failed_seeds > 0 ? EXIT_STATUS_FAILED : EXIT_STATUS_OK;
}

ExitStatus soak_main(int argc, char **argv) {
    Job job = {0};
    ExitStatus status;
    if (!read_flags(&job.flags, argc, argv, &status)) return status;
    Error error;
    SceneText scene;
    if (!scene_file_read(&scene, job.flags.scene, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);
    job.config = (SoakConfig){.scene = &scene,
                              .players = (uint32_t)job.flags.players,
                              .ticks = (uint64_t)llround(job.flags.duration * TICKS_PER_SECOND),
                              .threads = (int)job.flags.threads,
                              .recordings = job.flags.recordings,
                              .uses_lab = job.flags.uses_lab};
    status = series_open(&job.series, job.flags.csv, &error)
                 ? run_job(&job)
                 : error_report(&error, EXIT_STATUS_BAD_INPUT);
    scene_text_free(&scene);
    return status;
}
