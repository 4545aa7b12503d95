#include "common/protocol/note_channel.h"

#include <assert.h>

#include "common/protocol/acks.h"

#define LEAST_INTERVAL (50 * MILLISECOND)
#define ACK_PATIENCE (250 * MILLISECOND)  // beyond the round trip
#define SHARE_OF_BUDGET 0.25

void notes_post(NoteChannel *channel, const Note *note) {
    assert(notes_have_room(channel));
    channel->window[channel->next++ % NOTE_WINDOW] = *note;
}

void notes_receive(NoteChannel *channel, const Notes *notes) {
    int64_t acked = counter_expand(notes->expected, channel->acked);
    if (acked > channel->acked && acked <= channel->next) channel->acked = acked;
    if (channel->sent < channel->acked) channel->sent = channel->acked;
    channel->owes_ack |= notes->count > 0;
}

const Note *notes_peek(const NoteChannel *channel, const Notes *notes) {
    int64_t place = channel->expected - counter_expand(notes->first, channel->expected);
    return place < 0 || place >= notes->count ? NULL : &notes->items[place];
}

const Note *notes_take(NoteChannel *channel, const Notes *notes) {
    const Note *note = notes_peek(channel, notes);
    if (note) channel->expected++;
    return note;
}

static bool must_repeat(const NoteChannel *channel, Nanoseconds now) {
    return channel->acked < channel->sent && now >= channel->repeat_at;
}

bool notes_are_due(const NoteChannel *channel, Nanoseconds now) {
    return now >= channel->quiet_until
           && (channel->owes_ack || channel->sent < channel->next || must_repeat(channel, now));
}

bool notes_send(NoteChannel *channel, NoteLink link, Nanoseconds now, Outbox *outbox) {
    int64_t first = must_repeat(channel, now) ? channel->acked : channel->sent;
    Message message;
    Notes *notes = &message.notes;
    message.kind = MESSAGE_NOTES;
    notes->expected = (uint16_t)channel->expected;
    notes->first = (uint16_t)first;
    notes->count = 0;
    for (int64_t number = first; number < channel->next; number++)
        notes->items[notes->count++] = channel->window[number % NOTE_WINDOW];

    bucket_fill(link.budget, now);
    double before = link.budget->tokens;
    if (!message_send(&message, link.budget, link.peer, outbox)) return false;
    double seconds = (before - link.budget->tokens) / (SHARE_OF_BUDGET * link.budget->rate);
    channel->quiet_until = now + LEAST_INTERVAL + (Nanoseconds)(seconds * SECOND);
    if (first == channel->acked) channel->repeat_at = now + link.round_trip + ACK_PATIENCE;
    channel->sent = first + notes->count;
    channel->owes_ack = false;
    return true;
}
