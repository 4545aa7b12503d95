// Every bound that the server and its clients agree on. docs/protocol.md states them too.
#pragma once

#define PROTOCOL_VERSION 5
#define DEFAULT_PORT 7447

#define TICKS_PER_SECOND 60
#define TICK_SECONDS (1.0f / TICKS_PER_SECOND)

#define MAX_PLAYERS 128  // the most that --max-players may ask for
#define DEFAULT_MAX_PLAYERS 72
#define MAX_BODIES 65536  // in a hosted scene, static ones included
#define MAX_JOINTS 65536  // in a hosted scene
#define MAX_SHOTS 8192    // in flight at once
#define MAX_PROPS 256     // bodies that the lab has spawned, at once

#define MIN_SHAPE_SIZE 1e-3f  // m: of a primitive's edge or radius
#define MAX_SHAPE_SIZE 1e4f

// Of all the different hulls, compounds and meshes of a hosted scene.
#define MAX_SHAPES 131072
#define MAX_SHAPE_TRIANGLES 8388608
#define MAX_SHAPE_PARTS 1048576
#define MAX_SHAPE_PIECES 262144  // more than those can be cut into

#define MAX_PIECE_TRIANGLES 1024  // in one piece of a shape
#define MAX_PIECE_PARTS 64

#define CAMERA_RANGE 2000.0f     // m from the origin along each axis
#define CAMERA_MAX_SPEED 100.0f  // m/s

#define MAX_DATAGRAM_BYTES 1200   // so that ENet never splits one
#define CIPHER_OVERHEAD_BYTES 18  // what encryption adds to a message
#define MAX_MESSAGE_BYTES (MAX_DATAGRAM_BYTES - CIPHER_OVERHEAD_BYTES)
#define TRANSPORT_HEADER_BYTES 38  // ENet's, UDP's and IPv4's
#define MESSAGE_OVERHEAD_BYTES (TRANSPORT_HEADER_BYTES + CIPHER_OVERHEAD_BYTES)

#define DEFAULT_BANDWIDTH_KBIT_S 256  // to each client, headers included
#define MIN_BANDWIDTH_KBIT_S 32
#define MAX_BANDWIDTH_KBIT_S 2000
#define UPLINK_KBIT_S 24  // from each client

#define MAX_ENTRIES 320        // in one update
#define MAX_JOINT_ENTRIES 320  // in one joint update
#define MAX_MEMBER_RUNS 2048   // of all the bonded pieces in one update
#define MAX_IMPACTS 7          // in one update
#define MAX_PENDING_FIRES 16   // fire commands that await an answer
#define KEPT_STATES 8          // of each slot, on a client

#define MAX_NAME_BYTES 48   // of UTF-8
#define MAX_LINE_BYTES 200  // of chat
#define LINES_PER_SECOND 1  // from each player, with changes of name
#define LINES_AT_ONCE 5
#define NOTE_WINDOW 32  // notes that await an acknowledgement
#define TOKEN_BYTES 16

#define CONNECT_TIMEOUT_SECONDS 5   // for a server to answer, and for a client to join
#define SILENCE_TIMEOUT_SECONDS 15  // without a message, after which either side gives up

/// A limit as a string, for messages.
#define SPELL(limit) SPELL_AS_IS(limit)
#define SPELL_AS_IS(text) #text
