#include "tests/soak/series.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/output.h"

#define FIRST_COLUMNS "seed,seconds,calm,"

static bool cannot_write(const Series *series, Error *error) {
    return error_fail(error, "%s: cannot write the series: %s", series->path, strerror(errno));
}

static bool flush(const Series *series, Error *error) {
    return (fflush(series->file) == 0 && !ferror(series->file)) || cannot_write(series, error);
}

bool series_open(Series *series, const char *path, Error *error) {
    *series = (Series){.path = path};
    if (!path) return true;
    if (!output_may_replace(path, FIRST_COLUMNS, "soak's series", error)) return false;
    series->file = fopen(path, "we");
    if (!series->file) return cannot_write(series, error);
    fputs(FIRST_COLUMNS "players,moving,shots,kinetic_j,potential_j,worst_gain_j,heap_bytes,"
                        "down_kbit,up_kbit,shots_fired,resets\n",
          series->file);
    return true;
}

/// Of the busiest link, over the last second.
static double kbit_sent(const Crowd *crowd, Way way) {
    uint32_t most = 0;
    for (size_t peer = 0; peer < COUNT_OF(crowd->links); peer++)
        if (crowd->links[peer].ways[way].second > most) most = crowd->links[peer].ways[way].second;
    return 8e-3 * most;
}

bool series_tick(Series *series, const Soak *soak, Error *error) {
    if (!series->file) return true;
    const WorldWatch *watch = &soak->watch;
    series->worst_gain =
        series->steps++ ? fmax(series->worst_gain, watch->audit.gain) : watch->audit.gain;
    if (soak->findings.tick % TICKS_PER_SECOND != 0 && !soak_is_over(soak)) return true;
    series->steps = 0;
    fprintf(series->file,
            "%" PRIu64 ",%.2f,%d,%u,%zu,%zu,%.6g,%.6g,%.4g,%zu,%.1f,%.1f,%" PRIu64 ",%" PRIu64 "\n",
            soak->config.seed, (double)soak->findings.tick / TICKS_PER_SECOND, soak->crowd.is_calm,
            sessions_stats(soak->sessions).players, watch->audit.moved.count,
            soak->game.entities.live_shots.count, watch->audit.totals.kinetic_energy,
            watch->audit.totals.potential_energy, series->worst_gain, soak_heap(soak),
            kbit_sent(&soak->crowd, DOWN), kbit_sent(&soak->crowd, UP), soak->counts.shots_fired,
            soak->counts.resets);
    return flush(series, error);
}

bool series_append(Series *series, FILE *rows, Error *error) {
    if (!series->file || !rows) return true;
    rewind(rows);
    for (int byte; (byte = getc(rows)) != EOF;) putc(byte, series->file);
    return flush(series, error);
}

bool series_close(Series *series, Error *error) {
    return !series->file || fclose(series->file) == 0 || cannot_write(series, error);
}
