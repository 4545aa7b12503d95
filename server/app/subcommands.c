#include "server/app/subcommands.h"

#include "server/app/check.h"
#include "server/app/feed_command.h"
#include "server/app/replay.h"
#include "server/app/scene_list.h"
#include "server/app/sim.h"

const CliSubcommand server_subcommands[] = {
    {"scenes", "list the built-in scenes", scene_list_main},
    {"check", "validate a scene, and warn of likely slips", check_main},
    {"sim", "step a scene with no network", sim_main},
    {"replay", "step a recording again, and check it", replay_main},
    {"feed", NULL, feed_main},
    {0},
};
