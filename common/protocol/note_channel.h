// Each side of a connection has one channel of notes, which repeats them until they are
// acknowledged.
#pragma once

#include "common/protocol/messages.h"

/// All zeroes is the start of a connection.
typedef struct {
    Note window[NOTE_WINDOW];   // by number
    int64_t acked, sent, next;  // numbers of this side's notes
    int64_t expected;           // of the other side's
    bool owes_ack;
    Nanoseconds quiet_until, repeat_at;
} NoteChannel;

static inline size_t notes_room(const NoteChannel *channel) {
    return (size_t)(NOTE_WINDOW - (channel->next - channel->acked));
}

static inline bool notes_have_room(const NoteChannel *channel) {
    return notes_room(channel) > 0;
}

/// There must be room.
void notes_post(NoteChannel *channel, const Note *note);

/// Takes the message's acknowledgement.
void notes_receive(NoteChannel *channel, const Notes *notes);

/// Gives the message's next note that is due, or NULL. One that is never taken will come again.
const Note *notes_take(NoteChannel *channel, const Notes *notes);

/// The same, but leaves it to be taken.
const Note *notes_peek(const NoteChannel *channel, const Notes *notes);

bool notes_are_due(const NoteChannel *channel, Nanoseconds now);

/// The connection that a channel shares with other messages. It takes about a quarter at most.
typedef struct {
    uint32_t peer;
    Bucket *budget;
    Nanoseconds round_trip;
} NoteLink;

/// Sends one message. Returns false when the budget cannot pay for it yet.
bool notes_send(NoteChannel *channel, NoteLink link, Nanoseconds now, Outbox *outbox);
