#include "client/settings/preferences.h"

#include <string.h>

#define SAVE_DELAY (500 * MILLISECOND)

bool preferences_load(Preferences *preferences, Overrides overrides, Error *error) {
    bool has_loaded = settings_load(&preferences->file, &preferences->kept, error);
    preferences->save_at = 0;
    preferences->current = preferences->kept;
    if (overrides.name) preferences->current.name = name_from(overrides.name);
    if (overrides.quality != QUALITY_CHOICE_COUNT) preferences->current.quality = overrides.quality;
    return has_loaded;
}

void preferences_change(Preferences *preferences, const Settings *settings, Nanoseconds now) {
    Settings kept = *settings;
    if (strcmp(settings->name.text, preferences->current.name.text) == 0)
        kept.name = preferences->kept.name;
    if (settings->quality == preferences->current.quality) kept.quality = preferences->kept.quality;
    preferences->kept = kept;
    preferences->current = *settings;
    preferences->save_at = now + SAVE_DELAY;
}

bool preferences_save(Preferences *preferences, Nanoseconds now, Error *error) {
    if (preferences->save_at == 0 || now < preferences->save_at) return true;
    preferences->save_at = 0;
    return settings_save(&preferences->file, &preferences->kept, error);
}
