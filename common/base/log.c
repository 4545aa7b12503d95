#include "common/base/log.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/base/thread.h"

enum { MESSAGE_BYTES = 1024, LINE_BYTES = MESSAGE_BYTES + 64, QUEUE_BYTES = 256 << 10 };

#define FLUSH_TIMEOUT 250000000  // ns

static const char *const level_names[] = {"debug", "info", "warning", "error"};
static LogLevel least_level = LOG_LEVEL_INFO;

/// Callers add at the end, while the writer writes from the start with the mutex released.
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    bool has_writer;
    size_t size, dropped_lines;
    char bytes[QUEUE_BYTES];
} queue;

static void write_all(const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(STDERR_FILENO, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void stamp_line(char line[LINE_BYTES], LogLevel level, const char *message) {
    char stamp[32] = "";
    time_t now = time(NULL);
    struct tm utc;
    if (gmtime_r(&now, &utc)) strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &utc);
    snprintf(line, LINE_BYTES, "%s %s: %s\n", stamp, level_names[level], message);
}

static bool enqueue(const char *line) {
    size_t length = strlen(line);
    if (length > QUEUE_BYTES - queue.size) return false;
    memcpy(queue.bytes + queue.size, line, length);
    queue.size += length;
    return true;
}

static void report_dropped_lines(void) {
    char message[96], line[LINE_BYTES];
    snprintf(message, sizeof message, "%zu lines were dropped while standard error was blocked",
             queue.dropped_lines);
    stamp_line(line, LOG_LEVEL_WARNING, message);
    if (enqueue(line)) queue.dropped_lines = 0;
}

static void *write_queue(void *unused) {
    pthread_mutex_lock(&queue.mutex);
    for (;;) {
        while (queue.size == 0) pthread_cond_wait(&queue.changed, &queue.mutex);
        size_t size = queue.size;
        pthread_mutex_unlock(&queue.mutex);
        write_all(queue.bytes, size);
        pthread_mutex_lock(&queue.mutex);
        queue.size -= size;
        memmove(queue.bytes, queue.bytes + size, queue.size);
        if (queue.dropped_lines > 0) report_dropped_lines();
        pthread_cond_broadcast(&queue.changed);
    }
    return unused;
}

static void put_line(const char *line) {
    if (!queue.has_writer) {
        write_all(line, strlen(line));
        return;
    }
    pthread_mutex_lock(&queue.mutex);
    if (!enqueue(line)) queue.dropped_lines++;
    pthread_mutex_unlock(&queue.mutex);
    pthread_cond_broadcast(&queue.changed);
}

__attribute__((format(printf, 2, 0))) static void put_stamped(LogLevel level, const char *format,
                                                              va_list arguments) {
    char message[MESSAGE_BYTES], line[LINE_BYTES];
    text_format_safe(message, sizeof message, format, arguments);
    stamp_line(line, level, message);
    put_line(line);
}

void log_line(LogLevel level, const char *format, ...) {
    if (level < least_level) return;
    va_list arguments;
    va_start(arguments, format);
    put_stamped(level, format, arguments);
    va_end(arguments);
}

void log_always(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_stamped(LOG_LEVEL_INFO, format, arguments);
    va_end(arguments);
}

void log_answer(const char *text) {
    char line[LINE_BYTES];
    snprintf(line, MESSAGE_BYTES, "%s", text);
    text_make_safe(line);
    memcpy(line + strlen(line), "\n", 2);
    put_line(line);
}

bool log_set_level(const char *name, Error *error) {
    for (size_t i = 0; i < COUNT_OF(level_names); i++) {
        if (strcmp(name, level_names[i]) != 0) continue;
        least_level = (LogLevel)i;
        return true;
    }
    return error_fail(error, "\"%.80s\" is not a level; %s", name,
                      text_advise(name, level_names, COUNT_OF(level_names)).text);
}

void log_start_writer(void) {
    if (queue.has_writer) return;
    pthread_mutex_init(&queue.mutex, NULL);
    pthread_cond_init(&queue.changed, NULL);
    pthread_t writer;
    queue.has_writer = thread_start(&writer, write_queue, NULL);
    if (queue.has_writer) pthread_detach(writer);
}

void log_flush(void) {
    if (!queue.has_writer) return;
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += FLUSH_TIMEOUT;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    pthread_mutex_lock(&queue.mutex);
    while (queue.size > 0
           && pthread_cond_clockwait(&queue.changed, &queue.mutex, CLOCK_MONOTONIC, &until) == 0)
        continue;
    pthread_mutex_unlock(&queue.mutex);
}
