#include "client/session/reasons.h"

const char *reason_for_ending(uint32_t reason, bool had_joined) {
    switch (reason) {
    case DISCONNECT_NONE:
        if (had_joined) return "the connection to the server was lost";
        return "the server did not answer within " SPELL(
            CONNECT_TIMEOUT_SECONDS) " s; check the address, and that it is running";
    case DISCONNECT_SERVER_STOPPED: return "the server has shut down";
    case DISCONNECT_SERVER_FULL: return "the server is full; try again later";
    case DISCONNECT_CLIENT_TOO_OLD:
        return "the server speaks a newer version of the protocol; update Topple";
    case DISCONNECT_SERVER_TOO_OLD:
        return "the server speaks an older version of the protocol; ask its host to update Topple";
    case DISCONNECT_SILENCE: return "the server heard nothing from this client for too long";
    case DISCONNECT_SMALL_MTU: return "the server needs larger packets than this client allows";
    case DISCONNECT_WRONG_PASSWORD: return "the password is missing or wrong";
    case DISCONNECT_KICKED: return "you were kicked from the server";
    case DISCONNECT_BANNED: return "this address is banned from the server";
    case DISCONNECT_CROWDED_ADDRESS: return "the server allows no more players from this address";
    case DISCONNECT_TOO_MANY_JOINS:
        return "there were too many tries to join; try again in a minute";
    case DISCONNECT_FLOODING: return "this client sent more than the server allows";
    case DISCONNECT_REPLACED: return "you joined again, from another connection";
    default: return "the server closed the connection";
    }
}

const char *reason_for_verdict(Verdict verdict) {
    switch (verdict) {
    case VERDICT_TOO_SOON: return "the shot came too soon after the last";
    case VERDICT_TOO_FAR: return "the camera moved faster than the server allows";
    case VERDICT_NOT_ALLOWED:
        return "the world has no room for it, the round is not on, or this is a recording";
    case VERDICT_FIRED: break;
    }
    return NULL;
}
