// Why a connection was closed. The numbers never change, so that every version can read them.
#pragma once

typedef enum {
    DISCONNECT_NONE = 0,
    DISCONNECT_LEFT = 1,
    DISCONNECT_SERVER_STOPPED = 2,
    DISCONNECT_SERVER_FULL = 3,
    DISCONNECT_CLIENT_TOO_OLD = 4,
    DISCONNECT_SERVER_TOO_OLD = 5,
    DISCONNECT_SILENCE = 6,
    DISCONNECT_SMALL_MTU = 7,
    DISCONNECT_WRONG_PASSWORD = 8,
    DISCONNECT_KICKED = 9,
    DISCONNECT_BANNED = 10,
    DISCONNECT_CROWDED_ADDRESS = 11,
    DISCONNECT_TOO_MANY_JOINS = 12,
    DISCONNECT_FLOODING = 13,
    DISCONNECT_REPLACED = 14,  // by a later connection of the same player
} DisconnectReason;
