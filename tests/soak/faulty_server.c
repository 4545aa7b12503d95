// Linked into a copy of topple-soak, whose server then fires one shot twice. Where SOAK_FAULT is
// "crash", it aborts there instead. Where it is "first", only the process that is first to make a
// folder of that name has the fault.

#include <string.h>
#include <sys/stat.h>

#include "server/session/sessions.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
extern __typeof__(sessions_take_commands) __real_sessions_take_commands,
    __wrap_sessions_take_commands;

void __wrap_sessions_take_commands(Sessions *sessions, const Game *game, GameCommands *commands) {
    __real_sessions_take_commands(sessions, game, commands);
    if (commands->count == 0 || sessions_stats(sessions).shots_fired < 5) return;
    const char *fault = getenv("SOAK_FAULT");
    if (fault && strcmp(fault, "crash") == 0) abort();
    if (fault && strcmp(fault, "first") == 0 && mkdir(fault, 0700) != 0) return;
    GameCommand again = commands->items[0];
    again.fire.camera.position.y += 2;
    array_push(commands, again);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
