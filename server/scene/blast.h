// What bursts in a scene: fireballs, and explosive bodies. Errors begin with the rest of their
// place, as in fields.h.
#pragma once

#include <stdint.h>

#include "common/json/value.h"

#define SCENE_MIN_BLAST_RADIUS 0.6f  // m
#define SCENE_MAX_BLAST_RADIUS 20.0f
#define SCENE_MAX_BLAST_IMPULSE 1e6f   // N s
#define SCENE_MAX_BLAST_PRESSURE 1e9f  // Pa
#define SCENE_MAX_BLAST_DELAY 600      // ticks

/// It has an impulse or a pressure, which falls evenly from the centre. All zeroes is no blast.
typedef struct {
    float radius;    // m
    float impulse;   // N s, to each body whatever its size
    float pressure;  // Pa for one tick, on the area that a body turns to it
} BlastSpec;

/// All zeroes for a body that is not explosive.
typedef struct {
    BlastSpec blast;
    float trigger;   // m/s: a blow sets it off that changes its speed by this, or a shot's
    uint32_t delay;  // ticks until it bursts, when it is caught halfway out in a blast
    uint32_t fuse;   // ticks until it bursts by itself; 0 if it is not lit
} Explosive;

/// These two also take false, for none. `context` is a BlastSpec.
bool blast_read(const Json *item, void *context, Error *error);
bool explosive_read(const Json *item, Explosive *explosive, Error *error);
