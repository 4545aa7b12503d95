// All that the server keeps for one player, and the messages that concern that player alone.
#pragma once

#include "server/replication/impacts.h"
#include "server/replication/page_sender.h"
#include "server/replication/stream.h"
#include "server/session/controls.h"
#include "server/session/roster.h"

typedef struct {
    Identity identity;  // as claimed
    bool is_admin;
    bool is_playing;   // has shown, by an input, that it was welcomed
    bool knows_world;  // the same, of the present world
    Nanoseconds joined_at;
    Nanoseconds heard_at;  // of an input; or when it joined
    uint64_t shots_fired;

    Stream stream;
    Controls controls;
    Lens lens;
    int64_t newest_input;
    bool awaits_verdict;

    NoteChannel notes;
    RosterCursor roster_cursor;
    Bucket talk, requests;  // of notes

    Interest interest;  // in the present world
    PageSender page_sender;
} Player;

/// What a tick's sends have in common.
typedef struct {
    const Mirror *mirror;
    const Impacts *impacts;
    const Roster *roster;
    Instruments *instruments;
    uint16_t world_number;
    uint32_t pace;
    Nanoseconds now;
} SendContext;

/// The caller owns the player.
Player *player_create(StreamConfig config, const Identity *identity, const Mirror *mirror,
                      Nanoseconds now);
void player_destroy(Player *player);

/// Starts again with the bodies. The numbers of messages and shots, and the cap, run on.
void player_change_world(Player *player, const Mirror *mirror, Nanoseconds now);

void player_welcome(Player *player, const SendContext *context, Message *scratch, Outbox *outbox);

/// Returns false for an input that is older than the newest.
bool player_receive_input(Player *player, const Input *input, uint16_t world_number,
                          Nanoseconds now);

/// The message's next new note, or NULL. Notes beyond the rate limits wait with the client, and so
/// does a request without `takes_requests`.
const Note *player_take_note(Player *player, const Notes *notes, bool takes_requests,
                             Nanoseconds now);

/// Sends whatever is due, in the player's turn. Several players may be served at once.
void player_send(Player *player, const SendContext *context, StreamScratch *scratch,
                 Outbox *outbox);
