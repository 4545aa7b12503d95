// How long ago a game was saved, in words.
#pragma once

#include <stdint.h>

typedef struct {
    char text[24];
} SavedAge;

/// Such as "5 min ago" or "yesterday", by the local calendar. Times are Unix seconds.
SavedAge saved_age(int64_t saved_at, int64_t now);
