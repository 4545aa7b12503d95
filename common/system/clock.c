#include "common/system/clock.h"

#include <time.h>

static Nanoseconds read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

Nanoseconds clock_now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

double clock_unix_seconds(void) {
    return time_to_seconds(read_clock(CLOCK_REALTIME));
}

void clock_sleep_until(Nanoseconds time) {
    struct timespec until = {.tv_sec = time / SECOND, .tv_nsec = time % SECOND};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}
