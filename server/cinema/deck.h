// Winds a recording to any tick, a little at a time, by the replayer or else by the projector.
#pragma once

#include "server/cinema/bookmarks.h"
#include "server/cinema/programme.h"
#include "server/cinema/puppet.h"
#include "server/game/showing.h"

/// Others read the first group of fields. It holds pointers to itself, so it is not to be copied.
typedef struct {
    Programme programme;
    RecordingReader reader;
    bool is_projecting;
    uint64_t tick;  // of the recording
    size_t world;   // as in a Splice
    Game *game;     // of that world, whatever has failed since
    char scene_name[256];

    ShowingNews news;   // since deck_show
    bool is_lost;       // it must be cued before it can go on
    uint64_t cued_for;  // the goal that the projector last sought
    GameOptions options;
    Replayer replayer;
    Bookmarks bookmarks;
    Projector projector;
    Puppet puppet;
    Game last_game;  // shown until another has been made
} Deck;

typedef enum {
    DECK_OK,
    DECK_DIFFERS,  // as the error says; it is projecting from now on
    DECK_FAILED,   // as the error says; it may still be wound to other ticks
} DeckResult;

/// It has no game until it has been wound. Close it whether this fails or not.
bool deck_open(Deck *deck, RecordingSource source, GameOptions options, size_t snapshot_bytes,
               Error *error);
void deck_close(Deck *deck);

bool deck_is_at(const Deck *deck, uint64_t tick);

/// Does one step's work, or one jump, towards a tick that it is not at, up to the last.
DeckResult deck_wind(Deck *deck, uint64_t goal, Error *error);

/// Brings the game up to date, and says how it has changed since the last call.
ShowingNews deck_show(Deck *deck);
