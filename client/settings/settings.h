// What a player has chosen, and the file that keeps it.
#pragma once

#include <limits.h>

#include "client/settings/keys.h"
#include "common/base/error.h"
#include "common/protocol/words.h"

#define MIN_SENSITIVITY 0.1f
#define MAX_SENSITIVITY 10.0f
#define MIN_FIELD_OF_VIEW 40.0f
#define MAX_FIELD_OF_VIEW 110.0f

typedef enum { QUALITY_AUTO, QUALITY_LOW, QUALITY_HIGH, QUALITY_CHOICE_COUNT } QualityChoice;

typedef enum {
    MOUSE_HELD,     // the window holds the pointer, and follows it
    MOUSE_RAW,      // the same, but follows the device; a virtual machine's then spins the view
    MOUSE_DRAGGED,  // the pointer stays free, for where it cannot be held
    MOUSE_MODE_COUNT
} MouseMode;

typedef struct {
    Name name;          // empty for the server's "player"
    float sensitivity;  // times the usual turn for a move of the mouse
    bool invert_look;   // moving the mouse away looks down
    MouseMode mouse;
    bool raw_aim;         // shots leave as the shot table has it, wherever they then land
    float field_of_view;  // DEGREES, from the bottom of the picture to the top
    float volume;         // from 0 to 1
    QualityChoice quality;
    bool full_screen;
    char last_address[260];  // HOST or HOST:PORT as it was typed, or empty
    Bindings keys;
} Settings;

Settings settings_default(void);

/// "auto", "low" or "high".
const char *quality_choice_name(QualityChoice choice);

typedef struct {
    char path[PATH_MAX];  // empty when the user has no folder for settings
    Settings known;       // as last loaded or saved
} SettingsFile;

/// Reads $XDG_CONFIG_HOME/topple/settings.json, and writes nothing. No file is no error. Even on
/// failure, `file` and `settings` are fit for use: what could not be read has its default.
bool settings_load(SettingsFile *file, Settings *settings, Error *error);

/// Writes what differs from `file->known`, if anything does, and keeps the rest of the file as it
/// was typed, comments included. It waits for the disk, so call it when a change is complete. While
/// the file is broken or of a newer format, it fails and leaves the file alone.
bool settings_save(SettingsFile *file, const Settings *settings, Error *error);
