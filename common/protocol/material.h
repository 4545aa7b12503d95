// What a body seems to be made of. The scene format gives each kind its physical values.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    MATERIAL_NONE,  // the client chooses
    MATERIAL_STONE,
    MATERIAL_BRICK,
    MATERIAL_WOOD,
    MATERIAL_STEEL,
    MATERIAL_GLASS,
    MATERIAL_ICE,
    MATERIAL_RUBBER,
    MATERIAL_KIND_COUNT
} MaterialKind;

/// By MaterialKind, as a scene spells them.
extern const char *const MATERIAL_NAMES[MATERIAL_KIND_COUNT];

/// How a body looks and sounds, but for its colour. All zeroes leaves it to the client.
typedef struct {
    uint8_t look, sound;  // each a MaterialKind
    bool is_seamless;     // a piece of something that looks whole, so its edges are not marked
} Finish;
