#include "common/net/discovery/finder.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/system/entropy.h"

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

/// Returns false when nothing waits.
static bool receive(Finder *finder) {
    uint8_t bytes[STATUS_QUERY_BYTES];
    struct sockaddr_in from = {0};
    socklen_t from_size = sizeof from;
    ssize_t size =
        recvfrom(finder->socket, bytes, sizeof bytes, 0, (struct sockaddr *)&from, &from_size);
    if (size < 0) return false;
    StatusReply reply;
    if (status_reply_read(bytes, (size_t)size, &reply)) note_reply(finder, &reply, &from);
    return true;
}

void finder_update(Finder *finder, Nanoseconds now) {
    for (int reads = 0; reads < MAX_READS_PER_UPDATE && receive(finder);) reads++;
    server_list_forget(&finder->list, now);
    if (finder->query_count == 0 || now - finder->queries[0].sent_at >= SECOND) ask(finder, now);
}

const FoundServer *finder_servers(const Finder *finder, size_t *count) {
    *count = finder->list.count;
    return finder->list.servers;
}
