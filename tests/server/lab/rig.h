// A lab around a small wall of boxes, driven and recorded as a host does it.
#pragma once

#include "server/lab/lab.h"
#include "server/timeline/recording/writer.h"
#include "tests/server/game/load.h"

#define ON_RIG(test) cmocka_unit_test_setup_teardown(test, rig_set, rig_clear)

enum { WALL_BODIES = 6 };

typedef struct {
    Game game;
    Lab lab;
    Audience audience;       // at first, someone who may do anything
    TickResult tick_result;  // the latest
    bool is_new_step;
    RecordingWriter writer;
    uint32_t fire_count;
    Error refusal;
} Rig;

/// A test's prestate, if it has one, is the text of another scene.
int rig_set(void **state);
int rig_clear(void **state);

/// Ticks of the host's clock.
void rig_run(Rig *rig, int ticks);

TimelineStatus rig_status(const Rig *rig);

/// From in front of the wall and at it, before the next tick.
void rig_fire(Rig *rig, float x);

bool rig_try(Rig *rig, LabRequest request, EntityId entity);

/// Fails the test on a refusal, and otherwise runs until it has taken effect.
void rig_ask(Rig *rig, LabRequest request);

void rig_seek(Rig *rig, uint64_t tick);
void rig_play(Rig *rig, int ticks);
void rig_spawn(Rig *rig, Vec3 position);
