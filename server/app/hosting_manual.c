#include "server/app/hosting_manual.h"

#include "common/system/password.h"
#include "server/app/subcommands.h"

const CliManual hosting_manual = {
    .title = "host a world of Topple",
    .description =
        "It runs one world at 60 ticks a second, with or without players, who join with topple "
        "ADDRESS. Once ready, it logs \"listening on ADDRESS:PORT\". Without a password, anyone "
        "who can reach the port may join. For more worlds, start more servers on other ports.\n"
        "The log goes to standard error, and the report to standard output. SIGINT, SIGTERM and "
        "SIGHUP all stop it in the same way: it tells its players and finishes its files.",
    .notes = "While it runs, type help for the console's commands.",
    .subcommands = server_subcommands,
    .examples =
        (const CliEntry[]){
            {"topple-server", "Host the castle for anyone who can reach this machine."},
            {"topple-server --mode versus --bots 3", "Host matches, with three opponents."},
            {"topple-server --lab --record class.topple",
             "Let everyone experiment, and record it."},
            {"topple-server --scene planks --port 7000 --max-players 8",
             "Host a second world, on another port."},
            {"topple-server --password-file secret --resume --metrics 9447",
             "Go on with the last game, for those who know what the file secret holds."},
            {0},
        },
    .environment =
        (const CliEntry[]){
            {PASSWORD_VARIABLE, "The players' password, without --password-file."},
            {ADMIN_PASSWORD_VARIABLE,
             "The admins', without --admin-password-file. The two must differ."},
            {"XDG_STATE_HOME", "Where the state folders are, instead of ~/.local/state."},
            {0},
        },
    .files =
        (const CliEntry[]){
            {"~/.local/state/topple/port-N",
             "The game, the records and the bans of the server on that port, without --state."},
            {"topple-DATE-TIME.json", "A world that was saved as a scene, in the --save-folder."},
            {"/etc/topple/NAME.conf", "The settings of the systemd unit topple-server@NAME. "
                                      "/usr/share/topple/world.conf is a sample."},
            {"/var/lib/topple/NAME", "That unit's state, saved worlds and recordings."},
            {"/usr/share/topple/scene.schema.json", "The JSON Schema of a scene, for editors."},
            {"/usr/share/doc/topple", "The whole manual, as the packages install it."},
            {0},
        },
    .failure = "The port or the state folder is in use, or a trace, a recording, the state or the "
               "bans could not be written.",
    .see_also = "topple topple-bots topple-soak",
};
