// The report of one or more runs.
#pragma once

#include <jansson.h>

#include "tests/soak/soak.h"

/// The caller owns it, and prints it with report_print.
json_t *summary_create(void);

/// Counts add up, peaks keep the greatest, and `hash` is the last run's.
void summary_add(json_t *summary, uint64_t seed, const SoakResult *result, const char *command);
