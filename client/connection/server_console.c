#include "client/connection/server_console.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "common/system/state_folder.h"

#define ERROR_LEVEL " error: "

static const struct {
    const char *name;
    const char *success;  // how that answer begins; NULL where any answer is a failure
} SPECS[] = {
    [SERVER_COMMAND_SCENE] = {"scene", "now playing "},
    [SERVER_COMMAND_MODE] = {"mode", "the mode is now "},
    [SERVER_COMMAND_BOTS] = {"bots", "playing with "},
    [SERVER_COMMAND_RESUME] = {"resume", "now playing "},
    [SERVER_COMMAND_PASSWORD] = {"password", NULL},
    [SERVER_COMMAND_LISTEN] = {"listen", NULL},
};

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool command_queue_add(CommandQueue *queue, const ServerCommand *commands, size_t count) {
    if (queue->count + count > MAX_QUEUED_COMMANDS) return false;
    for (size_t i = 0; i < count; i++) {
        const char *argument = commands[i].argument ? commands[i].argument : "";
        QueuedCommand *queued = &queue->items[queue->count + i];
        *queued = (QueuedCommand){commands[i].kind, .needs_previous = i > 0};
        int length = snprintf(queued->line, sizeof queued->line, "%s%s%s\n",
                              SPECS[queued->kind].name, argument[0] ? " " : "", argument);
        if (length >= (int)sizeof queued->line) return false;
    }
    queue->count += count;
    return true;
}

const char *command_queue_take(CommandQueue *queue) {
    if (queue->count == 0 || queue->awaits_reply) return NULL;
    queue->awaits_reply = true;
    return queue->items[0].line;
}

static bool has_dependant(const CommandQueue *queue, size_t index) {
    return index + 1 < queue->count && queue->items[index + 1].needs_previous;
}

bool command_queue_on_reply(CommandQueue *queue, const char *answer, CommandOutcome *outcome) {
    if (!queue->awaits_reply) return false;
    ServerCommandKind kind = queue->items[0].kind;
    const char *success = SPECS[kind].success;
    if (success && !answer) return false;
    bool has_failed = answer && (!success || !begins_with(answer, success));
    *outcome = (CommandOutcome){kind, has_failed, has_failed || !has_dependant(queue, 0)};

    size_t done = 1;
    while (has_failed && has_dependant(queue, done - 1)) done++;
    queue->count -= done;
    memmove(queue->items, queue->items + done, queue->count * sizeof *queue->items);
    queue->awaits_reply = false;
    return true;
}

// Chat is logged too, and errors quote what was typed, so a line has to match from its start.
ServerLineKind server_line_read(const char *line, Listening *listening) {
    const char *rest = strptime(line, "%Y-%m-%dT%H:%M:%SZ", &(struct tm){0});
    if (!rest) return SERVER_LINE_ANSWER;
    if (begins_with(rest, ERROR_LEVEL)) return SERVER_LINE_ERROR;
    if (begins_with(rest, " info: " RESUME_OFFERED)) return SERVER_LINE_OFFER;
    if (begins_with(rest, " info: " RESUME_WITHDRAWN)) return SERVER_LINE_NO_OFFER;
    char place[24];
    int end = 0;
    if (sscanf(rest, " info: listening on %23[0-9.:] with %*[0-9] bodies, %n", place, &end) != 1)
        return SERVER_LINE_LOG;
    Listening said = {.has_password = strcmp(rest + end, "for those with the password") == 0};
    if ((!said.has_password && strcmp(rest + end, "for anyone") != 0)
        || !address_parse(place, &said.address, &(Error){0}))
        return SERVER_LINE_LOG;
    *listening = said;
    return SERVER_LINE_LISTENING;
}

const char *server_line_error(const char *line) {
    return strstr(line, ERROR_LEVEL) + strlen(ERROR_LEVEL);
}
