#include "client/app/local_server.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/stop.h"
#include "common/protocol/limits.h"

#define SERVER_NAME "topple-server"
#define READY_MARK "listening on "

static bool find_server(char path[PATH_MAX], Error *error) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - sizeof SERVER_NAME);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (!slash)
        return error_fail(error, "cannot find this program's folder (%s); start %s yourself",
                          strerror(errno), SERVER_NAME);
    memcpy(slash + 1, SERVER_NAME, sizeof SERVER_NAME);
    return true;
}

// An error can quote the player's words, so only a line of the log counts as the mark.
static bool read_ready_line(char *line, Address *address) {
    char *mark = strstr(line, READY_MARK);
    if (!mark || strncmp(line, SERVER_NAME, strlen(SERVER_NAME)) == 0) return false;
    char *text = mark + strlen(READY_MARK);
    text[strspn(text, "0123456789.:")] = '\0';
    Error ignored;
    return address_parse(text, address, &ignored);
}

// Leaves in `error` the last thing that the server said.
static bool wait_until_listening(LocalServer *server, Error *error) {
    static const char prefix[] = SERVER_NAME ": ";
    error_set(error, "%s ended before it was ready", SERVER_NAME);
    char line[2 * sizeof error->message];
    while (!stop_is_requested() && fgets(line, sizeof line, server->child.errors)) {
        line[strcspn(line, "\n")] = '\0';
        if (read_ready_line(line, &server->address)) return true;
        bool has_prefix = strncmp(line, prefix, strlen(prefix)) == 0;
        error_set(error, "%s", has_prefix ? line + strlen(prefix) : line);
    }
    return false;
}

// Values are joined to their flags, so that one which begins with a dash stays a value.
static bool start_child(Child *child, const Hosting *hosting, int64_t port, Error *error) {
    char path[PATH_MAX], bind[PATH_MAX], port_flag[24], scene[2 * PATH_MAX];
    snprintf(bind, sizeof bind, "--bind=%s", hosting->bind ? hosting->bind : EVERY_INTERFACE);
    snprintf(port_flag, sizeof port_flag, "--port=%d", (int)port);
    if (hosting->scene) snprintf(scene, sizeof scene, "--scene=%s", hosting->scene);
    const char *arguments[] = {path, bind, port_flag, hosting->scene ? scene : NULL, NULL};
    return find_server(path, error) && child_start(child, arguments, error);
}

// Returns 0 once it listens, and otherwise the status that it ended with, or -1 for none.
static int launch(LocalServer *server, const Hosting *hosting, int64_t port, Error *error) {
    if (!start_child(&server->child, hosting, port, error)) return -1;
    if (wait_until_listening(server, error)) return 0;

    int status = child_stop(&server->child);
    fclose(server->child.errors);
    return WIFEXITED(status) && WEXITSTATUS(status) != 0 ? WEXITSTATUS(status) : -1;
}

// Without a reader, the pipe would fill and the server would stall. That it stops when we tell it
// to is no news, and would bury the reason why we do.
static void *relay_log(void *argument) {
    LocalServer *server = argument;
    char line[2048];
    while (fgets(line, sizeof line, server->child.errors))
        if (!server->is_stopping || !strstr(line, " info: ")) fputs(line, stderr);
    return NULL;
}

ExitStatus local_server_start(LocalServer *server, const Hosting *hosting, Error *error) {
    bool may_move = hosting->port == PORT_NOT_GIVEN;
    int status = launch(server, hosting, may_move ? DEFAULT_PORT : hosting->port, error);

    // If it runs on a free port, then the port was what stopped it.
    server->default_port_was_taken = may_move && status == EXIT_STATUS_FAILED;
    if (server->default_port_was_taken) status = launch(server, hosting, 0, error);
    if (status != 0)
        return status == EXIT_STATUS_BAD_INPUT ? EXIT_STATUS_BAD_INPUT : EXIT_STATUS_FAILED;

    server->is_stopping = false;
    int failure = pthread_create(&server->relay, NULL, relay_log, server);
    if (!failure) return EXIT_STATUS_OK;
    error_set(error, "cannot start a thread for the server's log: %s", strerror(failure));
    child_stop(&server->child);
    fclose(server->child.errors);
    return EXIT_STATUS_FAILED;
}

void local_server_stop(LocalServer *server) {
    server->is_stopping = true;
    child_stop(&server->child);
    pthread_join(server->relay, NULL);
    fclose(server->child.errors);
}

Address local_server_address(const LocalServer *server) {
    if (strcmp(server->address.host, EVERY_INTERFACE) != 0) return server->address;
    return (Address){"127.0.0.1", server->address.port};
}
