// Gathers broken bonds into a few cracks, each with a place and an area. Thousands may break in one
// step, and an update has room for a few impacts, so cracks wait their turn, the largest first.
#pragma once

#include <stdbool.h>

#include "common/protocol/impact.h"

enum { MAX_WAITING_CRACKS = 48 };

/// All zeroes has none.
typedef struct {
    Impact items[MAX_WAITING_CRACKS];
    uint32_t count;
    float reach;  // m within which a bond joins a crack. It grows when they run out of room.
} Cracks;

/// `area` is in m^2. With no room left, a bond that is over 24 m from every crack goes unseen.
void cracks_add(Cracks *cracks, Vec3 point, float area, MaterialKind material);

/// Returns false when none is waiting.
bool cracks_take(Cracks *cracks, Impact *crack);
