#include "tests/e2e/host/stand_in.h"

#include <arpa/inet.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <microhttpd.h>

#include "tests/process/process.h"
#include "tests/support/test.h"

enum { MAX_REQUESTS = 4096, REQUEST_BYTES = 128 };

static int listener = -1;
static struct MHD_Daemon *server;
static const char *_Atomic game_server_state, *_Atomic refused;
static char requests[MAX_REQUESTS + 1][REQUEST_BYTES];
static atomic_int request_count;

/// The library calls it for the headers, for each part of the body, and once more at the end.
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *body,
                              size_t *body_size, void **is_begun) {
    (void)context, (void)version;
    char *request = requests[request_count];
    if (!*is_begun) {
        snprintf(request, REQUEST_BYTES, "%s %s ", method, path);
        *is_begun = request;
        return MHD_YES;
    }
    if (*body_size > 0) {
        size_t length = strlen(request);
        snprintf(request + length, REQUEST_BYTES - length, "%.*s", (int)*body_size, body);
        *body_size = 0;
        return MHD_YES;
    }
    char reply[64] = "{}";
    if (strcmp(path, "/gameserver") == 0)
        snprintf(reply, sizeof reply, "{\"status\":{\"state\":\"%s\"}}", game_server_state);
    const char *refused_path = refused;
    unsigned status = refused_path && strcmp(path, refused_path) == 0 ? 500 : 200;
    if (request_count < MAX_REQUESTS) request_count++;

    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(reply), reply, MHD_RESPMEM_MUST_COPY);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

uint16_t stand_in_listen(void) {
    game_server_state = "Ready";
    refused = NULL;
    request_count = 0;
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof local;
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&local, size), 0);
    assert_int_equal(listen(listener, 16), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&local, &size), 0);
    return ntohs(local.sin_port);
}

void stand_in_await_caller(void) {
    struct pollfd waiting = {.fd = listener, .events = POLLIN};
    for (Nanoseconds limit = patience_begin(); poll(&waiting, 1, 0) == 0;)
        assert_true(patience_lasts(limit));
}

void stand_in_serve(void) {
    server = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, answer,
                              NULL, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_END);
    assert_non_null(server);
    listener = -1;
}

void stand_in_set_state(const char *state) {
    game_server_state = state;
}

void stand_in_refuse(const char *path) {
    refused = path;
}

int stand_in_count(const char *words) {
    int count = 0;
    for (int i = 0; i < request_count; i++)
        count += strncmp(requests[i], words, strlen(words)) == 0;
    return count;
}

void stand_in_await(const char *words, int least) {
    for (Nanoseconds limit = patience_begin(); stand_in_count(words) < least;)
        if (!patience_lasts(limit)) fail_msg("fewer than %d of %s", least, words);
}

void stand_in_close(void) {
    if (server) MHD_stop_daemon(server);
    if (listener >= 0) close(listener);
    server = NULL;
    listener = -1;
}
