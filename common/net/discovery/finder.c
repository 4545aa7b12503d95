#include "common/net/discovery/finder.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/ipv4.h"
#include "common/base/memory.h"
#include "common/net/ip.h"
#include "common/protocol/limits.h"
#include "common/system/entropy.h"

// ---- Where to ask ----

#define SEPARATORS ", "

static bool parse_target(const char *word, QueryTarget *target, Error *error) {
    Address address;
    if (!address_parse(word, &address, error)) return false;
    uint32_t ip;
    if (!ip_parse(address.host, &ip))
        return error_fail(error, "\"%s\" is not an IPv4 address; use a list such as %s", word,
                          "192.168.1.7,10.0.0.2:7500");
    *target = (QueryTarget){ip, address.port, strchr(word, ':') ? 1 : LAN_PORT_COUNT};
    return true;
}

bool targets_parse(const char *text, QueryTargets *targets, Error *error) {
    targets->count = 0;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        if (targets->count == MAX_LAN_TARGETS)
            return error_fail(error, "at most %d addresses can be named", MAX_LAN_TARGETS);
        size_t length = strcspn(text, SEPARATORS);
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        if (!parse_target(word, &targets->items[targets->count++], error)) return false;
        text += length;
    }
    return true;
}

static uint32_t ipv4_of(const struct sockaddr *address) {
    struct sockaddr_in internet;
    memcpy(&internet, address, sizeof internet);
    return ntohl(internet.sin_addr.s_addr);
}

static void add_once(QueryTargets *targets, uint32_t address) {
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i].address == address) return;
    if (targets->count < MAX_LAN_TARGETS)
        targets->items[targets->count++] = (QueryTarget){address, DEFAULT_PORT, LAN_PORT_COUNT};
}

/// Loopback, and the broadcast address of each interface that is up.
static QueryTargets targets_of_interfaces(void) {
    QueryTargets targets = {0};
    add_once(&targets, IPV4_LOOPBACK);
    struct ifaddrs *interfaces;
    if (getifaddrs(&interfaces) != 0) return targets;
    const unsigned wanted = IFF_UP | IFF_BROADCAST;
    for (const struct ifaddrs *each = interfaces; each; each = each->ifa_next) {
        if ((each->ifa_flags & wanted) != wanted || !each->ifa_addr || !each->ifa_netmask
            || each->ifa_addr->sa_family != AF_INET)
            continue;
        // From the mask, since an address that was set by hand often has no ifa_broadaddr.
        add_once(&targets, ipv4_of(each->ifa_addr) | ~ipv4_of(each->ifa_netmask));
    }
    freeifaddrs(interfaces);
    return targets;
}

// ---- Who has answered ----

static bool is_same_address(const Address *a, const Address *b) {
    return a->port == b->port && strcmp(a->host, b->host) == 0;
}

void server_list_note(ServerList *list, const FoundServer *server, uint64_t id, Nanoseconds now) {
    size_t row = list->count;
    for (size_t i = 0; i < list->count; i++) {
        if (is_same_address(&list->servers[i].address, &server->address)) {
            row = i;
        } else if (list->heard[i].id == id) {
            return;
        }
    }
    if (row == MAX_FOUND_SERVERS) return;
    if (row == list->count) list->count++;
    list->servers[row] = *server;
    list->heard[row].id = id;
    list->heard[row].at = now;
}

void server_list_forget(ServerList *list, Nanoseconds now) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (now - list->heard[i].at >= FORGET_SERVER_SECONDS * SECOND) continue;
        list->servers[kept] = list->servers[i];
        list->heard[kept++] = list->heard[i];
    }
    list->count = kept;
}

// ---- The finder ----

enum { KEPT_QUERIES = 2, MAX_READS_PER_UPDATE = 256 };

typedef struct {
    uint64_t nonce;
    Nanoseconds sent_at;
} Query;

struct Finder {
    int socket;
    QueryTargets named;           // none for those of the interfaces, which may come and go
    Query queries[KEPT_QUERIES];  // the newest first
    size_t query_count;
    ServerList list;
};

Finder *finder_open(Error *error) {
    const char *text = getenv(LAN_VARIABLE);
    QueryTargets named;
    if (!targets_parse(text ? text : "", &named, error)) {
        error_prefix(error, "%s: ", LAN_VARIABLE);
        return NULL;
    }
    int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), yes = 1;
    if (descriptor < 0) {
        error_set(error, "cannot look for servers: %s", strerror(errno));
        return NULL;
    }
    setsockopt(descriptor, SOL_SOCKET, SO_BROADCAST, &yes, sizeof yes);
    Finder *finder = memory_allocate(1, sizeof *finder);
    finder->socket = descriptor;
    finder->named = named;
    return finder;
}

void finder_close(Finder *finder) {
    if (!finder) return;
    close(finder->socket);
    free(finder);
}

static void ask(Finder *finder, Nanoseconds now) {
    QueryTargets targets = finder->named.count > 0 ? finder->named : targets_of_interfaces();
    Query *query = finder->queries;
    memmove(query + 1, query, (KEPT_QUERIES - 1) * sizeof *query);
    if (finder->query_count < KEPT_QUERIES) finder->query_count++;
    entropy_fill(&query->nonce, sizeof query->nonce);
    query->sent_at = now;

    uint8_t bytes[STATUS_QUERY_BYTES];
    status_query_write(query->nonce, bytes);
    for (const QueryTarget *target = targets.items; target < targets.items + targets.count;
         target++) {
        for (int i = 0; i < target->port_count; i++) {
            struct sockaddr_in to = {.sin_family = AF_INET,
                                     .sin_port = htons((uint16_t)(target->first_port + i)),
                                     .sin_addr.s_addr = htonl(target->address)};
            // A network that cannot be reached just has no servers.
            sendto(finder->socket, bytes, sizeof bytes, 0, (struct sockaddr *)&to, sizeof to);
        }
    }
}

static void note_reply(Finder *finder, const StatusReply *reply, const struct sockaddr_in *from) {
    for (size_t i = 0; i < finder->query_count; i++) {
        const Query *query = &finder->queries[i];
        if (query->nonce != reply->nonce) continue;
        FoundServer server = {
            .address.port = ntohs(from->sin_port),
            .protocol_version = reply->protocol_version,
            .status = reply->status,
        };
        inet_ntop(AF_INET, &from->sin_addr, server.address.host, sizeof server.address.host);
        server_list_note(&finder->list, &server, reply->server_id, query->sent_at);
    }
}

void finder_update(Finder *finder, Nanoseconds now) {
    for (int reads = 0; reads < MAX_READS_PER_UPDATE; reads++) {
        uint8_t bytes[STATUS_QUERY_BYTES];
        struct sockaddr_in from = {0};
        ssize_t size = recvfrom(finder->socket, bytes, sizeof bytes, 0, (struct sockaddr *)&from,
                                &(socklen_t){sizeof from});
        if (size < 0) break;
        StatusReply reply;
        if (status_reply_read(bytes, (size_t)size, &reply)) note_reply(finder, &reply, &from);
    }
    server_list_forget(&finder->list, now);
    if (finder->query_count == 0 || now - finder->queries[0].sent_at >= SECOND) ask(finder, now);
}

const FoundServer *finder_servers(const Finder *finder, size_t *count) {
    *count = finder->list.count;
    return finder->list.servers;
}
