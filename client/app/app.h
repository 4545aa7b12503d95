// The program's parts, and its loop. docs/playing.md says what the player meets.
#pragma once

#include "client/app/backdrop.h"
#include "client/app/controls/pilot.h"
#include "client/app/lan_list.h"
#include "client/app/last_game.h"
#include "client/app/options.h"
#include "client/app/painter.h"
#include "client/app/scene_list.h"
#include "client/app/window.h"
#include "client/audio/cues.h"
#include "client/capture/capture.h"
#include "client/connection/visit.h"
#include "client/render/effects/effects.h"
#include "client/ui/lab/frame.h"

/// What is known of the game as of this frame, and can be read without holding the link.
typedef struct {
    Pilot pilot;
    Cues cues;
    ClientLab lab;
    ClientRoster roster;
    ClientStats stats;
    Nanoseconds refused_at;
    size_t player_count, body_count;
    UiTag tags[MAX_PLAYERS];
} Game;

typedef struct {
    const Options *options;
    Preferences preferences;
    Window *window;
    Painter painter;
    Sound *sound;
    Fonts *fonts;
    Ui *ui;
    Input input;
    Effects *effects;
    Picture picture;
    Tinting tinting;
    Capture *capture;
    Backdrop backdrop;
    SceneList *scene_list;
    LanList lan;

    Visit visit;
    Game game;
    LastGame last_game;
    bool is_as_launched;  // the visit is the one that the command line asked for
    bool has_failed_to_save;
    bool is_quitting;
    ExitStatus status;  // were the program to end now
} App;

/// Plays until the player quits or a signal asks us to stop. Errors have been reported.
ExitStatus app_run(const Options *options);
