// A rig whose game can be paused, slowed, changed and turned back, as a lab would do it.
#pragma once

#include "server/timeline/time_control.h"
#include "tests/network/worlds.h"

/// Tests may change anything in it between ticks.
typedef struct {
    Rig *rig;
    TimeControl control;
    LabStatus status;  // but for what the time control says
    bool has_jumped;   // since the last tick
    bool steps_once;   // on the next tick, though it is paused
    Game saved;
} LabRig;

/// Frees the scene.
LabRig lab_rig_from(Scene scene, SessionsConfig config, uint64_t seed);
void lab_rig_destroy(LabRig *lab);

void lab_rig_run(LabRig *lab, int ticks);

/// One of LAB_PAUSE and LAB_PLAY.
void lab_rig_request(LabRig *lab, LabRequestKind kind);
void lab_rig_slow(LabRig *lab, uint32_t slowness);

/// At once in a pause, and otherwise with the next step.
void lab_rig_apply(LabRig *lab, GameCommand command);

void lab_rig_save(LabRig *lab);
void lab_rig_rewind(LabRig *lab);  // to what was saved

/// The client draws every body, prop and shot that the game has and no other, within 3 mm, and each
/// prop with its own size. The props and the shots must be apart from each other.
void assert_sees_the_lab(const LabRig *lab, const RigClient *client);
