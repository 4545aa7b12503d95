// The answers to the commands that change nothing.
#pragma once

#include "server/host/console/command.h"
#include "server/host/monitor/monitor.h"
#include "server/host/requester.h"

void query_status(Requester requester, const Monitor *monitor);
void query_players(Requester requester, const Network *network, const Scoreboard *board);

/// `topic` is COMMAND_NOTHING for all of them.
void query_help(Requester requester, CommandKind topic);

/// Such as "paused at tick 90; ticks 0 to 120 can be reached".
Line describe_time(const TimelineStatus *status);
