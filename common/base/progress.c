#include "common/base/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define DRAW_INTERVAL 0.2       // s
#define MAX_SECONDS_LEFT 3.6e6  // beyond which a guess is not worth showing
#define ERASE_LINE "\r\033[K"

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void describe_time_left(char *out, size_t size, double left) {
    unsigned seconds = (unsigned)(left + 0.5);
    if (seconds >= 3600)
        snprintf(out, size, ", %u h %02u min left", seconds / 3600, seconds / 60 % 60);
    else if (seconds >= 60)
        snprintf(out, size, ", %u min %02u s left", seconds / 60, seconds % 60);
    else
        snprintf(out, size, ", %u s left", seconds);
}

void progress_describe(char *out, size_t size, double fraction, double elapsed) {
    if (!(fraction > 0)) fraction = 0;
    if (fraction > 1) fraction = 1;
    char bar[] = "--------------------", left[40] = "";
    for (size_t i = 0; i < (size_t)(fraction * (sizeof bar - 1)); i++) bar[i] = '#';
    if (elapsed * (1 - fraction) < MAX_SECONDS_LEFT * fraction)
        describe_time_left(left, sizeof left, elapsed * (1 - fraction) / fraction);
    snprintf(out, size, "[%s] %3d%%%s", bar, (int)(100 * fraction), left);
}

Progress progress_start(const char *label) {
    double now = seconds_now();
    return (Progress){label, now, now, .is_on = isatty(STDERR_FILENO)};
}

void progress_update(Progress *progress, double fraction) {
    if (!progress->is_on) return;
    double now = seconds_now();
    if (now - progress->drawn_at < DRAW_INTERVAL) return;
    char line[96];
    progress_describe(line, sizeof line, fraction, now - progress->started_at);
    fprintf(stderr, ERASE_LINE "%s %s", progress->label, line);
    progress->drawn_at = now;
    progress->is_drawn = true;
}

void progress_clear(Progress *progress) {
    if (progress->is_drawn) fputs(ERASE_LINE, stderr);
    progress->is_drawn = false;
}
