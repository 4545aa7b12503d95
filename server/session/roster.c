#include "server/session/roster.h"

#include <string.h>
#include <strings.h>

/// Nobody may pass for the server, whose lines have no name but are often shown under this one.
static const char RESERVED_NAME[] = "server";

#define COUNTS_INTERVAL (250 * MILLISECOND)  // scores change with every brick that falls

static bool is_taken(const Roster *roster, uint32_t player, const Name *name) {
    for (uint32_t other = 0; other < MAX_PLAYERS; other++)
        if (other != player && strcasecmp(roster->members[other].name.text, name->text) == 0)
            return true;
    return strcasecmp(name->text, RESERVED_NAME) == 0;
}

void roster_enter(Roster *roster, uint32_t player, const Name *wish, bool is_admin) {
    Name base = wish->text[0] ? *wish : name_from("player"), name = base;
    for (unsigned number = 2; is_taken(roster, player, &name); number++)
        name = name_numbered(&base, number);
    Member *member = &roster->members[player];
    *member = (Member){name, is_admin, member->revision + 1, member->score};
}

void roster_remove(Roster *roster, uint32_t player) {
    Member *member = &roster->members[player];
    *member = (Member){.revision = member->revision + 1};
}

void roster_add_line(Roster *roster, uint32_t audience, Note note) {
    roster->lines[roster->line_count++ % KEPT_LINES] = (SaidLine){note, audience};
}

RosterCursor roster_cursor_start(const Roster *roster, uint32_t player) {
    bool has_lesson = !lesson_part_is_same(&roster->lesson, &(LessonPart){0});
    RosterCursor cursor = {.player = player,
                           .server_revision = roster->server_revision - 1,
                           .lesson_revision = roster->lesson_revision - has_lesson,
                           .next_line = roster->line_count};
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        const Member *member = &roster->members[id];
        cursor.revisions[id] = member->revision - (member->name.text[0] != '\0');
    }
    return cursor;
}

static bool is_same_phase(const Round *a, const Round *b) {
    return a->mode == b->mode && a->phase == b->phase && a->phase_ends_at == b->phase_ends_at;
}

static bool is_same_round(const Round *a, const Round *b) {
    return is_same_phase(a, b) && a->fallen == b->fallen && a->goal == b->goal
           && a->shots == b->shots && a->par == b->par && a->best == b->best;
}

static void post_round(RosterCursor *cursor, const Roster *roster, NoteChannel *channel) {
    if (is_same_round(&cursor->round, &roster->round) || !notes_have_room(channel)) return;
    cursor->round = roster->round;
    notes_post(channel, &(Note){NOTE_ROUND, .round = roster->round});
}

static void post_scores(RosterCursor *cursor, const Roster *roster, NoteChannel *channel) {
    for (uint32_t n = 0, first = cursor->next_score; n < MAX_PLAYERS; n++) {
        uint32_t id = (first + n) % MAX_PLAYERS, score = roster->members[id].score;
        if (cursor->scores[id] == score) continue;
        cursor->next_score = id;
        if (!notes_have_room(channel)) return;
        cursor->scores[id] = score;
        notes_post(channel, &(Note){NOTE_SCORE, id, .score = score});
    }
}

/// A new phase goes at once, while mere counts wait their turn. The round goes ahead of the scores,
/// or they could crowd it out; but its end must not be seen with the wrong winner.
static void post_standings(RosterCursor *cursor, const Roster *roster, NoteChannel *channel,
                           Nanoseconds now) {
    bool is_turn = now >= cursor->counts_due_at && channel->sent == channel->next;
    if (!is_turn && is_same_phase(&cursor->round, &roster->round)) return;
    if (roster->round.phase != PHASE_OVER) post_round(cursor, roster, channel);
    cursor->counts_due_at = now + COUNTS_INTERVAL;
    post_scores(cursor, roster, channel);
    post_round(cursor, roster, channel);
}

static void post_lesson(RosterCursor *cursor, const Roster *roster, NoteChannel *channel) {
    enum { MOST_NOTES = MAX_CAPTION_BYTES / CAPTION_PIECE_BYTES + 2 };
    if (cursor->lesson_revision == roster->lesson_revision || notes_room(channel) < MOST_NOTES)
        return;
    cursor->lesson_revision = roster->lesson_revision;
    const LessonPart *part = &roster->lesson;
    for (const char *rest = part->caption; *rest;) {
        Note note = {.kind = NOTE_CAPTION};
        size_t size = strnlen(rest, CAPTION_PIECE_BYTES);
        memcpy(note.piece, rest, size);
        notes_post(channel, &note);
        rest += size;
    }
    LessonHeading heading = {part->number, part->count, interest_cleaned(part->interest)};
    notes_post(channel, &(Note){NOTE_LESSON, .lesson = heading});
}

static void post_lab(RosterCursor *cursor, const Roster *roster, NoteChannel *channel) {
    if (lab_status_is_same(&cursor->lab, &roster->lab) || !notes_have_room(channel)) return;
    cursor->lab = roster->lab;
    notes_post(channel, &(Note){NOTE_LAB, .lab = roster->lab});
}

void roster_cursor_catch_up(RosterCursor *cursor, const Roster *roster, NoteChannel *channel,
                            Nanoseconds now) {
    if (cursor->server_revision != roster->server_revision && notes_have_room(channel)) {
        cursor->server_revision = roster->server_revision;
        notes_post(channel,
                   &(Note){NOTE_SERVER, .name = roster->server_name, .line = roster->scene_name});
    }
    post_lab(cursor, roster, channel);
    post_lesson(cursor, roster, channel);
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        const Member *member = &roster->members[id];
        if (cursor->revisions[id] == member->revision || !notes_have_room(channel)) continue;
        cursor->revisions[id] = member->revision;
        notes_post(channel, &(Note){NOTE_PLAYER, id, member->is_admin, .name = member->name});
    }
    if (roster->line_count - cursor->next_line > KEPT_LINES)
        cursor->next_line = roster->line_count - KEPT_LINES;
    while (cursor->next_line < roster->line_count && notes_have_room(channel)) {
        const SaidLine *line = &roster->lines[cursor->next_line++ % KEPT_LINES];
        if (line->audience == EVERYONE || line->audience == cursor->player)
            notes_post(channel, &line->note);
    }
    post_standings(cursor, roster, channel, now);
}
