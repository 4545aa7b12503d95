#include <string.h>

#include "server/app/sim.h"

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "sim") == 0) return (int)sim_main(argc - 1, argv + 1);

    Error error;
    error_set(&error, "name a subcommand; see topple-server sim --help");
    return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
}
