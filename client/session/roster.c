#include "client/session/roster.h"

void client_roster_apply(ClientRoster *roster, const Note *note) {
    if (note->kind == NOTE_SERVER) {
        roster->server_name = note->name;
        roster->scene_name = note->line;
    } else if (note->kind == NOTE_ROUND) {
        roster->round = note->round;
    } else if (note->kind == NOTE_SCORE) {
        roster->players[note->player].score = note->score;
    } else if (note->kind == NOTE_PLAYER) {
        roster->players[note->player].name = note->name;
        roster->players[note->player].is_admin = note->is_admin;
    } else if (note->kind == NOTE_CHAT || note->kind == NOTE_NOTICE) {
        roster->lines[roster->lines_heard++ % KEPT_CHAT_LINES] =
            (ChatLine){note->kind == NOTE_NOTICE, note->player, note->name, note->line};
        if (roster->lines_heard - roster->lines_taken > KEPT_CHAT_LINES) roster->lines_taken++;
    }
}

bool client_roster_take_chat(ClientRoster *roster, ChatLine *line) {
    if (roster->lines_taken == roster->lines_heard) return false;
    *line = roster->lines[roster->lines_taken++ % KEPT_CHAT_LINES];
    return true;
}
