// topple: the graphical client.

#include "client/app/app.h"
#include "common/base/stop.h"

int main(int argc, char **argv) {
    Options options;
    ExitStatus status;
    if (!options_read(&options, argc, argv, &status)) return (int)status;
    stop_catch_signals();
    return (int)app_run(&options);
}
