// Writes a target's seeds into a folder.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "common/base/cli/cli.h"
#include "common/base/memory.h"
#include "tests/fuzz/targets.h"

static bool write_seed(const char *folder, size_t number, const Bytes *seed, Error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%zu", folder, number);
    FILE *file = fopen(path, "wbe");
    bool is_written = file && fwrite(seed->items, 1, seed->count, file) == seed->count;
    if (file && fclose(file) != 0) is_written = false;
    return is_written || error_fail(error, "%s: cannot write a seed: %s", folder, strerror(errno));
}

int main(int argc, char **argv) {
    const char *name = "", *folder = "";
    const CliOption options[] = {
        {"TARGET", .help = "server, client, shapes, scene, recording or hull", .text = &name,
         .required = true},
        {"FOLDER", .help = "which must exist", .text = &folder, .required = true},
    };
    CliCommand command = {"topple-fuzz-seeds", "Writes the inputs that a fuzzer starts from.",
                          options, COUNT_OF(options), NULL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return (int)status;

    Seeds seeds = {0};
    for (size_t i = 0; i < FUZZ_TARGET_COUNT; i++)
        if (strcmp(name, fuzz_targets[i]->name) == 0) fuzz_targets[i]->make_seeds(&seeds);
    Error error;
    bool is_done = seeds.count > 0 || error_fail(&error, "%s: is not a target; see --help", name);
    for (size_t i = 0; is_done && i < seeds.count; i++)
        is_done = write_seed(folder, i, &seeds.items[i], &error);
    seeds_free(&seeds);
    return (int)(is_done ? EXIT_STATUS_OK : error_report(&error, EXIT_STATUS_BAD_INPUT));
}
