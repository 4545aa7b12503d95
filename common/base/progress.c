#include "common/base/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/base/thread.h"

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
    const char *terminal = getenv("TERM");
    bool can_erase = !terminal || strcmp(terminal, "dumb") != 0;
    return (Progress){label, now, now, .is_on = isatty(STDERR_FILENO) && can_erase};
}

Progress progress_start_beside(const char *label, const char *path) {
    Progress progress = progress_start(label);
    struct stat file;
    if (path && stat(path, &file) == 0 && !S_ISREG(file.st_mode)) progress.is_on = false;
    return progress;
}

// A line that wrapped could not be erased, so it is cut to the terminal's width.
static void draw(Progress *progress, const char *state, double now) {
    progress->drawn_at = now;
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground > 0 && foreground != getpgrp()) {
        progress->is_drawn = false;
        return;
    }
    char line[160];
    snprintf(line, sizeof line, "%s %s", progress->label, state);
    struct winsize size = {0};
    bool has_width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    fprintf(stderr, ERASE_LINE "%.*s", has_width ? size.ws_col - 1 : (int)sizeof line, line);
    progress->is_drawn = true;
}

void progress_update(Progress *progress, double fraction) {
    if (!progress->is_on) return;
    double now = seconds_now();
    if (now - progress->drawn_at < DRAW_INTERVAL) return;
    char state[96];
    progress_describe(state, sizeof state, fraction, now - progress->started_at);
    draw(progress, state, now);
}

void progress_clear(Progress *progress) {
    if (progress->is_drawn) fputs(ERASE_LINE, stderr);
    progress->is_drawn = false;
}

static void *count_seconds(void *argument) {
    Waiting *waiting = argument;
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    for (due.tv_sec++; sem_clockwait(&waiting->ended, CLOCK_MONOTONIC, &due) != 0; due.tv_sec++) {
        char state[32];
        double now = seconds_now();
        snprintf(state, sizeof state, "for %.0f s", now - waiting->progress.started_at);
        draw(&waiting->progress, state, now);
    }
    return NULL;
}

void waiting_begin(Waiting *waiting, const char *label) {
    *waiting = (Waiting){.progress = progress_start(label)};
    sem_init(&waiting->ended, 0, 0);
    if (waiting->progress.is_on)
        waiting->has_thread = thread_start(&waiting->thread, count_seconds, waiting);
}

void waiting_end(Waiting *waiting) {
    if (!waiting->has_thread) return;
    sem_post(&waiting->ended);
    pthread_join(waiting->thread, NULL);
    waiting->has_thread = false;
    progress_clear(&waiting->progress);
}
