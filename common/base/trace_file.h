// What the name of a trace's file asks for, and which files a trace may replace.
#pragma once

#include "common/base/error.h"

#define CSV_TRACE_START "time (s),tick,"
#define MARKED_CSV_TRACE_START "\xef\xbb\xbf" CSV_TRACE_START  // after a byte-order mark

/// Whether it ends in .csv, in any letter case. Accepts NULL.
bool trace_file_is_csv(const char *path);

/// For a program that writes only JSON Lines: refuses such a name. Accepts NULL.
bool trace_file_check_not_csv(const char *path, Error *error);

/// As output_may_replace, for an earlier trace of either format.
bool trace_file_may_replace(const char *path, Error *error);
