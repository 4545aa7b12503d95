#include <stdio.h>
#include <string.h>

#include "common/base/text.h"
#include "tests/bench/bench.h"
#include "tests/bench/end_state.h"
#include "tests/bench/turns.h"

enum { MAX_ENGINES = 1 + MAX_PEERS };

typedef struct {
    char name[64];
    Path trace;
    EndState end;
} Engine;

static void print_row(BenchScene scene, const Engine *engine, const Entrant *entrant,
                      const Entrant *ours) {
    printf("%-8s %-14s %8.2f %8.2f %8.1f", bench_scene_name(scene), engine->name,
           turns_median(entrant, MEAN_MS), turns_median(entrant, P99_MS),
           turns_median(entrant, PEAK_MB));
    for (Figure figure = MEAN_MS; figure <= PEAK_MB; figure++)
        printf(" %7.2f", turns_ratio(entrant, ours, figure));
    for (int i = 0; i < engine->end.count; i++)
        printf("%s%s %.4g", i ? ", " : "  ", engine->end.measures[i].name,
               engine->end.measures[i].value);
    putchar('\n');
}

static void print_shortfalls(BenchScene scene, const EndState *ours, const Engine *peer) {
    for (int i = 0; i < ours->count; i++) {
        Measure mine = ours->measures[i], theirs = peer->end.measures[i];
        if (measure_is_worse(mine, theirs))
            printf("%-8s WORSE than %s: %s %.4g against %.4g\n", bench_scene_name(scene),
                   peer->name, mine.name, mine.value, theirs.value);
    }
}

void versus_print_heading(void) {
    printf("%-8s %-14s %8s %8s %8s %7s %7s %7s  %s\n", "scene", "engine", "mean ms", "p99 ms",
           "peak MB", "x mean", "x p99", "x peak", "final state");
}

bool versus_measure(const Bench *bench, BenchScene scene, Error *error) {
    Path path;
    if (!bench_scene_write(scene, bench->folder, &path, error)) return false;

    Engine engines[MAX_ENGINES];
    Entrant entrants[MAX_ENGINES];
    size_t count = 1 + bench->peer_count;
    for (size_t i = 0; i < count; i++) {
        const char *program = i == 0 ? bench->server : bench->peers[i - 1];
        Engine *engine = &engines[i];
        snprintf(engine->name, sizeof engine->name, "%s", basename(program));
        text_make_safe(engine->name);
        snprintf(engine->trace.text, sizeof engine->trace.text, "%s/engine-%zu.jsonl",
                 bench->folder, i);
        entrants[i] = (Entrant){program, path.text, bench->ticks, bench->threads,
                                .trace = engine->trace.text};
    }
    if (!turns_take(entrants, count, bench->rounds, error)) return false;

    for (size_t i = 0; i < count; i++) {
        if (!end_state_read(&engines[i].end, scene, path.text, engines[i].trace.text, error)) {
            error_prefix(error, "%s: ", entrants[i].program);
            return false;
        }
        print_row(scene, &engines[i], &entrants[i], &entrants[0]);
    }
    for (size_t i = 1; i < count; i++) print_shortfalls(scene, &engines[0].end, &engines[i]);
    return true;
}
