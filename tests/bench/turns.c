#include "tests/bench/turns.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "common/base/progress.h"
#include "tests/bench/cost.h"

static bool read_report(FILE *file, const Entrant *entrant, double *figures, Error *error) {
    rewind(file);
    json_t *report = json_loadf(file, 0, NULL);
    json_int_t ticks = -1;
    bool valid = json_unpack(report, "{s:I, s:{s:F, s:F, s?F}}", "ticks", &ticks, "step_ms", "mean",
                             &figures[MEAN_MS], "p99", &figures[P99_MS], "max", &figures[MAX_MS])
                 == 0;
    json_decref(report);
    if (valid && ticks == entrant->ticks) return true;
    return error_fail(error, "%s: printed no report of %" PRId64 " ticks; see docs/performance.md",
                      entrant->program, entrant->ticks);
}

static bool take_turn(Entrant *entrant, Error *error) {
    char ticks[24], threads[24];
    snprintf(ticks, sizeof ticks, "%" PRId64, entrant->ticks);
    snprintf(threads, sizeof threads, "%" PRId64, entrant->threads);
    Path program;  // a bare name is a file in this folder, as the check of the peers took it
    snprintf(program.text, sizeof program.text, "%s%s", strchr(entrant->program, '/') ? "" : "./",
             entrant->program);
    // clang-format off
    const char *const arguments[] = {
        program.text, "sim", entrant->scene, "--ticks", ticks, "--threads", threads,
        entrant->trace ? "--trace" : NULL, entrant->trace, "--every", ticks, NULL};
    // clang-format on

    FILE *report = tmpfile();
    if (!report) return error_fail(error, "cannot make a temporary file: %s", strerror(errno));
    if (entrant->trace) remove(entrant->trace);
    double *figures = entrant->figures[entrant->rounds++];
    Cost cost = {0};
    bool ran = cost_measure(arguments, report, &cost, error)
               && read_report(report, entrant, figures, error);
    figures[PEAK_MB] = cost.peak_mb;
    figures[TOTAL_SECONDS] = cost.seconds;
    fclose(report);
    return ran;
}

bool turns_take(Entrant *entrants, size_t count, int64_t rounds, Error *error) {
    Progress progress = progress_start("timing");
    size_t turns = (size_t)rounds * count;
    bool ran = true;
    for (size_t turn = 0; ran && turn < turns; turn++) {
        ran = take_turn(&entrants[turn % count], error);
        progress_update(&progress, (double)(turn + 1) / (double)turns);
    }
    progress_clear(&progress);
    return ran;
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_numbers);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double turns_median(const Entrant *entrant, Figure figure) {
    double values[MAX_ROUNDS] = {0};
    for (int i = 0; i < entrant->rounds; i++) values[i] = entrant->figures[i][figure];
    return median(values, entrant->rounds);
}

double turns_ratio(const Entrant *a, const Entrant *b, Figure figure) {
    double ratios[MAX_ROUNDS] = {0};
    for (int i = 0; i < a->rounds; i++) ratios[i] = a->figures[i][figure] / b->figures[i][figure];
    return median(ratios, a->rounds);
}
