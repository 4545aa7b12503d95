#include "server/host/console/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/text.h"
#include "common/net/ip.h"
#include "server/game/modes/referee.h"
#include "server/scene/built_in.h"

const CommandSpec command_specs[COMMAND_NOTHING] = {
    [COMMAND_STATUS] = {"status", NULL, .help = "how the server is doing"},
    [COMMAND_PLAYERS] = {"players", NULL, .help = "who is playing"},
    [COMMAND_KICK] = {"kick", "PLAYER", .help = "disconnect a player, by number or name"},
    [COMMAND_BAN] = {"ban", "PLAYER|ADDRESS", .help = "disconnect an address, and keep it out"},
    [COMMAND_UNBAN] = {"unban", "ADDRESS", .help = "let it in again"},
    [COMMAND_BANS] = {"bans", NULL, .help = "list the banned addresses"},
    [COMMAND_SAY] = {"say", "TEXT", .help = "send a line to every player"},
    [COMMAND_SCENE] = {"scene", "NAME|PATH", .help = "change to another scene; the players stay"},
    [COMMAND_RESET] = {"reset", NULL, .help = "start this scene again"},
    [COMMAND_MODE] = {"mode", "MODE", .help = "start again in sandbox, par or versus"},
    [COMMAND_BOTS] = {"bots", "N", .help = "play with this many opponents"},
    [COMMAND_PAUSE] = {"pause", NULL, .help = "stop the world's time"},
    [COMMAND_PLAY] = {"play", NULL, .help = "let it run"},
    [COMMAND_STEP] = {"step", "[TICKS]",
                      .help = "pause, and go on by a tick or so many; back if negative"},
    [COMMAND_REWIND] = {"rewind", "SECONDS", .help = "pause, and go back by up to 30 s"},
    [COMMAND_SLOW] = {"slow", "N", .help = "run at 1/N of the full speed"},
    [COMMAND_GRAVITY] = {"gravity", "G", .help = "set gravity in m/s^2: downwards, or as X Y Z"},
    [COMMAND_FRICTION] = {"friction", "F",
                          .help = "give everything this friction; \"scene\" undoes it"},
    [COMMAND_RESTITUTION] = {"restitution", "E",
                             .help = "give everything this bounce; \"scene\" undoes it"},
    [COMMAND_ITERATIONS] = {"iterations", "N",
                            .help = "set the contact solver's substeps in a tick"},
    [COMMAND_SAVE] = {"save", NULL, .help = "write the world as a scene, to a new file"},
    [COMMAND_RESUME] = {"resume", NULL, .help = "go back to the game that was last saved",
                        .is_for_console = true},
    [COMMAND_LISTEN] = {"listen", "ADDRESS",
                        .help = "until the server stops, admit there alone; 0.0.0.0 is all",
                        .is_for_console = true},
    [COMMAND_PASSWORD] = {"password", "[TEXT]",
                          .help = "until the server stops, set the password, or remove it",
                          .is_for_console = true},
    [COMMAND_QUIT] = {"quit", NULL, .help = "tell the players, and stop"},
    [COMMAND_HELP] = {"help", "[NAME]", .help = "list the commands, or explain one"},
};

static bool find_kind(const char *typed, CommandKind *kind, Error *error) {
    const char *names[COMMAND_NOTHING], *begun = NULL;
    for (*kind = 0; *kind < COMMAND_NOTHING; ++*kind) {
        const char *name = names[*kind] = command_specs[*kind].name;
        if (strcasecmp(typed, name) == 0) return true;
        if (!begun && strncasecmp(typed, name, strlen(typed)) == 0) begun = name;
    }
    const char *similar = text_nearest(typed, names, COMMAND_NOTHING);
    if (!similar) similar = begun;  // even by a letter or two
    if (similar)
        return error_fail(error, "\"%s\" is not a command; did you mean %s?", typed, similar);
    return error_fail(error, "\"%s\" is not a command; try help", typed);
}

/// Digits are always a number, so that nobody can stand in for another by the name that they take.
static const CommandPlayer *find_player(const char *text, const CommandContext *context,
                                        Error *error) {
    const char *digits = text + (text[0] == '#');
    bool is_number = digits[0] && strspn(digits, "0123456789") == strlen(digits);
    const CommandPlayer *found = NULL;
    for (size_t i = 0; i < context->player_count; i++) {
        const CommandPlayer *player = &context->players[i];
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

static bool read_player(ConsoleCommand *command, const CommandContext *context, Error *error) {
    const CommandPlayer *player = find_player(command->text, context, error);
    if (!player) return false;
    command->player = player->number;
    command->ip = player->ip;
    return true;
}

static bool read_ban(ConsoleCommand *command, const CommandContext *context, Error *error) {
    if (ip_parse(command->text, &command->ip) || read_player(command, context, error)) return true;
    const char *text = command->text;
    if (strpbrk(text, ".:") && !text[strspn(text, "0123456789abcdefABCDEF.:/*-")])
        error_set(error, "\"%.40s\" is no player, and a ban takes one IPv4 address, such as %s",
                  text, "192.0.2.7");
    return false;
}

static bool check_scene(const char *name, const CommandContext *context, Error *error) {
    if (context->is_console || built_in_scene_find(name)) return true;
    char names[BUILT_IN_LIST_SIZE];
    built_in_scene_list(names, sizeof names);
    return error_fail(error, "only the console may load a file; use %s", names);
}

static bool read_bots(ConsoleCommand *command, Error *error) {
    unsigned long count = strtoul(command->text, NULL, 10);
    if (command->text[strspn(command->text, "0123456789")] || count > MAX_OPPONENTS)
        return error_fail(error, "\"%.40s\" is not a number of bots; use 0 to %d", command->text,
                          MAX_OPPONENTS);
    command->bots = (uint32_t)count;
    return true;
}

/// Whether the text is just so many numbers, from `low` to `high`.
static bool has_numbers(const char *text, double *numbers, int count, double low, double high) {
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || (*end && *end != ' ') || !(numbers[i] >= low && numbers[i] <= high))
            return false;
        text = end;
    }
    return !*text;
}

static bool read_whole(const ConsoleCommand *command, int low, int high, int32_t *whole,
                       Error *error) {
    double number;
    if (!has_numbers(command->text, &number, 1, low, high) || number != floor(number))
        return error_fail(error, "%s takes a whole number from %d to %d, and not \"%.40s\"",
                          command_specs[command->kind].name, low, high, command->text);
    *whole = (int32_t)number;
    return true;
}

static bool read_count(const ConsoleCommand *command, int most, uint32_t *count, Error *error) {
    int32_t whole;
    if (!read_whole(command, 1, most, &whole, error)) return false;
    *count = (uint32_t)whole;
    return true;
}

static bool read_rewind(ConsoleCommand *command, Error *error) {
    const int most = REWIND_TICKS / TICKS_PER_SECOND;
    double seconds;
    if (!has_numbers(command->text, &seconds, 1, 0, most))
        return error_fail(error, "rewind takes from 0 to %d seconds, and not \"%.40s\"", most,
                          command->text);
    command->request.ticks = -(int32_t)lround(seconds * TICKS_PER_SECOND);
    return true;
}

static bool read_gravity(ConsoleCommand *command, Error *error) {
    const double most = (double)MAX_LAB_GRAVITY;
    double g[3];
    if (has_numbers(command->text, g, 1, -most, most))
        command->request.world_settings.gravity = vec3(0, 0 - (float)g[0], 0);
    else if (has_numbers(command->text, g, 3, -most, most))
        command->request.world_settings.gravity = vec3((float)g[0], (float)g[1], (float)g[2]);
    else
        return error_fail(error, "gravity takes up to %g m/s^2 downwards, or X Y Z; not \"%.40s\"",
                          most, command->text);
    return true;
}

static bool read_material(const ConsoleCommand *command, float most, float *setting, Error *error) {
    double number = -1;
    if (strcasecmp(command->text, "scene") != 0
        && !has_numbers(command->text, &number, 1, 0, (double)most))
        return error_fail(error, "%s takes from 0 to %g, or \"scene\"; not \"%.40s\"",
                          command_specs[command->kind].name, (double)most, command->text);
    *setting = (float)number;
    return true;
}

static bool read_lab_request(ConsoleCommand *command, Error *error) {
    LabRequest *request = &command->request;
    WorldSettings *world_settings = &request->world_settings;
    request->kind = LAB_SET_WORLD_SETTINGS;
    switch (command->kind) {
    case COMMAND_PAUSE: request->kind = LAB_PAUSE; return true;
    case COMMAND_PLAY: request->kind = LAB_PLAY; return true;
    case COMMAND_SAVE: request->kind = LAB_SAVE; return true;
    case COMMAND_RESET: request->kind = LAB_RESTART; return true;
    case COMMAND_STEP:
        request->kind = LAB_STEP;
        request->ticks = 1;
        return !command->text[0]
               || read_whole(command, -REWIND_TICKS, REWIND_TICKS, &request->ticks, error);
    case COMMAND_REWIND: request->kind = LAB_STEP; return read_rewind(command, error);
    case COMMAND_SLOW:
        request->kind = LAB_SLOW;
        return read_count(command, MAX_SLOWNESS, &request->slowness, error);
    case COMMAND_GRAVITY: return read_gravity(command, error);
    case COMMAND_FRICTION:
        return read_material(command, MAX_LAB_FRICTION, &world_settings->friction, error);
    case COMMAND_RESTITUTION: return read_material(command, 1, &world_settings->restitution, error);
    case COMMAND_ITERATIONS:
        return read_count(command, MAX_LAB_ITERATIONS, &world_settings->iterations, error);
    default: return true;
    }
}

static bool read_argument(ConsoleCommand *command, const CommandContext *context, Error *error) {
    const CommandSpec *spec = &command_specs[command->kind];
    if (spec->is_for_console && !context->is_console)
        return error_fail(error, "%s is for the server's console alone", spec->name);
    if (!spec->argument && command->text[0])
        return error_fail(error, "%s takes nothing after it", spec->name);
    if (spec->argument && !command->text[0] && spec->argument[0] != '[')
        return error_fail(error, "%s needs more: %s %s", spec->name, spec->name, spec->argument);
    switch (command->kind) {
    case COMMAND_KICK: return read_player(command, context, error);
    case COMMAND_BAN: return read_ban(command, context, error);
    case COMMAND_UNBAN:
        return ip_parse(command->text, &command->ip)
               || error_fail(error, "\"%.40s\" is not an IPv4 address; see bans", command->text);
    case COMMAND_LISTEN:
        return ip_parse(command->text, &command->ip)
               || error_fail(error, "\"%.40s\" is not an IPv4 address, such as 0.0.0.0",
                             command->text);
    case COMMAND_SCENE: return check_scene(command->text, context, error);
    case COMMAND_MODE: return mode_parse(command->text, &command->mode, error);
    case COMMAND_BOTS: return read_bots(command, error);
    case COMMAND_HELP:
        return !command->text[0]
               || find_kind(command->text + (command->text[0] == '/' && command->text[1]),
                            &command->topic, error);
    default: return read_lab_request(command, error);
    }
}

bool command_parse(ConsoleCommand *command, const char *line, const CommandContext *context,
                   Error *error) {
    *command = (ConsoleCommand){.kind = COMMAND_NOTHING,
                                .topic = COMMAND_NOTHING,
                                .request.world_settings = context->world_settings};
    line += strspn(line, " /");
    size_t length = strcspn(line, " ");
    if (length == 0) return true;
    char word[40];
    snprintf(word, sizeof word, "%.*s", (int)length, line);

    if (!find_kind(word, &command->kind, error)) return false;

    bool is_exact = command->kind == COMMAND_PASSWORD;  // whose blanks count
    line += length;
    line += is_exact ? *line != '\0' : strspn(line, " ");
    for (length = strlen(line); !is_exact && length > 0 && line[length - 1] == ' ';) length--;
    snprintf(command->text, sizeof command->text, "%.*s", (int)length, line);
    return read_argument(command, context, error);
}

void command_hide_secret(char *line) {
    line += strspn(line, " /");
    char *end = line + strcspn(line, " "), next = *end;
    *end = '\0';
    if (!text_resembles(line, command_specs[COMMAND_PASSWORD].name)) *end = next;
}
