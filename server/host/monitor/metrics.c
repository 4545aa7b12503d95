#include "server/host/monitor/metrics.h"

#include <arpa/inet.h>
#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include <microhttpd.h>

#include "common/base/memory.h"
#include "common/net/transport/transport.h"
#include "common/system/clock.h"

/// The library's own limit only has to leave room for those that are being closed.
enum { KEPT_CONNECTIONS = 16, MAX_CONNECTIONS = 2 * KEPT_CONNECTIONS, IDLE_SECONDS = 5 };

#define CONNECTION_BYTES ((size_t)16 << 10)
#define PLAIN_TEXT "text/plain; charset=utf-8"
#define PROMETHEUS_TEXT "text/plain; version=0.0.4; charset=utf-8"

struct Metrics {
    struct MHD_Daemon *daemon;
    pthread_mutex_t mutex;
    ServerStats stats;

    int sockets[KEPT_CONNECTIONS];  // oldest first; for the serving thread alone
    size_t socket_count;
};

uint64_t metrics_resident_bytes(void) {
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) return 0;
    char line[128];
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               const char *text) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    if (!response) return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result respond_with_stats(struct MHD_Connection *connection,
                                          const ServerStats *stats) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out) return MHD_NO;
    server_stats_print(stats, metrics_resident_bytes(), out);
    enum MHD_Result result =
        fclose(out) == 0 ? respond(connection, MHD_HTTP_OK, PROMETHEUS_TEXT, text) : MHD_NO;
    free(text);
    return result;
}

/// It answers as soon as the headers are in, so no body is read and the connection then closes.
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size,  // NOLINT(readability-non-const-parameter)
                              void **request) {
    (void)version, (void)body, (void)body_size, (void)request;
    Metrics *metrics = context;
    pthread_mutex_lock(&metrics->mutex);
    ServerStats stats = metrics->stats;
    pthread_mutex_unlock(&metrics->mutex);

    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, PLAIN_TEXT, "use GET\n");
    if (strcmp(path, "/metrics") == 0) return respond_with_stats(connection, &stats);
    if (strcmp(path, "/healthz") != 0)
        return respond(connection, MHD_HTTP_NOT_FOUND, PLAIN_TEXT, "try /metrics or /healthz\n");
    if (server_stats_are_healthy(&stats, clock_now()))
        return respond(connection, MHD_HTTP_OK, PLAIN_TEXT, "ok\n");
    return respond(connection, MHD_HTTP_SERVICE_UNAVAILABLE, PLAIN_TEXT, "ticks have stopped\n");
}

static void forget_socket(Metrics *metrics, int socket) {
    size_t kept = 0;
    for (size_t i = 0; i < metrics->socket_count; i++)
        if (metrics->sockets[i] != socket) metrics->sockets[kept++] = metrics->sockets[i];
    metrics->socket_count = kept;
}

/// The library times out only on silence, so clients that trickle bytes could hold every place for
/// ever. Here the oldest makes way for a new one.
static void follow_connection(void *context, struct MHD_Connection *connection, void **own,
                              enum MHD_ConnectionNotificationCode event) {
    (void)own;
    Metrics *metrics = context;
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        forget_socket(metrics, socket);
        return;
    }
    if (metrics->socket_count == KEPT_CONNECTIONS) {
        shutdown(metrics->sockets[0], SHUT_RDWR);  // the library then closes it
        forget_socket(metrics, metrics->sockets[0]);
    }
    metrics->sockets[metrics->socket_count++] = socket;
}

bool metrics_parse_address(const char *text, Address *address, Error *error) {
    *address = (Address){.host = "127.0.0.1"};
    const char *colon = strchr(text, ':'), *port = colon ? colon + 1 : text;
    size_t digits = strspn(port, "0123456789");
    unsigned long number = strtoul(port, NULL, 10);
    if (digits == 0 || port[digits] || number > UINT16_MAX || colon == text)
        return error_fail(error, "\"%.80s\" is not PORT or ADDRESS:PORT, such as 9447", text);
    if (colon) snprintf(address->host, sizeof address->host, "%.*s", (int)(colon - text), text);
    address->port = (uint16_t)number;
    return transport_resolve(address, error);
}

/// The socket is made here, and not by the library, so that a failure has a cause to name.
static int listen_on(Address *address, Error *error) {
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(address->port)};
    socklen_t size = sizeof local;
    inet_pton(AF_INET, address->host, &local.sin_addr);
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0
        && bind(listener, (struct sockaddr *)&local, size) == 0
        && listen(listener, MAX_CONNECTIONS) == 0
        && getsockname(listener, (struct sockaddr *)&local, &size) == 0) {
        address->port = ntohs(local.sin_port);
        return listener;
    }
    error_set(error, "cannot serve metrics on %s:%u: %s; choose another --metrics", address->host,
              address->port, strerror(errno));
    if (listener >= 0) close(listener);
    return -1;
}

Metrics *metrics_start(Address *address, const ServerStats *first, Error *error) {
    int listener = listen_on(address, error);
    if (listener < 0) return NULL;
    Metrics *metrics = memory_allocate(1, sizeof *metrics);
    *metrics = (Metrics){.mutex = PTHREAD_MUTEX_INITIALIZER, .stats = *first};
    metrics->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer, metrics,
        MHD_OPTION_NOTIFY_CONNECTION, follow_connection, metrics, MHD_OPTION_LISTEN_SOCKET,
        listener, MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        IDLE_SECONDS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES, MHD_OPTION_END);
    if (metrics->daemon) return metrics;
    error_set(error, "cannot start the thread that serves metrics: %s", strerror(errno));
    free(metrics);
    return NULL;
}

void metrics_publish(Metrics *metrics, const ServerStats *stats) {
    if (pthread_mutex_trylock(&metrics->mutex) != 0) return;
    metrics->stats = *stats;
    pthread_mutex_unlock(&metrics->mutex);
}

void metrics_stop(Metrics *metrics) {
    if (!metrics) return;
    MHD_stop_daemon(metrics->daemon);
    pthread_mutex_destroy(&metrics->mutex);
    free(metrics);
}
