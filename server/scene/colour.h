// A colour as people type it. Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "common/json/value.h"

/// Reads "#rrggbb" or a name, as 0xrrggbb.
bool colour_read(const Json *value, uint32_t *colour, Error *error);
