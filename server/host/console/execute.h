// Carries out the commands of the console and of admins, between ticks.
#pragma once

#include "server/host/access/bans.h"
#include "server/host/access/lab_access.h"
#include "server/host/monitor/monitor.h"
#include "server/host/opponents.h"

/// What the commands act on, which its owner sets. Each command is given only what it needs.
typedef struct {
    Network *network;
    const Bans *bans;
    Timeline *timeline;
    LabAccess *access;
    Worlds *worlds;
    const Saver *saver;
    Referee *referee;
    Opponents *opponents;
    Autosave *autosave;
    const Monitor *monitor;

    bool owes_console_time;  // an answer, once its command about time has taken effect
    bool owes_resume;        // once the state folder has been written
} CommandExecutor;

void execute_line(CommandExecutor *executor, Requester requester, const char *line);

/// Executes the console's next line, unless a load, or the console's own seek, save or resume, is
/// under way. So each line of a script sees the effect of the last.
void execute_console(CommandExecutor *executor);
