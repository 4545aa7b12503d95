#pragma once

#include "common/json/source.h"

/// The number that the outer object gives as its "format", or 0. It looks at nothing else, so that
/// a newer format is known even when the rest of the file breaks this release's rules and limits.
double json_find_format(const JsonSource *source);
