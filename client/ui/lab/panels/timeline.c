// The timeline, and the sign that time is not running as usual.

#include <inttypes.h>
#include <stdio.h>

#include "client/ui/lab/panels/panels.h"
#include "client/ui/lab/quantity.h"

#define STATE_WIDTH 128.0f
#define CLOCK_WIDTH 150.0f
#define SHORT_CLOCK_WIDTH 68.0f
#define WIDE 440.0f  // a timeline that has room for the tick's number

static Quantity state_of(const LabStatus *status) {
    Quantity words = {"Running"};
    if (status->is_seeking)
        words = (Quantity){"Seeking"};
    else if (status->is_paused && status->slowness > 1)
        snprintf(words.text, sizeof words.text, "Paused, 1/%u", status->slowness);
    else if (status->is_paused)
        words = (Quantity){"Paused"};
    else if (status->slowness > 1)
        snprintf(words.text, sizeof words.text, "1/%u speed", status->slowness);
    return words;
}

static TextStyle state_style(const LabStatus *status) {
    return style_bold(TEXT_SMALL, lab_time_is_normal(status) ? COLOUR_TEXT : COLOUR_ACCENT);
}

static void draw_state(const LabStatus *status, Canvas *canvas, Rect rect) {
    TextStyle style = state_style(status);
    float x = rect_cut_left(&rect, 17).x, y = rect.y + rect.height / 2;
    if (status->is_paused) {
        canvas_fill(canvas, (Rect){x, y - 5.5f, 3.5f, 11}, 1, style.colour);
        canvas_fill(canvas, (Rect){x + 6, y - 5.5f, 3.5f, 11}, 1, style.colour);
    } else {
        for (int i = -2; i <= 2; i++)  // a triangle, as a fan of lines
            canvas_line(canvas, x + 1.5f, y + 2.1f * (float)i, x + 8.5f, y, 2.6f, style.colour);
        canvas_line(canvas, x + 1.5f, y - 4.2f, x + 1.5f, y + 4.2f, 2.6f, style.colour);
    }
    canvas_text(canvas, rect, style, state_of(status).text);
}

void lab_draw_time_sign(const LabStatus *status, Canvas *canvas) {
    if (lab_time_is_normal(status)) return;
    float width = canvas_text_width(canvas, state_style(status), state_of(status).text);
    Rect rect = {MARGIN, MARGIN, width + 17 + 2 * LAB_INSET, LAB_STRIP};
    theme_glass(canvas, rect);
    rect_cut_left(&rect, LAB_INSET);
    draw_state(status, canvas, rect);
}

static float clock_width(Rect rect) {
    return rect.width >= WIDE ? CLOCK_WIDTH : SHORT_CLOCK_WIDTH;
}

// A recording's has a line of its own.
Rect lab_timeline_track(const LabStatus *status, Rect rect) {
    Rect track = rect_inset(rect, LAB_INSET + 4, 0);
    if (status->is_recording) return rect_cut_top(&track, 28);
    rect_cut_left(&track, STATE_WIDTH);
    rect_cut_right(&track, clock_width(rect));
    return track;
}

static double seconds_of(uint64_t ticks) {
    return (double)ticks / TICKS_PER_SECOND;
}

// With a notch for each second, or for each ten or hundred where those would crowd.
static void draw_track(const LabTime *time, Canvas *canvas, Rect track) {
    uint64_t span = time->last > time->first ? time->last - time->first : 1;
    uint64_t past = time->tick > time->first ? time->tick - time->first : 0;
    float fraction = float_clamp((float)past / (float)span, 0, 1), y = track.y + track.height / 2;
    if (time->tick > 0 && time->tick >= time->last)
        fraction = 1;  // even with no past to go back to
    theme_bar(canvas, (Rect){track.x, y - 2.5f, track.width, 5}, fraction, COLOUR_ACCENT);
    uint64_t interval = TICKS_PER_SECOND;
    while ((float)span / (float)interval > float_max(track.width / 6, 1)) interval *= 10;
    for (uint64_t at = interval - time->first % interval; at < span; at += interval)
        canvas_fill(canvas, (Rect){track.x + track.width * (float)at / (float)span, y - 2.5f, 1, 5},
                    0, COLOUR_WELL);
    canvas_disc(canvas, track.x + fraction * track.width, y, 6, COLOUR_TEXT);
}

static void draw_recording_row(const LabStatus *status, const LabTime *time, KeyCaptions keys,
                               Canvas *canvas, Rect row) {
    draw_state(status, canvas, rect_cut_left(&row, STATE_WIDTH));
    Rect clock = rect_cut_right(&row, 124);
    if (time)
        canvas_print(canvas, clock, style_right(LAB_VALUE_STYLE), "%.2f of %.1f s",
                     seconds_of(time->tick), seconds_of(time->last));
    lab_draw_hint(keys, canvas, &row, ALIGN_LEFT, ACTION_PAUSE,
                  status->is_paused ? "Play" : "Pause");
    lab_draw_hint(keys, canvas, &row, ALIGN_LEFT, ACTION_EXPERIMENTS, "Pointer");
    if (row.width < 110) return;
    lab_draw_hint(keys, canvas, &row, ALIGN_LEFT, ACTION_REWIND, "");
    lab_draw_hint(keys, canvas, &row, ALIGN_LEFT, ACTION_SKIP, "Second");
    if (row.width < 100) return;
    lab_draw_hint(keys, canvas, &row, ALIGN_LEFT, ACTION_SLOWER, "");
    lab_draw_hint(keys, canvas, &row, ALIGN_LEFT, ACTION_FASTER, "Speed");
}

void lab_draw_timeline(const LabStatus *status, const LabTime *time, KeyCaptions keys,
                       Canvas *canvas, Rect rect) {
    canvas_fill(canvas, rect, GLASS_RADIUS, LAB_GLASS);
    if (time) draw_track(time, canvas, lab_timeline_track(status, rect));
    Rect row = rect_inset(rect, LAB_INSET, 0);
    if (status->is_recording) {
        draw_recording_row(status, time, keys, canvas, (Rect){row.x, row.y + 26, row.width, 24});
        return;
    }
    draw_state(status, canvas, row);
    if (!time) return;
    Rect seconds = rect_cut_right(&row, SHORT_CLOCK_WIDTH);
    canvas_print(canvas, seconds, style_right(LAB_VALUE_STYLE), "%.2f s", seconds_of(time->tick));
    if (rect.width >= WIDE)
        canvas_print(canvas, rect_cut_right(&row, CLOCK_WIDTH - SHORT_CLOCK_WIDTH - 6),
                     style_right(LAB_LABEL_STYLE), "tick %" PRIu64, time->tick);
}
