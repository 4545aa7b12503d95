// All that the sessions keep for one player, and the messages that concern that player alone.
#pragma once

#include "server/replication/replication.h"
#include "server/session/roster.h"
#include "server/session/validator.h"

typedef struct {
    uint32_t id, peer;
    Identity identity;  // as claimed
    bool is_admin;
    bool is_playing;  // has shown, by an input, that it was welcomed
    Nanoseconds joined_at;
    Nanoseconds heard_at;  // of an input; or when it joined
    uint64_t shots_fired;

    InputValidator validator;
    int64_t newest_input;
    bool awaits_verdict;

    NoteChannel notes;
    RosterCursor roster_cursor;
    Bucket talk, requests;  // of notes
} Player;

/// Inputs and fire commands are numbered from `first_counter`. The caller frees the player.
Player *player_create(Pose camera, uint16_t first_counter, Nanoseconds now);

/// Returns false for an input that is older than the newest.
bool player_receive_input(Player *player, Replication *replication, const ClientInput *input,
                          Nanoseconds now);

/// The message's next new note, or NULL. Notes beyond the rate limits wait with the client, and so
/// does a request without `takes_requests`.
const Note *player_take_note(Player *player, const Notes *notes, bool takes_requests,
                             Nanoseconds now);

/// Sends the notes and then the updates, if it is the player's turn.
void player_send(Player *player, Replication *replication, const Roster *roster, uint32_t pace,
                 uint32_t thread, Nanoseconds now, Outbox *outbox);
