// topple: the graphical client.

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "client/app/invitation.h"
#include "client/app/options.h"
#include "client/app/play.h"
#include "common/base/stop.h"

static void invite_friends(const LocalServer *server, const Password *password) {
    struct ifaddrs *interfaces = NULL;
    if (getifaddrs(&interfaces) != 0) interfaces = NULL;
    invitation_print(stdout, server, interfaces);
    if (password->text[0])
        puts("They need the password too, in --password-file FILE or in " PASSWORD_VARIABLE ".");
    fflush(stdout);
    freeifaddrs(interfaces);
}

// Settles `quality` if it is NULL. A window cannot change its samples, so that may take a second
// one.
static Window *open_window(const Quality **quality, Error *error) {
    if (*quality) return window_open((*quality)->samples, error);

    *quality = quality_find("high");
    Window *window = window_open((*quality)->samples, error);
    if (!window || !window_lacks_gpu()) return window;
    puts("There is no GPU, so the picture is plain. --quality high is finer, but slow.");
    fflush(stdout);
    *quality = quality_find("low");
    return window_reopen(window, (*quality)->samples, error);
}

// `own_server` is NULL when joining another's.
static ExitStatus join(const Options *options, const LocalServer *own_server, Error *error) {
    Address address = own_server ? local_server_address(own_server) : options->server;
    const Quality *quality = options->quality;
    Window *window = open_window(&quality, error);
    Renderer *renderer = window ? renderer_create(quality, error) : NULL;
    Link *link = renderer ? link_open(&address, &options->joining, error) : NULL;
    if (link && own_server) invite_friends(own_server, &options->joining.password);

    bool has_left = link && play(window, renderer, link, error);
    link_close(link);
    renderer_destroy(renderer);
    window_close(window);
    return has_left ? EXIT_STATUS_OK : EXIT_STATUS_FAILED;
}

static ExitStatus host(const Options *options, Error *error) {
    // The server inherits it. On its command line, every user of the machine could read it.
    const char *password = options->joining.password.text;
    if (password[0] && setenv(PASSWORD_VARIABLE, password, 1) != 0) {
        error_set(error, "cannot pass the password to the server: %s", strerror(errno));
        return EXIT_STATUS_FAILED;
    }
    LocalServer server;
    ExitStatus status = local_server_start(&server, &options->hosting, error);
    if (status != EXIT_STATUS_OK) return stop_is_requested() ? EXIT_STATUS_OK : status;
    status = join(options, &server, error);
    local_server_stop(&server);
    return status;
}

int main(int argc, char **argv) {
    Options options;
    ExitStatus status;
    if (!options_read(&options, argc, argv, &status)) return (int)status;
    stop_catch_signals();

    Error error;
    status = options.is_hosting ? host(&options, &error) : join(&options, NULL, &error);
    return (int)(status == EXIT_STATUS_OK ? status : error_report(&error, status));
}
