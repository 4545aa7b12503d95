// topple-server: hosts a world, or runs a subcommand.

#include <malloc.h>

#include "server/app/commands.h"

static const CliSubcommand SUBCOMMANDS[] = {
    {"scenes", "list the built-in scenes", scene_list_main},
    {"check", "validate a scene, and warn of likely mistakes", check_main},
    {"sim", "step a scene with no network", sim_main},
    {"replay", "step a recording again, and check it", replay_main},
    {"feed", NULL, feed_main},
    {0},
};

static ExitStatus host(int argc, char **argv) {
    return hosting_main(SUBCOMMANDS, argc, argv);
}

int main(int argc, char **argv) {
#ifdef __GLIBC__
    // Left to itself the threshold rises, and then each array that grows leaves its old memory with
    // us.
    mallopt(M_MMAP_THRESHOLD, 1 << 16);
#endif
    return (int)cli_dispatch(SUBCOMMANDS, host, argc, argv);
}
