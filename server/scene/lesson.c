#include "server/scene/lesson.h"

#include "common/base/memory.h"
#include "server/scene/fields.h"
#include "server/scene/shots.h"

static bool read_shows(const Json *list, uint32_t *shows, Error *error) {
    // In the order of their bits.
    static const char *const names[] = {"contacts", "bounds", "islands", "velocities", "sweeps",
                                        "joints",   "ledger", "time",    "bonds"};
    _Static_assert((1 << COUNT_OF(names)) - 1 == SHOW_EVERYTHING, "each has a name");
    return field_read_set(list, (Choices){"a reading", names, COUNT_OF(names)},
                          "[\"contacts\", \"ledger\"]", shows, error);
}

static bool read_caption(const Json *value, char *caption, Error *error) {
    if (!field_read_line(value, caption, MAX_CAPTION_BYTES, error)) return false;
    return caption[0] || error_fail(error, ": must not be empty");
}

bool lesson_add_part(const Json *object, void *context, Error *error) {
    Lesson *lesson = context;
    if (lesson->count == MAX_LESSON_PARTS)
        return error_fail(error, ": a lesson may have at most %d parts", MAX_LESSON_PARTS);
    LessonCue cue = {0};
    const Json *caption = NULL, *shows = NULL;
    uint32_t body = UINT32_MAX;
    const JsonField fields[] = {
        {"tick", .whole = &cue.tick, .max = SCENE_MAX_TICK},
        {"caption", .other = &caption, .required = true},
        {"show", .other = &shows},
        {"inspect", .whole = &body, .max = MAX_BODIES - 1},
        {"pause", .flag = &cue.pauses},
        {"slowness", .whole = &cue.slowness, .min = 1, .max = MAX_SLOWNESS},
        {"iterations", .whole = &cue.iterations, .min = 1, .max = TP_MAX_ITERATIONS},
    };
    Interest *interest = &cue.part.interest;
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    if (!read_caption(caption, cue.part.caption, error)) return field_fail_in("caption", error);
    if (shows && !read_shows(shows, &interest->shows, error)) return field_fail_in("show", error);
    if (lesson->count > 0 && cue.tick <= lesson->cues[lesson->count - 1].tick)
        return error_fail(error, ".tick: must be later than %u, that of the part before",
                          lesson->cues[lesson->count - 1].tick);
    interest->inspects = body != UINT32_MAX;
    if (interest->inspects) interest->slot = FIRST_BODY_SLOT + body;
    lesson->cues[lesson->count++] = cue;
    return true;
}

bool lesson_finish(Lesson *lesson, size_t body_count, Error *error) {
    for (uint32_t i = 0; i < lesson->count; i++) {
        LessonPart *part = &lesson->cues[i].part;
        part->number = i + 1;
        part->count = lesson->count;
        uint32_t body = part->interest.slot - FIRST_BODY_SLOT;
        if (part->interest.inspects && body >= body_count)
            return error_fail(
                error, "[%u].inspect: there is no body %u; the scene has %zu, counted from 0", i,
                body, body_count);
    }
    return true;
}
