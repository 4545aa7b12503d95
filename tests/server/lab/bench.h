// A lab around a small wall of boxes, driven and recorded as a host does it.
#pragma once

#include "server/lab/requests.h"
#include "server/recording/writer.h"
#include "tests/server/game/load.h"

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, bench_set, bench_clear)

enum { WALL_BODIES = 6 };

typedef struct {
    Game game;
    Lab lab;
    Audience audience;  // at first, someone who may do anything
    Showing showing;    // the latest
    RecordingWriter writer;
    uint32_t fire_count;
    Error refusal;
} Bench;

int bench_set(void **state);
int bench_clear(void **state);

/// Ticks of the host's clock.
void bench_run(Bench *bench, int ticks);

/// From in front of the wall and at it, before the next tick.
void bench_fire(Bench *bench, float x);

bool bench_try(Bench *bench, LabRequest request, EntityId entity);

/// Fails the test on a refusal, and otherwise runs until it has taken effect.
void bench_ask(Bench *bench, LabRequest request);

void bench_seek(Bench *bench, uint64_t tick);
void bench_play(Bench *bench, int ticks);
void bench_spawn(Bench *bench, Vec3 position);
