#include "client/connection/rejoin.h"

#include "common/protocol/outbox.h"

static bool may_pass(uint32_t disconnect_reason) {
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
        .pause = REJOIN_FIRST_PAUSE,
        .gives_up_at = now + (has_stopped ? REJOIN_PATIENCE_AFTER_STOP : REJOIN_PATIENCE),
    };
    return rejoin_continue(rejoin, disconnect_reason, now);
}

bool rejoin_continue(Rejoin *rejoin, uint32_t disconnect_reason, Nanoseconds now) {
    rejoin->next_try_at = now + rejoin->pause;
    if (rejoin->pause < REJOIN_LONGEST_PAUSE) rejoin->pause *= 2;
    return may_pass(disconnect_reason) && now < rejoin->gives_up_at;
}
