// Lines on standard error, with the time and a level, made safe for a terminal. Any thread may log.
#pragma once

#include "common/base/error.h"

typedef enum { LOG_LEVEL_DEBUG, LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR } LogLevel;

#define log_debug(...) log_line(LOG_LEVEL_DEBUG, __VA_ARGS__)
#define log_info(...) log_line(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_warning(...) log_line(LOG_LEVEL_WARNING, __VA_ARGS__)
#define log_error(...) log_line(LOG_LEVEL_ERROR, __VA_ARGS__)

__attribute__((format(printf, 2, 3))) void log_line(LogLevel level, const char *format, ...);

/// As log_info, whatever the level.
__attribute__((format(printf, 1, 2))) void log_always(const char *format, ...);

/// A line with neither time nor level, in answer to what someone typed.
void log_answer(const char *text);

/// Leaves out what is below the level of that name. Call it before any thread starts.
bool log_set_level(const char *name, Error *error);

/// From now on a thread does the writing, so that no caller waits for standard error. Lines that
/// find its 256 KiB full are dropped, and a later line says how many.
void log_start_writer(void);

/// Waits for the writer to catch up, for at most a quarter of a second.
void log_flush(void);
