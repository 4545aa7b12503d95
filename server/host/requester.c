#include "server/host/requester.h"

#include "common/base/log.h"
#include "common/base/text.h"

Requester requester_of(Sessions *sessions, const SessionEvent *event) {
    return (Requester){false, event->info.is_admin, sessions, event->player, event->info.joined_at};
}

bool requester_find_player(Requester requester, PlayerInfo *info) {
    PlayerInfo found;
    if (!requester.sessions || !sessions_player(requester.sessions, requester.player, &found)
        || found.joined_at != requester.joined_at)
        return false;
    *info = found;
    return true;
}

void reply(Requester requester, const char *format, ...) {
    char text[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(text, sizeof text, format, arguments);
    va_end(arguments);

    if (requester.is_console)
        log_answer(text);
    else if (requester_find_player(requester, &(PlayerInfo){0}))
        sessions_tell(requester.sessions, requester.player, text);
}
