#include "server/app/sim.h"

#include <inttypes.h>

#include "common/base/cli.h"
#include "common/base/memory.h"
#include "common/base/stop.h"
#include "common/io/clock.h"
#include "server/app/launch.h"
#include "server/app/report.h"
#include "server/app/trace.h"

typedef struct {
    LaunchFlags launch;
    int64_t ticks, every;
    const char *trace;
} SimFlags;

static bool read_flags(SimFlags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (SimFlags){.every = 1};
    const CliOption options[] = {
        {"SCENE", .help = "a JSON file, or a built-in scene's name", .text = &flags->launch.scene,
         .required = true},
        {"--ticks", "N", "how many ticks of 1/60 s to run", .integer = &flags->ticks,
         .max = SCENE_MAX_TICK, .required = true},
        LAUNCH_OPTIONS(&flags->launch),
        {"--trace", "FILE", "write the world's state there, as JSON Lines", .text = &flags->trace},
        {"--every", "K", "trace every Kth tick (default 1)", .integer = &flags->every, .min = 1,
         .max = SCENE_MAX_TICK},
    };
    CliCommand command = {
        "topple-server sim",
        "Steps a scene as fast as it can, with no network, and prints a report in JSON.", options,
        COUNT_OF(options),
        "Examples:\n"
        "  topple-server sim castle --ticks 600\n"
        "  topple-server sim my.json --ticks 120 --trace my.jsonl --every 10"};
    return cli_read(&command, argc, argv, status);
}

static bool run(Game *game, Trace *trace, uint64_t ticks, Error *error) {
    Durations steps = {0};
    if (!trace_tick(trace, game, error)) return false;
    while (game->tick < ticks && !stop_is_requested()) {
        Nanoseconds start = clock_now();
        game_step(game, NULL);
        durations_add(&steps, clock_now() - start);
        if (!trace_tick(trace, game, error)) return false;
    }
    if (!trace_finish(trace, game, error) || !report_print(report_create(game, &steps), error))
        return false;
    if (game->tick == ticks) return true;
    return error_fail(error, "stopped after %" PRIu64 " of %" PRIu64 " ticks", game->tick, ticks);
}

ExitStatus sim_main(int argc, char **argv) {
    SimFlags flags;
    ExitStatus status;
    if (!read_flags(&flags, argc, argv, &status)) return status;

    Error error;
    Game game;
    if (!launch_check_output(&flags.launch, flags.trace, &error)
        || !launch_game(&game, &flags.launch, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);

    Trace trace;
    if (trace_open(&trace, flags.trace, (uint64_t)flags.every, false, &error)) {
        stop_catch_signals();
        if (!run(&game, &trace, (uint64_t)flags.ticks, &error))
            status = error_report(&error, EXIT_STATUS_FAILED);
    } else {
        status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    }
    game_destroy(&game);
    return status;
}
