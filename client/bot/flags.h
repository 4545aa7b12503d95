// The command line of topple-bots.
#pragma once

#include "client/bot/bot.h"
#include "client/connection/connection.h"

enum { MAX_BOTS = 256 };

typedef struct {
    Address server;
    int64_t count, seed, every;
    double duration;  // s
    BotConfig config;
    bool are_opponents;   // who ignore `config`, and have names of their own
    JoinOptions joining;  // each bot's number is added to the name
    const char *trace;
} BotFlags;

/// As cli_read: returns false after printing the help or an error.
bool bot_flags_read(BotFlags *flags, int argc, char **argv, ExitStatus *status);
