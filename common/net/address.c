#include "common/net/address.h"

#include <stdlib.h>
#include <string.h>

#include "common/protocol/limits.h"

static bool parse_port(const char *text, uint16_t *port) {
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 5 || text[digits] != '\0') return false;
    unsigned long number = strtoul(text, NULL, 10);
    *port = (uint16_t)number;
    return number >= 1 && number <= UINT16_MAX;
}

bool address_parse(const char *text, Address *address, Error *error) {
    *address = (Address){.port = DEFAULT_PORT};
    size_t length = strcspn(text, ":");
    const char *port = text[length] == ':' ? text + length + 1 : NULL;
    if (text[0] == '[' || (port && strchr(port, ':')))
        return error_fail(error, "\"%s\" is not HOST or HOST:PORT; IPv6 is not supported", text);
    if (length == 0) return error_fail(error, "\"%s\" names no host; use HOST or HOST:PORT", text);
    if (length >= sizeof address->host)
        return error_fail(error, "\"%.40s...\" is too long for a host's name", text);
    if (port && !parse_port(port, &address->port))
        return error_fail(error, "\"%s\": the port must be a number from 1 to 65535", text);
    memcpy(address->host, text, length);
    return true;
}
