#include "client/visit/local_server.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "common/discovery/finder.h"
#include "common/io/child.h"

#define READY_MARK "listening on "

struct LocalServer {
    Hosting hosting;
    LocalServer *previous;
    pthread_t thread;
    bool has_thread;
    atomic_bool is_stopping;
    _Atomic LocalServerState state;  // publishes what follows

    Listening listening;
    ExitStatus status;
    Error error;
};

/// Strings from malloc, for a command line or an environment.
typedef ARRAY(char *) Words;

__attribute__((format(printf, 2, 3))) static void add_word(Words *words, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *word = NULL;
    if (vasprintf(&word, format, arguments) < 0) abort();
    va_end(arguments);
    array_push(words, word);
}

static const char *const *end_words(Words *words) {
    array_push(words, NULL);
    return (const char *const *)words->items;
}

static void free_words(Words *words) {
    for (size_t i = 0; i < words->count; i++) free(words->items[i]);
    array_free(words);
}

static void add_password(Words *settings, const char *variable, const Password *password) {
    add_word(settings, "%s%s%s", variable, password->text[0] ? "=" : "", password->text);
}

// Values are joined to their flags, so that one which begins with a dash stays a value. Passwords
// are not among them, where every user of the machine could read them.
static bool start_child(Child *child, const Hosting *hosting, int64_t port, Error *error) {
    Words arguments = {0}, settings = {0};
    add_word(&arguments, SERVER_PROGRAM);
    add_word(&arguments, "--bind=%s", hosting->bind ? hosting->bind : EVERY_INTERFACE);
    add_word(&arguments, "--port=%d", (int)port);
    if (hosting->name.text[0]) add_word(&arguments, "--name=%s", hosting->name.text);
    if (hosting->scene) add_word(&arguments, "--scene=%s", hosting->scene);
    if (hosting->mode) add_word(&arguments, "--mode=%s", hosting->mode);
    if (hosting->bots != NOT_GIVEN) add_word(&arguments, "--bots=%d", (int)hosting->bots);
    if (hosting->recording) add_word(&arguments, "--watch=%s", hosting->recording);
    if (hosting->record_to) add_word(&arguments, "--record=%s", hosting->record_to);
    if (hosting->is_lab) add_word(&arguments, "--lab");
    add_password(&settings, PASSWORD_VARIABLE, &hosting->password);
    add_password(&settings, ADMIN_PASSWORD_VARIABLE, &hosting->admin_password);

    ChildPlan plan = {end_words(&arguments), end_words(&settings), .stream = STDERR_FILENO};
    bool has_started = child_start(child, &plan, error);
    free_words(&arguments);
    free_words(&settings);
    return has_started;
}

// An error can quote the player's words, so only a line of the log counts as the mark.
static bool read_ready_line(char *line, Address *address) {
    char *mark = strstr(line, READY_MARK);
    if (!mark || strncmp(line, SERVER_PROGRAM, strlen(SERVER_PROGRAM)) == 0) return false;
    char *text = mark + strlen(READY_MARK);
    text[strspn(text, "0123456789.:")] = '\0';
    Error ignored;
    return address_parse(text, address, &ignored);
}

// Leaves in the error the last thing that the server said.
static bool wait_until_listening(LocalServer *server, Child *child) {
    static const char prefix[] = SERVER_PROGRAM ": ";
    error_set(&server->error, "%s ended before it was ready", SERVER_PROGRAM);
    while (child_read_line(child, &server->is_stopping)) {
        if (read_ready_line(child->line, &server->listening.address)) return true;
        bool has_prefix = strncmp(child->line, prefix, strlen(prefix)) == 0;
        error_set(&server->error, "%s", child->line + (has_prefix ? strlen(prefix) : 0));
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
        server->listening.default_port_was_taken = true;
    }
    return launch(server, child, 0);
}

// That it stops when we tell it to is no news, and would bury the reason why we do.
static void relay_line(const LocalServer *server, const char *line) {
    if (!server->is_stopping || !strstr(line, " info: ")) fprintf(stderr, "%s\n", line);
}

static void relay_log_until_end(LocalServer *server, Child *child) {
    while (child_read_line(child, &server->is_stopping)) relay_line(server, child->line);
    child_stop(child);
    while (child_read_line(child, NULL)) relay_line(server, child->line);
    child_close(child);
    error_set(&server->error, "the server that you were hosting has ended");
}

static void *supervise(void *argument) {
    LocalServer *server = argument;
    local_server_destroy(server->previous);
    Child child;
    int status = launch_on_some_port(server, &child);
    if (status == 0) {
        server->state = SERVER_LISTENING;
        relay_log_until_end(server, &child);
    }
    if (status == EXIT_STATUS_BAD_INPUT) server->status = EXIT_STATUS_BAD_INPUT;
    server->state = SERVER_ENDED;
    return NULL;
}

LocalServer *local_server_start(const Hosting *hosting, LocalServer *previous) {
    LocalServer *server = memory_allocate(1, sizeof *server);
    server->hosting = *hosting;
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
    local_server_stop(server);
    if (server->has_thread) pthread_join(server->thread, NULL);
    free(server);
}

LocalServerState local_server_state(const LocalServer *server) {
    return server->state;
}

const Listening *local_server_listening(const LocalServer *server) {
    return &server->listening;
}

ExitStatus local_server_failure(const LocalServer *server, Error *error) {
    *error = server->error;
    return server->status;
}

Address listening_own_address(const Listening *listening) {
    if (strcmp(listening->address.host, EVERY_INTERFACE) != 0) return listening->address;
    return (Address){LOOPBACK, listening->address.port};
}
