#include "server/host/monitor/reasons.h"

static const Reason reasons[REASON_COUNT] = {
    [FAREWELL_NONE] = {"lost", "the connection was lost"},
    [FAREWELL_LEFT] = {"left", "quit"},
    [FAREWELL_SERVER_STOPPED] = {"stopped", "the server stopped"},
    [FAREWELL_SERVER_FULL] = {"full", "the server is full"},
    [FAREWELL_CLIENT_TOO_OLD] = {"old_client", "the client is too old"},
    [FAREWELL_SERVER_TOO_OLD] = {"new_client", "the client is newer than this server"},
    [FAREWELL_SILENCE] = {"silence", "fell silent"},
    [FAREWELL_SMALL_MTU] = {"small_mtu", "its MTU is too small"},
    [FAREWELL_WRONG_PASSWORD] = {"wrong_password", "wrong password"},
    [FAREWELL_KICKED] = {"kicked", "kicked"},
    [FAREWELL_BANNED] = {"banned", "banned"},
    [FAREWELL_CROWDED_ADDRESS] = {"crowded_address", "too many connections from one address"},
    [FAREWELL_TOO_MANY_JOINS] = {"too_many_joins", "too many attempts to join"},
    [FAREWELL_FLOODING] = {"flooding", "sent too much"},
    [FAREWELL_REPLACED] = {"replaced", "connected again"},
};

const Reason *reason_of(uint32_t farewell) {
    return &reasons[farewell < REASON_COUNT ? farewell : FAREWELL_NONE];
}
