#include "server/host/access/bans.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/net/ip.h"
#include "common/system/atomic_file.h"
#include "common/system/clock.h"
#include "server/host/console/typed_line.h"

enum { BANS_PER_LINE = 8 };

// ---- The file ----

static bool add_address(TypedLine *line, size_t limit, Ips *ips, Error *error) {
    char *rest, *word = strtok_r(line->text, " ", &rest);
    uint32_t ip;
    if (!word && !line->fault) return true;
    if (line->fault || !ip_parse(word, &ip) || strtok_r(NULL, " ", &rest))
        return error_fail(error, "each line must be one IPv4 address, such as 192.0.2.7");
    if (ips->count == limit) return error_fail(error, "at most %zu addresses can be banned", limit);
    array_push(ips, ip);
    return true;
}

static bool read_lines(FILE *file, const char *path, size_t limit, Ips *ips, Error *error) {
    TypedLine line = {0};
    for (size_t number = 1; !feof(file) && !ferror(file);) {
        int byte = getc(file);
        if (!typed_line_add(&line, (char)(byte == EOF ? '\n' : byte))) continue;
        if (!add_address(&line, limit, ips, error)) {
            error_prefix(error, "%s: line %zu: ", path, number);
            return false;
        }
        number++;
    }
    return !ferror(file)
           || error_fail(error, "%s: cannot read the bans: %s", path, strerror(errno));
}

bool ban_file_read(const char *path, size_t limit, Ips *ips, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_fail(error, "%s: bans need an ordinary file; name another", path);
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT
               || error_fail(error, "%s: cannot read the bans: %s", path, strerror(errno));
    bool is_read = read_lines(file, path, limit, ips, error);
    fclose(file);
    return is_read;
}

typedef struct {
    const uint32_t *ips;
    size_t count;
} BanList;

static bool put_list(FILE *stream, const void *context) {
    const BanList *list = context;
    for (size_t i = 0; i < list->count; i++) fprintf(stream, "%s\n", ip_text(list->ips[i]).text);
    return true;
}

bool ban_file_write(const char *path, const uint32_t *ips, size_t count, Error *error) {
    return atomic_file_write(path, ATOMIC_FILE_REPLACE, put_list, &(BanList){ips, count})
           || error_fail(error, "%s: cannot save the bans: %s", path, strerror(errno));
}

// ---- The list ----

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
