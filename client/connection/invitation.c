#include "client/connection/invitation.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <string.h>

#include "common/protocol/limits.h"

static void print_command(FILE *out, const char *host, int port) {
    fprintf(out, "    topple %s", host);
    if (port != DEFAULT_PORT) fprintf(out, ":%d", port);
    fputc('\n', out);
}

static bool reaches_other_machines(const struct ifaddrs *interface) {
    return interface->ifa_addr && interface->ifa_addr->sa_family == AF_INET
           && (interface->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
}

static void host_of(const struct ifaddrs *interface, char host[INET_ADDRSTRLEN]) {
    struct sockaddr_in address;
    memcpy(&address, interface->ifa_addr, sizeof address);
    inet_ntop(AF_INET, &address.sin_addr, host, INET_ADDRSTRLEN);
}

// Returns false, having printed nothing, on a machine that is on no network.
static bool invite_by_each_interface(FILE *out, int port, const struct ifaddrs *interfaces) {
    bool has_invited = false;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if (!reaches_other_machines(each)) continue;
        char host[INET_ADDRSTRLEN];
        host_of(each, host);
        fputs(has_invited ? "or:\n" : "A friend can join with:\n", out);
        print_command(out, host, port);
        has_invited = true;
    }
    return has_invited;
}

void invitation_print(FILE *out, const Listening *server, const struct ifaddrs *interfaces) {
    const Address *address = &server->address;
    if (host_is_loopback(address->host)) {
        fputs("Only this machine can join, with:\n", out);
        print_command(out, address->host, address->port);
        return;
    }
    if (strcmp(address->host, EVERY_INTERFACE) != 0) {
        fputs("A friend can join with:\n", out);
        print_command(out, address->host, address->port);
    } else if (!invite_by_each_interface(out, address->port, interfaces)) {
        fprintf(out, "Friends can join on port %d, once this machine is on a network.\n",
                address->port);
    }
    fputs(server->has_password
              ? "They need the password too, in --password-file FILE or in " PASSWORD_VARIABLE ".\n"
              : "There is no password, so anyone who can reach this machine can join.\n",
          out);
}

bool invitation_address(const Listening *server, const struct ifaddrs *interfaces,
                        Address *address) {
    *address = server->address;
    if (strcmp(address->host, EVERY_INTERFACE) != 0) return !host_is_loopback(address->host);
    while (interfaces && !reaches_other_machines(interfaces)) interfaces = interfaces->ifa_next;
    if (interfaces) host_of(interfaces, address->host);
    return interfaces != NULL;
}
