#include "client/app/lan_list.h"

#include <stdio.h>

static UiServer describe(const FoundServer *found) {
    UiServer server = {
        .name = found->status.name,
        .scene = line_from(found->status.scene.text),
        .mode = found->status.mode,
        .players = found->status.players,
        .max_players = found->status.max_players,
        .has_password = found->status.has_password,
        .is_other_version = found->protocol_version != PROTOCOL_VERSION,
    };
    snprintf(server.address, sizeof server.address, "%.15s:%d", found->address.host,
             found->address.port);
    return server;
}

bool lan_list_update(LanList *lan, bool is_wanted, Nanoseconds now, Error *error) {
    lan->count = 0;
    if (is_wanted != lan->is_looking) {
        lan->is_looking = is_wanted;
        finder_close(lan->finder);
        lan->finder = is_wanted ? finder_open(error) : NULL;
        return !is_wanted || lan->finder;
    }
    if (!lan->finder) return true;
    finder_update(lan->finder, now);
    size_t count;
    const FoundServer *found = finder_servers(lan->finder, &count);
    for (size_t i = 0; i < count && i < UI_MAX_SERVERS; i++)
        lan->servers[lan->count++] = describe(&found[i]);
    return true;
}
