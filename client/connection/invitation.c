#include "client/connection/invitation.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <string.h>

#include "common/protocol/limits.h"

static void print_command(FILE *out, const char *heading, const Address *address) {
    fprintf(out, "%s\n    topple %s", heading, address->host);
    if (address->port != DEFAULT_PORT) fprintf(out, ":%d", address->port);
    fputc('\n', out);
}

/// Sets the host to that of the next interface that reaches other machines, and moves past it.
static bool take_host(const struct ifaddrs **interfaces, Address *address) {
    for (const struct ifaddrs *each = *interfaces; each; each = each->ifa_next) {
        if (!each->ifa_addr || each->ifa_addr->sa_family != AF_INET
            || (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING)
            continue;
        struct sockaddr_in internet;
        memcpy(&internet, each->ifa_addr, sizeof internet);
        inet_ntop(AF_INET, &internet.sin_addr, address->host, sizeof address->host);
        *interfaces = each->ifa_next;
        return true;
    }
    return false;
}

void invitation_print(FILE *out, const Listening *server, const struct ifaddrs *interfaces) {
    Address address = server->address;
    if (host_is_loopback(address.host)) {
        print_command(out, "Only this machine can join, with:", &address);
        return;
    }
    bool is_everywhere = strcmp(address.host, EVERY_INTERFACE) == 0;
    if (!is_everywhere || take_host(&interfaces, &address))
        print_command(out, "A friend can join with:", &address);
    else
        fprintf(out, "Friends can join on port %d, once this machine is on a network.\n",
                address.port);
    while (is_everywhere && take_host(&interfaces, &address)) print_command(out, "or:", &address);
    fputs(server->has_password
              ? "They need the password too, in --password-file FILE or in " PASSWORD_VARIABLE ".\n"
              : "There is no password, so anyone who can reach this machine can join.\n",
          out);
}

bool invitation_address(const Listening *server, const struct ifaddrs *interfaces,
                        Address *address) {
    *address = server->address;
    if (strcmp(address->host, EVERY_INTERFACE) != 0) return !host_is_loopback(address->host);
    return take_host(&interfaces, address);
}
