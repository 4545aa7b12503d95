// The settings in force: the saved ones, under the flags of this run.
#pragma once

#include "client/settings/settings.h"
#include "common/protocol/time.h"

/// What flags ask for. Each holds until the player changes that setting, and is never saved.
typedef struct {
    const char *name;       // NULL for none
    QualityChoice quality;  // QUALITY_CHOICE_COUNT for none
} Overrides;

typedef struct {
    Settings current, kept;
    SettingsFile file;
    Nanoseconds save_at;  // 0 when nothing waits to be saved
} Preferences;

/// As settings_load.
bool preferences_load(Preferences *preferences, Overrides overrides, Error *error);

/// They are saved a moment later, so that dragging a slider writes once.
void preferences_change(Preferences *preferences, const Settings *settings, Nanoseconds now);

/// Saves a change that is due by `now`. A failure is given once.
bool preferences_save(Preferences *preferences, Nanoseconds now, Error *error);
