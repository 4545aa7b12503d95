// Turns objects' names into ones that a scene accepts.
#pragma once

#include "importer/import.h"
#include "importer/model/model.h"

/// Gives each object a name that no other has, as near to its own as can be. One that has none
/// takes `fallback`. The caller frees the result.
BodyName *body_names_choose(const Model *model, const char *fallback);
