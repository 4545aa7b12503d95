#include "common/protocol/outbox.h"

Datagram *outbox_add(Outbox *outbox, uint32_t peer) {
    array_reserve(outbox, outbox->count + 1);
    Datagram *datagram = &outbox->items[outbox->count++];
    datagram->peer = peer;
    datagram->disconnect_reason = DISCONNECT_NONE;
    datagram->size = 0;
    return datagram;
}
