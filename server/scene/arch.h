// A row of half-circle arches of wedges, which nothing but their shapes holds together.
#pragma once

#include "server/scene/stones.h"

/// They spring from y = 0, side by side along X and centred on the Y axis.
typedef struct {
    uint32_t count, stones;  // arches, and wedges in each
    float span;              // m across an opening
    float thickness, depth;  // m of the ring: outwards, and along Z
    float pier;              // m between two openings; at least twice the thickness
    bool has_spandrels;      // blocks that fill it level with the keystones; `stones` is then odd
} Arch;

uint64_t arch_stone_count(const Arch *arch);

/// Adds the wedges, arch by arch from -X, and then the spandrels from the bottom up. The problem is
/// that of a hull that could not be made.
tp_problem arch_lay(const Arch *arch, ShapeLibrary *shapes, Stones *stones);
