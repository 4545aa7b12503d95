// The limits on connections and traffic. Each rate has a burst: how much may come at once after a
// quiet spell.
#pragma once

#define DEFAULT_MAX_PER_ADDRESS 8  // connections
#define MAX_BANS 1024
#define REMEMBERED_ADDRESSES 1024

// An address's bursts are twice its connections, and at least this.
#define MIN_ADDRESS_BURST 10
#define ADDRESS_JOINS_PER_MINUTE 30
#define ADDRESS_GUESSES_PER_MINUTE 6

// From all addresses together. The bursts let a full server's players come back at once.
#define JOINS_PER_SECOND 20
#define JOIN_BURST 256
#define GUESSES_PER_SECOND 2
#define GUESS_BURST 256

// Hellos beyond this wait for their repeats, so that a crowd's arithmetic does not hold up a tick.
#define HANDSHAKES_PER_SECOND 480
#define HANDSHAKE_BURST 8

// From each peer. The bursts hold all that a client sends during the longest stall it can survive.
#define MESSAGES_PER_SECOND 120
#define MESSAGE_BURST 1024
#define UNADMITTED_MESSAGE_BURST 128  // until it has finished the handshake
#define BYTES_PER_SECOND 8192
#define BYTE_BURST 65536
