#include "server/host/access/bans.h"

#include <stdio.h>
#include <unistd.h>

#include "common/net/ip.h"
#include "common/system/clock.h"
#include "server/host/state/ban_file.h"

enum { BANS_PER_LINE = 8 };

bool bans_restore(const Bans *bans, bool must_exist, Error *error) {
    if (!bans->path) return true;
    if (must_exist && access(bans->path, F_OK) != 0)
        return ban_file_write(bans->path, NULL, 0, error);
    Ips ips = {0};
    bool is_read = ban_file_read(bans->path, MAX_BANS, &ips, error);
    for (size_t i = 0; i < ips.count; i++)
        admission_ban(bans->network->admission, ips.items[i], network_outbox(bans->network));
    array_free(&ips);
    return is_read;
}

void bans_list(const Bans *bans, Requester requester) {
    size_t count;
    const uint32_t *ips = admission_bans(bans->network->admission, &count);
    for (size_t first = 0; first < count; first += BANS_PER_LINE) {
        char line[BANS_PER_LINE * sizeof(IpText) + 1], *end = line;
        for (size_t i = first; i < count && i < first + BANS_PER_LINE; i++)
            end += sprintf(end, i == first ? "%s" : " %s", ip_text(ips[i]).text);
        reply(requester, "%s", line);
    }
    reply(requester, "%zu banned", count);
}

static void save(const Bans *bans, Requester requester, const char *change, uint32_t ip) {
    size_t count;
    const uint32_t *ips = admission_bans(bans->network->admission, &count);
    Error error;
    bool is_saved = bans->path && ban_file_write(bans->path, ips, count, &error);
    if (bans->path && !is_saved) failures_add(bans->failures, &error);
    log_info("%s: %s; %zu banned", change, ip_text(ip).text, count);
    reply(requester, "%s %s%s", change, ip_text(ip).text,
          is_saved ? "" : " until the server stops");
}

void bans_add(const Bans *bans, Requester requester, uint32_t ip) {
    Network *network = bans->network;
    PlayerInfo info;
    if (requester_find_player(requester, &info)
        && admission_address(network->admission, info.peer) == ip) {
        reply(requester, "%s is your own address too, so you would be locked out; use kick",
              ip_text(ip).text);
    } else if (!admission_ban(network->admission, ip, network_outbox(network))) {
        reply(requester, "%d addresses are banned, which is the most; unban one first", MAX_BANS);
    } else {
        network_send(network, clock_now());
        save(bans, requester, "banned", ip);
    }
}

void bans_remove(const Bans *bans, Requester requester, uint32_t ip) {
    if (admission_unban(bans->network->admission, ip))
        save(bans, requester, "unbanned", ip);
    else
        reply(requester, "%s is not banned; see bans", ip_text(ip).text);
}
