#include "server/app/hosting.h"
#include "server/app/subcommands.h"

int main(int argc, char **argv) {
    const CliSubcommand *subcommand = cli_find_subcommand(server_subcommands, argc, argv);
    return (int)(subcommand ? subcommand->main(argc - 1, argv + 1) : hosting_main(argc, argv));
}
