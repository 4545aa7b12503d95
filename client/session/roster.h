// A client's copy of the server's roster: names, scores, the round, the lab's status and the chat.
#pragma once

#include "common/protocol/note.h"

/// Lines that are not taken are kept up to this many, and then the oldest go.
enum { KEPT_CHAT_LINES = 256 };

typedef struct {
    Name name;  // empty for a place that is free
    bool is_admin;
    uint32_t score;
} RosterPlayer;

typedef struct {
    bool is_notice;   // from the server itself, with no player or name
    uint32_t player;  // who may have left since
    Name name;
    Line line;
} ChatLine;

/// All zeroes is the start.
typedef struct {
    Name server_name;
    Line scene_name;
    Round round;
    LabStatus lab;
    LessonPart lesson;
    char next_caption[MAX_CAPTION_BYTES + 1];  // its pieces so far; not cleaned
    RosterPlayer players[MAX_PLAYERS];         // by id, with the client's own
    ChatLine lines[KEPT_CHAT_LINES];
    uint64_t lines_taken, lines_heard;
} ClientRoster;

void client_roster_apply(ClientRoster *roster, const Note *note);
