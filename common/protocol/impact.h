// A collision or a break that is worth a spark or a sound. One that is lost is not sent again.
#pragma once

#include <stdint.h>

#include "common/protocol/material.h"
#include "common/protocol/shots.h"

/// A shot's hit has its ShotType for a kind.
typedef enum {
    IMPACT_BODIES = SHOT_TYPE_COUNT,
    IMPACT_GROUND,  // a body on the ground
    IMPACT_BLAST,
    IMPACT_BREAK,  // of a joint
    IMPACT_CRACK,  // of bonds that lay together. In place of an impulse it has their area, in dm^2.
    IMPACT_KIND_COUNT
} ImpactKind;

typedef struct {
    uint32_t kind;
    Vec3 position;
    float impulse;      // N s; for a blast, the cube of its radius in m
    uint32_t material;  // a MaterialKind: of what sounds
    int64_t tick;
} Impact;
