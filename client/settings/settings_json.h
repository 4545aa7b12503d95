// Settings to and from JSON. Errors name the place within the text, and not the file.
#pragma once

#include <stddef.h>

#include "client/settings/settings.h"

/// Fills in `settings` even on failure: what could not be read has its default. The error is that
/// of the first fault.
bool settings_parse(const char *text, size_t size, Settings *settings, Error *error);

/// Copies into `into` each setting that differs between the other two. Returns whether any does.
bool settings_merge(Settings *into, const Settings *before, const Settings *after);

typedef struct {
    char text[1024 + 80 * ACTION_COUNT];  // more than the longest
} SettingsJson;

/// An object with every key, each within its range.
SettingsJson settings_to_json(Settings settings);
