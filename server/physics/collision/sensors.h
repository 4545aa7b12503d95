// Tells when bodies enter and leave sensors.
//
// The broad phase pairs a sensor with each visitor that is near it. After the bodies have moved, a
// visitor that was outside is swept back along the way that it came, so that none passes unseen.
// It enters at a depth of one slop, and leaves at none, so that one lying flush does not flicker.
#pragma once

#include "server/physics/collision/broad_phase.h"

typedef ARRAY(tp_sensor_event) SensorEvents;

/// Drops the pairs that have parted, and starts the step's events with their ends. After the first
/// search, and before the broad phase forgets its changes.
void sensors_begin_step(SensorEvents *events, const Bodies *bodies, Pairs *pairs,
                        const BroadPhase *broad_phase);

/// After the bodies have moved, and before any sleeps.
void sensors_end_step(SensorEvents *events, const Step *step, const Bodies *bodies, Pairs *pairs);
