#include "client/connection/command_queue.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    const char *success;  // how that answer begins; NULL where any answer is a failure
} SPECS[] = {
    [COMMAND_SCENE] = {"scene", "now playing "}, [COMMAND_MODE] = {"mode", "the mode is now "},
    [COMMAND_BOTS] = {"bots", "playing with "},  [COMMAND_RESUME] = {"resume", "now playing "},
    [COMMAND_PASSWORD] = {"password", NULL},     [COMMAND_LISTEN] = {"listen", NULL},
};

bool command_queue_add(CommandQueue *queue, const Command *commands, size_t count) {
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

bool command_queue_settle(CommandQueue *queue, const char *answer, CommandOutcome *outcome) {
    if (!queue->awaits_reply) return false;
    CommandKind kind = queue->items[0].kind;
    const char *success = SPECS[kind].success;
    if (success && !answer) return false;
    bool has_failed = answer && (!success || strncmp(answer, success, strlen(success)) != 0);
    *outcome = (CommandOutcome){kind, has_failed, has_failed || !has_dependant(queue, 0)};

    size_t done = 1;
    while (has_failed && has_dependant(queue, done - 1)) done++;
    queue->count -= done;
    memmove(queue->items, queue->items + done, queue->count * sizeof *queue->items);
    queue->awaits_reply = false;
    return true;
}
