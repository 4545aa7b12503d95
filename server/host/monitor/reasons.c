#include "server/host/monitor/reasons.h"

static const ReasonText reasons[REASON_COUNT] = {
    [DISCONNECT_NONE] = {"lost", "the connection was lost"},
    [DISCONNECT_LEFT] = {"left", "quit"},
    [DISCONNECT_SERVER_STOPPED] = {"stopped", "the server stopped"},
    [DISCONNECT_SERVER_FULL] = {"full", "the server is full"},
    [DISCONNECT_CLIENT_TOO_OLD] = {"old_client", "the client is too old"},
    [DISCONNECT_SERVER_TOO_OLD] = {"new_client", "the client is newer than this server"},
    [DISCONNECT_SILENCE] = {"silence", "fell silent"},
    [DISCONNECT_SMALL_MTU] = {"small_mtu", "its MTU is too small"},
    [DISCONNECT_WRONG_PASSWORD] = {"wrong_password", "wrong password"},
    [DISCONNECT_KICKED] = {"kicked", "kicked"},
    [DISCONNECT_BANNED] = {"banned", "banned"},
    [DISCONNECT_CROWDED_ADDRESS] = {"crowded_address", "too many connections from one address"},
    [DISCONNECT_TOO_MANY_JOINS] = {"too_many_joins", "too many attempts to join"},
    [DISCONNECT_FLOODING] = {"flooding", "sent too much"},
    [DISCONNECT_REPLACED] = {"replaced", "connected again"},
};

const ReasonText *reason_of(uint32_t disconnect_reason) {
    return &reasons[disconnect_reason < REASON_COUNT ? disconnect_reason : DISCONNECT_NONE];
}
