#include "client/session/roster.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

void client_roster_apply(ClientRoster *roster, const Note *note) {
    if (note->kind == NOTE_SERVER) {
        roster->server_name = note->name;
        roster->scene_name = note->line;
    } else if (note->kind == NOTE_ROUND) {
        roster->round = note->round;
    } else if (note->kind == NOTE_LAB) {
        roster->lab = note->lab;
    } else if (note->kind == NOTE_CAPTION) {
        size_t length = strlen(roster->next_caption);
        snprintf(roster->next_caption + length, sizeof roster->next_caption - length, "%s",
                 note->piece);
    } else if (note->kind == NOTE_LESSON) {
        const LessonHeading *heading = &note->lesson;
        roster->lesson =
            (LessonPart){heading->number, heading->count, .interest = heading->interest};
        text_copy_trimmed(roster->lesson.caption, sizeof roster->lesson.caption,
                          roster->next_caption);
        roster->next_caption[0] = '\0';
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
