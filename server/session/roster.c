#include "server/session/roster.h"

#include <strings.h>

/// Nobody may pass for the server, whose lines have no name but are often shown under this one.
static const char RESERVED_NAME[] = "server";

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
    *member = (Member){name, is_admin, member->revision + 1};
}

void roster_remove(Roster *roster, uint32_t player) {
    Member *member = &roster->members[player];
    *member = (Member){.revision = member->revision + 1};
}

static void add_line(Roster *roster, uint32_t audience, Note note) {
    roster->lines[roster->line_count++ % KEPT_LINES] = (SaidLine){note, audience};
}

void roster_add_chat(Roster *roster, uint32_t speaker, const Line *line) {
    add_line(roster, EVERYONE,
             (Note){NOTE_CHAT, speaker, .name = roster->members[speaker].name, .line = *line});
}

void roster_add_notice(Roster *roster, uint32_t audience, const Line *line) {
    add_line(roster, audience, (Note){NOTE_NOTICE, .line = *line});
}

Listener listener_start(const Roster *roster, uint32_t player) {
    Listener listener = {.player = player, .next_line = roster->line_count};
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        const Member *member = &roster->members[id];
        listener.revisions[id] = member->revision - (member->name.text[0] != '\0');
    }
    return listener;
}

void listener_catch_up(Listener *listener, const Roster *roster, NoteChannel *channel) {
    if (!listener->knows_server)
        notes_post(channel, &(Note){NOTE_SERVER, .name = roster->server_name});
    listener->knows_server = true;

    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        const Member *member = &roster->members[id];
        if (listener->revisions[id] == member->revision || !notes_have_room(channel)) continue;
        listener->revisions[id] = member->revision;
        notes_post(channel, &(Note){NOTE_PLAYER, id, member->is_admin, .name = member->name});
    }
    if (roster->line_count - listener->next_line > KEPT_LINES)
        listener->next_line = roster->line_count - KEPT_LINES;
    while (listener->next_line < roster->line_count && notes_have_room(channel)) {
        const SaidLine *line = &roster->lines[listener->next_line++ % KEPT_LINES];
        if (line->audience == EVERYONE || line->audience == listener->player)
            notes_post(channel, &line->note);
    }
}
