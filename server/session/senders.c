#include "server/session/senders.h"

#include "common/base/thread.h"

/// With fewer, waking a thread costs more than it saves.
enum { PLAYERS_PER_WORKER = 8 };

/// sem_wait fails only when a signal interrupts it.
static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) continue;
}

static void *work(void *argument) {
    Sender *sender = argument;
    Senders *senders = sender->senders;
    for (await(&senders->calls); !senders->is_stopping; await(&senders->calls)) {
        if (senders->task.run)
            senders->task.run(senders->task.context);
        else
            sessions_build_updates(senders->sessions, (uint32_t)(sender - senders->items),
                                   &sender->outbox);
        sem_post(&senders->answers);
    }
    return NULL;
}

void senders_start(Senders *senders, Sessions *sessions, uint32_t threads) {
    *senders = (Senders){.sessions = sessions, .count = 1};
    sem_init(&senders->calls, 0, 0);
    sem_init(&senders->answers, 0, 0);
    for (; senders->count < threads && senders->count < MAX_SENDERS; senders->count++) {
        Sender *sender = &senders->items[senders->count];
        sender->senders = senders;
        if (!thread_start(&sender->thread, work, sender)) break;
    }
}

void senders_stop(Senders *senders) {
    senders->is_stopping = true;
    for (uint32_t i = 1; i < senders->count; i++) sem_post(&senders->calls);
    for (uint32_t i = 1; i < senders->count; i++) pthread_join(senders->items[i].thread, NULL);
    for (uint32_t i = 0; i < senders->count; i++) array_free(&senders->items[i].outbox);
    sem_destroy(&senders->calls);
    sem_destroy(&senders->answers);
}

static uint32_t workers_wanted(const Senders *senders) {
    uint32_t workers = sessions_stats(senders->sessions).players / PLAYERS_PER_WORKER;
    return workers < senders->count ? workers : senders->count - 1;
}

/// A worker that has not had a CPU yet is called off, not waited for. Returns whether it answered.
static bool end_call(Senders *senders) {
    if (sem_trywait(&senders->calls) == 0) return false;
    await(&senders->answers);
    return true;
}

void senders_begin_task(Senders *senders, Task task) {
    if (workers_wanted(senders) == 0) {
        task.run(task.context);
        return;
    }
    senders->task = task;
    sem_post(&senders->calls);
}

void senders_finish_task(Senders *senders) {
    if (senders->task.run && !end_call(senders)) senders->task.run(senders->task.context);
    senders->task = (Task){0};
}

void senders_run(Senders *senders) {
    uint32_t workers = workers_wanted(senders);
    for (uint32_t i = 0; i < workers; i++) sem_post(&senders->calls);
    sessions_build_updates(senders->sessions, 0, &senders->items[0].outbox);
    for (uint32_t i = 0; i < workers; i++) end_call(senders);
}
