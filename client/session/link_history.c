#include "client/session/link_history.h"

#include <string.h>

void link_history_advance(LinkHistory *history, LinkSample state, Nanoseconds now) {
    int64_t due = (now - history->began_at) / LINK_SAMPLE_INTERVAL;
    if (due <= 0) return;
    // After a stall, the samples that it spanned share the bytes evenly.
    double seconds = time_to_seconds(due * LINK_SAMPLE_INTERVAL);
    state.down_kbit_s = (float)((double)history->bytes_down * 0.008 / seconds);
    state.up_kbit_s = (float)((double)history->bytes_up * 0.008 / seconds);
    history->bytes_down = history->bytes_up = 0;
    history->began_at += due * LINK_SAMPLE_INTERVAL;

    for (int64_t i = 0; i < due && i < LINK_SAMPLES; i++) {
        if (history->count == LINK_SAMPLES)
            memmove(history->samples, history->samples + 1, --history->count * sizeof state);
        history->samples[history->count++] = state;
    }
}
