// How far from the truth moving bodies are drawn, in pixels of a 1920 x 1080 screen that is 60
// degrees high. A turn counts as 0.6 m to the radian, which suits a brick. Poses are those
// of centres of mass.
#pragma once

#include "tests/network/rig.h"

/// All zeroes is ready to use, once `camera` is set.
typedef struct {
    Pose camera;
    EntityStates truth;  // of the bodies that moved in view at `tick`
    uint64_t tick;
    Nanoseconds stepped_at;
    bool is_waiting;      // for the client's view to reach `tick`
    ARRAY(float) pixels;  // one for each body at each sample; infinite for a missing one
    Nanoseconds longest_delay;
} ViewError;

/// Notes the truth now, to compare when the client draws it.
void view_error_sample(ViewError *error, const Rig *rig);

/// Call it after every tick.
void view_error_update(ViewError *error, const Rig *rig, const RigClient *client);

/// `fraction` is from 0 to below 1. Returns NaN when nothing moved in view.
float view_error_percentile(ViewError *error, double fraction);

void view_error_free(ViewError *error);
