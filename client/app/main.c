// topple: the graphical client.

#include "client/app/app.h"
#include "client/capture/render_command.h"

static ExitStatus watch_main(int argc, char **argv) {
    Options options;
    ExitStatus status;
    return options_read_watching(&options, argc, argv, &status) ? app_run(&options) : status;
}

static const CliSubcommand SUBCOMMANDS[] = {
    {"watch", "play a recording, with a timeline and a free camera", watch_main},
    {"render", "make a .gif, .mp4 or .png, with no window", render_main},
    {0},
};

static ExitStatus play_main(int argc, char **argv) {
    Options options;
    ExitStatus status;
    return options_read(&options, SUBCOMMANDS, argc, argv, &status) ? app_run(&options) : status;
}

int main(int argc, char **argv) {
    return (int)cli_dispatch(SUBCOMMANDS, play_main, argc, argv);
}
