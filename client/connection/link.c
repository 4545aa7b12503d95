#include "client/connection/link.h"

#include "common/base/memory.h"
#include "common/base/thread.h"

#define SERVICE_PERIOD (4 * MILLISECOND)

struct Link {
    Address server;
    JoinOptions joining;
    pthread_t thread;
    bool has_thread;

    pthread_mutex_t lock;  // guards the rest
    bool is_opening, is_closing;
    Connection *connection;  // NULL while opening, or after failing to
    Error failure;
};

static void link_destroy(Link *link) {
    connection_close(link->connection);
    pthread_mutex_destroy(&link->lock);
    secret_wipe(&link->joining, sizeof link->joining);
    free(link);
}

static bool service(Link *link) {
    pthread_mutex_lock(&link->lock);
    bool goes_on = link->connection && !link->is_closing;
    if (goes_on) connection_service(link->connection, clock_now());
    pthread_mutex_unlock(&link->lock);
    return goes_on;
}

static void *run(void *argument) {
    Link *link = argument;
    Connection *connection =
        connection_open(&link->server, &link->joining, (uint64_t)clock_now(), &link->failure);
    pthread_mutex_lock(&link->lock);
    link->connection = connection;
    link->is_opening = false;
    bool was_abandoned = link->is_closing;
    pthread_mutex_unlock(&link->lock);

    if (was_abandoned)
        link_destroy(link);
    else
        while (service(link)) clock_sleep_until(clock_now() + SERVICE_PERIOD);
    return NULL;
}

Link *link_open(const Address *server, const JoinOptions *joining) {
    Link *link = memory_allocate(1, sizeof *link);
    *link = (Link){.server = *server, .joining = *joining, .is_opening = true};
    pthread_mutex_init(&link->lock, NULL);
    link->has_thread = thread_start(&link->thread, run, link);
    if (link->has_thread) return link;
    link->is_opening = false;
    error_set(&link->failure, "cannot start a thread for the network; close some programs");
    return link;
}

void link_close(Link *link) {
    if (!link) return;
    pthread_mutex_lock(&link->lock);
    link->is_closing = true;
    bool is_opening = link->is_opening;
    if (is_opening) pthread_detach(link->thread);  // which will destroy the link itself
    pthread_mutex_unlock(&link->lock);
    if (is_opening) return;
    if (link->has_thread) pthread_join(link->thread, NULL);
    link_destroy(link);
}

static ClientState state_of(const Link *link, Disconnection *ending) {
    if (link->is_opening) return CLIENT_JOINING;
    if (!link->connection) {
        *ending = (Disconnection){.reason = link->failure};
        return CLIENT_ENDED;
    }
    ClientState state = client_session_state(connection_session(link->connection));
    if (state == CLIENT_ENDED)
        *ending = secure_channel_disconnection(connection_channel(link->connection));
    return state;
}

ClientState link_state(Link *link, Disconnection *ending) {
    pthread_mutex_lock(&link->lock);
    ClientState state = state_of(link, ending);
    pthread_mutex_unlock(&link->lock);
    return state;
}

ClientSession *link_acquire(Link *link) {
    pthread_mutex_lock(&link->lock);
    return connection_session(link->connection);
}

void link_release(Link *link) {
    connection_service(link->connection, clock_now());
    pthread_mutex_unlock(&link->lock);
}

Trust link_trust(Link *link) {
    pthread_mutex_lock(&link->lock);
    Trust trust = secure_channel_trust(connection_channel(link->connection));
    pthread_mutex_unlock(&link->lock);
    return trust;
}
