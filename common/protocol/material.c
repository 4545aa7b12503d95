#include "common/protocol/material.h"

const char *const MATERIAL_NAMES[MATERIAL_KIND_COUNT] = {
    [MATERIAL_NONE] = "none", [MATERIAL_STONE] = "stone",  [MATERIAL_BRICK] = "brick",
    [MATERIAL_WOOD] = "wood", [MATERIAL_STEEL] = "steel",  [MATERIAL_GLASS] = "glass",
    [MATERIAL_ICE] = "ice",   [MATERIAL_RUBBER] = "rubber"};
