// topple-server: hosts a world, or runs a subcommand.

#include "server/app/hosting.h"
#include "server/app/subcommands.h"

int main(int argc, char **argv) {
    return (int)cli_dispatch(server_subcommands, hosting_main, argc, argv);
}
