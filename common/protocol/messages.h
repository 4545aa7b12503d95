// What the server and a client say to each other. docs/protocol.md gives every bit.
#pragma once

#include <stddef.h>

#include "common/protocol/bonded_piece.h"
#include "common/protocol/bucket.h"
#include "common/protocol/joint.h"
#include "common/protocol/note.h"
#include "common/protocol/outbox.h"
#include "common/protocol/quantise.h"
#include "common/protocol/readings.h"
#include "common/protocol/slots.h"
#include "common/protocol/time.h"

typedef enum {
    MESSAGE_JOIN = 1,
    MESSAGE_WELCOME = 2,
    MESSAGE_INPUT = 3,
    MESSAGE_UPDATE = 4,
    MESSAGE_NOTES = 5,
    MESSAGE_READINGS = 6,
    MESSAGE_JOINT_UPDATE = 7,  // an Update that has joints in place of entries
    MESSAGE_PIECE_UPDATE = 8,  // an Update whose first entries are those of bonded pieces
} MessageKind;

/// Server to client, in answer to each join, and after a change of world until an input names it.
typedef struct {
    uint32_t player;         // the client's own slot
    uint16_t world_number;   // one more for each change
    uint16_t first_counter;  // of the world's updates; at first, of inputs and fire commands too
    uint64_t tick;
    WorldInfo world;
    uint32_t kbit_s;       // the cap on what the client is sent
    uint32_t kept_shapes;  // the ids below this name the same shapes as in the client's last world
} Welcome;

typedef struct {
    uint32_t type;  // a ShotType
    CameraCode camera;
} Fire;

/// Whole degrees from the middle of the screen to its edges, each at most 90.
typedef struct {
    uint32_t half_width, half_height;
} Lens;

/// 60 degrees high, on a screen of 16 by 9.
static inline Lens lens_default(void) {
    return (Lens){46, 30};
}

enum { MAX_HELD_MS = 255 };

/// Client to server. A later one says all that an earlier one did.
typedef struct {
    uint16_t sequence;
    uint16_t world_number;  // of the newest welcome
    uint16_t newest_update;
    uint32_t earlier_updates;  // as in Acks
    uint32_t held_ms;          // since the newest update came, at most MAX_HELD_MS
    bool has_camera;
    CameraCode camera;
    Lens lens;
    uint32_t fire_count;  // every command that has no verdict yet, oldest first
    uint16_t first_fire;  // the number of the first of them
    Fire fires[MAX_PENDING_FIRES];
    Interest interest;
} ClientInput;

typedef enum {
    VERDICT_FIRED,
    VERDICT_TOO_SOON,
    VERDICT_TOO_FAR,
    VERDICT_NOT_ALLOWED,  // the world is full, no round is on, or a recording is shown
} Verdict;

/// An age in ticks is held to this, which is over a day.
enum { MAX_AGE_TICKS = 1 << 23 };

typedef struct {
    uint32_t type;  // a ShotType
    uint32_t age;   // ticks since it came into its slot, which as a rule was at the muzzle
    bool is_own;
    uint16_t fire;  // if so, the number of the command that fired it
} ShotOrigin;

typedef enum {
    ENTRY_DELTA,         // coded against a guess from the slot's baseline
    ENTRY_ABSOLUTE,      // coded with no guess
    ENTRY_INTRODUCTION,  // the same, and says what is in the slot; never for a player
} EntryKind;

typedef struct {
    uint32_t slot;
    EntryKind kind;  // ENTRY_ABSOLUTE when the thing is gone
    MotionCode code;
    union {
        ShapeDesc desc;
        ShotOrigin shot;
        PieceOrigin piece;
    };
    HomeKind home;  // only of a scene's body, at rest at level 0, and never in a delta
} Entry;

enum { FULL_PACE = 100 };

/// Some bytes of the world's stream of shapes, which shape_record.h describes.
typedef struct {
    uint32_t offset, size;
    uint8_t bytes[MAX_MESSAGE_BYTES];
} ShapeSegment;

/// Server to client: the motions of some slots at one tick. Each can be used without the others.
typedef struct {
    uint16_t sequence, tick;
    uint32_t baseline_age;  // a baseline is its slot's newest state that is at least this old
    uint32_t pace;          // percent of the full tick rate that the server achieves
    uint16_t newest_input;
    uint32_t held_ms;       // since that input came, at most MAX_HELD_MS
    uint16_t next_verdict;  // the first command that has no verdict yet
    uint32_t verdicts;      // two bits for each command before it, the latest lowest
    uint32_t impact_count;
    ImpactCode impacts[MAX_IMPACTS];
    uint32_t entry_count, joint_count;  // one of them is 0
    uint32_t piece_count;               // of the entries, which come first; 0 but in a piece update
    union {
        Entry entries[MAX_ENTRIES];  // the pieces and the rest each rise by slot
        JointEntry joints[MAX_JOINT_ENTRIES];
    };
    uint32_t run_count;
    MemberRun runs[MAX_MEMBER_RUNS];
    ShapeSegment shapes;  // never in a joint update
} Update;

/// Either way, once the client plays. Each side numbers its notes from 0.
typedef struct {
    uint16_t expected;  // the first of the other side's notes that has not been taken
    uint16_t first;     // the number of the first here
    uint32_t count;
    Note items[NOTE_WINDOW];
} Notes;

/// Server to client, while it is interested. None is acknowledged or repeated.
typedef struct {
    uint16_t world_number;
    Page page;  // not empty
} ReadingsMessage;

/// What a page costs beyond its own bytes.
enum { PAGE_OVERHEAD_BYTES = MESSAGE_OVERHEAD_BYTES + 3 };

typedef struct {
    MessageKind kind;
    union {
        Identity join;  // client to server, until it is welcomed
        Welcome welcome;
        ClientInput input;
        Update update;
        Notes notes;
        ReadingsMessage readings;
    };
} Message;

static inline bool message_is_update(const Message *message) {
    return message->kind == MESSAGE_UPDATE || message->kind == MESSAGE_JOINT_UPDATE
           || message->kind == MESSAGE_PIECE_UPDATE;
}

/// Returns false unless the bytes are exactly one message, with every value in range.
bool message_read(Message *message, const uint8_t *bytes, size_t size);

/// Writes at most `capacity` bytes. An update drops the entries that do not fit, from the end, and
/// its `entry_count` says how many did; its shapes, joints and notes do likewise. Returns false
/// when there is no room even so.
bool message_write(Message *message, Datagram *datagram, size_t capacity);

/// Writes as much as a bucket of bytes can pay for, headers included, and puts it in the outbox.
bool message_send(Message *message, Bucket *budget, uint32_t peer, Outbox *outbox);

static inline uint32_t held_ms(Nanoseconds held) {
    if (held < 0) return 0;
    return held < MAX_HELD_MS * MILLISECOND ? (uint32_t)(held / MILLISECOND) : MAX_HELD_MS;
}
