#include "client/app/nearby.h"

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

bool nearby_update(Nearby *nearby, bool is_wanted, Nanoseconds now, Error *error) {
    nearby->count = 0;
    if (is_wanted != nearby->is_looking) {
        nearby->is_looking = is_wanted;
        finder_close(nearby->finder);
        nearby->finder = is_wanted ? finder_open(error) : NULL;
        return !is_wanted || nearby->finder;
    }
    if (!nearby->finder) return true;
    finder_update(nearby->finder, now);
    size_t count;
    const FoundServer *found = finder_servers(nearby->finder, &count);
    for (size_t i = 0; i < count && i < UI_MAX_SERVERS; i++)
        nearby->servers[nearby->count++] = describe(&found[i]);
    return true;
}
