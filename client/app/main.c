// topple: the graphical client.

#include <string.h>

#include "client/app/app.h"
#include "client/film/render_command.h"
#include "common/base/stop.h"

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "render") == 0) return (int)render_main(argc - 1, argv + 1);
    Options options;
    ExitStatus status;
    if (!options_read(&options, argc, argv, &status)) return (int)status;
    stop_catch_signals();
    return (int)app_run(&options);
}
