#include "client/connection/rejoin.h"

#include "common/protocol/outbox.h"

static bool may_pass(uint32_t farewell) {
    switch (farewell) {
    case FAREWELL_NONE:
    case FAREWELL_SILENCE:
    case FAREWELL_SERVER_STOPPED:
    case FAREWELL_SERVER_FULL:
    case FAREWELL_CROWDED_ADDRESS:
    case FAREWELL_TOO_MANY_JOINS: return true;
    default: return false;
    }
}

bool rejoin_begin(Rejoin *rejoin, uint32_t farewell, Nanoseconds now) {
    bool has_stopped = farewell == FAREWELL_SERVER_STOPPED;
    *rejoin = (Rejoin){
        .pause = REJOIN_FIRST_PAUSE,
        .gives_up_at = now + (has_stopped ? REJOIN_PATIENCE_AFTER_STOP : REJOIN_PATIENCE),
    };
    return rejoin_continue(rejoin, farewell, now);
}

bool rejoin_continue(Rejoin *rejoin, uint32_t farewell, Nanoseconds now) {
    rejoin->next_try_at = now + rejoin->pause;
    if (rejoin->pause < REJOIN_LONGEST_PAUSE) rejoin->pause *= 2;
    return may_pass(farewell) && now < rejoin->gives_up_at;
}
