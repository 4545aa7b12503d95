// Who is playing, under which name, how the round and the lab stand and what was lately said: all
// that clients are sent as notes.
#pragma once

#include "common/protocol/note_channel.h"

/// A player who falls this many lines behind misses the oldest.
enum { KEPT_LINES = 256 };

#define EVERYONE UINT32_MAX

typedef struct {
    Name name;  // empty for a place that is free
    bool is_admin;
    uint32_t revision;  // counts the changes of those
    uint32_t score;
} Member;

typedef struct {
    Note note;
    uint32_t audience;  // a player, or EVERYONE
} SaidLine;

/// All zeroes but for the name is an empty roster.
typedef struct {
    Name server_name;
    Line scene_name;
    uint32_t server_revision;  // counts the changes of those
    Round round;
    LabStatus lab;
    LessonPart lesson;
    uint32_t lesson_revision;  // counts its changes
    Member members[MAX_PLAYERS];
    SaidLine lines[KEPT_LINES];  // by number
    uint64_t line_count;
} Roster;

/// How much of the roster one player has been told.
typedef struct {
    uint32_t player;
    uint32_t server_revision;
    Round round;
    LabStatus lab;
    uint32_t lesson_revision;
    uint32_t revisions[MAX_PLAYERS], scores[MAX_PLAYERS];
    uint32_t next_score;  // where the last pass ran out of room
    Nanoseconds counts_due_at;
    uint64_t next_line;
} RosterCursor;

/// Enters or renames a player, under the nearest name to `wish` that nobody else has.
void roster_enter(Roster *roster, uint32_t player, const Name *wish, bool is_admin);
void roster_remove(Roster *roster, uint32_t player);

/// `note` is a NOTE_CHAT or a NOTE_NOTICE.
void roster_add_line(Roster *roster, uint32_t audience, Note note);

/// A newcomer is told who is here, and nothing that was said before.
RosterCursor roster_cursor_start(const Roster *roster, uint32_t player);

/// Posts what the player has yet to be told, as far as there is room.
void roster_cursor_catch_up(RosterCursor *cursor, const Roster *roster, NoteChannel *channel,
                            Nanoseconds now);
