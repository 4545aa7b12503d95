// One line on standard error, with the time and a level, made safe for a terminal.
#pragma once

#define log_info(...) log_line("info", __VA_ARGS__)
#define log_warning(...) log_line("warning", __VA_ARGS__)

__attribute__((format(printf, 2, 3))) void log_line(const char *level, const char *format, ...);
