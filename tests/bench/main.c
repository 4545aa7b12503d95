// The program behind scripts/bench. docs/performance.md describes the method.

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <topple/physics.h>

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "tests/bench/bench.h"
#include "tests/bench/cost.h"
#include "tests/bench/turns.h"

static bool measure_replication(const Bench *bench, Error *error) {
    Path siege;
    Cost cost;
    return bench_scene_write(BENCH_SIEGE, bench->folder, &siege, error)
           && cost_measure((const char *[]){REPLICATION_PATH, siege.text, NULL}, stdout, &cost,
                           error);
}

// The program is there only in a build with the client.
static bool measure_frame(const Bench *bench, Error *error) {
    if (access(FRAME_PATH, X_OK) != 0)
        return error_fail(error, "%s is not built; run scripts/bench --run frame", FRAME_PATH);
    Path siege;
    Cost cost;
    return bench_scene_write(BENCH_SIEGE, bench->folder, &siege, error)
           && cost_measure((const char *[]){FRAME_PATH, siege.text, NULL}, stdout, &cost, error);
}

static void print_frame_heading(void) {
    puts("the client's frames");
}

static void print_replication_heading(void) {
    puts("replication of the siege");
}

typedef struct {
    const char *name;
    void (*print_heading)(void);  // parts that have the same one share a table
    BenchScene scene;             // to run against the peers, when there is no `measure`
    bool (*measure)(const Bench *bench, Error *error);
} Part;

static const Part PARTS[] = {
    {"pyramid", versus_print_heading, .scene = BENCH_PYRAMID},
    {"islands", versus_print_heading, .scene = BENCH_ISLANDS},
    {"pile", versus_print_heading, .scene = BENCH_PILE},
    {"siege", versus_print_heading, .scene = BENCH_SIEGE},
    {"ragdolls", versus_print_heading, .scene = BENCH_RAGDOLLS},
    {"net", versus_print_heading, .scene = BENCH_NET},
    {"rocks", versus_print_heading, .scene = BENCH_ROCKS},
    {"threads", scaling_print_heading, .measure = scaling_measure_threads},
    {"busy", scaling_print_heading, .measure = scaling_measure_busy_core},
    {"size", scaling_print_heading, .measure = scaling_measure_size},
    {"asleep", scaling_print_heading, .measure = scaling_measure_sleep},
    {"mortar", scaling_print_heading, .measure = scaling_measure_mortar},
    {"replication", print_replication_heading, .measure = measure_replication},
    {"frame", print_frame_heading, .measure = measure_frame},
};

enum { PART_COUNT = COUNT_OF(PARTS) };

static bool choose_part(const char *name, bool *chosen, Error *error) {
    const char *names[PART_COUNT + 1] = {[PART_COUNT] = "all"};
    bool found = false;
    for (size_t i = 0; i < PART_COUNT; i++) {
        names[i] = PARTS[i].name;
        if (strcmp(name, names[i]) == 0 || strcmp(name, "all") == 0) chosen[i] = found = true;
    }
    return found
           || error_fail(error, "--run: \"%s\" is not a part; %s", name,
                         text_advise(name, names, COUNT_OF(names)).text);
}

static bool choose_parts(const char *list, bool *chosen, Error *error) {
    do {
        char name[80];
        size_t length = strcspn(list, ",");
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        if (!choose_part(name, chosen, error)) return false;
        list += length;
    } while (*list++ == ',');
    return true;
}

static bool choose_peers(Bench *bench, bool alone, Error *error) {
    static const char *const built[MAX_PEERS] = {BUILT_PEERS NULL};
    if (alone && bench->peers[0])
        return error_fail(error, "--alone: a peer is named too; leave out one or the other");
    if (!alone && !bench->peers[0]) memcpy(bench->peers, built, sizeof built);

    for (; bench->peer_count < MAX_PEERS && bench->peers[bench->peer_count]; bench->peer_count++) {
        const char *peer = bench->peers[bench->peer_count];
        struct stat file;
        if (stat(peer, &file) != 0 || !S_ISREG(file.st_mode) || access(peer, X_OK) != 0)
            return error_fail(error, "%s: is not a program; give the path of one that has `sim`",
                              peer);
    }
    return true;
}

static bool make_folder(const char *path, Error *error) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST) return true;
    return error_fail(error, "%s: cannot make this folder: %s", path, strerror(errno));
}

static bool run(const Bench *bench, const bool *chosen, Error *error) {
    printf("ticks %" PRId64 ", threads %" PRId64 ", rounds %" PRId64 "\n", bench->ticks,
           bench->threads, bench->rounds);
    const Part *last = NULL;
    for (size_t i = 0; i < PART_COUNT; i++) {
        const Part *part = &PARTS[i];
        if (!chosen[i]) continue;
        if (!last || last->print_heading != part->print_heading) {
            putchar('\n');
            part->print_heading();
        }
        last = part;
        if (part->measure ? !part->measure(bench, error)
                          : !versus_measure(bench, part->scene, error))
            return false;
    }
    return output_flush("the table", error);
}

static const CliManual MANUAL = {
    .notes = "Parts:\n"
             "  by default  pyramid, islands, pile, siege, ragdolls, net, rocks, replication\n"
             "  on request  threads, busy, size, asleep, mortar, frame",
    .examples =
        (const CliEntry[]){
            {"scripts/bench", "Time the default parts, against the peers that were built."},
            {"scripts/bench --run pyramid,pile --alone --rounds 1", "Take a quick look."},
            {0},
        },
};

int main(int argc, char **argv) {
    Bench bench = {SERVER_PATH, .folder = DEFAULT_FOLDER, .rounds = 3, .ticks = 600, .threads = 2};
    const char *parts = "pyramid,islands,pile,siege,ragdolls,net,rocks,replication";
    bool alone = false;
    const CliOption options[] = {
        {"PEER", .help = "a program that has `sim` (default: the adapters that were built)",
         .text = &bench.peers[0]},
        {"PEER2", .help = "a second", .text = &bench.peers[1]},
        {"PEER3", .help = "a third", .text = &bench.peers[2]},
        {"PEER4", .help = "a fourth", .text = &bench.peers[3]},
        {"--alone", .help = "run no peer", .toggle = &alone},
        {"--run", "PARTS", "a list with commas, or all", .text = &parts},
        {"--rounds", "N", "turns for each engine (default 3)", .integer = &bench.rounds, .min = 1,
         .max = MAX_ROUNDS},
        {"--ticks", "N", "the length of a run (default 600)", .integer = &bench.ticks, .min = 1,
         .max = 1000000},
        {"--threads", "N", "for each engine (default 2)", .integer = &bench.threads, .min = 1,
         .max = TP_MAX_THREADS},
        {"--folder", "PATH", "for scenes and traces (default: bench, in the build's folder)",
         .text = &bench.folder},
    };
    CliCommand command = {"scripts/bench", "Times Topple in turns with other engines.", options,
                          COUNT_OF(options), &MANUAL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return (int)status;

    Error error;
    bool chosen[PART_COUNT] = {false};
    if (!choose_parts(parts, chosen, &error) || !choose_peers(&bench, alone, &error)
        || !make_folder(bench.folder, &error))
        return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
    return (int)(run(&bench, chosen, &error) ? EXIT_STATUS_OK
                                             : error_report(&error, EXIT_STATUS_FAILED));
}
