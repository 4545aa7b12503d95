// Threads that share the making of a tick's updates, while those of the physics are idle.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include "server/session/sessions.h"

typedef struct Senders Senders;

typedef struct {
    void (*run)(void *context);
    void *context;
} Task;

typedef struct {
    Senders *senders;
    pthread_t thread;
    Outbox outbox;
} Sender;

/// It must not move once it is started.
struct Senders {
    Sessions *sessions;
    Sender items[MAX_SENDERS];  // the first is the calling thread
    uint32_t count;
    sem_t calls, answers;
    Task task;  // that a call is for, if it has a function
    bool is_stopping;
};

/// `threads` includes the caller's. It makes do with fewer if it cannot have that many.
void senders_start(Senders *senders, Sessions *sessions, uint32_t threads);
void senders_stop(Senders *senders);

/// Has a worker do `task` while the caller does something else, until senders_finish_task. If no
/// worker has begun it by then, the caller does it.
void senders_begin_task(Senders *senders, Task task);
void senders_finish_task(Senders *senders);

/// Returns when all of the updates are in the outboxes.
void senders_run(Senders *senders);
