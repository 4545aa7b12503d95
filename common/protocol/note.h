// A note is a reliable message: it arrives once and in order. note_channel.h sees to that.
#pragma once

#include <stdbool.h>

#include "common/protocol/lab.h"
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
    // The lab's: the first to the server, and the rest to a client.
    NOTE_REQUEST,  // request
    NOTE_LAB,      // lab
    NOTE_CAPTION,  // piece
    NOTE_LESSON,   // lesson, whose caption is the pieces since the last such note
} NoteKind;

/// A whole caption would be more than a thin link can pay for at once.
enum { CAPTION_PIECE_BYTES = MAX_LINE_BYTES };

typedef struct {
    uint32_t number, count;
    Interest interest;
} LessonHeading;

typedef struct {
    NoteKind kind;
    uint32_t player;
    bool is_admin;
    Name name;
    union {
        Line line;
        LabRequest request;
        LabStatus lab;
        char piece[CAPTION_PIECE_BYTES + 1];  // not cleaned: it may end inside a character
        LessonHeading lesson;
    };
    uint32_t score;
    Round round;
} Note;
