// What the server's notes have said of the lab.
#pragma once

#include "common/protocol/note.h"

/// All zeroes is the start.
typedef struct {
    LabStatus status;
    LessonPart lesson;
    char draft[MAX_CAPTION_BYTES + 1];  // of the next caption; not cleaned
} LabNews;

/// Ignores the notes that are about something else.
void lab_news_apply(LabNews *news, const Note *note);
