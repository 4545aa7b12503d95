// The materials that a scene may name. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "common/json/value.h"
#include "common/protocol/material.h"

typedef struct {
    float density;  // kg/m^3
    float friction, restitution;
} MaterialSpec;

/// `kind` is not MATERIAL_NONE.
MaterialSpec material_spec(MaterialKind kind);

/// Reads the MaterialKind that `object` has under `key`. Without that key, it leaves `kind` alone.
bool material_read(const Json *object, const char *key, uint8_t *kind, Error *error);
