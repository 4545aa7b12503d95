// One frame of the game: the player's input goes to the session, and its view comes out as a
// picture and as sound.
#pragma once

#include "client/app/controls/player_controller.h"
#include "client/audio/cues.h"
#include "client/audio/sound.h"
#include "client/connection/connection.h"
#include "client/render/effects/effects.h"
#include "client/ui/lab/overlays.h"
#include "client/ui/ui.h"

/// The client's state in one game. The copies from the session can be read without locking it.
typedef struct {
    PlayerController controller;
    Cues cues;
    ClientLab lab;
    ClientRoster roster;
    ClientStats stats;
    Nanoseconds refused_at;
    size_t player_count, body_count;
    UiTag tags[MAX_PLAYERS];
} ClientGame;

/// What a view is turned into. It outlasts a game.
typedef struct {
    Sound *sound;
    Effects *effects;
    Tinting tinting;
    Picture picture;
    bool is_visible;  // if not, the picture is left as it is
} Presentation;

/// Starts afresh. After a rejoin, the camera stays where it was if the world is the same.
void play_begin(ClientGame *game, bool has_rejoined);

/// Also fills in the game's part of `model`, and gives new chat to `ui`.
void play_frame(ClientGame *game, Connection *connection, FrameInput input, Presentation *out,
                Ui *ui, UiModel *model);
