// What moving on in a recording came to, for the replayer and the keyframe player alike.
#pragma once

typedef enum {
    PLAYBACK_NEW_WORLD,  // at its first tick, or at the place that was sought
    PLAYBACK_TICK,       // one tick later in the same world
    PLAYBACK_ENDED,
    PLAYBACK_DIFFERS,   // a hash is not the recorded one; the error says where
    PLAYBACK_BAD_FILE,  // the error says where and why
    // The lab took the world back. The game's tick falls, and the recording's stays.
    PLAYBACK_REWINDING,  // one step of the work, which only the replayer has; nothing has changed
    PLAYBACK_REWOUND,    // anything may have changed
} Playback;
