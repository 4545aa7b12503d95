#include "client/app/link.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "common/base/memory.h"

#define SERVICE_PERIOD 4000000  // ns

struct Link {
    Address server;
    Connection *connection;  // guarded by `lock`
    pthread_mutex_t lock;
    pthread_t thread;
    atomic_bool is_closing;
};

ClientSession *link_acquire(Link *link) {
    pthread_mutex_lock(&link->lock);
    return connection_session(link->connection);
}

void link_release(Link *link) {
    connection_service(link->connection, clock_now());
    pthread_mutex_unlock(&link->lock);
}

static void *keep_alive(void *argument) {
    Link *link = argument;
    while (!link->is_closing) {
        link_acquire(link);
        link_release(link);
        clock_sleep_until(clock_now() + SERVICE_PERIOD);
    }
    return NULL;
}

static void link_destroy(Link *link) {
    connection_close(link->connection);
    pthread_mutex_destroy(&link->lock);
    free(link);
}

Link *link_open(const Address *server, const Joining *joining, Error *error) {
    Connection *connection = connection_open(server, joining, (uint64_t)clock_now(), error);
    if (!connection) return NULL;

    Link *link = memory_allocate(1, sizeof *link);
    link->server = *server;
    link->connection = connection;
    pthread_mutex_init(&link->lock, NULL);
    int failure = pthread_create(&link->thread, NULL, keep_alive, link);
    if (!failure) return link;
    error_set(error, "cannot start a thread for the network: %s", strerror(failure));
    link_destroy(link);
    return NULL;
}

void link_close(Link *link) {
    if (!link) return;
    link->is_closing = true;
    pthread_join(link->thread, NULL);
    link_destroy(link);
}

bool link_is_unproven(Link *link) {
    link_acquire(link);
    bool is_unproven = connection_is_unproven(link->connection);
    link_release(link);
    return is_unproven;
}

bool link_check(Link *link, Error *error) {
    const char *ending = client_session_ending(link_acquire(link));
    link_release(link);
    return !ending || error_fail(error, "%s:%d: %s", link->server.host, link->server.port, ending);
}
