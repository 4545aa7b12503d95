#include "common/net/transport/enet_filter.h"

#include <stdbool.h>
#include <string.h>

#include <enet/enet.h>

#include "common/protocol/limits.h"

/// One each of a connection's opening, a ping, a setting and its closing. We send only the first
/// and the last, but a client that leaves ENet as it comes sends the others too.
enum { MAX_ACKNOWLEDGED_COMMANDS = 4 };

/// The size of the command at `bytes` with its payload, or 0 if it is none that we allow.
static size_t allowed_command_size(const uint8_t *bytes, size_t available) {
    uint8_t number = bytes[0] & ENET_PROTOCOL_COMMAND_MASK;
    switch (number) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
    case ENET_PROTOCOL_COMMAND_CONNECT:
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE: return enet_protocol_command_size(number);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED: {
        ENetProtocolSendUnsequenced command;
        if (available < sizeof command) return 0;
        memcpy(&command, bytes, sizeof command);
        size_t payload = ENET_NET_TO_HOST_16(command.dataLength);
        return payload > 0 && payload <= MAX_DATAGRAM_BYTES ? sizeof command + payload : 0;
    }
    default: return 0;
    }
}

DatagramKind classify_datagram(const uint8_t *bytes, size_t size) {
    if (size < 2) return DATAGRAM_FOREIGN;
    size_t at = (bytes[0] << 8) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? 4 : 2;
    size_t commands = 0, acknowledged = 0;
    bool is_request = false;
    while (at < size) {
        size_t command = allowed_command_size(bytes + at, size - at);
        if (command == 0) return DATAGRAM_FOREIGN;
        commands++;
        acknowledged += (bytes[at] & ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE) != 0;
        is_request |= (bytes[at] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_CONNECT;
        at += command;
    }
    if (at != size || commands == 0 || commands > ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS
        || acknowledged > MAX_ACKNOWLEDGED_COMMANDS)
        return DATAGRAM_FOREIGN;
    return is_request ? DATAGRAM_REQUEST : DATAGRAM_ORDINARY;
}
