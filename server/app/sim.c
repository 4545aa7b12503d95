// `topple-server sim`: steps a scene as fast as it can, with no network.

#include <inttypes.h>

#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/base/trace_file.h"
#include "common/system/clock.h"
#include "server/app/commands.h"
#include "server/host/launch.h"
#include "server/host/output/report.h"
#include "server/host/output/trace.h"

typedef struct {
    LaunchFlags launch;
    int64_t ticks, every;
    const char *trace, *bodies;
} SimFlags;

static const CliManual MANUAL = {
    .title = "step a scene of Topple with no network",
    .description =
        "It runs the same code and defaults as a hosted world, and gives the same bits on any "
        "number of threads and any back end. The report has ticks, bodies, awake, threads, simd, "
        "step_ms, phase_ms, and a hash that covers every bit of the final state.\n"
        "A trace has a line for tick 0, for every Kth tick and for the last. It replaces only an "
        "earlier trace or an empty file.\n"
        "A trace whose name ends in .csv is for a spreadsheet. It has the time, the whole world's "
        "energy, momentum and angular momentum, and the motion of each of the --bodies.",
    .examples =
        (const CliEntry[]){
            {"topple-server sim castle --ticks 600", "Time ten seconds of the castle."},
            {"topple-server sim lesson-1 --ticks 120 --trace fall.jsonl --every 10",
             "Write down every tenth tick."},
            {"topple-server sim lesson-6 --ticks 120 --trace swing.csv --bodies blue,0",
             "Follow the energy and two bodies, for a spreadsheet."},
            {0},
        },
    .failure = "It was stopped by SIGINT or SIGTERM, or the trace could not be written.",
    .see_also = "topple-server topple-server-scenes topple-server-replay",
};

static bool run(Game *game, Trace *trace, const SimFlags *flags, Error *error) {
    Durations steps = {0};
    uint64_t ticks = (uint64_t)flags->ticks;
    Progress progress = progress_start_beside("stepping", flags->trace);
    bool is_traced = trace_tick(trace, (TraceSource){.game = game}, error);
    while (is_traced && game->tick < ticks && !stop_is_requested()) {
        Nanoseconds start = clock_now();
        game_step(game, NULL);
        durations_add(&steps, clock_now() - start);
        is_traced = trace_tick(trace, (TraceSource){.game = game}, error);
        progress_update(&progress, (double)game->tick / (double)ticks);
    }
    progress_clear(&progress);
    if (!is_traced || !trace_finish(trace, (TraceSource){.game = game}, error)
        || !report_print(report_create(game, &steps), error))
        return false;
    if (game->tick == ticks) return true;
    return error_fail(error, "stopped after %" PRIu64 " of %" PRIu64 " ticks", game->tick, ticks);
}

static bool check_bodies(const SimFlags *flags, Error *error) {
    return !flags->bodies || trace_file_is_csv(flags->trace)
           || error_fail(error, "--bodies: is for a trace in CSV; give --trace FILE.csv");
}

ExitStatus sim_main(int argc, char **argv) {
    SimFlags flags = {.every = 1};
    const CliOption options[] = {
        {"SCENE", .help = "a JSON file, or a built-in scene's name", .text = &flags.launch.scene,
         .required = true},
        {"--ticks", "N", "how many ticks of 1/60 s to run", .integer = &flags.ticks,
         .max = SCENE_MAX_TICK, .required = true},
        LAUNCH_OPTIONS(&flags.launch),
        {"--trace", "FILE", "write the world's state there, as JSON Lines, or CSV for a .csv",
         .text = &flags.trace},
        {"--bodies", "LIST", "ids or names that get columns in the CSV, such as 0,ball",
         .text = &flags.bodies},
        {"--every", "K", "trace every Kth tick (default 1)", .integer = &flags.every, .min = 1,
         .max = SCENE_MAX_TICK},
    };
    CliCommand command = {
        "topple-server sim",
        "Steps a scene as fast as it can, with no network, and prints a report in JSON.", options,
        COUNT_OF(options), &MANUAL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return status;

    Error error;
    Game game;
    ChosenBodies chosen = {0};
    if (!check_bodies(&flags, &error) || !launch_check_output(&flags.launch, flags.trace, &error)
        || !launch_game_choosing(&game, &flags.launch, flags.bodies, &chosen, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);

    Trace trace;
    if (trace_open(&trace, flags.trace, (uint64_t)flags.every, false, &error)) {
        if (trace_file_is_csv(flags.trace)) trace.csv = &chosen;
        stop_catch_signals();
        if (!run(&game, &trace, &flags, &error)) status = error_report(&error, EXIT_STATUS_FAILED);
    } else {
        status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    }
    game_destroy(&game);
    return status;
}
