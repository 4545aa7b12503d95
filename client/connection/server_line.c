#include "client/connection/server_line.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "client/connection/hosting.h"

// Chat is logged too, and errors quote what was typed, so the whole line has to match.
ServerLineKind server_line_read(const char *line, Listening *listening) {
    const char *rest = strptime(line, "%Y-%m-%dT%H:%M:%SZ", &(struct tm){0});
    if (!rest) return SERVER_LINE_ANSWER;
    char place[24];
    int end = 0;
    if (sscanf(rest, " info: listening on %23[0-9.:] with %*[0-9] bodies, %n", place, &end) != 1)
        return SERVER_LINE_LOG;
    Listening said = {.has_password = strcmp(rest + end, "for those with the password") == 0};
    if ((!said.has_password && strcmp(rest + end, "for anyone") != 0)
        || !address_parse(place, &said.address, &(Error){0}))
        return SERVER_LINE_LOG;
    *listening = said;
    return SERVER_LINE_LISTENING;
}

Address listening_own_address(const Listening *listening) {
    if (strcmp(listening->address.host, EVERY_INTERFACE) != 0) return listening->address;
    return (Address){LOOPBACK, listening->address.port};
}
