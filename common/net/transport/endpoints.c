#include "common/net/transport/endpoints.h"

#include <errno.h>
#include <string.h>

#include "common/protocol/limits.h"

enum {
    SOCKET_BUFFER_BYTES = 2 << 20,
    MAX_WAITING_BYTES = 64 << 10,  // for each peer
};

static void set_option(int socket, int option, int value) {
    setsockopt(socket, SOL_SOCKET, option, &value, sizeof value);
}

/// 0.0.0.0 and a single address can have one port only if both sockets allow it. They do so just
/// while we bind, so that the port stays in use to other programs. Any request can make us bind a
/// single address, so that takes SO_REUSEPORT, which admits no other user even for that moment. It
/// would not do for 0.0.0.0, where it can overlook another program's socket.
static void share_port(const Endpoints *endpoints, int socket, uint32_t address, bool is_shared) {
    if (address == INADDR_ANY) {
        for (size_t i = 0; i < endpoints->hosts.count; i++) {
            set_option(endpoints->hosts.items[i]->socket, SO_REUSEADDR, is_shared);
            set_option(socket, SO_REUSEADDR, is_shared);
        }
    } else if (endpoints->wildcard >= 0) {
        set_option(endpoints->wildcard, SO_REUSEPORT, is_shared);
        set_option(socket, SO_REUSEPORT, is_shared);
    }
}

static bool bind_socket(Endpoints *endpoints, int socket, uint32_t address) {
    set_option(socket, SO_BROADCAST, false);
    set_option(socket, SO_RCVBUF, SOCKET_BUFFER_BYTES);
    set_option(socket, SO_SNDBUF, SOCKET_BUFFER_BYTES);
    ENetAddress local = {htonl(address), endpoints->port};
    share_port(endpoints, socket, address, true);
    bool is_bound =
        enet_socket_bind(socket, &local) == 0 && enet_socket_get_address(socket, &local) == 0;
    int cause = errno;
    share_port(endpoints, socket, address, false);
    endpoints->port = local.port;
    errno = cause;
    return is_bound;
}

ENetHost *endpoints_add_unbound(Endpoints *endpoints) {
    // On POSIX, enet_initialize and enet_deinitialize do nothing, so they need no pairing.
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(NULL, endpoints->peer_count, 1, 0, 0) : NULL;
    if (!host) return NULL;
    host->maximumPacketSize = MAX_DATAGRAM_BYTES;
    host->maximumWaitingData = MAX_WAITING_BYTES;
    array_push(&endpoints->hosts, host);
    return host;
}

ENetHost *endpoints_host_at(Endpoints *endpoints, uint32_t address) {
    for (size_t i = 0; i < endpoints->hosts.count; i++)
        if (endpoints->hosts.items[i]->address.host == htonl(address))
            return endpoints->hosts.items[i];
    ENetHost *host = endpoints_add_unbound(endpoints);
    if (!host) return NULL;
    host->address.host = htonl(address);
    if (bind_socket(endpoints, host->socket, address)) return host;
    endpoints_remove(endpoints, endpoints->hosts.count - 1);
    return NULL;
}

bool endpoints_listen(Endpoints *endpoints, uint32_t address) {
    if (address != INADDR_ANY) {
        if (!endpoints_host_at(endpoints, address)) return false;
        enet_socket_destroy(endpoints->wildcard);
        endpoints->wildcard = -1;
    } else if (endpoints->wildcard < 0) {
        int wildcard = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (wildcard < 0) return false;
        setsockopt(wildcard, IPPROTO_IP, IP_PKTINFO, &(int){1}, sizeof(int));
        if (!bind_socket(endpoints, wildcard, address)) {
            enet_socket_destroy(wildcard);
            return false;
        }
        endpoints->wildcard = wildcard;
    }
    endpoints->address = address;
    return true;
}

bool endpoints_accepts(const Endpoints *endpoints, const ENetHost *host) {
    return endpoints->wildcard >= 0 || host->address.host == htonl(endpoints->address);
}

void endpoints_remove(Endpoints *endpoints, size_t index) {
    enet_host_destroy(endpoints->hosts.items[index]);
    endpoints->hosts.items[index] = endpoints->hosts.items[--endpoints->hosts.count];
}

void endpoints_close(Endpoints *endpoints) {
    while (endpoints->hosts.count > 0) endpoints_remove(endpoints, 0);
    array_free(&endpoints->hosts);
    enet_socket_destroy(endpoints->wildcard);
}

// ---- The socket on 0.0.0.0 ----

typedef struct {
    _Alignas(struct cmsghdr) uint8_t bytes[CMSG_SPACE(sizeof(struct in_pktinfo))];
} Control;

static struct msghdr message_of(struct sockaddr_in *remote, struct iovec *data, Control *control) {
    return (struct msghdr){.msg_name = remote,
                           .msg_namelen = sizeof *remote,
                           .msg_iov = data,
                           .msg_iovlen = 1,
                           .msg_control = control->bytes,
                           .msg_controllen = sizeof control->bytes};
}

bool wildcard_peek(int socket, Arrival *arrival) {
    Control control = {0};
    struct iovec data = {arrival->bytes, sizeof arrival->bytes};
    struct msghdr message = message_of(&arrival->source, &data, &control);
    ssize_t size = recvmsg(socket, &message, MSG_PEEK);
    if (size < 0) return false;
    struct in_pktinfo info;
    memcpy(&info, control.bytes + CMSG_LEN(0), sizeof info);
    arrival->local = ntohl(info.ipi_spec_dst.s_addr);
    arrival->is_unicast = info.ipi_addr.s_addr == info.ipi_spec_dst.s_addr;
    arrival->size = (size_t)size;
    return true;
}

bool wildcard_reply(int socket, const Arrival *arrival, const uint8_t *bytes, size_t size) {
    struct in_pktinfo info = {.ipi_spec_dst.s_addr = htonl(arrival->local)};
    struct cmsghdr header = {
        .cmsg_len = CMSG_LEN(sizeof info), .cmsg_level = IPPROTO_IP, .cmsg_type = IP_PKTINFO};
    Control control = {0};
    memcpy(control.bytes, &header, sizeof header);
    memcpy(control.bytes + CMSG_LEN(0), &info, sizeof info);
    struct sockaddr_in remote = arrival->source;
    struct iovec data = {(void *)bytes, size};
    struct msghdr message = message_of(&remote, &data, &control);
    return sendmsg(socket, &message, 0) >= 0;
}
