#include "client/connection/hosting.h"

#include <string.h>

#include "common/base/ipv4.h"

bool host_is_loopback(const char *host) {
    uint32_t ip;
    return ip_parse(host, &ip) && ipv4_is_loopback(ip);
}

const char *hosting_address(const HostingOptions *hosting, bool is_public) {
    const char *bind = hosting->bind.text;
    if (!is_public && !host_is_loopback(bind)) return LOOPBACK;
    return bind[0] ? bind : EVERY_INTERFACE;
}

Address listening_own_address(const Listening *listening) {
    if (strcmp(listening->address.host, EVERY_INTERFACE) != 0) return listening->address;
    return (Address){LOOPBACK, listening->address.port};
}
