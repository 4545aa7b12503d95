// One thing that must arrive, once and in its turn. notes.h sees to that.
#pragma once

#include <stdbool.h>

#include "common/protocol/round.h"
#include "common/protocol/words.h"

typedef enum {
    // To the server.
    NOTE_SAY,     // line
    NOTE_RENAME,  // name
    // To a client.
    NOTE_SERVER,  // name, and the scene's in `line`
    NOTE_PLAYER,  // player, name, is_admin; an empty name for one who has left
    NOTE_CHAT,    // player, name, line
    NOTE_NOTICE,  // line
    NOTE_ROUND,   // round
    NOTE_SCORE,   // player, score
} NoteKind;

typedef struct {
    NoteKind kind;
    uint32_t player;
    bool is_admin;
    Name name;
    Line line;
    uint32_t score;
    Round round;
} Note;
