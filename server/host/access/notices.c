#include "server/host/access/notices.h"

#include <stdio.h>
#include <string.h>

#include "server/timeline/time_control.h"

typedef struct {
    char text[40];
} AmountText;

static AmountText amount_of(float setting) {
    AmountText amount = {"as in the scene"};
    if (setting >= 0) snprintf(amount.text, sizeof amount.text, "%.4g", (double)setting);
    return amount;
}

/// One number is downwards, as in the command.
static AmountText gravity_of(Vec3 gravity) {
    if (gravity.x == 0 && gravity.y <= 0 && gravity.z == 0) return amount_of(fabsf(gravity.y));
    AmountText amount;
    snprintf(amount.text, sizeof amount.text, "(%.4g, %.4g, %.4g)", (double)gravity.x,
             (double)gravity.y, (double)gravity.z);
    return amount;
}

Line lab_notice(const Name *sender, const LabRequest *request) {
    static const char *const actions[LAB_REQUEST_KIND_COUNT] = {
        [LAB_PAUSE] = "paused the world",
        [LAB_PLAY] = "let the world run",
        [LAB_STEP] = "stepped the world on",
        [LAB_SEEK] = "went to another moment",
        [LAB_SLOW] = "set the world to full speed",
        [LAB_SPAWN] = "added a body",
        [LAB_DELETE] = "deleted a body",
        [LAB_REPEAT_SHOT] = "repeated the last shot",
        [LAB_RETAKE_SHOT] = "went back to take the last shot again",
        [LAB_RESTART] = "started the scene again",
    };
    const WorldSettings *world_settings = &request->world_settings;
    Line line = {0};
    size_t size = sizeof line.text;
    if (request->kind == LAB_SET_WORLD_SETTINGS)
        snprintf(line.text, size,
                 "%s set gravity %s, friction %.15s, restitution %.15s, iterations %u",
                 sender->text, gravity_of(world_settings->gravity).text,
                 amount_of(world_settings->friction).text,
                 amount_of(world_settings->restitution).text, world_settings->iterations);
    else if (request->kind == LAB_SLOW && request->slowness > 1)
        snprintf(line.text, size, "%s set the world to 1/%u speed", sender->text,
                 request->slowness);
    else if (request->kind == LAB_STEP && request->ticks < 0)
        snprintf(line.text, size, "%s rewound the world", sender->text);
    else if (actions[request->kind])
        snprintf(line.text, size, "%s %s", sender->text, actions[request->kind]);
    return line;
}

// ---- When ----

bool line_limit_take(Bucket *lines, Nanoseconds now) {
    if (lines->rate == 0) *lines = bucket_full(LINES_PER_SECOND, LINES_AT_ONCE, now);
    return bucket_take(lines, now);
}

/// SETTING_COUNT for a request that sets nothing. Steps and seeks pause the world, and a retake
/// runs it.
static LabSetting setting_of(LabRequestKind kind) {
    if (kind == LAB_SLOW) return SETTING_SPEED;
    if (kind == LAB_SET_WORLD_SETTINGS) return SETTING_WORLD_SETTINGS;
    return lab_request_is_about_time(kind) || kind == LAB_RETAKE_SHOT ? SETTING_PAUSE
                                                                      : SETTING_COUNT;
}

void notices_forget_settings(Notices *notices) {
    memset(notices->settings, 0, sizeof notices->settings);
}

bool notices_admit(Notices *notices, const Notice *notice, Nanoseconds now) {
    if (!notice->line.text[0]) return false;
    bool is_repeat = notices->last.kind == notice->kind
                     && notices->last.joined_at == notice->joined_at
                     && now < notices->repeats_until;
    bool is_told = !is_repeat && line_limit_take(&notices->lines, now);
    if (is_told) {
        notices->last = *notice;
        notices->repeats_until = now + SAME_NOTICE_INTERVAL;
    }
    LabSetting setting = setting_of(notice->kind);
    if (setting == SETTING_COUNT) return is_told;
    if (is_told) notices->settings[setting].told = notice->line;
    bool is_known = strcmp(notices->settings[setting].told.text, notice->line.text) == 0;
    notices->settings[setting].owed = is_known ? (Notice){0} : *notice;
    notices->settings[setting].due = now + SETTLING_TIME;
    return is_told;
}

bool notices_take_settled(Notices *notices, Nanoseconds now, Notice *notice) {
    for (LabSetting setting = 0; setting < SETTING_COUNT; setting++) {
        Notice *owed = &notices->settings[setting].owed;
        if (!owed->line.text[0] || now < notices->settings[setting].due
            || !line_limit_take(&notices->lines, now))
            continue;
        *notice = *owed;
        notices->settings[setting].told = owed->line;
        *owed = (Notice){0};
        return true;
    }
    return false;
}
