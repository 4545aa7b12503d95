// What the console or an admin may ask of the server, read from a line and checked. No I/O.
// People know these as commands. Here they are orders, to tell them from a GameCommand.
#pragma once

#include <stdint.h>

#include "common/base/error.h"
#include "common/protocol/lab.h"
#include "common/protocol/round.h"
#include "server/host/console/typed_line.h"

typedef enum {
    ORDER_STATUS,
    ORDER_PLAYERS,
    ORDER_KICK,
    ORDER_BAN,
    ORDER_UNBAN,
    ORDER_BANS,
    ORDER_SAY,
    ORDER_SCENE,
    ORDER_RESET,
    ORDER_MODE,
    ORDER_BOTS,
    ORDER_PAUSE,
    ORDER_PLAY,
    ORDER_STEP,
    ORDER_REWIND,
    ORDER_SLOW,
    ORDER_GRAVITY,
    ORDER_FRICTION,
    ORDER_RESTITUTION,
    ORDER_ITERATIONS,
    ORDER_SAVE,
    ORDER_RESUME,
    ORDER_LISTEN,
    ORDER_PASSWORD,
    ORDER_QUIT,
    ORDER_HELP,
    ORDER_NOTHING,  // a blank line; also how many others there are
} OrderKind;

typedef struct {
    const char *name;
    const char *argument;  // NULL when it takes none, and in brackets when it may be left out
    const char *help;
    bool is_for_console;  // and not for admins
} OrderSpec;

extern const OrderSpec order_specs[ORDER_NOTHING];

typedef struct {
    OrderKind kind;
    uint32_t player;  // to kick
    uint32_t ip;      // to ban, unban or listen on
    Mode mode;
    uint32_t bots;
    LabRequest request;              // see lab_order.h
    OrderKind topic;                 // of help, or ORDER_NOTHING
    char text[MAX_TYPED_BYTES + 1];  // the argument as it was typed
} Order;

typedef struct {
    uint32_t number, ip;
    const char *name;
} OrderPlayer;

typedef struct {
    const OrderPlayer *players;
    size_t player_count;
    bool is_console;  // which may name files, as an admin may not
} OrderContext;

/// A slash before the command, and the case of its letters, make no difference.
bool order_parse(Order *order, const char *line, const OrderContext *context, Error *error);

/// Cuts a password off a line that is going to the log.
void order_hide_secret(char *line);
