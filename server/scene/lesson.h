// A scene's lesson: captions, each with what to show and what to do to time. It changes nothing by
// itself; whoever runs the world carries it out. docs/scenes.md describes the key.
#pragma once

#include "common/json/value.h"
#include "common/protocol/lab.h"

enum { MAX_LESSON_PARTS = 12 };

typedef struct {
    uint32_t tick;    // it begins once this many ticks have run
    LessonPart part;  // ready for the players
    // What to do as it begins. A 0 leaves things as they are.
    bool pauses;
    uint32_t slowness, iterations;
} LessonCue;

/// Plain data. All zeroes is no lesson.
typedef struct {
    uint32_t count;
    LessonCue cues[MAX_LESSON_PARTS];  // each later than the last
} Lesson;

/// The part that a world has reached after `tick` ticks, or NULL before the first.
static inline const LessonCue *lesson_cue_at(const Lesson *lesson, uint64_t tick) {
    uint32_t begun = 0;
    while (begun < lesson->count && lesson->cues[begun].tick <= tick) begun++;
    return begun > 0 ? &lesson->cues[begun - 1] : NULL;
}

// Errors begin with the rest of their place, as in fields.h.

/// Appends one element of "lesson" to a Lesson.
bool lesson_add_part(const Json *object, void *context, Error *error);

/// Numbers the parts, and checks the bodies that they name, once the scene has them all.
bool lesson_finish(Lesson *lesson, size_t body_count, Error *error);
