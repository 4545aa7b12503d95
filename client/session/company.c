#include "client/session/company.h"

void company_apply(Company *company, const Note *note) {
    if (note->kind == NOTE_SERVER) {
        company->server_name = note->name;
        company->scene_name = note->line;
    } else if (note->kind == NOTE_ROUND) {
        company->round = note->round;
    } else if (note->kind == NOTE_SCORE) {
        company->players[note->player].score = note->score;
    } else if (note->kind == NOTE_PLAYER) {
        company->players[note->player].name = note->name;
        company->players[note->player].is_admin = note->is_admin;
    } else if (note->kind == NOTE_CHAT || note->kind == NOTE_NOTICE) {
        company->lines[company->lines_heard++ % KEPT_CHAT_LINES] =
            (ChatLine){note->kind == NOTE_NOTICE, note->player, note->name, note->line};
        if (company->lines_heard - company->lines_taken > KEPT_CHAT_LINES) company->lines_taken++;
    }
}

bool company_take_chat(Company *company, ChatLine *line) {
    if (company->lines_taken == company->lines_heard) return false;
    *line = company->lines[company->lines_taken++ % KEPT_CHAT_LINES];
    return true;
}
