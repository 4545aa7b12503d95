#include "client/app/options.h"

#include <pwd.h>
#include <unistd.h>

#include "common/base/memory.h"

static const char EPILOGUE[] = "--lag goes up to 2000, --jitter to 1000 and --loss to 90.\n\n"
                               "Keys:\n"
                               "  mouse        look          click    fire\n"
                               "  W A S D      fly           1 to 4   choose the shot\n"
                               "  Space, C     up, down      Esc      free the mouse\n"
                               "  Shift        fast\n";

static const char *first_hosting_flag(const Hosting *hosting) {
    if (hosting->scene) return "--scene";
    if (hosting->bind) return "--bind";
    return hosting->port != PORT_NOT_GIVEN ? "--port" : NULL;
}

static const char *login_name(void) {
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_name : "";
}

static bool interpret(Options *options, const char *server, const char *quality, Error *error) {
    options->quality = quality ? quality_find(quality) : NULL;
    if (quality && !options->quality)
        return error_fail(error, "--quality: \"%s\" is not a quality; use high or low", quality);

    options->is_hosting = !server;
    if (options->is_hosting) return true;
    const char *flag = first_hosting_flag(&options->hosting);
    if (flag)
        return error_fail(error, "%s is for hosting; leave it out to join %s, or give no address",
                          flag, server);
    return address_parse(server, &options->server, error);
}

bool options_read(Options *options, int argc, char *const *argv, ExitStatus *status) {
    *options = (Options){.hosting.port = PORT_NOT_GIVEN};
    Hosting *hosting = &options->hosting;
    const char *server = NULL, *quality = NULL, *name = NULL, *password_file = NULL;
    const CliOption table[] = {
        {"HOST[:PORT]", .help = "the server to join; without one, host a world", .text = &server},
        {"--name", "NAME", "what other players see (default: your login name)", .text = &name},
        PASSWORD_OPTION(&password_file),
        {"--scene", "SCENE", "the world to host: a file or a built-in name (default castle)",
         .text = &hosting->scene},
        {"--bind", "ADDRESS", "host on this address only (default: all of them)",
         .text = &hosting->bind},
        {"--port", "N", "host on this UDP port, or 0 for a free one (default 7447)",
         .integer = &hosting->port, .max = UINT16_MAX},
        {"--quality", "LEVEL", "high or low (default: high with a GPU, and low without)",
         .text = &quality},
        LINK_FAULT_OPTIONS(&options->joining.faults),
    };
    CliCommand command = {"topple", "Fly about a world of bricks, and knock it down.", table,
                          COUNT_OF(table), EPILOGUE};
    if (!cli_read(&command, argc, argv, status)) return false;

    options->joining.name = name_from(name ? name : login_name());
    Error error;
    if (interpret(options, server, quality, &error)
        && password_read(&options->joining.password, password_file, PASSWORD_VARIABLE, &error))
        return true;
    *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    return false;
}
