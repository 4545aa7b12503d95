// What everyone is told when someone uses the lab, and when.
#pragma once

#include "common/protocol/bucket.h"
#include "common/protocol/lab.h"

/// Holding a key down, or dragging a slider, is told once in this time.
#define SAME_NOTICE_INTERVAL (3 * SECOND)

/// A setting that was not told is told once it has been left alone for this long.
#define SETTLING_TIME SECOND

typedef struct {
    Line line;
    LabRequestKind kind;
    bool is_console;
    uint32_t player;
    Nanoseconds joined_at;  // tells the senders apart
} Notice;

typedef enum { SETTING_PAUSE, SETTING_SPEED, SETTING_WORLD_SETTINGS, SETTING_COUNT } LabSetting;

/// Keeps the notices few, and the last word on each setting true. All zeroes has told nothing.
typedef struct {
    Bucket lines;
    Notice last;
    Nanoseconds repeats_until;
    struct {
        Line told;
        Notice owed;  // empty when `told` still holds
        Nanoseconds due;
    } settings[SETTING_COUNT];
} Notices;

/// Such as "Ada paused the world". It is empty for a request that is not worth a line.
Line lab_notice(const Name *sender, const LabRequest *request);

/// Lines to players share one queue, which the chat needs too. All zeroes is a full bucket.
bool line_limit_take(Bucket *lines, Nanoseconds now);

/// For a new world, whose settings are its own.
void notices_forget_settings(Notices *notices);

/// Returns whether to tell it now.
bool notices_admit(Notices *notices, const Notice *notice, Nanoseconds now);

/// Gives a setting that was held back and has settled, once, or returns false.
bool notices_take_settled(Notices *notices, Nanoseconds now, Notice *notice);
