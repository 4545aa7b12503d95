// Drives a playback as a host does.
#pragma once

#include "server/timeline/playback/playback.h"
#include "tests/server/timeline/recording/sample.h"
#include "tests/support/test.h"

static inline TimelineStatus status_of(Playback *playback) {
    return timeline_status(playback_timeline(playback));
}

static inline bool try_request(Playback *playback, LabRequest request, Error *refusal) {
    return timeline_request(playback_timeline(playback), &(LabAction){.request = request}, refusal);
}

static inline TimelineTick advance(Playback *playback) {
    return timeline_advance(playback_timeline(playback), (Audience){0}, NULL);
}

static inline Playback *open_playback(const Bytes *file, PlaybackOptions options) {
    Error error;
    Playback *playback = playback_open(recording_source_of(file), options, &error);
    if (!playback) fail_msg("%s", error.message);
    return playback;
}
