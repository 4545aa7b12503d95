// What the console or an admin may ask of the server, read from a line and checked. No I/O.
#pragma once

#include <stdint.h>

#include "common/base/error.h"
#include "common/protocol/lab.h"
#include "common/protocol/round.h"
#include "server/host/console/typed_line.h"

typedef enum {
    COMMAND_STATUS,
    COMMAND_PLAYERS,
    COMMAND_KICK,
    COMMAND_BAN,
    COMMAND_UNBAN,
    COMMAND_BANS,
    COMMAND_SAY,
    COMMAND_SCENE,
    COMMAND_RESET,
    COMMAND_MODE,
    COMMAND_BOTS,
    COMMAND_PAUSE,
    COMMAND_PLAY,
    COMMAND_STEP,
    COMMAND_REWIND,
    COMMAND_SLOW,
    COMMAND_GRAVITY,
    COMMAND_FRICTION,
    COMMAND_RESTITUTION,
    COMMAND_ITERATIONS,
    COMMAND_SAVE,
    COMMAND_RESUME,
    COMMAND_LISTEN,
    COMMAND_PASSWORD,
    COMMAND_QUIT,
    COMMAND_HELP,
    COMMAND_NOTHING,  // a blank line; also how many others there are
} CommandKind;

typedef struct {
    const char *name;
    const char *argument;  // NULL when it takes none, and in brackets when it may be left out
    const char *help;
    bool is_for_console;  // and not for admins
} CommandSpec;

extern const CommandSpec command_specs[COMMAND_NOTHING];

typedef struct {
    CommandKind kind;
    uint32_t player;  // to kick
    uint32_t ip;      // to ban, unban or listen on
    Mode mode;
    uint32_t bots;
    LabRequest request;              // of a command for the lab
    CommandKind topic;               // of help, or COMMAND_NOTHING
    char text[MAX_TYPED_BYTES + 1];  // the argument as it was typed
} ConsoleCommand;

typedef struct {
    uint32_t number, ip;
    const char *name;
} CommandPlayer;

typedef struct {
    const CommandPlayer *players;
    size_t player_count;
    bool is_console;               // which may name files, as an admin may not
    WorldSettings world_settings;  // as they are now
} CommandContext;

/// A slash before the command, and the case of its letters, make no difference.
bool command_parse(ConsoleCommand *command, const char *line, const CommandContext *context,
                   Error *error);

/// Cuts a password off a line that is going to the log.
void command_hide_secret(char *line);
