// Settings to and from JSON. Errors name the place within the text, and not the file.
#pragma once

#include <jansson.h>

#include "client/settings/settings.h"

enum { SETTINGS_FORMAT = 1 };

/// Fills in `settings` even on failure: what could not be read has its default. The error is that
/// of the first fault.
bool settings_parse(const char *text, size_t size, Settings *settings, Error *error);

/// An object with every key, each within its range. The caller owns it.
json_t *settings_to_json(const Settings *settings);
