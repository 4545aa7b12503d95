// Keeps each client's copy of the world close to the game's, within the client's bandwidth. The
// sessions call this header alone. It does no I/O. Behind it:
//
//     once a world     shapes/catalogue.c   cuts the shapes into pieces, and codes them
//     once a tick      snapshot_builder.c   gathers the state of every slot
//                      piece_builder.c      groups bonded bodies into pieces, each with one slot
//     for each client  estimate.c           finds what it draws wrongly, and how much that shows
//                      choose.c             chooses the next update: the worst errors that fit
//                      entries.c            codes them against what it has acknowledged
//                      stream.c             sends them, and learns which arrived
//                      piece_ledger.c       knows which homes and members of pieces it has
//                      joint_backlog.c      lists the joints of which it is owed news
//                      shapes/nearest.c     chooses the next pieces
//                      shapes/outflow.c     sends their bytes until they have arrived
//
// No state of a slot is sent twice: a loss only makes the estimate wrong again.
#pragma once

#include "common/protocol/note_channel.h"
#include "server/game/tick_result.h"

typedef struct Replication Replication;

typedef struct {
    uint32_t kbit_s;         // to each client
    uint16_t first_counter;  // where each client's sequence numbers start
    uint32_t thread_count;   // that may call replication_send at once
} ReplicationConfig;

/// What the session has to tell a client in each update, as Update describes it.
typedef struct {
    uint32_t pace;
    uint16_t newest_input;
    uint32_t held_ms;
    uint16_t next_verdict;
    uint32_t verdicts;
    bool is_urgent;  // worth an update even if nothing else is
} InputReply;

/// The game has at most MAX_BODIES bodies, here and in the next. The caller owns the result.
Replication *replication_create(const Game *game, ReplicationConfig config);

/// The clients stay, and are welcomed to the new world. Their sequence numbers run on.
void replication_change_world(Replication *replication, const Game *game, Nanoseconds now);

/// Every client must have been removed.
void replication_destroy(Replication *replication);

/// Takes the snapshot. Call it once for every tick of the host's clock, before any sends.
void replication_update(Replication *replication, const TickResult *tick_result);

/// What clients are told as they are welcomed to the present world.
const WorldInfo *replication_world(const Replication *replication);

/// What a tick of the game will be called on the host's clock, if the game runs on at full speed.
uint64_t replication_host_tick(const Replication *replication, uint64_t game_tick);

/// What was alive in `slot`, which may be any number, at the last update; or NO_ENTITY.
EntityId replication_entity_in(const Replication *replication, uint32_t slot);

// ---- One client, named by its player's id ----

void replication_add_client(Replication *replication, uint32_t player, uint32_t peer,
                            Nanoseconds now);
void replication_remove_client(Replication *replication, uint32_t player);

/// Tells the client its id and the world. Updates begin once an input names that world.
void replication_welcome(Replication *replication, uint32_t player, Nanoseconds now,
                         Outbox *outbox);

/// Takes the newest input's acknowledgements, lens and interest. Returns false, and takes nothing,
/// if it names another world.
bool replication_receive(Replication *replication, uint32_t player, const ClientInput *input,
                         Nanoseconds now);

/// Where the client looks from, and the others see it. The caller has validated it.
void replication_set_camera(Replication *replication, uint32_t player, Pose camera);

/// The client's bandwidth and round trip, for the notes that share its link.
NoteLink replication_link(Replication *replication, uint32_t player);

/// Whether the client has named this world, and has lately acknowledged an update.
bool replication_is_responsive(const Replication *replication, uint32_t player, Nanoseconds now);

/// Clients take turns, so that every tick has about the same work.
bool replication_is_turn(const Replication *replication, uint32_t player);

/// Sends what is due in the client's turn, and returns whether that included `reply`. Threads may
/// serve different clients at once, each with its own `thread`, below the config's count.
bool replication_send(Replication *replication, uint32_t player, const InputReply *reply,
                      uint32_t thread, Nanoseconds now, Outbox *outbox);
