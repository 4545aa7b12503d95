#include "client/connection/rejoin.h"

#include "common/protocol/outbox.h"

static bool is_transient(uint32_t disconnect_reason) {
    switch (disconnect_reason) {
    case DISCONNECT_NONE:
    case DISCONNECT_SILENCE:
    case DISCONNECT_SERVER_STOPPED:
    case DISCONNECT_SERVER_FULL:
    case DISCONNECT_CROWDED_ADDRESS:
    case DISCONNECT_TOO_MANY_JOINS: return true;
    default: return false;
    }
}

bool rejoin_begin(Rejoin *rejoin, uint32_t disconnect_reason, Nanoseconds now) {
    bool has_stopped = disconnect_reason == DISCONNECT_SERVER_STOPPED;
    *rejoin = (Rejoin){
        .backoff = REJOIN_FIRST_BACKOFF,
        .gives_up_at = now + (has_stopped ? REJOIN_TIMEOUT_AFTER_STOP : REJOIN_TIMEOUT),
    };
    return rejoin_continue(rejoin, disconnect_reason, now);
}

bool rejoin_continue(Rejoin *rejoin, uint32_t disconnect_reason, Nanoseconds now) {
    rejoin->next_try_at = now + rejoin->backoff;
    if (rejoin->backoff < REJOIN_MAX_BACKOFF) rejoin->backoff *= 2;
    return is_transient(disconnect_reason) && now < rejoin->gives_up_at;
}
