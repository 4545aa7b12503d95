#include "server/host/console/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "common/net/ip.h"
#include "server/game/modes/referee.h"
#include "server/host/console/lab_command.h"
#include "server/scene/built_in.h"

const OrderSpec order_specs[ORDER_NOTHING] = {
    [ORDER_STATUS] = {"status", NULL, .help = "how the server is doing"},
    [ORDER_PLAYERS] = {"players", NULL, .help = "who is playing"},
    [ORDER_KICK] = {"kick", "PLAYER", .help = "disconnect a player, by number or name"},
    [ORDER_BAN] = {"ban", "PLAYER|ADDRESS", .help = "disconnect an address, and keep it out"},
    [ORDER_UNBAN] = {"unban", "ADDRESS", .help = "let it in again"},
    [ORDER_BANS] = {"bans", NULL, .help = "list the banned addresses"},
    [ORDER_SAY] = {"say", "TEXT", .help = "send a line to every player"},
    [ORDER_SCENE] = {"scene", "NAME|PATH", .help = "change to another scene; the players stay"},
    [ORDER_RESET] = {"reset", NULL, .help = "start this scene again"},
    [ORDER_MODE] = {"mode", "MODE", .help = "start again in sandbox, par or versus"},
    [ORDER_BOTS] = {"bots", "N", .help = "play with this many opponents"},
    [ORDER_PAUSE] = {"pause", NULL, .help = "stop the world's time"},
    [ORDER_PLAY] = {"play", NULL, .help = "let it run"},
    [ORDER_STEP] = {"step", "[TICKS]",
                    .help = "pause, and go on by a tick or so many; back if negative"},
    [ORDER_REWIND] = {"rewind", "SECONDS", .help = "pause, and go back by up to 30 s"},
    [ORDER_SLOW] = {"slow", "N", .help = "run at 1/N of the full speed"},
    [ORDER_GRAVITY] = {"gravity", "G", .help = "set gravity in m/s^2: downwards, or as X Y Z"},
    [ORDER_FRICTION] = {"friction", "F",
                        .help = "give everything this friction; \"scene\" undoes it"},
    [ORDER_RESTITUTION] = {"restitution", "E",
                           .help = "give everything this bounce; \"scene\" undoes it"},
    [ORDER_ITERATIONS] = {"iterations", "N", .help = "set the contact solver's substeps in a tick"},
    [ORDER_SAVE] = {"save", NULL, .help = "write the world as a scene, to a new file"},
    [ORDER_RESUME] = {"resume", NULL,
                      .help = "go back to the game that was saved before this start",
                      .is_for_console = true},
    [ORDER_LISTEN] = {"listen", "ADDRESS", .help = "admit newcomers there alone; 0.0.0.0 is all",
                      .is_for_console = true},
    [ORDER_PASSWORD] = {"password", "[TEXT]", .help = "set the newcomers' password, or remove it",
                        .is_for_console = true},
    [ORDER_QUIT] = {"quit", NULL, .help = "tell the players, and stop"},
    [ORDER_HELP] = {"help", "[NAME]", .help = "list the commands, or explain one"},
};

static bool find_kind(const char *typed, OrderKind *kind, Error *error) {
    const char *names[ORDER_NOTHING], *begun = NULL;
    for (*kind = 0; *kind < ORDER_NOTHING; ++*kind) {
        const char *name = names[*kind] = order_specs[*kind].name;
        if (strcasecmp(typed, name) == 0) return true;
        if (!begun && strncasecmp(typed, name, strlen(typed)) == 0) begun = name;
    }
    const char *similar = text_nearest(typed, names, ORDER_NOTHING);
    if (!similar) similar = begun;  // even by a letter or two
    if (similar)
        return error_fail(error, "\"%s\" is not a command; did you mean %s?", typed, similar);
    return error_fail(error, "\"%s\" is not a command; try help", typed);
}

/// Digits are always a number, so that nobody can stand in for another by the name that they take.
static const OrderPlayer *find_player(const char *text, const OrderContext *context, Error *error) {
    const char *digits = text + (text[0] == '#');
    bool is_number = digits[0] && strspn(digits, "0123456789") == strlen(digits);
    const OrderPlayer *found = NULL;
    for (size_t i = 0; i < context->player_count; i++) {
        const OrderPlayer *player = &context->players[i];
        if (is_number ? strtoull(digits, NULL, 10) != player->number
                      : strcasecmp(text, player->name) != 0)
            continue;
        if (found) {
            error_set(error, "several are called \"%.40s\"; use a number from players", text);
            return NULL;
        }
        found = player;
    }
    if (!found) error_set(error, "no player is \"%.40s\"; use a number or name from players", text);
    return found;
}

static bool read_player(Order *order, const OrderContext *context, Error *error) {
    const OrderPlayer *player = find_player(order->text, context, error);
    if (!player) return false;
    order->player = player->number;
    order->ip = player->ip;
    return true;
}

static bool read_ban(Order *order, const OrderContext *context, Error *error) {
    if (ip_parse(order->text, &order->ip) || read_player(order, context, error)) return true;
    const char *text = order->text;
    if (strpbrk(text, ".:") && !text[strspn(text, "0123456789abcdefABCDEF.:/*-")])
        error_set(error, "\"%.40s\" is no player, and a ban takes one IPv4 address, such as %s",
                  text, "192.0.2.7");
    return false;
}

static bool check_scene(const char *name, const OrderContext *context, Error *error) {
    if (context->is_console || built_in_scene_find(name)) return true;
    char names[256];
    built_in_scene_list(names, sizeof names);
    return error_fail(error, "only the console may load a file; use %s", names);
}

static bool read_bots(Order *order, Error *error) {
    unsigned long count = strtoul(order->text, NULL, 10);
    if (order->text[strspn(order->text, "0123456789")] || count > MAX_OPPONENTS)
        return error_fail(error, "\"%.40s\" is not a number of bots; use 0 to %d", order->text,
                          MAX_OPPONENTS);
    order->bots = (uint32_t)count;
    return true;
}

static bool read_argument(Order *order, const OrderContext *context, Error *error) {
    const OrderSpec *spec = &order_specs[order->kind];
    if (spec->is_for_console && !context->is_console)
        return error_fail(error, "%s is for the server's console alone", spec->name);
    if (!spec->argument)
        return !order->text[0] || error_fail(error, "%s takes nothing after it", spec->name);
    if (!order->text[0] && spec->argument[0] != '[')
        return error_fail(error, "%s needs more: %s %s", spec->name, spec->name, spec->argument);
    switch (order->kind) {
    case ORDER_KICK: return read_player(order, context, error);
    case ORDER_BAN: return read_ban(order, context, error);
    case ORDER_UNBAN:
        return ip_parse(order->text, &order->ip)
               || error_fail(error, "\"%.40s\" is not an IPv4 address; see bans", order->text);
    case ORDER_LISTEN:
        return ip_parse(order->text, &order->ip)
               || error_fail(error, "\"%.40s\" is not an IPv4 address, such as 0.0.0.0",
                             order->text);
    case ORDER_SCENE: return check_scene(order->text, context, error);
    case ORDER_MODE: return mode_parse(order->text, &order->mode, error);
    case ORDER_BOTS: return read_bots(order, error);
    case ORDER_HELP:
        return !order->text[0]
               || find_kind(order->text + (order->text[0] == '/' && order->text[1]), &order->topic,
                            error);
    default: return lab_order_read(order, error);
    }
}

bool order_parse(Order *order, const char *line, const OrderContext *context, Error *error) {
    *order = (Order){.kind = ORDER_NOTHING, .topic = ORDER_NOTHING};
    line += strspn(line, " /");
    size_t length = strcspn(line, " ");
    if (length == 0) return true;
    char word[40];
    snprintf(word, sizeof word, "%.*s", (int)length, line);

    if (!find_kind(word, &order->kind, error)) return false;

    bool is_exact = order->kind == ORDER_PASSWORD;  // whose blanks count
    line += length;
    line += is_exact ? *line != '\0' : strspn(line, " ");
    for (length = strlen(line); !is_exact && length > 0 && line[length - 1] == ' ';) length--;
    snprintf(order->text, sizeof order->text, "%.*s", (int)length, line);
    return read_argument(order, context, error);
}

void order_hide_secret(char *line) {
    line += strspn(line, " /");
    char *end = line + strcspn(line, " "), next = *end;
    *end = '\0';
    if (!text_resembles(line, order_specs[ORDER_PASSWORD].name)) *end = next;
}
