// Why a connection was closed. The numbers never change, so that every version can read them.
#pragma once

typedef enum {
    FAREWELL_NONE = 0,
    FAREWELL_LEFT = 1,
    FAREWELL_SERVER_STOPPED = 2,
    FAREWELL_SERVER_FULL = 3,
    FAREWELL_CLIENT_TOO_OLD = 4,
    FAREWELL_SERVER_TOO_OLD = 5,
    FAREWELL_SILENCE = 6,
    FAREWELL_SMALL_MTU = 7,
    FAREWELL_WRONG_PASSWORD = 8,
    FAREWELL_KICKED = 9,
    FAREWELL_BANNED = 10,
    FAREWELL_CROWDED_ADDRESS = 11,
    FAREWELL_TOO_MANY_JOINS = 12,
    FAREWELL_FLOODING = 13,
    FAREWELL_REPLACED = 14,  // by a later connection of the same player
} Farewell;
