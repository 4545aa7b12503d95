#include "client/connection/local_server.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/net/discovery/finder.h"
#include "common/system/child.h"
#include "common/system/clock.h"

enum { MAX_REPLIES = 8 };  // which wait to be taken; past it the oldest goes
enum { MAX_ERRORS = 4 };   // likewise, but the newest goes

struct LocalServer {
    HostingOptions hosting;
    char scene[PATH_MAX];  // which `hosting` points to
    LocalServer *previous;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_stopping;
    _Atomic LocalServerState state;  // publishes what follows

    ExitStatus status;
    Error error;

    pthread_mutex_t lock;  // guards the rest
    const Child *console;  // NULL unless it listens
    ServerReply replies[MAX_REPLIES];
    size_t replies_received;
    atomic_size_t replies_taken;
    ServerError errors[MAX_ERRORS];
    size_t error_count;
    _Atomic ServerLineKind offer;  // SERVER_LINE_LOG once it is taken
};

/// Strings from malloc, for a command line or an environment.
typedef ARRAY(char *) Strings;

__attribute__((format(printf, 2, 3))) static void add_string(Strings *strings, const char *format,
                                                             ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = NULL;
    if (vasprintf(&string, format, arguments) < 0) abort();
    va_end(arguments);
    array_push(strings, string);
}

static void free_strings(Strings *strings) {
    for (size_t i = 0; i < strings->count; i++) free(strings->items[i]);
    array_free(strings);
}

static void add_password(Strings *environment, const char *variable, const Password *password) {
    add_string(environment, "%s%s%s", variable, password->text[0] ? "=" : "", password->text);
}

// Values are joined to their flags, so that one which begins with a dash stays a value. Passwords
// are not among them, where every user of the machine could read them.
static bool start_child(Child *child, const HostingOptions *hosting, int64_t port, Error *error) {
    Strings arguments = {0}, environment = {0};
    add_string(&arguments, SERVER_PROGRAM);
    add_string(&arguments, "--bind=%s", hosting_address(hosting, hosting->is_public));
    add_string(&arguments, "--port=%d", (int)port);
    if (hosting->name.text[0]) add_string(&arguments, "--name=%s", hosting->name.text);
    if (hosting->scene) add_string(&arguments, "--scene=%s", hosting->scene);
    if (hosting->mode) add_string(&arguments, "--mode=%s", hosting->mode);
    if (hosting->bots != NOT_GIVEN) add_string(&arguments, "--bots=%d", (int)hosting->bots);
    if (hosting->recording) add_string(&arguments, "--watch=%s", hosting->recording);
    if (hosting->record_to) add_string(&arguments, "--record=%s", hosting->record_to);
    if (hosting->state) add_string(&arguments, "--state=%s", hosting->state);
    if (hosting->resumes) add_string(&arguments, "--resume");
    if (hosting->is_lab) add_string(&arguments, "--lab");
    if (!hosting->recording) add_string(&arguments, "--embedded");
    add_password(&environment, PASSWORD_VARIABLE, &hosting->password);
    add_password(&environment, ADMIN_PASSWORD_VARIABLE, &hosting->admin_password);

    array_push(&arguments, NULL);
    array_push(&environment, NULL);
    ChildPlan plan = {(const char *const *)arguments.items, (const char *const *)environment.items,
                      .stream = STDERR_FILENO, .has_input = true};
    bool has_started = child_start(child, &plan, error);
    free_strings(&arguments);
    free_strings(&environment);
    return has_started;
}

static void add_reply(LocalServer *server, const ServerReply *reply) {
    pthread_mutex_lock(&server->lock);
    if (server->replies_received - server->replies_taken == MAX_REPLIES) server->replies_taken++;
    server->replies[server->replies_received++ % MAX_REPLIES] = *reply;
    pthread_mutex_unlock(&server->lock);
}

static void add_error(LocalServer *server, const char *message, bool is_from_start) {
    ServerError error = {.is_from_start = is_from_start};
    error_set(&error.error, "%s", message);
    pthread_mutex_lock(&server->lock);
    if (server->error_count < MAX_ERRORS) server->errors[server->error_count++] = error;
    pthread_mutex_unlock(&server->lock);
}

static void set_console(LocalServer *server, const Child *child) {
    pthread_mutex_lock(&server->lock);
    server->console = child;
    pthread_mutex_unlock(&server->lock);
}

// Passes its warnings on, and leaves the error that it ends with.
static bool wait_until_listening(LocalServer *server, Child *child) {
    static const char prefix[] = SERVER_PROGRAM ": ";
    error_set(&server->error, "%s ended before it was ready", SERVER_PROGRAM);
    while (child_read_line(child, &server->is_stopping)) {
        ServerReply reply = {0};
        ServerLineKind kind = server_line_read(child->line, &reply.listening);
        if (kind == SERVER_LINE_LISTENING) {
            add_reply(server, &reply);
            return true;
        }
        if (kind == SERVER_LINE_ERROR) add_error(server, server_line_error(child->line), true);
        bool has_prefix = strncmp(child->line, prefix, strlen(prefix)) == 0;
        if (kind == SERVER_LINE_ANSWER)
            error_set(&server->error, "%s", child->line + (has_prefix ? strlen(prefix) : 0));
        else if (!strstr(child->line, " info: "))
            fprintf(stderr, "%s\n", child->line);
    }
    return false;
}

// Returns 0 once it listens, and otherwise the status that it ended with, or -1 for none.
static int launch(LocalServer *server, Child *child, int64_t port) {
    if (!start_child(child, &server->hosting, port, &server->error)) return -1;
    if (wait_until_listening(server, child)) return 0;

    int status = child_stop(child);
    child_close(child);
    return WIFEXITED(status) && WEXITSTATUS(status) != 0 ? WEXITSTATUS(status) : -1;
}

static int launch_on_some_port(LocalServer *server, Child *child) {
    if (server->hosting.port != NOT_GIVEN) return launch(server, child, server->hosting.port);
    // If it runs on another port, then the port was what stopped it.
    for (int port = DEFAULT_PORT; port < DEFAULT_PORT + LAN_PORT_COUNT; port++) {
        int status = launch(server, child, port);
        if (status != EXIT_STATUS_FAILED) return status;
    }
    return launch(server, child, 0);
}

// Once we have told it to stop, its routine log would only bury our own reason for that.
static void relay_line(LocalServer *server, const char *line) {
    if (!server->is_stopping || !strstr(line, " info: ")) fprintf(stderr, "%s\n", line);
    ServerReply reply = {0};
    ServerLineKind kind = server_line_read(line, &reply.listening);
    if (kind == SERVER_LINE_ERROR) add_error(server, server_line_error(line), false);
    if (kind == SERVER_LINE_OFFER || kind == SERVER_LINE_NO_OFFER) server->offer = kind;
    if (kind != SERVER_LINE_ANSWER && kind != SERVER_LINE_LISTENING) return;
    reply.is_answer = kind == SERVER_LINE_ANSWER;
    error_set(&reply.answer, "%s", line);
    add_reply(server, &reply);
}

static void relay_log_until_end(LocalServer *server, Child *child) {
    set_console(server, child);
    server->state = SERVER_LISTENING;
    // The log waits for the game to begin, so that a client with no window gives only its error.
    while (server->replies_taken == 0 && !server->is_stopping)
        clock_sleep_until(clock_now() + 5 * MILLISECOND);
    while (child_read_line(child, &server->is_stopping)) relay_line(server, child->line);
    set_console(server, NULL);
    child_stop(child);
    while (child_read_line(child, NULL)) relay_line(server, child->line);
    child_close(child);
    error_set(&server->error, "the server that you were hosting has ended");
}

static void wait_for_end(LocalServer *server) {
    local_server_stop(server);
    if (server->has_thread) pthread_join(server->thread, NULL);
    server->has_thread = false;
}

static void *supervise(void *argument) {
    LocalServer *server = argument;
    if (server->previous) {
        wait_for_end(server->previous);
        for (ServerError each; local_server_take_error(server->previous, &each);)
            add_error(server, each.error.message, each.is_from_start);
        local_server_destroy(server->previous);
    }
    Child child;
    int status = launch_on_some_port(server, &child);
    if (status == 0) relay_log_until_end(server, &child);
    if (status == EXIT_STATUS_BAD_INPUT) server->status = EXIT_STATUS_BAD_INPUT;
    server->state = SERVER_ENDED;
    return NULL;
}

LocalServer *local_server_start(const HostingOptions *hosting, LocalServer *previous) {
    LocalServer *server = memory_allocate(1, sizeof *server);
    server->hosting = *hosting;
    if (hosting->scene) {
        snprintf(server->scene, sizeof server->scene, "%s", hosting->scene);
        server->hosting.scene = server->scene;
    }
    pthread_mutex_init(&server->lock, NULL);
    server->previous = previous;
    server->status = EXIT_STATUS_FAILED;
    server->has_thread = thread_start(&server->thread, supervise, server);
    if (server->has_thread) return server;

    local_server_destroy(previous);
    error_set(&server->error, "cannot start a thread for the server; close some programs");
    server->state = SERVER_ENDED;
    return server;
}

void local_server_stop(LocalServer *server) {
    server->is_stopping = true;
}

void local_server_destroy(LocalServer *server) {
    if (!server) return;
    wait_for_end(server);
    pthread_mutex_destroy(&server->lock);
    free(server);
}

LocalServerState local_server_state(const LocalServer *server) {
    return server->state;
}

bool local_server_take_reply(LocalServer *server, ServerReply *reply) {
    pthread_mutex_lock(&server->lock);
    bool has_one = server->replies_taken < server->replies_received;
    if (has_one) *reply = server->replies[server->replies_taken++ % MAX_REPLIES];
    pthread_mutex_unlock(&server->lock);
    return has_one;
}

bool local_server_take_error(LocalServer *server, ServerError *error) {
    pthread_mutex_lock(&server->lock);
    bool has_one = server->error_count > 0;
    if (has_one) {
        *error = server->errors[0];
        memmove(server->errors, server->errors + 1, --server->error_count * sizeof *error);
    }
    pthread_mutex_unlock(&server->lock);
    return has_one;
}

bool local_server_take_offer(LocalServer *server, bool *is_offered) {
    ServerLineKind offer = atomic_exchange(&server->offer, SERVER_LINE_LOG);
    *is_offered = offer == SERVER_LINE_OFFER;
    return offer != SERVER_LINE_LOG;
}

void local_server_send(LocalServer *server, const char *line) {
    pthread_mutex_lock(&server->lock);
    if (server->console) child_send(server->console, line, strlen(line), &server->is_stopping);
    pthread_mutex_unlock(&server->lock);
}

ExitStatus local_server_failure(const LocalServer *server, Error *error) {
    *error = server->error;
    return server->status;
}
