// The host's commands for their server's console, free of I/O. Each has one reply, and the next is
// sent only after it, so that a reply is never taken for another command's.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_QUEUED_COMMANDS = 16, MAX_COMMAND_BYTES = 1000 };

typedef enum {
    COMMAND_SCENE,
    COMMAND_MODE,
    COMMAND_BOTS,
    COMMAND_RESUME,
    COMMAND_PASSWORD,
    COMMAND_LISTEN,
} CommandKind;

typedef struct {
    CommandKind kind;
    const char *argument;  // on one line; NULL or "" for none
} Command;

typedef struct {
    CommandKind kind;
    bool needs_previous;
    char line[MAX_COMMAND_BYTES + 2];
} QueuedCommand;

/// All zeroes is empty.
typedef struct {
    QueuedCommand items[MAX_QUEUED_COMMANDS];
    size_t count;
    bool awaits_reply;  // to the first
} CommandQueue;

typedef struct {
    CommandKind kind;
    bool has_failed;
    bool is_last;  // of those that were added together, to be carried out
} CommandOutcome;

/// Each is sent only if the one before it succeeds. Returns false, and adds none, without room.
bool command_queue_add(CommandQueue *queue, const Command *commands, size_t count);

/// The line that is due, with its break, or NULL. It is valid until the reply.
const char *command_queue_take(CommandQueue *queue);

/// `answer` is NULL for a report of where the server listens. Returns false for no command's reply.
bool command_queue_settle(CommandQueue *queue, const char *answer, CommandOutcome *outcome);
