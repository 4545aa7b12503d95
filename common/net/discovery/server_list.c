#include "common/net/discovery/server_list.h"

#include <string.h>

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
