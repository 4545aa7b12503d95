// Deals with bodies that begin inside each other, as the parts of a model often do.
#pragma once

#include "importer/import.h"

/// With `welds`, it joins moving bodies that are deep in each other, which would burst apart. It
/// warns of the other overlaps.
void overlaps_resolve(Import *import, bool welds);
