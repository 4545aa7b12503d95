#include <string.h>

#include "server/app/reel.h"
#include "server/app/replay.h"
#include "server/app/scene_list.h"
#include "server/app/sim.h"
#include "server/host/host.h"

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "sim") == 0) return (int)sim_main(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "replay") == 0) return (int)replay_main(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "reel") == 0) return (int)reel_main(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "scenes") == 0) return (int)scene_list_main(argc - 1, argv + 1);
    return (int)host_main(argc, argv);
}
