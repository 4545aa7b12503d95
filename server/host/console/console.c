#include "server/host/console/console.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/thread.h"
#include "common/system/clock.h"

#define BACKGROUND_PAUSE (500 * MILLISECOND)
#define READ_PAUSE (2 * MILLISECOND)  // so that endless input cannot take a core

/// It is static because the reader may still be waiting for input when the program ends.
static struct {
    TypedLine line;
    sem_t offered, taken;
    atomic_bool has_ended;
} handover;

static void offer(void) {
    sem_post(&handover.offered);
    while (sem_wait(&handover.taken) != 0) continue;
}

/// Returns 0 at the end of the input.
static size_t read_some(char *bytes, size_t size) {
    for (;;) {
        ssize_t count = read(STDIN_FILENO, bytes, size);
        if (count >= 0) return (size_t)count;
        // With SIGTTIN blocked, a background job gets EIO and is not stopped. It may get `fg` yet.
        if (errno == EIO && isatty(STDIN_FILENO))
            clock_sleep_until(clock_now() + BACKGROUND_PAUSE);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return 0;
    }
}

static void *read_lines(void *unused) {
    TypedLine *line = &handover.line;
    char bytes[4096];
    for (size_t count; (count = read_some(bytes, sizeof bytes)) > 0;) {
        for (size_t i = 0; i < count; i++)
            if (typed_line_add(line, bytes[i]) && line->length > 0) offer();
        clock_sleep_until(clock_now() + READ_PAUSE);
    }
    if (typed_line_add(line, '\n') && line->length > 0) offer();
    atomic_store(&handover.has_ended, true);
    return unused;
}

void console_reserve_descriptors(void) {
    // Read-only, so that writing to a closed output still fails.
    int descriptor;
    while ((descriptor = open("/dev/null", O_RDONLY)) >= 0 && descriptor <= STDERR_FILENO) continue;
    if (descriptor >= 0) close(descriptor);
}

void console_start(void) {
    sem_init(&handover.offered, 0, 0);
    sem_init(&handover.taken, 0, 0);
    pthread_t reader;
    if (thread_start(&reader, read_lines, NULL))
        pthread_detach(reader);
    else
        log_warning("cannot start a thread for the console; the game goes on without it");
}

bool console_is_open(void) {
    return !atomic_load(&handover.has_ended);
}

bool console_take_line(TypedLine *line) {
    if (sem_trywait(&handover.offered) != 0) return false;
    *line = handover.line;
    sem_post(&handover.taken);
    return true;
}
