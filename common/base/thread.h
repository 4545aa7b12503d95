#pragma once

#include <pthread.h>
#include <stdbool.h>

/// As pthread_create, with every signal blocked, so that signals interrupt the main thread.
bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument);
