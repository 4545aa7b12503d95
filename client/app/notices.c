#include "client/app/notices.h"

#include <stdio.h>

#define REFUSAL_TIME (4 * SECOND)
#define STANDSTILL_TIME (250 * MILLISECOND)

enum { SLOW_PERCENT = 90 };  // below which the server, too, calls itself overloaded

static bool note_refusal(Notices *notices, ClientStats stats, Nanoseconds now) {
    if (stats.shots_refused == notices->shots_refused || !stats.last_refusal) return false;
    bool is_news = now >= notices->refusal_shown_until || stats.last_refusal != notices->refusal;
    notices->shots_refused = stats.shots_refused;
    notices->refusal = stats.last_refusal;
    notices->refusal_shown_until = now + REFUSAL_TIME;
    return is_news;
}

// The view runs on for a second of the world's time past the newest update, and then stands still.
static void note_view(Notices *notices, double view_tick, Nanoseconds now) {
    if (view_tick != notices->view_tick || notices->view_moved_at == 0)
        notices->view_moved_at = now;
    notices->view_tick = view_tick;
}

static void write_text(Notices *notices, float server_pace, Nanoseconds now) {
    char server[48] = "", refusal[112] = "";
    int percent = (int)lroundf(100 * server_pace);
    if (now - notices->view_moved_at >= STANDSTILL_TIME)
        snprintf(server, sizeof server, "waiting for the server | ");
    else if (percent < SLOW_PERCENT)
        snprintf(server, sizeof server, "server at %d%% | ", percent);
    if (now < notices->refusal_shown_until)
        snprintf(refusal, sizeof refusal, "shot refused: %s | ", notices->refusal);
    snprintf(notices->text, sizeof notices->text, "%s%s", server, refusal);
}

bool notices_update(Notices *notices, ClientStats stats, double view_tick, Nanoseconds now) {
    bool is_news = note_refusal(notices, stats, now);
    note_view(notices, view_tick, now);
    write_text(notices, stats.server_pace, now);
    return is_news;
}
