#include "client/session/lab_news.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

void lab_news_apply(LabNews *news, const Note *note) {
    if (note->kind == NOTE_LAB) {
        news->status = note->lab;
    } else if (note->kind == NOTE_CAPTION) {
        size_t length = strlen(news->draft);
        snprintf(news->draft + length, sizeof news->draft - length, "%s", note->piece);
    } else if (note->kind == NOTE_LESSON) {
        const LessonHeading *heading = &note->lesson;
        news->lesson = (LessonPart){heading->number, heading->count, .interest = heading->interest};
        text_copy_trimmed(news->lesson.caption, sizeof news->lesson.caption, news->draft);
        news->draft[0] = '\0';
    }
}
