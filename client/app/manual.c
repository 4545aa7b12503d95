#include "client/app/manual.h"

#include "common/net/discovery/finder.h"
#include "common/system/password.h"

const CliManual play_manual = {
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

const CliManual watch_manual = {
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
