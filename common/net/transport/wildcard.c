#include "common/net/transport/wildcard.h"

#include <string.h>
#include <sys/socket.h>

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

int wildcard_open(void) {
    int result = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), yes = 1;
    if (result >= 0) setsockopt(result, IPPROTO_IP, IP_PKTINFO, &yes, sizeof yes);
    return result;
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

void wildcard_discard(int socket) {
    recv(socket, NULL, 0, 0);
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
