// Talks to the console of a hosted server, with no I/O of its own. Each command has one reply, and
// the next is sent only after it, so that a reply is never taken for another command's.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "client/connection/hosting.h"

enum { MAX_QUEUED_COMMANDS = 16, MAX_COMMAND_BYTES = 1000 };

typedef enum {
    SERVER_COMMAND_SCENE,
    SERVER_COMMAND_MODE,
    SERVER_COMMAND_BOTS,
    SERVER_COMMAND_RESUME,
    SERVER_COMMAND_PASSWORD,
    SERVER_COMMAND_LISTEN,
} ServerCommandKind;

typedef struct {
    ServerCommandKind kind;
    const char *argument;  // on one line; NULL or "" for none
} ServerCommand;

typedef struct {
    ServerCommandKind kind;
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
    ServerCommandKind kind;
    bool has_failed;
    bool is_last;  // of those that were added together, to be carried out
} CommandOutcome;

/// Each is sent only if the one before it succeeds. Returns false, and adds none, without room.
bool command_queue_add(CommandQueue *queue, const ServerCommand *commands, size_t count);

/// The line that is due, with its break, or NULL. It is valid until the reply.
const char *command_queue_take(CommandQueue *queue);

/// `answer` is NULL for a report of where the server listens. Returns false for no command's reply.
bool command_queue_on_reply(CommandQueue *queue, const char *answer, CommandOutcome *outcome);

// ---- Its standard error ----

typedef enum {
    SERVER_LINE_LOG,
    SERVER_LINE_LISTENING,  // the one line of the log that says so
    SERVER_LINE_ANSWER,     // to a command of the console, or the error with which it ends
    SERVER_LINE_ERROR,      // one that it survives
    SERVER_LINE_OFFER,      // resume would bring back another, played game
    SERVER_LINE_NO_OFFER,
} ServerLineKind;

/// Fills in `listening` for SERVER_LINE_LISTENING.
ServerLineKind server_line_read(const char *line, Listening *listening);

/// The message of a SERVER_LINE_ERROR.
const char *server_line_error(const char *line);
