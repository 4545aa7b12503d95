#include "client/app/options.h"

#include <stdio.h>
#include <string.h>

#include "client/ui/model.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/net/discovery/finder.h"
#include "common/net/transport/transport.h"

// clang-format off
#define DRAWING_OPTIONS(options, quality)                                                          \
    {"--quality", "LEVEL", "high, low, or auto for high with a GPU (default: the setting)",        \
     .text = (quality), .words = "high low auto"},                                                 \
    {"--max-fps", "N", "draw at most this many frames a second (default: the screen's rate)",      \
     .integer = &(options)->max_fps, .min = 5, .max = 1000}
// clang-format on

static const CliManual PLAY_MANUAL = {
    .title = "fly about a world of bricks, and knock it down",
    .description =
        "With no address, it starts the topple-server that lies beside it, for this machine alone. "
        "With --public, or \"Let others in\" in the menu, anyone who can reach the port can join, "
        "unless there is a password. It needs OpenGL 3.3.",
    .notes = "Keys, until you change them:\n"
             "  mouse        look          click    fire\n"
             "  W A S D      fly           1 to 4   choose the shot\n"
             "  Space, C     up, down      Enter    chat\n"
             "  Shift        fast          L        the lab\n"
             "  F1           all keys      F11      full screen\n"
             "  F12          a picture     Esc      the menu",
    .examples =
        (const CliEntry[]){
            {"topple", "Host the castle, and play in it."},
            {"topple --scene planks --mode versus --bots 3", "Play a match against three bots."},
            {"topple --resume --public", "Continue your last game, and let friends in."},
            {"topple 192.0.2.7", "Join the game at that address."},
            {"topple --record game.topple", "Play alone, and record it."},
            {0},
        },
    .environment =
        (const CliEntry[]){
            {PASSWORD_VARIABLE, "The password to join or host with, without --password-file."},
            {ADMIN_PASSWORD_VARIABLE, "When hosting, the password that makes a player an admin."},
            {LAN_VARIABLE, "Up to 32 IPv4 addresses, with commas between, where the menu looks "
                           "for servers instead of broadcasting."},
            {"XDG_CONFIG_HOME", "The folder for settings, instead of ~/.config."},
            {"XDG_STATE_HOME", "The folder for your last game, instead of ~/.local/state."},
            {"ALSOFT_LOGLEVEL", "At 3, shows why there is no sound."},
            {0},
        },
    .files =
        (const CliEntry[]){
            {"~/.config/topple/settings.json", "The settings and keys. The menu saves them."},
            {"~/.local/state/topple/solo", "Your last game, your records and your bans."},
            {"~/Pictures/topple-*", "Pictures and clips. The desktop's own pictures folder comes "
                                    "first, and the working folder last."},
            {"/usr/share/doc/topple", "The whole manual. Its scenes.md says how to write a scene."},
            {0},
        },
    .failure = "There is no display or no OpenGL 3.3, or the game could not be hosted or joined.",
    .see_also = "topple-server topple-server-scenes topple-bots",
};

static const CliManual WATCH_MANUAL = {
    .title = "play a recorded game of Topple",
    .description = "The lab's keys pause, step, slow and seek it, and its overlays work. The world "
                   "cannot be changed. It pauses at the end, and playing from there begins again.",
    .notes = "F1 lists the keys.",
    .examples =
        (const CliEntry[]){
            {"topple watch game.topple", "Watch what topple --record game.topple made."},
            {"topple watch game.topple --bind 0.0.0.0 --port 7447", "Let friends watch with you."},
            {0},
        },
    .environment = (const CliEntry[]){{PASSWORD_VARIABLE, "What others need to watch."}, {0}},
    .files = (const CliEntry[]){{"~/.config/topple/settings.json", "The settings and keys."}, {0}},
    .failure = "There is no display or no OpenGL 3.3, or the port is in use.",
    .see_also = "topple topple-render topple-server-replay",
};

static const char *first_game_flag(const HostingOptions *hosting) {
    if (hosting->scene) return "--scene";
    if (hosting->mode) return "--mode";
    if (hosting->resumes) return "--resume";
    if (hosting->record_to) return "--record";
    if (hosting->is_lab) return "--lab";
    return hosting->bots != NOT_GIVEN ? "--bots" : NULL;
}

static const char *first_hosting_flag(const HostingOptions *hosting) {
    if (first_game_flag(hosting)) return first_game_flag(hosting);
    if (hosting->bind.text[0]) return "--bind";
    if (hosting->is_public) return "--public";
    return hosting->port != NOT_GIVEN ? "--port" : NULL;
}

static bool read_quality(const char *name, QualityChoice *choice, Error *error) {
    for (*choice = 0; *choice < QUALITY_CHOICE_COUNT; ++*choice)
        if (name && strcmp(name, quality_choice_name(*choice)) == 0) return true;
    static const char *const names[] = {"high", "low", "auto"};
    return !name
           || error_fail(error, "--quality: \"%s\" is not a quality; %s", name,
                         text_advise(name, names, COUNT_OF(names)).text);
}

static bool read_bind(HostingOptions *hosting, const char *bind, Error *error) {
    if (!bind) return true;
    if (strchr(bind, ':'))
        return error_fail(error, "--bind: \"%s\" is not an IPv4 address; give the port with --port",
                          bind);
    Address address;
    if (!address_parse(bind, &address, error) || !transport_resolve(&address, error)) {
        error_prefix(error, "--bind: ");
        return false;
    }
    snprintf(hosting->bind.text, sizeof hosting->bind.text, "%.15s", address.host);
    if (!host_is_loopback(address.host))
        hosting->is_public = true;
    else if (hosting->is_public)
        return error_fail(error,
                          "--bind %s keeps the game to this machine; leave out either it or "
                          "--public",
                          bind);
    return true;
}

static bool read_destination(Options *options, const char *server, Error *error) {
    if (options->hosting.resumes && (options->hosting.scene || options->hosting.mode))
        return error_fail(error, "--resume continues your last game; leave out either it or %s",
                          first_game_flag(&options->hosting));
    const char *game = server ? server : first_game_flag(&options->hosting);
    if (options->starts_in_menu && game)
        return error_fail(error, "--menu starts no game; leave out either it or %s", game);

    options->is_hosting = !server;
    if (options->is_hosting)
        return password_read(&options->hosting.admin_password, NULL, ADMIN_PASSWORD_VARIABLE,
                             error);
    const char *flag = first_hosting_flag(&options->hosting);
    if (flag)
        return error_fail(error, "%s is for hosting; leave it out to join %s, or give no address",
                          flag, server);
    return address_parse(server, &options->server, error);
}

/// The flags that are read further once the table has been. Each is NULL if it was not given.
typedef struct {
    const char *server, *quality, *bind, *password_file;
} RawOptions;

static bool read_raw(Options *options, const RawOptions *raw, ExitStatus *status) {
    HostingOptions *hosting = &options->hosting;
    Error error;
    if (read_quality(raw->quality, &options->overrides.quality, &error)
        && read_bind(hosting, raw->bind, &error) && read_destination(options, raw->server, &error)
        && password_read(&hosting->password, raw->password_file, PASSWORD_VARIABLE, &error))
        return true;
    *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    return false;
}

bool options_read_watching(Options *options, int argc, char *const *argv, ExitStatus *status) {
    *options = (Options){.hosting = {.port = NOT_GIVEN, .bots = NOT_GIVEN}};
    HostingOptions *hosting = &options->hosting;
    RawOptions raw = {0};
    const CliOption table[] = {
        {"RECORDING", .help = "a file from --record", .text = &hosting->recording,
         .required = true},
        {"--bind", "ADDRESS", "let others watch at this address (default 127.0.0.1)",
         .text = &raw.bind},
        {"--port", "N", "on this UDP port (default 0, for a free one)", .integer = &hosting->port,
         .max = UINT16_MAX},
        DRAWING_OPTIONS(options, &raw.quality),
    };
    CliCommand command = {"topple watch", "Plays a recording, with a timeline and a free camera.",
                          table, COUNT_OF(table), &WATCH_MANUAL};
    return cli_read(&command, argc, argv, status) && read_raw(options, &raw, status);
}

bool options_read(Options *options, const CliSubcommand *subcommands, int argc, char *const *argv,
                  ExitStatus *status) {
    *options = (Options){.hosting = {.port = NOT_GIVEN, .bots = NOT_GIVEN}};
    HostingOptions *hosting = &options->hosting;
    RawOptions raw = {0};
    const CliOption table[] = {
        {"HOST[:PORT]", .help = "the server to join; without one, host a world",
         .text = &raw.server},
        {"--menu", .help = "start in the menu, with no game", .toggle = &options->starts_in_menu},
        {"--name", "NAME", "what other players see (default: the setting, or \"player\")",
         .text = &options->overrides.name},
        PASSWORD_OPTION(&raw.password_file),
        {"--scene", "SCENE", "the world to host: a file or a built-in name (default castle)",
         .text = &hosting->scene},
        {"--mode", "MODE", "the game to host: sandbox, par or versus (default sandbox)",
         .text = &hosting->mode, .words = "sandbox par versus"},
        {"--resume", .help = "host your last game again, as you left it",
         .toggle = &hosting->resumes},
        {"--public", .help = "let other machines join, and not only this one",
         .toggle = &hosting->is_public},
        {"--bots", "N", "host with this many opponents (default 0)", .integer = &hosting->bots,
         .max = UI_MAX_BOTS},
        {"--lab", .help = "let every player use the lab, and not only you",
         .toggle = &hosting->is_lab},
        {"--record", "FILE", "record the hosted game into a new file, or into a FOLDER/",
         .text = &hosting->record_to},
        {"--bind", "ADDRESS", "host on this address only, for all who can reach it",
         .text = &raw.bind},
        {"--port", "N", "host on this UDP port, or 0 for a free one (default 7447)",
         .integer = &hosting->port, .max = UINT16_MAX},
        DRAWING_OPTIONS(options, &raw.quality),
        LINK_FAULT_OPTIONS(&options->faults),
    };
    CliManual manual = PLAY_MANUAL;
    manual.subcommands = subcommands;
    CliCommand command = {"topple", "Fly about a world of bricks, and knock it down.", table,
                          COUNT_OF(table), &manual};
    return cli_read(&command, argc, argv, status) && read_raw(options, &raw, status);
}
