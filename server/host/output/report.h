// The one JSON object that a run prints on standard output when it ends.
#pragma once

#include <jansson.h>

#include "common/base/durations.h"
#include "server/game/game.h"

/// The keys of `sim`. A subcommand adds its own before printing, and one that has played several
/// worlds sets "ticks" again, to their sum.
json_t *report_create(const Game *game, const Durations *steps);

/// Adds `"key": {"mean", "p50", "p99", "max"}`, in milliseconds.
void report_add_durations(json_t *report, const char *key, const Durations *durations);

void report_add_count(json_t *report, const char *key, uint64_t count);

/// Prints the report on one line, and frees it.
bool report_print(json_t *report, Error *error);
