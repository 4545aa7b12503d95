#include "tests/soak/flags.h"

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "tests/soak/jobs.h"

static const CliManual MANUAL = {
    .title = "test Topple's server and players on simulated time",
    .description = "Each seed runs in one process, with no sockets, and decides all that "
                   "happens. The report has ticks, hash and violations, a list that is empty when "
                   "all held.",
    .examples =
        (const CliEntry[]){
            {"topple-soak --players 3 --duration 20", "Make a short run."},
            {"topple-soak --scene castle --players 16 --duration 3600 --csv hour.csv",
             "Run an hour of play, and write down each second."},
            {"topple-soak --duration 60 --seeds 200", "Look for a seed that fails."},
            {"topple-soak --all-scenes --seeds 500 --jobs 8",
             "Look in every built-in scene, on eight cores."},
            {0},
        },
    .failure = "There was a violation, the run was stopped, or a file could not be written.",
    .see_also = "topple-server topple-server-replay topple-bots",
};

bool soak_flags_read(SoakFlags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (SoakFlags){.program = argv[0],
                         .recordings = ".",
                         .players = 8,
                         .seed = 1,
                         .seeds = 1,
                         .jobs = 1,
                         .threads = 1,
                         .duration = 60};
    bool uses_all_scenes = false;
    const CliOption options[] = {
        {"--scene", "SCENE", "a JSON file, or a built-in scene's name (default " DEFAULT_SCENE ")",
         .text = &flags->scene},
        {"--all-scenes", .help = "let the seeds take the built-in scenes in turn",
         .toggle = &uses_all_scenes},
        {"--players", "N", "how many come and go (default 8)", .integer = &flags->players,
         .max = MAX_PLAYERS},
        {"--duration", "SECONDS", "of simulated time, for each seed (default 60)",
         .number = &flags->duration, .min = 0.1, .max = 1e8},
        {"--seed", "N", "decides the whole run (default 1)", .integer = &flags->seed, .max = 1e15},
        {"--seeds", "N", "run this many seeds in a row, from --seed up (default 1)",
         .integer = &flags->seeds, .min = 1, .max = 1e6},
        {"--jobs", "N", "run this many of the seeds side by side (default 1)",
         .integer = &flags->jobs, .min = 1, .max = MAX_JOBS},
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
    if (!cli_read(&command, argc, argv, status)) return false;
    if (uses_all_scenes && flags->scene) {
        *status =
            error_report(&(Error){"--all-scenes: --scene cannot go with it; give one of them"},
                         EXIT_STATUS_BAD_INPUT);
        return false;
    }
    if (!uses_all_scenes && !flags->scene) flags->scene = DEFAULT_SCENE;
    return true;
}

static void add_number(ShellLine *line, const char *flag, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.16g", value);
    shell_line_add(line, flag);
    shell_line_add(line, text);
}

const char *soak_flags_scene(const SoakFlags *flags, uint64_t seed,
                             char buffer[BUILT_IN_NAME_SIZE]) {
    if (flags->scene) return flags->scene;
    built_in_scene_name(&built_in_scenes.files[seed % built_in_scenes.count], buffer);
    return buffer;
}

/// The duration stays, because it decides when the last calm begins.
ShellLine soak_flags_command(const SoakFlags *flags, uint64_t seed) {
    char name[BUILT_IN_NAME_SIZE];
    ShellLine line = {0};
    shell_line_add(&line, flags->program);
    shell_line_add(&line, "--scene");
    shell_line_add(&line, soak_flags_scene(flags, seed, name));
    add_number(&line, "--players", (double)flags->players);
    add_number(&line, "--duration", flags->duration);
    add_number(&line, "--seed", (double)seed);
    if (flags->threads > 1) add_number(&line, "--threads", (double)flags->threads);
    if (flags->uses_lab) shell_line_add(&line, "--lab");
    return line;
}
